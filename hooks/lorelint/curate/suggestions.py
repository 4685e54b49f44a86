"""Entries that an agent might take in: from its archive, from the others, or as its first."""

from collections.abc import Iterable
from functools import cached_property

from lorelint.curate.context import Context
from lorelint.curate.lessons import Lesson
from lorelint.curate.relevance import NAMED, WORDS, Topic, listed
from lorelint.curate.report import Relevance, WorkGap
from lorelint.curate.rewrite import NEW, NewLearnings
from lorelint.curate.scoring import Items, Scorer
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT
from lorelint.knowledge.entries import Block
from lorelint.wording.similarity import conflicts

# Words in the reason that an entry was archived with, which later runs go by.
DEAD_REFERENCE = "dead reference"
REPEATS = "repeats another entry"
OVER_THE_CAP = "over the cap"

_FILLS_PER_GAP = 2
_MOST_SEEDS = 60
# Best first.
Offer = dict[Lesson, Relevance]


def candidates_for(context: Context, scorer: Scorer) -> list[Lesson]:
    """Its own archive, and what the others learned themselves. A new agent may draw on their archives too."""
    agent = scorer.agent
    others = (each for each in context.lessons if each.agent != agent and not each.is_borrowed)
    in_use = [each for each in others if not (each.is_archived and agent.has_learnings)]
    return [each for each in (*scorer.archived, *in_use) if _is_fit_to_copy(each)]


class Additions:
    """They get only free room, and so push nothing out."""

    def __init__(self, context: Context, scorer: Scorer, items: Items, file: NewLearnings | None) -> None:
        """Adds to `items` what it puts in `file`. Without a file, they are suggestions."""
        self._context = context
        self._scorer = scorer
        self._agent = scorer.agent
        self._items = items
        self._file = file
        self.deferred: Items = {}

    def find_by_wording(self) -> list[WorkGap]:
        """Returns the gaps for which there is no candidate."""
        context = self._context
        topics = [topic for topic in context.chosen if not self._is_covered(topic)]
        pool = candidates_for(context, self._scorer) if topics or not self._agent.has_learnings else []
        seeds = {} if self._agent.has_learnings else self._seeds(pool)
        offers = [self._fills(topic, pool) for topic in topics]
        self._scorer.look_up(dict.fromkeys(each for offer in (seeds, *offers) for each in offer))
        self.take(seeds, _MOST_SEEDS)
        gaps = []
        for topic, offer in zip(topics, offers, strict=True):
            if not self._is_covered(topic):
                found = self.take(offer, _FILLS_PER_GAP)
                if not found:
                    gaps.append(topic.gap(context.domains))
        return gaps

    def take(self, offer: Offer, most: int) -> int:
        """How many were worth taking, with or without room for them. All have been looked up."""
        taken, deferred = 0, 0
        for lesson, relevance in offer.items():
            if taken == most:
                break
            if lesson in self._items or lesson in self._scorer.dead_references or not self._is_news(lesson):
                continue
            item = self._scorer.item(lesson, relevance)._replace(
                action="ADD" if self._agent.has_learnings else "SEED", is_suggestion=not self._file
            )
            sections = (TASK_RELEVANT, CORE) if self._agent.has_learnings else (CORE, TASK_RELEVANT)
            if not self._file or self._file.take(self._copy(lesson), lesson.subject, sections):
                self._items[lesson] = item
                taken += 1
            elif deferred < most:
                self.deferred[lesson] = item
                deferred += 1
        return taken + deferred

    def _fills(self, topic: Topic, pool: list[Lesson]) -> Offer:
        """Fewer than three shared words fetch only what the agent once knew itself."""
        found = {}
        for lesson in (each for each in pool if not topic.terms.keys.isdisjoint(each.terms.keys)):
            link = self._context.matcher.link(lesson.terms, topic)
            if link and (link.strength >= WORDS + 3 or lesson.agent == self._agent):
                found[lesson] = link._replace(reason=f"fills a gap: it {link.reason}")
        return self._best_first(found)

    def _seeds(self, pool: list[Lesson]) -> Offer:
        member, index = self._agent.member, self._context.index
        role = self._context.reader.terms(f"{member.name} {member.role}").words
        found = {}
        for lesson in pool:
            paths = sorted(lesson.terms.files | lesson.terms.folders)
            shared = index.rarest_first(role.keys() & lesson.terms.words.keys())
            if owned := next(filter(member.owns_path, paths), None):
                found[lesson] = Relevance("high", f"names `{owned}`, which {member.name} owns", NAMED)
            elif len(shared) > 1 or (shared and index.is_rare(shared[0])):
                reason = f"shares {listed(role[key] for key in shared)} with the role of {member.name}"
                found[lesson] = Relevance("medium", reason, len(shared))
        return self._best_first(found)

    def _best_first(self, offer: Offer) -> Offer:
        def rank(lesson: Lesson) -> tuple[bool, bool, bool, float]:
            level, _, strength, _ = offer[lesson]
            return level != "high", lesson.agent != self._agent, lesson.is_archived, -strength

        return {lesson: offer[lesson] for lesson in sorted(offer, key=rank)}

    def _is_covered(self, topic: Topic) -> bool:
        staying = (each for each, item in self._items.items() if item.action != "ARCHIVE")
        return any(self._context.matcher.link(each.terms, topic) for each in (*staying, *self._now_rules))

    @cached_property
    def _now_rules(self) -> list[Lesson]:
        """An entry that became a rule still covers its area."""
        return list(filter(self._scorer.rules.covering, [*self._scorer.own, *self._scorer.archived]))

    def _is_news(self, lesson: Lesson) -> bool:
        """Not in the file or a rule, not denied by either, and not just moved out for lack of room."""
        archived, rules = self._scorer.archived, self._scorer.rules
        if lesson.agent == self._agent:
            known = [each for each, item in self._items.items() if item.cause in (None, "over the cap")]
            known += filter(self._was_just_squeezed_out, archived)
        else:
            known = [*self._items, *archived]
        if lesson in known or rules.covering(lesson) or rules.deny(lesson):
            return False
        return not self._says_the_same_or_the_opposite(lesson, known)

    def _says_the_same_or_the_opposite(self, lesson: Lesson, others: Iterable[Lesson]) -> bool:
        keys = lesson.keys
        near = (each for each in others if 2 * len(each.keys & keys) >= min(len(each.keys), len(keys)))
        return any(
            self._context.index.agree(lesson, each) or conflicts(lesson.claim, each.claim) for each in near
        )

    def _was_just_squeezed_out(self, lesson: Lesson) -> bool:
        day, reason = provenance.archival(lesson.block.text)
        return OVER_THE_CAP in reason and self._context.is_recent(day)

    def _copy(self, lesson: Lesson) -> Block:
        """With its source, and with its date if only git knew that."""
        text = provenance.unarchived(lesson.block.text)
        if not (lesson.agent == self._agent and provenance.sources(text) - {self._agent.name}):
            text = provenance.as_written(text)
            source = f"{lesson.agent.name}/{lesson.place.path.rpartition('/')[2]}"
            day = None if provenance.stated_date(text) else self._scorer.ages[lesson].day
            text = provenance.with_note(
                text, {"copied from": source, "on": self._context.today, "added": day}
            )
        return Block("entry", text, NEW)


def _is_fit_to_copy(lesson: Lesson) -> bool:
    """Out of the list that qualifies it, a copy would mislead."""
    reason = provenance.archival(lesson.block.text)[1] if lesson.is_archived else ""
    return not (lesson.block.under or DEAD_REFERENCE in reason or REPEATS in reason)
