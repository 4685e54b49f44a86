"""The fate of each of an agent's own entries."""

from datetime import date

from lorelint.curate.candidates import REPEATS
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import LEVELS, Item, Relevance
from lorelint.curate.room import Room
from lorelint.curate.rules_in_force import is_exempt
from lorelint.curate.scoring import ONLY_AS_CORE
from lorelint.curate.study import Study
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage

Items = dict[Lesson, Item]


def archive_the_unwanted(study: Study, items: Items) -> None:
    """Of entries that say the same, the fullest and then the newest stays."""
    kept = PassageIndex([], study.share)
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
        items[lesson] = _by_the_table(study, lesson, item)
        if items[lesson].action == "KEEP":
            lessons[lesson.passage] = lesson
            kept.add(lesson.passage)


def keep_what_fits(items: Items, room: Room, dead: bool) -> None:
    """By rank, either the sound entries or the dead. No dead one stays while a sound one lacks room."""
    is_full = dead and any(item.is_over_cap for item in items.values())
    wanted = (each for each, item in items.items() if item.action == "KEEP" and bool(item.dead) == dead)
    for lesson in sorted(wanted, key=lambda each: _rank(items[each])):
        sections = _sections(items[lesson].relevance)
        if not room.overfull_with_prose and (is_full or not room.take(lesson.block, sections)):
            items[lesson] = items[lesson]._replace(action="ARCHIVE", is_over_cap=True)


def _by_the_table(study: Study, lesson: Lesson, item: Item) -> Item:
    relevance = item.relevance
    if relevance.level == "low" and item.freshness.level != "fresh":
        # A copy keeps its old date, and would otherwise leave on the day that it came.
        if study.is_recent(copied := provenance.copy_date(lesson.block.text)):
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
