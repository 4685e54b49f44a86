"""Decides what one agent's learnings keep, give up and take in."""

from typing import NamedTuple

from lorelint.curate.agents import Agent
from lorelint.curate.decisions import Items, archive_the_unwanted, keep_what_fits
from lorelint.curate.intake import Intake
from lorelint.curate.report import ACTIONS, LEVELS, Gap, Item, Report
from lorelint.curate.room import Limits, Room
from lorelint.curate.scoring import Scorer
from lorelint.curate.study import Study
from lorelint.errors import IncompleteError
from lorelint.knowledge.entries import Block
from lorelint.markdown.document import Document


class Curation(NamedTuple):
    report: Report
    agent: Agent
    room: Room
    leaving: list[tuple[Block, Item]]


def curate_learnings(study: Study, agent: Agent, keep_headings: bool) -> Curation:
    limits = Limits(study.project, agent.learnings)
    room = Room(_document(study, agent), limits, keep_headings and agent.has_learnings)
    scorer = Scorer(study, agent)
    scorer.look_up(scorer.own)
    items = {lesson: scorer.item(lesson, scorer.relevance(lesson)) for lesson in scorer.own}
    archive_the_unwanted(study, items)
    keep_what_fits(items, room, dead=False)
    intake = Intake(study, agent, scorer, room, items)
    gaps = intake.fill_gaps()
    keep_what_fits(items, room, dead=True)
    deferred = tuple(item for lesson, item in intake.deferred.items() if lesson not in items)
    report = _report(study, agent, scorer, items, gaps)._replace(deferred=deferred)
    leaving = [(lesson.block, item) for lesson, item in items.items() if item.action == "ARCHIVE"]
    return Curation(report, agent, room, leaving)


def _document(study: Study, agent: Agent) -> Document:
    document = study.project.document(agent.learnings)
    for path in (agent.learnings, agent.archive):
        if reason := study.project.reader.unreadable.get(path):
            raise IncompleteError(f"{path} {reason}")
    return document or Document(agent.learnings, f"# Learnings: {agent.name}\n")


def _report(study: Study, agent: Agent, scorer: Scorer, items: Items, gaps: list[Gap]) -> Report:
    work = study.work
    if work.tasks and agent.has_learnings and not scorer.has_signal:
        work = work._replace(
            tasks=[], description=f"none: no tasks, no epics, and no recent commit concerns {agent.name}"
        )
    staying = [lesson for lesson, item in items.items() if item.action != "ARCHIVE" and not item.dead]
    unruled = (each for each, item in items.items() if not item.dead and not scorer.rules.covering(each))
    promote = {pattern.places: pattern for pattern in map(study.kinship.pattern, unruled) if pattern}
    return Report(
        "learnings" if agent.has_learnings else "bootstrap",
        agent.name,
        study.today,
        work,
        sorted(
            items.values(), key=lambda item: (ACTIONS.index(item.action), LEVELS.index(item.relevance.level))
        ),
        gaps,
        list(dict.fromkeys(scorer.notes)),
        promote=tuple(promote.values()),
        coalescence=tuple(study.kinship.clusters(staying)),
    )
