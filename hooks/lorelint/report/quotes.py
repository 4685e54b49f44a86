"""The words of a doc in which a stale reference stands."""

import re

from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.project import Project

_LENGTH = 200
# How far a cut may move outward to spare a word.
_SLACK = 30
_LINE_MARKER = re.compile(r"^[\s>#]*(?:(?:[-*+]|\d+\.) +)?")
_BOLD = re.compile(r"\*\*(\w[^*`]*)\*\*")


def quote_for(project: Project, diagnostic: Diagnostic) -> str:
    """Empty for a problem with a whole file."""
    document = project.document(diagnostic.path)
    lines = document.lines[diagnostic.line - 1 : diagnostic.line] if document and diagnostic.line else []
    return _around(diagnostic.subject, _BOLD.sub(r"\1", _LINE_MARKER.sub("", "".join(lines))).rstrip())


def _around(word: str, line: str) -> str:
    start = max(min(line.find(word) - _LENGTH // 3, len(line) - _LENGTH), 0)
    end = start + _LENGTH
    start -= len(line[max(start - _SLACK, 0) : start].rpartition(" ")[2])
    end += len(line[end : end + _SLACK].partition(" ")[0])
    # A code span that is cut keeps both its backticks.
    opening, closing = ("`" * (line.count("`", 0, cut) % 2) for cut in (start, end))
    return f"…{opening}" * bool(start) + line[start:end] + f"{closing}…" * (end < len(line))
