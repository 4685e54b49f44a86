"""Takes entries in from elsewhere. They get only free room, and so push nothing out."""

from functools import cached_property

from lorelint.curate import candidates
from lorelint.curate.agents import Agent
from lorelint.curate.areas import Area, areas_of
from lorelint.curate.decisions import Items
from lorelint.curate.lessons import Lesson
from lorelint.curate.outline import NEW
from lorelint.curate.report import Action, Gap, Relevance
from lorelint.curate.room import Room
from lorelint.curate.scoring import Scorer
from lorelint.curate.study import Study
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT
from lorelint.knowledge.entries import Block

_FILLS_PER_GAP = 2
_MOST_SEEDS = 60


class Intake:
    def __init__(self, study: Study, agent: Agent, scorer: Scorer, room: Room, items: Items) -> None:
        """Adds to `items` what it puts in `room`."""
        self._study = study
        self._agent = agent
        self._scorer = scorer
        self._room = room
        self._items = items
        self._archived = [each for each in study.lessons if each.agent == agent and each.is_archived]
        self.deferred: Items = {}

    def fill_gaps(self) -> list[Gap]:
        """Those for which there is no candidate are returned."""
        study, agent = self._study, self._agent
        areas = areas_of(study, agent.member) if self._scorer.has_signal or not agent.has_learnings else []
        gaps = [area for area in areas if not self._is_covered(area)]
        pool = candidates.pool(study, agent)
        offers = [candidates.fills(study, area, pool, agent) for area in gaps]
        seeds = {} if agent.has_learnings else candidates.seeds(study, agent)
        self._scorer.look_up(dict.fromkeys(each for offer in (*offers, seeds) for each in offer))
        self._take_in(seeds, _MOST_SEEDS)
        pairs = zip(gaps, offers, strict=True)
        left = [
            area
            for area, offer in pairs
            if not (self._is_covered(area) or self._take_in(offer, _FILLS_PER_GAP))
        ]
        return [Gap(area.name, area.evidence) for area in left if not self._is_covered(area)]

    def _is_covered(self, area: Area) -> bool:
        staying = (each for each, item in self._items.items() if item.action != "ARCHIVE" and not item.dead)
        return any(area.link(self._study, lesson.terms) for lesson in (*staying, *self._graduates))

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
            known += [each for each in self._archived if candidates.was_just_squeezed_out(self._study, each)]
        else:
            known = [*self._items, *self._archived]
        is_settled = lesson in known or self._scorer.rules.covering(lesson) or self._scorer.rules.deny(lesson)
        return not (is_settled or candidates.clashes(self._study, lesson, known))

    def _sections(self, lesson: Lesson) -> tuple[str, ...]:
        is_for_a_task = self._agent.has_learnings or self._study.judge.relevance(lesson.terms).level == "high"
        return (TASK_RELEVANT, CORE) if is_for_a_task else (CORE, TASK_RELEVANT)

    def _copy(self, lesson: Lesson) -> Block:
        """With its source, and with its date if only git knew that."""
        text = provenance.unarchived(lesson.block.text)
        if not (lesson.agent == self._agent and provenance.sources(text) - {self._agent.name}):
            text = provenance.as_written(text)
            source = f"{lesson.agent.name}/{lesson.place.path.rpartition('/')[2]}"
            day = None if provenance.stated_date(text) else self._scorer.age(lesson).day
            text = provenance.with_note(text, {"copied from": source, "on": self._study.today, "added": day})
        return Block("entry", text, NEW)
