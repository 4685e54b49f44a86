"""Entries that an agent might take in: from its archive, from the others, or as its first."""

from collections.abc import Iterable
from functools import cached_property

from lorelint.curate.agents import Agent
from lorelint.curate.context import Context
from lorelint.curate.gaps import Area, areas_of
from lorelint.curate.lessons import Lesson
from lorelint.curate.relevance import NAMED, SAME_AREA, WORDS
from lorelint.curate.report import Action, Gap, Relevance
from lorelint.curate.rewrite import NEW, NewLearnings
from lorelint.curate.scoring import Items, Scorer, repo_paths
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT
from lorelint.knowledge.entries import Block
from lorelint.wording.similarity import conflicts

# Words in the reason that an entry was archived with, which later runs go by.
DEAD_REFERENCE = "dead reference"
REPEATS = "repeats another entry"
OVER_THE_CAP = "over the cap"


def pool(context: Context, agent: Agent) -> list[Lesson]:
    """Its own archive, then what the others learned themselves."""
    usable = [each for each in context.lessons if not _is_unfit_to_copy(each)]
    own = [each for each in usable if each.agent == agent and each.is_archived]
    others = [each for each in usable if each.agent != agent and not each.is_borrowed]
    return own + [each for each in others if not each.is_archived]


def fills(context: Context, area: Area, lessons: list[Lesson], agent: Agent) -> dict[Lesson, Relevance]:
    """Best first. Shared words cover an area, but fetch an entry only for a task that was given."""
    found = {}
    is_given = any(topic.task.source == "tasks" for topic in area.topics)
    for lesson in area.near(lessons):
        link = area.link(context, lesson.terms)
        is_own = lesson.agent == agent
        least = (0 if is_own else WORDS) if is_given else SAME_AREA
        if link and link.strength >= least and context.judge.relevance(lesson.terms).level != "low":
            found[lesson] = link._replace(reason=f"fills the gap “{area.name}”: it {link.reason}")
    return dict(
        sorted(found.items(), key=lambda each: (each[1].level, each[0].agent != agent, -each[1].strength))
    )


def seeds(context: Context, agent: Agent) -> dict[Lesson, Relevance]:
    """High before medium, and then learnings before archives."""
    lessons = (each for each in context.lessons if not each.is_borrowed and not _is_unfit_to_copy(each))
    found = {lesson: link for lesson in lessons if (link := _suits(context, lesson, agent))}
    return dict(
        sorted(found.items(), key=lambda each: (each[1].level, each[0].is_archived, -each[1].strength))
    )


def clashes(context: Context, lesson: Lesson, others: Iterable[Lesson]) -> bool:
    """Whether it says the same as one of `others`, or the opposite."""
    near = (each for each in others if each is not lesson and _share_half(each.keys, lesson.keys))
    return any(context.similar.agree(lesson, each) or conflicts(lesson.claim, each.claim) for each in near)


def was_just_squeezed_out(context: Context, lesson: Lesson) -> bool:
    day, reason = provenance.archival(lesson.block.text)
    return OVER_THE_CAP in reason and context.is_recent(day)


def _suits(context: Context, lesson: Lesson, agent: Agent) -> Relevance | None:
    member = agent.member
    paths = [*repo_paths(context, lesson.terms), *sorted(lesson.terms.files | lesson.terms.folders)]
    if owned := next(filter(member.owns_path, paths), None):
        return Relevance("high", f"names `{owned}`, which {member.name} owns", NAMED)
    wanted = context.reader.terms(" ".join([member.name, member.role, *member.owns])).words
    shared = context.rarity.rarest_first(wanted.keys() & lesson.terms.words.keys())
    if len(shared) > 1 or (shared and context.rarity.is_rare(shared[0])):
        words = ", ".join(f"`{wanted[key]}`" for key in shared[:3])
        weight = sum(map(context.rarity.weight, shared))
        return Relevance("medium", f"shares {words} with the role and files of {member.name}", weight)
    return None


def _share_half(keys: set[str], others: set[str]) -> bool:
    return 2 * len(keys & others) >= min(len(keys), len(others))


def _is_unfit_to_copy(lesson: Lesson) -> bool:
    """Without the heading that qualifies it, a copy would mislead."""
    reason = provenance.archival(lesson.block.text)[1] if lesson.is_archived else ""
    return bool(lesson.block.under) or DEAD_REFERENCE in reason or REPEATS in reason


