"""Every agent's entries, and which of them belong together."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from lorelint.curate.agents import Agent
from lorelint.curate.report import Pattern, Related
from lorelint.curate.terms import Rarity, TermReader
from lorelint.diagnostic import Place
from lorelint.knowledge import provenance
from lorelint.knowledge.entries import Block, entries_in
from lorelint.knowledge.passages import Passage, passage_of
from lorelint.knowledge.project import Project
from lorelint.markdown.escape import shortened
from lorelint.text import one_line
from lorelint.wording.claims import Claim
from lorelint.wording.similarity import conflicts, covers, resemblance

_RELATED_COSINE = 0.3
_SAME_PATTERN = 0.75
_MOST_RELATED = 3
_DETAILS = re.compile(r"\n[ \t]*(?:\n|[-*+] |\d+[.)] |```|~~~).*", re.DOTALL)
# A term that more entries than this hold relates none of them.
_TOO_COMMON = 60
_CLUSTER_ENTRIES = 3


class Lesson:
    """An entry of one agent's learnings or archive."""

    def __init__(self, agent: Agent, path: str, block: Block, reader: TermReader) -> None:
        self.agent = agent
        self.place = Place(path, block.line)
        self.is_archived = path != agent.learnings
        under = provenance.stood_under(block.text) if self.is_archived else ""
        self.block = block._replace(under=under) if under else block
        self.statement = block.statement
        self.terms = reader.terms(self.statement)
        self.keys = {*self.terms.words, *self.terms.symbols, *self.terms.files}
        self.is_borrowed = bool(provenance.sources(block.content) - {agent.name})

    @cached_property
    def passage(self) -> Passage:
        return passage_of(self.place.path, self.block)

    @property
    def claim(self) -> Claim:
        return self.passage.claim

    @property
    def title(self) -> str:
        """Its first clause."""
        text = one_line(_DETAILS.sub("", self.statement[:400]).replace("**", ""))
        clause = re.match(r"(?:`[^`]*`|[^`]){12,}?(?= [—–-]+ |[.;:] |\.?$)", text)
        title = shortened(clause[0] if clause else text, 70)
        return title + "`" * (title.count("`") % 2)


def read_lessons(project: Project, agents: list[Agent], reader: TermReader) -> list[Lesson]:
    return [
        Lesson(agent, document.path, block, reader)
        for agent in agents
        for document in project.documents([agent.learnings, agent.archive])
        for block in entries_in(document)
    ]


class SimilarLessons:
    def __init__(self, lessons: Iterable[Lesson], rarity: Rarity, share: float) -> None:
        self._rarity = rarity
        self._share = share
        self._by_key: dict[str, list[Lesson]] = defaultdict(list)
        self._lengths: dict[Lesson, float] = {}
        self.pattern = cache(self._pattern_of)
        self._kin: dict[Lesson, list[Lesson]] = {}
        for lesson in lessons:
            for key in lesson.keys:
                self._by_key[key].append(lesson)

    def related(self, lesson: Lesson) -> tuple[Related, ...]:
        return tuple(Related(each.title, each.place) for each in self._kin_of(lesson)[:_MOST_RELATED])

    def _pattern_of(self, lesson: Lesson) -> Pattern | None:
        """If two or more agents learned it by themselves."""
        same = [each for each in self._kin_of(lesson) if self.agree(lesson, each)]
        own = [each for each in (lesson, *same) if not each.is_borrowed]
        return _pattern(lesson.title, own)

    def clusters(self, lessons: Iterable[Lesson]) -> list[Pattern]:
        """Three or more related entries of two or more agents that share a term, which names the cluster."""
        found: list[Pattern] = []
        for lesson in lessons:
            kin = [each for each in (lesson, *self._kin_of(lesson)) if not each.is_borrowed]
            names = {**lesson.terms.words, **lesson.terms.symbols}
            keys = sorted(self._rarity.rarest_first(names), key=lambda key: key not in lesson.terms.symbols)
            groups = ((key, [each for each in kin if key in each.keys]) for key in keys)
            patterns = (
                _pattern(names[key], group) for key, group in groups if len(group) >= _CLUSTER_ENTRIES
            )
            cluster = next(filter(None, patterns), None)
            if cluster and all(set(cluster.places).isdisjoint(each.places) for each in found):
                found.append(cluster)
        return found

    def agree(self, lesson: Lesson, other: Lesson) -> bool:
        one, two = lesson.claim, other.claim
        if covers(one, two, self._share) or covers(two, one, self._share):
            return True
        return resemblance(one, two) >= _SAME_PATTERN and not conflicts(one, two)

    def _kin_of(self, lesson: Lesson) -> list[Lesson]:
        """Closest first, by the cosine of their terms, weighted by rarity."""
        if lesson not in self._kin:
            products: dict[Lesson, float] = defaultdict(float)
            shared: dict[Lesson, int] = defaultdict(int)
            for key in sorted(lesson.keys):
                square = self._rarity.weight(key) ** 2
                holders = self._by_key.get(key, [])
                for other in holders if len(holders) <= _TOO_COMMON else ():
                    products[other] += square
                    shared[other] += 1
            others = (
                each for each in products if each is not lesson and shared[each] >= min(2, len(lesson.keys))
            )
            cosines = {each: products[each] / (self._length(lesson) * self._length(each)) for each in others}
            close = (each for each in cosines if cosines[each] >= _RELATED_COSINE)
            self._kin[lesson] = sorted(close, key=lambda each: (-round(cosines[each], 6), each.place))
        return self._kin[lesson]

    def _length(self, lesson: Lesson) -> float:
        if lesson not in self._lengths:
            self._lengths[lesson] = math.hypot(*map(self._rarity.weight, sorted(lesson.keys)))
        return self._lengths[lesson]


def _pattern(title: str, lessons: list[Lesson]) -> Pattern | None:
    agents = tuple(sorted({each.agent.name for each in lessons}))
    return Pattern(title, agents, tuple(sorted(each.place for each in lessons))) if len(agents) > 1 else None
