"""When a mention was written, in a doc that git does not have: the day that the doc itself states."""

from datetime import date

from lorelint.git.history import main_line
from lorelint.knowledge import source_doc
from lorelint.knowledge.project import Project
from lorelint.knowledge.provenance import latest_date
from lorelint.markdown.document import Document
from lorelint.refs.history.origins import Origin
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention

_NEW_ENTRY = regex(r"[-*+#]|\d+[.)] |$")


def stated_origins(project: Project, mentions: list[Mention]) -> dict[Mention, Origin]:
    """The last commit of that day stands for the repo as the writer saw it."""
    by_line = {place: _stated_day(project, *place) for place in {(each.doc, each.line) for each in mentions}}
    days = {each: day for each in mentions if (day := by_line[each.doc, each.line])}
    if not days or not project.snapshot.commits:
        return {}
    commits = main_line(project.repo, project.snapshot.commits[0])
    latest = {day: next((each for each in commits if each.day <= day), None) for day in set(days.values())}
    return {each: Origin(commit.id, each.doc) for each, day in days.items() if (commit := latest[day])}


def _stated_day(project: Project, doc: str, line: int) -> date | None:
    document = project.document(doc)
    if document is None:
        return None
    if doc not in project.loaded_paths:
        return source_doc.stated_date(document)
    return latest_date(_entry(document, line))


def _entry(document: Document, line: int) -> str:
    lines = document.lines
    start, stop = line - 1, line
    while start and not _NEW_ENTRY.match(lines[start]):
        start -= 1
    while stop < len(lines) and not _NEW_ENTRY.match(lines[stop]):
        stop += 1
    return " ".join(lines[start:stop])
