"""Results for programs."""

import json
from collections.abc import Mapping

from lorelint.diagnostic import Diagnostic, Edit
from lorelint.engine.checks import Result

FORMAT_VERSION = 1


def dumps(fields: Mapping[str, object]) -> str:
    """Every command's JSON is one object that opens with the format's version."""
    return json.dumps({"version": FORMAT_VERSION, **fields}, indent=2) + "\n"


def render(result: Result) -> str:
    return dumps({"notes": result.notes, "diagnostics": [_fields(each) for each in result.diagnostics]})


def _fields(diagnostic: Diagnostic) -> dict[str, object]:
    start, end = diagnostic.columns or (None, None)
    return {
        "rule": diagnostic.rule,
        "severity": diagnostic.severity,
        "path": diagnostic.path,
        "line": diagnostic.line,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "related": [place._asdict() for place in diagnostic.related],
        "column": None if start is None else start + 1,
        "end_column": None if end is None else end + 1,
        "cause": diagnostic.cause or None,
        "fix": {"edits": [_edit_fields(each) for each in diagnostic.edits]} if diagnostic.edits else None,
    }


def _edit_fields(edit: Edit) -> dict[str, object]:
    return {
        "line": edit.line,
        "column": edit.start + 1,
        "end_column": edit.end + 1,
        "replacement": edit.replacement,
    }
