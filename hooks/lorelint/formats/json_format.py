"""Results for programs."""

import json
from collections.abc import Mapping

from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import Result

FORMAT_VERSION = 1


def dumps(fields: Mapping[str, object]) -> str:
    """Every command's JSON is one object that opens with the format's version."""
    return json.dumps({"version": FORMAT_VERSION, **fields}, indent=2) + "\n"


def render(result: Result) -> str:
    return dumps({"notes": result.notes, "diagnostics": [_fields(each) for each in result.diagnostics]})


def _fields(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "rule": diagnostic.rule,
        "severity": diagnostic.severity,
        "path": diagnostic.path,
        "line": diagnostic.line,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "related": [place._asdict() for place in diagnostic.related],
    }
