"""Splitting docs into statements is half of the time before the first call, so two processes share it."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from lorelint.contradictions.sources import DocStatement, Source, statements_of
from lorelint.git.side_job import SideJob
from lorelint.knowledge.project import Project

# So many docs are worth a second process.
MANY_DOCS = 50


def statements_by_path(project: Project, sources: list[Source]) -> dict[str, list[DocStatement]]:
    if len(sources) < MANY_DOCS or not project.in_repo:
        return {each.path: statements_of(each) for each in sources}
    # The second gets fewer, since it has to hand them back too.
    ours, theirs = sources[1::3] + sources[2::3], sources[::3]
    with SideJob(project.repo, lambda: [_as_json(statements_of(each)) for each in theirs]) as job:
        found = {each: statements_of(each) for each in ours}
        rows = job.finish()
    for position, source in enumerate(theirs):
        found[source] = _from_json(source, rows[position]) if rows else statements_of(source)
    return {each.path: found[each] for each in sources}


def _as_json(statements: list[DocStatement]) -> list[Any]:
    """Neighbours share their headings and their lead-in."""
    groups = groupby(statements, attrgetter("headings", "lead_in"))
    return [(*context, [(each.text, each.line) for each in group]) for context, group in groups]


def _from_json(source: Source, groups: list[Any]) -> list[DocStatement]:
    statements = []
    for listed, lead_in, rows in groups:
        headings = tuple(listed)
        statements += [DocStatement(source, text, line, headings, lead_in) for text, line in rows]
    return statements
