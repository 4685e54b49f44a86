"""Exit codes, and the failures that end in a short message instead of a traceback."""

EXIT_OK = 0
EXIT_PROBLEMS = 1
EXIT_USAGE = 2
EXIT_INCOMPLETE = 3


class LorelintError(Exception):
    exit_code = EXIT_INCOMPLETE


class UsageError(LorelintError):
    """Bad arguments, configuration or input."""

    exit_code = EXIT_USAGE


class IncompleteError(LorelintError):
    """The work could not be finished, so nothing may be called a pass."""


class UnreadableError(LorelintError):
    """One file cannot be read. The message gives the reason, without the path."""


def exit_code_for(is_incomplete: bool, has_failed: bool) -> int:
    """A run that did not finish is never a pass, and never a plain failure."""
    if is_incomplete:
        return EXIT_INCOMPLETE
    return EXIT_PROBLEMS if has_failed else EXIT_OK
