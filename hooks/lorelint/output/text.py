"""Results for a terminal. A clean run prints nothing."""

import shlex
from collections.abc import Iterator, Sequence

from lorelint.checks.engine import Result
from lorelint.diagnostic import Diagnostic, Place
from lorelint.text import plural, printable

_SCOPES = {"staged": "the staged change", "base": "the change since {}", "all": "the working tree"}


def render(result: Result, checks: Sequence[str] = (), strict: bool = False) -> str:
    lines = [line for diagnostic in result.diagnostics for line in diagnostic_lines(diagnostic)]
    lines += [f"note: {note}" for note in result.notes]
    if result.exit_code(strict):
        lines += ["", summary(result, checks, strict)]
    return "".join(printable(line) + "\n" for line in lines)


def diagnostic_lines(diagnostic: Diagnostic) -> Iterator[str]:
    place = format_place(Place(diagnostic.path, diagnostic.line))
    yield f"{place}: {diagnostic.severity} {diagnostic.rule} {diagnostic.message}"
    for related in diagnostic.related:
        if related.path not in diagnostic.message + diagnostic.hint:
            yield f"    see {format_place(related)}"
    for line in filter(None, diagnostic.hint.split("\n")):
        yield f"    {line}"


def format_place(place: Place) -> str:
    return f"{place.path}:{place.line}" if place.line else place.path


def summary(result: Result, checks: Sequence[str], strict: bool) -> str:
    counts = (
        f"{plural(result.count_of('error'), 'error')} and {plural(result.count_of('warning'), 'warning')}"
    )
    scope = [f"--{result.scope}", *filter(None, [result.base])]
    command = shlex.join(["lorelint", "check", *checks, *scope, *["--strict"] * strict])
    unfinished = ", and not everything was checked" if result.is_incomplete else ""
    return f"{counts} in {_SCOPES[result.scope].format(result.base)}{unfinished}. To repeat: {command}"
