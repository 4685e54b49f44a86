"""Decides what one agent's learnings keep, give up and take in."""

from datetime import date
from typing import NamedTuple

from lorelint.curate.agents import Agent
from lorelint.curate.context import Context
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import ACTIONS, LEVELS, Gap, Item, Relevance, Report
from lorelint.curate.rewrite import Limits, NewLearnings
from lorelint.curate.scoring import ONLY_AS_CORE, Items, Scorer, is_exempt
from lorelint.curate.suggestions import REPEATS, Intake
from lorelint.errors import IncompleteError
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT
from lorelint.knowledge.entries import Block
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage
from lorelint.markdown.document import Document


def archive_the_unwanted(context: Context, items: Items) -> None:
    """Of entries that say the same, the fullest and then the newest stays."""
    kept = PassageIndex([], context.share)
    lessons: dict[Passage, Lesson] = {}
    for lesson in sorted(items, key=lambda each: (-len(each.claim.words), _age(items[each]))):
        item = items[lesson]
        twin = (
            None
            if item.relevance.level == "passive" or is_exempt(lesson)
            else next(kept.covering(lesson.claim), None)
        )
        if twin:
            reason = f"{REPEATS}: “{lessons[twin].title}”"
            item = item._replace(relevance=Relevance("passive", reason, covered_by=lessons[twin].place))
        items[lesson] = _by_the_table(context, lesson, item)
        if items[lesson].action == "KEEP":
            lessons[lesson.passage] = lesson
            kept.add(lesson.passage)


def keep_what_fits(items: Items, room: NewLearnings, dead: bool) -> None:
    """By rank, either the sound entries or the dead. No dead one stays while a sound one lacks room."""
    is_full = dead and any(item.is_over_cap for item in items.values())
    wanted = (each for each, item in items.items() if item.action == "KEEP" and bool(item.dead) == dead)
    for lesson in sorted(wanted, key=lambda each: _rank(items[each])):
        sections = _sections(items[lesson].relevance)
        if not room.overfull_with_prose and (is_full or not room.take(lesson.block, sections)):
            items[lesson] = items[lesson]._replace(action="ARCHIVE", is_over_cap=True)


def _by_the_table(context: Context, lesson: Lesson, item: Item) -> Item:
    relevance = item.relevance
    if relevance.level == "low" and item.freshness.level != "fresh":
        # A copy keeps its old date, and would otherwise leave on the day that it came.
        if context.is_recent(copied := provenance.copy_date(lesson.block.text)):
            return item._replace(
                relevance=relevance._replace(reason=f"{relevance.reason}, but came only on {copied}")
            )
        return item._replace(action="ARCHIVE")
    return item._replace(action="ARCHIVE") if relevance.level == "passive" else item


def _sections(relevance: Relevance) -> tuple[str, ...]:
    """Core is for what serves an area of work; what serves one task, or is merely new, is not."""
    if relevance.strength == ONLY_AS_CORE:
        return (CORE,)
    return (CORE, TASK_RELEVANT) if relevance.level == "medium" else (TASK_RELEVANT, CORE)


def _rank(item: Item) -> tuple[int, float, int, int]:
    # Among equals the later line is the newer entry, and often the very one that the cap refused.
    return LEVELS.index(item.relevance.level), -item.relevance.strength, _age(item), -(item.source.line or 0)


def _age(item: Item) -> int:
    return -(item.freshness.day or date.max).toordinal()


class Curation(NamedTuple):
    report: Report
    agent: Agent
    room: NewLearnings
    leaving: list[tuple[Block, Item]]


def curate_learnings(context: Context, agent: Agent, keep_headings: bool) -> Curation:
    limits = Limits(context.project, agent.learnings)
    room = NewLearnings(_document(context, agent), limits, keep_headings and agent.has_learnings)
    scorer = Scorer(context, agent)
    scorer.look_up(scorer.own)
    items = {lesson: scorer.item(lesson, scorer.relevance(lesson)) for lesson in scorer.own}
    archive_the_unwanted(context, items)
    keep_what_fits(items, room, dead=False)
    intake = Intake(context, agent, scorer, room, items)
    gaps = intake.fill_gaps()
    keep_what_fits(items, room, dead=True)
    deferred = tuple(item for lesson, item in intake.deferred.items() if lesson not in items)
    report = _report(context, agent, scorer, items, gaps)._replace(deferred=deferred)
    leaving = [(lesson.block, item) for lesson, item in items.items() if item.action == "ARCHIVE"]
    return Curation(report, agent, room, leaving)


def _document(context: Context, agent: Agent) -> Document:
    document = context.project.document(agent.learnings)
    for path in (agent.learnings, agent.archive):
        if reason := context.project.reader.unreadable.get(path):
            raise IncompleteError(f"{path} {reason}")
    return document or Document(agent.learnings, f"# Learnings: {agent.name}\n")


def _report(context: Context, agent: Agent, scorer: Scorer, items: Items, gaps: list[Gap]) -> Report:
    work = context.work
    if work.tasks and agent.has_learnings and not scorer.has_signal:
        work = work._replace(
            tasks=[], description=f"none: no tasks, no epics, and no recent commit concerns {agent.name}"
        )
    staying = [lesson for lesson, item in items.items() if item.action != "ARCHIVE" and not item.dead]
    unruled = (each for each, item in items.items() if not item.dead and not scorer.rules.covering(each))
    promote = {pattern.places: pattern for pattern in map(context.similar.pattern, unruled) if pattern}
    return Report(
        "learnings" if agent.has_learnings else "bootstrap",
        agent.name,
        context.today,
        work,
        sorted(
            items.values(), key=lambda item: (ACTIONS.index(item.action), LEVELS.index(item.relevance.level))
        ),
        gaps,
        list(dict.fromkeys(scorer.notes)),
        promote=tuple(promote.values()),
        coalescence=tuple(context.similar.clusters(staying)),
    )
