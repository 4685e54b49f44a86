"""What the logs hold, set against the docs as they are today."""

import posixpath
from typing import NamedTuple

from lorelint.contradictions.contradiction import Claim, Contradiction
from lorelint.contradictions.log_format import Entry, parse_log
from lorelint.contradictions.logs import usual_logs
from lorelint.contradictions.quotes import find_quote
from lorelint.contradictions.sources import is_superseded
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.project import Project


class Logged(NamedTuple):
    # With the paths and lines that its quotes have today.
    contradiction: Contradiction
    date: str
    log: str
    # A quote or its doc has gone, or the doc is superseded.
    is_resolved: bool


def logged_contradictions(project: Project) -> list[Logged]:
    """In the order of the logs, without the dismissed ones."""
    logs = {log: parse_log(_text(project, log), posixpath.dirname(log)) for log in usual_logs(project)}
    passed_over = {name for contents in logs.values() for name in contents.dismissed}
    found = []
    for log, contents in logs.items():
        for entry in contents.entries:
            if entry.contradiction.id not in passed_over:
                passed_over.add(entry.contradiction.id)
                found.append(_today(project, log, entry))
    return found


def _text(project: Project, log: str) -> str:
    if isinstance(project.snapshot, WorkTree):
        project.snapshot.include(log)
    return project.reader.text(log) or ""


def _today(project: Project, log: str, entry: Entry) -> Logged:
    then = entry.contradiction
    a, b = _follow(project, then.a), _follow(project, then.b)
    return Logged(then._replace(a=a or then.a, b=b or then.b), entry.date, log, not (a and b))


def _follow(project: Project, claim: Claim) -> Claim | None:
    """A source doc that was moved is known by its file name."""
    paths = [claim.path]
    if not project.snapshot.is_file(claim.path):
        paths = sorted(
            doc for doc in project.layout.source_docs if doc.endswith("/" + posixpath.basename(claim.path))
        )
    for document in project.documents(paths):
        if is_superseded(document):
            continue
        if claim.line is None:
            return claim._replace(path=document.path)
        if lines := [(abs(each.line - claim.line), each.line) for each in find_quote(document, claim.quote)]:
            return Claim(document.path, min(lines)[1], claim.quote)
    return None
