"""Pairs of statements about the same thing, with likely conflicts first and boilerplate last."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from math import sqrt
from typing import NamedTuple

from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.cues import cues_of, disagreement, substance
from lorelint.contradictions.digest import digest
from lorelint.contradictions.neighbours import Neighbours
from lorelint.contradictions.passages import Passage
from lorelint.contradictions.stakes import stakes
from lorelint.contradictions.terms import Vocabulary

NEIGHBOURS = 10
_MIN_SIMILARITY = 0.05
_MIN_TERMS = 2
# Past this, more shared words mean a copy, not a closer subject.
_SAME_SUBJECT = 0.6


class Pair(NamedTuple):
    # In the pass's focus.
    a: Passage
    b: Passage
    key: str


class Candidates:
    def __init__(self, corpus: Corpus) -> None:
        self._copies = Counter(each.text for doc in corpus.passages.values() for each in doc)
        self._passages = _distinct(corpus)
        vocabulary = Vocabulary()
        self._terms = list(map(vocabulary.terms, (each.text for each in self._passages)))
        self._queries = [
            position
            for position, passage in enumerate(self._passages)
            if passage in corpus.focus and len(self._terms[position]) >= _MIN_TERMS
        ]
        self._cues = cache(lambda position: cues_of(self._passages[position].text, vocabulary))
        self._weight = cache(self._weigh)
        self._stakes = cache(stakes)

    def ranked(self) -> list[Pair]:
        neighbours = Neighbours(self._terms, self._queries)
        found: dict[tuple[int, int], float] = {}
        for query in self._queries:
            for nearness, other in heapq.nlargest(NEIGHBOURS, self._near(neighbours, query)):
                if (other, query) not in found:
                    found[query, other] = nearness * self._promise(query, other)
        key = cache(lambda position: self._passages[position].key)
        pairs = (
            Pair(self._passages[a], self._passages[b], digest(*sorted((key(a), key(b)))))
            for a, b in _spread(found)
        )
        return list(pairs)

    def _near(self, neighbours: Neighbours, query: int) -> Iterator[tuple[float, int]]:
        passage = self._passages[query]
        for other, similarity in neighbours.of(query):
            if similarity >= _MIN_SIMILARITY and _is_elsewhere(passage, self._passages[other]):
                yield min(similarity, _SAME_SUBJECT) * self._weight(other), other

    def _weigh(self, position: int) -> float:
        """A sentence that many docs repeat comes from a template."""
        passage = self._passages[position]
        repeats = 1 if passage.source.living else self._copies[passage.text]
        return substance(passage.text) / sqrt(repeats)

    def _promise(self, query: int, other: int) -> float:
        at_stake = self._stakes(self._passages[query].source, self._passages[other].source)
        return self._weight(query) * at_stake * disagreement(self._cues(query), self._cues(other))


def _distinct(corpus: Corpus) -> list[Passage]:
    """One copy of a statement for each scope that it is made in; one in focus, if there is any."""
    kept: dict[tuple[str, str], Passage] = {}
    for path, passages in corpus.passages.items():
        scope = corpus.sources[path].scope
        for passage in passages:
            if kept.setdefault((passage.text, scope), passage) is not passage and passage in corpus.focus:
                kept[passage.text, scope] = passage
    return list(kept.values())


def _is_elsewhere(a: Passage, b: Passage) -> bool:
    """A record may weigh one view against another, but a living doc must agree with itself."""
    if a.source is b.source:
        return a.source.living is not None and a.headings != b.headings and a.text != b.text
    return a.text != b.text


def _spread(scores: dict[tuple[int, int], float]) -> Iterable[tuple[int, int]]:
    """Best first, but each further pair of one statement counts for less, so that many get their turn."""
    turns: Counter[int] = Counter()
    adjusted = {}
    for a, b in sorted(scores, key=scores.__getitem__, reverse=True):
        adjusted[a, b] = scores[a, b] / (1 + max(turns[a], turns[b]))
        turns[a] += 1
        turns[b] += 1
    return sorted(adjusted, key=adjusted.__getitem__, reverse=True)
