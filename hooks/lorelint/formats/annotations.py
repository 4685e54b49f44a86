"""GitHub Actions workflow commands."""

from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import Result
from lorelint.text import printable


def render(result: Result) -> str:
    # GitHub shows only the first ten of each level in a step.
    commands = [_annotate(diagnostic) for diagnostic in result.diagnostics]
    return "".join([*commands, *(annotation("notice", note, title="lorelint") for note in result.notes)])


def annotation(level: str, message: str, **properties: str | int | None) -> str:
    """One command, whatever the message and properties hold."""
    pairs = (f"{key}={_escape(str(value))}" for key, value in properties.items() if value is not None)
    listed = ",".join(pair.replace(":", "%3A").replace(",", "%2C") for pair in pairs)
    return f"::{level} {listed}::{_escape(message)}\n"


def _annotate(diagnostic: Diagnostic) -> str:
    message = f"{diagnostic.message}\n{diagnostic.hint}".rstrip()
    level = diagnostic.severity or "error"
    place: dict[str, str | int | None] = {"file": diagnostic.path, "line": diagnostic.line}
    if diagnostic.columns:
        place.update(col=diagnostic.columns[0] + 1, endColumn=diagnostic.columns[1])
    return annotation(level, message, **place, title=diagnostic.rule)


def _escape(text: str) -> str:
    lines = text.replace("%", "%25").replace("\r", "%0D").split("\n")
    return "%0A".join(map(printable, lines))