_FILLS_PER_GAP = 2
_MOST_SEEDS = 60


class Intake:
    def __init__(
        self, context: Context, agent: Agent, scorer: Scorer, room: NewLearnings, items: Items
    ) -> None:
        """Adds to `items` what it puts in `room`."""
        self._context = context
        self._agent = agent
        self._scorer = scorer
        self._room = room
        self._items = items
        self._archived = [each for each in context.lessons if each.agent == agent and each.is_archived]
        self.deferred: Items = {}

    def fill_gaps(self) -> list[Gap]:
        """Those for which there is no candidate are returned."""
        context, agent = self._context, self._agent
        areas = areas_of(context, agent.member) if self._scorer.has_signal or not agent.has_learnings else []
        gaps = [area for area in areas if not self._is_covered(area)]
        usable = pool(context, agent)
        offers = [fills(context, area, usable, agent) for area in gaps]
        first = {} if agent.has_learnings else seeds(context, agent)
        self._scorer.look_up(dict.fromkeys(each for offer in (*offers, first) for each in offer))
        self._take_in(first, _MOST_SEEDS)
        pairs = zip(gaps, offers, strict=True)
        left = [
            area
            for area, offer in pairs
            if not (self._is_covered(area) or self._take_in(offer, _FILLS_PER_GAP))
        ]
        return [Gap(area.name, area.evidence) for area in left if not self._is_covered(area)]

    def _is_covered(self, area: Area) -> bool:
        staying = (each for each, item in self._items.items() if item.action != "ARCHIVE" and not item.dead)
        return any(area.link(self._context, lesson.terms) for lesson in (*staying, *self._graduates))

    @cached_property
    def _graduates(self) -> list[Lesson]:
        """An entry that became a rule still covers its area."""
        return [each for each in (*self._scorer.own, *self._archived) if self._scorer.rules.covering(each)]

    def _take_in(self, offer: dict[Lesson, Relevance], most: int) -> bool:
        """Whether anything was worth taking, with or without room for it."""
        action: Action = "ADD" if self._agent.has_learnings else "SEED"
        taken, deferred = 0, 0
        for lesson in (each for each in offer if each not in self._scorer.dead):
            if taken == most:
                break
            copy, sections = self._copy(lesson), self._sections(lesson)
            fits = self._room.place_for(copy, sections) is not None
            if (fits or deferred < most) and self._is_news(lesson):
                item = self._scorer.item(lesson, offer[lesson])._replace(action=action)
                (self._items if self._room.take(copy, sections) else self.deferred)[lesson] = item
                taken, deferred = taken + fits, deferred + (not fits)
        return bool(taken or deferred)

    def _is_news(self, lesson: Lesson) -> bool:
        """Not in the file or a rule, not denied by either, and not just moved out for lack of room."""
        if lesson.agent == self._agent:
            known = [
                each for each, item in self._items.items() if item.action != "ARCHIVE" or item.is_over_cap
            ]
            known += [each for each in self._archived if was_just_squeezed_out(self._context, each)]
        else:
            known = [*self._items, *self._archived]
        is_settled = lesson in known or self._scorer.rules.covering(lesson) or self._scorer.rules.deny(lesson)
        return not (is_settled or clashes(self._context, lesson, known))

    def _sections(self, lesson: Lesson) -> tuple[str, ...]:
        is_for_a_task = (
            self._agent.has_learnings or self._context.judge.relevance(lesson.terms).level == "high"
        )
        return (TASK_RELEVANT, CORE) if is_for_a_task else (CORE, TASK_RELEVANT)

    def _copy(self, lesson: Lesson) -> Block:
        """With its source, and with its date if only git knew that."""
        text = provenance.unarchived(lesson.block.text)
        if not (lesson.agent == self._agent and provenance.sources(text) - {self._agent.name}):
            text = provenance.as_written(text)
            source = f"{lesson.agent.name}/{lesson.place.path.rpartition('/')[2]}"
            day = None if provenance.stated_date(text) else self._scorer.age(lesson).day
            text = provenance.with_note(
                text, {"copied from": source, "on": self._context.today, "added": day}
            )
        return Block("entry", text, NEW)
