"""How the page points at a line of a doc: with a quote, and with a link where the repo is hosted."""

import re

from lorelint.diagnostic import Diagnostic
from lorelint.git.hosts import hosted_origin
from lorelint.git.snapshot import CommitSnapshot
from lorelint.knowledge.project import Project

_QUOTE_LENGTH = 200
# How far a cut may move outward to spare a word.
_SLACK = 30
_LINE_MARKER = re.compile(r"^[\s>#]*(?:(?:[-*+]|\d+\.) +)?")
_BOLD = re.compile(r"\*\*(\w[^*`]*)\*\*")


class SourceLines:
    def __init__(self, project: Project) -> None:
        self._project = project
        repo = project.repo
        self._hosted = hosted_origin(repo) if repo.head else None
        self._committed: set[str] = set()
        if self._hosted:
            edited = repo.records("diff", "--name-only", "--no-renames", "-z", "HEAD", "--")
            self._committed = CommitSnapshot(repo, repo.head).entries.keys() - set(edited)

    def url(self, path: str, line: int | None = None) -> str:
        """Empty for a file that differs from HEAD, whose lines are elsewhere on the host."""
        head = self._project.repo.head
        return self._hosted.url(head, path, line) if self._hosted and head and path in self._committed else ""

    def quote(self, diagnostic: Diagnostic) -> str:
        """The line, or the part of it around the problem. Empty for a problem with a whole file."""
        document = self._project.document(diagnostic.path) if diagnostic.line else None
        if not document or not diagnostic.line:
            return ""
        line = "".join(document.lines[diagnostic.line - 1 : diagnostic.line])
        return _around(diagnostic.subject, _BOLD.sub(r"\1", _LINE_MARKER.sub("", line)).rstrip())


def _around(word: str, line: str) -> str:
    start = max(min(line.find(word) - _QUOTE_LENGTH // 3, len(line) - _QUOTE_LENGTH), 0)
    end = start + _QUOTE_LENGTH
    start -= len(line[max(start - _SLACK, 0) : start].rpartition(" ")[2])
    end += len(line[end : end + _SLACK].partition(" ")[0])
    quote = line[start:end]
    # A code span that is cut keeps both its backticks.
    if start:
        quote = ("…`" if line.count("`", 0, start) % 2 else "…") + quote
    if end < len(line):
        quote += "`…" if line.count("`", 0, end) % 2 else "…"
    return quote
