"""Results for a terminal. A clean run prints nothing."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.checks import Result
from lorelint.text import plural, printable

_SCOPES = {"staged": "the staged change", "base": "the change since {}", "all": "the working tree"}


def render(result: Result, arguments: Sequence[str] = (), strict: bool = False) -> str:
    """`arguments` are what the command that repeats the run needs, besides its scope."""
    lines = [line for diagnostic in result.diagnostics for line in diagnostic_lines(diagnostic)]
    lines += [f"note: {note}" for note in result.notes]
    if result.exit_code(strict):
        lines += ["", summary(result, arguments, strict)]
    return render_lines(lines)


def render_for_agent(result: Result) -> str:
    # The hints name ways round a guard, which an agent would otherwise take as readily as the remedy.
    closing = "Mend this now. Raise a cap, silence a rule or amend a sealed doc only if the user says so."
    return render_lines([*(line for each in result.diagnostics for line in diagnostic_lines(each)), closing])


def render_lines(lines: Iterable[str]) -> str:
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


def summary(result: Result, arguments: Sequence[str], strict: bool) -> str:
    counts = (
        f"{plural(result.count_of('error'), 'error')} and {plural(result.count_of('warning'), 'warning')}"
    )
    scope = [f"--{result.scope}", *filter(None, [result.base])]
    command = shlex.join(["lorelint", "check", *arguments, *scope, *["--strict"] * strict])
    unfinished = ", and not everything was checked" if result.is_incomplete else ""
    return f"{counts} in {_SCOPES[result.scope].format(result.base)}{unfinished}. To repeat: {command}"
