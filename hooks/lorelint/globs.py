"""Path patterns. They match whole repo-relative paths; `*` stays in one folder and `**` crosses folders.

A pattern may be a stranger's, so the regex that it becomes never goes back to a star that it has passed.
Glob libraries' regexes do, and take exponential time over `*a*a*a*a*a*a*a*a*b`.
"""

import re
from functools import cache

from lorelint.errors import UsageError

MAX_EXPANSIONS = 1000
MAX_LENGTH = 4096
MAX_EXPANDED_LENGTH = 100_000
# `\*`, `[!a-z]`, `[[:digit:]]`, a run of stars, or any one character.
_TOKEN = r"\\.|\[[!^]?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]])*+\]|\*+|."
_NAMED_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": r"\x00-\x7f",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "word": "a-zA-Z0-9_",
    "xdigit": "a-fA-F0-9",
}


class GlobLimitError(UsageError):
    """The message names the glob and the limit that it passes."""


def matches(path: str, patterns: tuple[str, ...]) -> bool:
    return path in patterns or compile_globs(patterns).fullmatch(path) is not None


def literals(pattern: str) -> list[str]:
    """Pieces of text that are in every match: `src/` and `.` for `src/**/*.{c,h}`."""
    for sign in "?[{\\":
        pattern = pattern.partition(sign)[0]
    return pattern.replace("**/", "*").split("*")


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. The empty folder is the root."""
    return not folder or path == folder or path.startswith(folder + "/")


@cache
def compile_globs(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Raises GlobLimitError."""
    expressions = [_translate(each) for pattern in patterns for each in _expand_braces(pattern)]
    return re.compile("|".join(f"(?:{expression})" for expression in expressions) or "(?!)", re.DOTALL)


def _expand_braces(pattern: str) -> list[str]:
    if len(pattern) > MAX_LENGTH:
        raise GlobLimitError(f"the glob `{pattern[:40]}…` is over the limit of {MAX_LENGTH} characters")
    if "{" not in pattern:
        return [pattern]
    import bracex

    try:
        expanded = bracex.expand(pattern, keep_escapes=True, limit=MAX_EXPANSIONS)
    except (bracex.ExpansionLimitException, RecursionError):
        raise GlobLimitError(f"the glob `{pattern}` expands to over {MAX_EXPANSIONS} patterns") from None
    if sum(map(len, expanded)) > MAX_EXPANDED_LENGTH:
        raise GlobLimitError(f"the glob `{pattern[:40]}…` expands to over {MAX_EXPANDED_LENGTH} characters")
    return expanded


def _translate(pattern: str) -> str:
    # The runs of names between one `**` and the next.
    runs: list[list[str]] = [[]]
    for name in re.split("/+", pattern):
        if name != "**":
            runs[-1].append(_translate_name(name))
        elif runs[-1] or len(runs) == 1:
            runs.append([])
    if len(runs) == 1:
        return "/".join(runs[0]) + "/?"
    first, *middle, last = runs
    start = "".join(f"{name}/" for name in first)
    # The earliest place where a run fits leaves the most for the rest, so no later one need be tried.
    earliest = "".join(f"(?>(?:.*?/)??{'/'.join(run)}/)" for run in middle)
    return start + earliest + (f"(?:.*/)?{'/'.join(last)}/?" if last else ".*")


def _translate_name(name: str) -> str:
    # The pieces between one `*` and the next.
    pieces = [""]
    for token in re.findall(_TOKEN, name, re.DOTALL) if re.search(r"[*?[\\]", name) else [name]:
        if token.startswith("*"):
            pieces.append("")
        elif token == "?":
            pieces[-1] += "[^/]"
        elif token.startswith("[") and token != "[":
            pieces[-1] += _translate_class(token[1:-1])
        else:
            pieces[-1] += re.escape(token.removeprefix("\\"))
    if len(pieces) == 1:
        return pieces[0]
    first, *middle, last = pieces
    if not any(pieces):
        return "[^/]+"
    return first + "".join(f"(?>[^/]*?{piece})" for piece in middle) + f"[^/]*{last}"


def _translate_class(members: str) -> str:
    """What stands between `[` and `]`."""
    is_negated = members[0] in "!^"
    listed = members[1:] if is_negated else members
    allowed = ""
    for named, low, high in re.findall(r"\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?", listed, re.DOTALL):
        if named:
            allowed += _NAMED_CLASSES.get(named, "")
        elif low <= (high or low):
            allowed += f"{re.escape(low)}-{re.escape(high)}" if high else re.escape(low)
    if is_negated:
        return f"[^/{allowed}]"
    return f"(?!/)[{allowed}]" if allowed else "(?!)"
