"""Results for a terminal. A clean run prints nothing."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.checks import Result
from lorelint.text import plural, printable

_SCOPES = {"staged": "the staged change", "base": "the change since {}", "all": "the working tree"}


def render(result: Result, arguments: Sequence[str] = (), strict: bool = False) -> str:
    """`arguments` are what the command that repeats the run needs, besides its scope."""
    lines = list(worklist(result.diagnostics))
    lines += [f"note: {note}" for note in result.notes]
    if result.exit_code(strict):
        lines += ["", summary(result, arguments, strict)]
    return render_lines(lines)


def render_for_agent(result: Result) -> str:
    # The hints name ways round a guard, which an agent would otherwise take as readily as the remedy.
    closing = "Mend this now. Raise a cap, silence a rule or amend a sealed doc only if the user says so."
    return render_lines([*worklist(result.diagnostics), closing])


def render_lines(lines: Iterable[str]) -> str:
    return "".join(printable(line) + "\n" for line in lines)


def worklist(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    """One item for each cause: its first diagnostic in full, then its other places."""
    by_cause: dict[str | int, list[Diagnostic]] = {}
    for number, diagnostic in enumerate(diagnostics):
        by_cause.setdefault(diagnostic.cause or number, []).append(diagnostic)
    for first, *others in by_cause.values():
        yield from diagnostic_lines(first)
        if others:
            yield f"    {plural(len(others), 'more place has', 'more places have')} the same cause:"
        said = set(first.hint.split("\n"))
        for other in others:
            yield f"    {_headline(other, other.brief or other.message)}"
            for line in filter(None, other.hint.split("\n")):
                if line not in said:
                    said.add(line)
                    yield f"        {line}"


def diagnostic_lines(diagnostic: Diagnostic) -> Iterator[str]:
    yield _headline(diagnostic, diagnostic.message)
    for related in diagnostic.related:
        if related.path not in diagnostic.message + diagnostic.hint:
            yield f"    see {format_place(related)}"
    for line in filter(None, diagnostic.hint.split("\n")):
        yield f"    {line}"


def _headline(diagnostic: Diagnostic, message: str) -> str:
    place = format_place(Place(diagnostic.path, diagnostic.line))
    return f"{place}: {diagnostic.severity} {diagnostic.rule} {message}"


def format_place(place: Place) -> str:
    return f"{place.path}:{place.line}" if place.line else place.path


def summary(result: Result, arguments: Sequence[str], strict: bool) -> str:
    counts = (
        f"{plural(result.count_of('error'), 'error')} and {plural(result.count_of('warning'), 'warning')}"
    )
    scope = [f"--{result.scope}", *filter(None, [result.base])]
    command = shlex.join(["lorelint", "check", *arguments, *scope, *(["--strict"] if strict else [])])
    unfinished = ", and not everything was checked" if result.is_incomplete else ""
    return f"{counts} in {_SCOPES[result.scope].format(result.base)}{unfinished}. To repeat: {command}"
