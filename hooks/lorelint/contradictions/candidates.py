"""Pairs of statements about the same thing, with likely conflicts first and boilerplate last."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from math import fsum, sqrt
from operator import attrgetter, itemgetter
from typing import NamedTuple

from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.cues import comparing_tokeniser, cues_of, promise, rival_terms, substance
from lorelint.contradictions.sources import DocStatement, Source
from lorelint.globs import is_inside
from lorelint.knowledge.agents import CALLED_KINDS
from lorelint.wording.postings import Postings
from lorelint.wording.words import Tokeniser

# The statements of a change get more neighbours each, the fewer they are.
_NEIGHBOURS, _MOST_NEIGHBOURS = 10, 30
# With more pairs than this to rank, weak ones crowd out the nearest.
_NEIGHBOURS_A_CHANGE = 1500
# Of those, a change keeps the best: the larger of these two counts. Further ones cost much and find little.
_PAIRS_A_CHANGE, _PAIRS_A_STATEMENT = 400, 10
_PAIRS_BESIDE_DOCS = 25
# Their pairs take hundreds of runs to check. Any other statement can still be a neighbour.
MAX_QUERIES = 50_000
_MIN_SIMILARITY = 0.05
_MIN_TERMS = 2
# Nearer lines of one section are mostly written together.
_LINES_APART = 4
# Past this, more shared words mean a copy, not a closer subject.
_SAME_SUBJECT = 0.6
# What each further neighbour counts for, among those that match on the very same terms.
_REPEAT = 0.9
# In a change, how fast a statement's further pairs fall behind those of the others.
_TURN_POWER = 0.25
# Work for one query is bounded, so that time grows in step with the corpus. A few queries get more each.
_POSTINGS_A_RUN = 150_000
_MIN_POSTINGS_A_QUERY = 150
_POSTINGS_A_RESULT = 25
_MIN_SHORTLIST = 16
# BM25's k1. Its b is 1, as a longer statement says more things, not one thing more often.
_SATURATION = 3
# As a share of the usual length. A fragment is no more about its two words than a short sentence is.
_LEAST_LENGTH = 0.5
# Docs of one repo share long paths and URLs. Only the last folder and the name tell them apart.
_INNER_FOLDERS = re.compile(r"/(?:[\w.@:-]*+/(?=[\w.@:-]*+/))++", re.ASCII)


class Pair(NamedTuple):
    # In the pass's focus.
    a: DocStatement
    b: DocStatement
    key: str


def best_pairs(corpus: Corpus, are_docs_sent: bool) -> list[Pair]:
    """Best first. A change gets only so many, and few for the statements that are sent in their docs."""
    pairs = _Candidates(corpus).ranked() if corpus.focus else []
    if corpus.added is None:
        # Pairs are the only way in which a source doc is compared beyond its opening.
        return sorted(
            pairs, key=lambda pair: bool(are_docs_sent and pair.a.source.living and pair.b.source.living)
        )
    sent = {each for each in corpus.focus if are_docs_sent and each.source.living}
    most = max(_PAIRS_A_CHANGE, _PAIRS_A_STATEMENT * len(corpus.focus - sent))
    beside_docs = [pair for pair in pairs if pair.a in sent]
    return [pair for pair in pairs if pair.a not in sent][:most] + beside_docs[:_PAIRS_BESIDE_DOCS]


class _Candidates:
    def __init__(self, corpus: Corpus) -> None:
        self._is_change = corpus.added is not None
        self._is_in_focus = corpus.is_in_focus
        self._copies = Counter(map(attrgetter("text"), chain.from_iterable(corpus.passages.values())))
        gists, passages = _distinct(corpus)
        self._passages, self._gists = passages, gists
        self._sources = list(map(attrgetter("source"), passages))
        self._weight = cache(self._weigh)
        self._stakes = cache(_stakes)
        sources = {each.source for each in corpus.focus}
        self._queries = self._weightiest(
            [at for at, each in enumerate(self._sources) if each in sources and passages[at] in corpus.focus]
        )
        fair_share = 0 if corpus.added is None else _NEIGHBOURS_A_CHANGE // max(len(self._queries), 1)
        self._count = min(max(fair_share, _NEIGHBOURS), _MOST_NEIGHBOURS)
        # Read as a name, `TypeScript` is three terms, and in so short a text they outweigh its subject.
        tokeniser = comparing_tokeniser(reads_names=False)
        self._neighbours = _Neighbours([each.text for each in passages], self._queries, tokeniser)
        terms = self._neighbours.terms
        self._cues = cache(lambda position: cues_of(gists[position], terms(position), tokeniser))

    def ranked(self) -> list[Pair]:
        found: dict[tuple[int, int], float] = {}
        # A change's statements take turns, so the signs of a conflict only order each one's own neighbours.
        power, order = (0.5, _in_turns) if self._is_change else (1, _spread)
        passages, sources = self._passages, self._sources
        for query in self._queries:
            weight, source, cues = self._weight(query), sources[query], self._cues(query)
            for nearness, other in self._nearest(query)[: self._count]:
                if (other, query) not in found:
                    at_stake = weight * self._stakes(source, sources[other])
                    found[query, other] = nearness * promise(at_stake, cues, self._cues(other)) ** power
        keys = {at: passages[at].key for at in set(chain.from_iterable(found))}
        return [Pair(passages[a], passages[b], _in_order(keys[a], keys[b])) for a, b in order(found)]

    def _weightiest(self, positions: list[int]) -> list[int]:
        if len(positions) <= MAX_QUERIES:
            return positions
        return heapq.nlargest(
            MAX_QUERIES, positions, key=lambda at: self._weight(at) * _reach(self._sources[at])
        )

    def _nearest(self, query: int) -> list[tuple[float, int]]:
        if len(self._neighbours.terms(query)) < _MIN_TERMS:
            return []
        sources, gists, weight = self._sources, self._gists, self._weight
        source, gist = sources[query], gists[query]
        near = [
            (min(similarity, _SAME_SUBJECT) * weight(other), other, shared)
            for other, similarity, shared in self._neighbours.of(query)
            if similarity >= _MIN_SIMILARITY
            and gists[other] != gist
            and (sources[other] is not source or self._are_apart(query, other))
        ]
        alike: dict[frozenset[str], float] = {}
        varied = []
        for nearness, other, shared in sorted(near, reverse=True):
            share = alike.get(shared, 1)
            alike[shared] = share * _REPEAT
            varied.append((nearness * share, other))
        return sorted(varied, reverse=True)

    def _are_apart(self, query: int, other: int) -> bool:
        """Within one doc. A record may weigh two views, but a living doc must agree with itself."""
        a, b = self._passages[query], self._passages[other]
        living = a.source.living
        if living is None:
            return False
        if a.headings != b.headings or abs(a.line - b.line) >= _LINES_APART:
            return True
        # Learnings are added one at a time, and a change is younger than the lines around it.
        return a.line != b.line and (living.kind == "learnings" or not self._is_in_focus(b))

    def _weigh(self, position: int) -> float:
        """A sentence that many docs repeat comes from a template."""
        passage = self._passages[position]
        repeats = 1 if passage.source.living else self._copies[passage.text]
        return substance(passage.text) / sqrt(repeats)


class _Neighbours:
    """Finds the texts nearest to a given one, by BM25."""

    def __init__(self, texts: Sequence[str], queries: Sequence[int], tokeniser: Tokeniser) -> None:
        """`queries` are the positions in `texts` that will be asked about."""
        short = [_INNER_FOLDERS.sub("/", text) if "/" in text else text for text in texts]
        self.terms = cache(lambda at: frozenset(tokeniser.terms(short[at])))
        wanted = set().union(*map(self._sought, queries))
        least = int(_LEAST_LENGTH * sum(map(len, short)) / max(len(short), 1))
        lengths = [length if length > least else least for length in map(len, short)]
        self._postings = Postings.of_positions(tokeniser.holders(short, wanted), lengths)
        self._rarity = {term: self._postings.rarity(term) for term in wanted}
        self._effort = max(_POSTINGS_A_RUN // max(len(queries), 1), _MIN_POSTINGS_A_QUERY)
        usual = sum(lengths) / max(len(texts), 1) or 1
        self._brevity = [1 / (1 + _SATURATION * length / usual) for length in lengths]

    def of(self, query: int) -> list[tuple[int, float, frozenset[str]]]:
        """Other positions, each with its score as a share of the query's own, and the terms in common."""
        terms, size = self._sought(query), max(self._effort // _POSTINGS_A_RESULT, _MIN_SHORTLIST)
        rarity, brevity = self._rarity.__getitem__, self._brevity
        own = fsum(map(rarity, self.terms(query))) * brevity[query]
        found = []
        # The search passes over the commonest terms, so what it finds is scored again.
        for other, _ in self._postings.ranked(terms, size + 1, k1=_SATURATION, b=1, effort=self._effort):
            if other != query:
                shared = terms & self.terms(other)
                found.append((other, fsum(map(rarity, shared)) * brevity[other] / own, shared))
        return found

    def _sought(self, query: int) -> frozenset[str]:
        terms = self.terms(query)
        return terms | rivals if (rivals := rival_terms(terms)) else terms


def _distinct(corpus: Corpus) -> tuple[list[str], list[DocStatement]]:
    """Each gist once for each scope that it is stated in, and its statement: one in focus, if any is."""
    by_scope: dict[str, dict[str, DocStatement]] = defaultdict(dict)
    for path, passages in corpus.passages.items():
        source = corpus.sources[path]
        kept = by_scope[source.scope]
        for passage in passages:
            gist = passage.gist if source.living else passage.text
            if kept.setdefault(gist, passage) is not passage and corpus.is_in_focus(passage):
                kept[gist] = passage
    scopes = by_scope.values()
    return list(chain.from_iterable(scopes)), list(chain.from_iterable(kept.values() for kept in scopes))


def _in_order(one: str, other: str) -> str:
    return one + other if one < other else other + one


def _in_turns(scores: dict[tuple[int, int], float]) -> Iterable[tuple[int, int]]:
    """Every statement's best pair, then the others by how near they come to their statement's best.

    So a statement with one clear match leaves its turns to one with many that are as likely.
    """
    best: dict[int, float] = {}
    turns: Counter[int] = Counter()
    shares = {}
    for a, b in sorted(scores, key=scores.__getitem__, reverse=True):
        turns[a] += 1
        shares[a, b] = scores[a, b] / best.setdefault(a, scores[a, b] or 1) / turns[a] ** _TURN_POWER
    return sorted(shares, key=shares.__getitem__, reverse=True)


def _spread(scores: dict[tuple[int, int], float]) -> Iterable[tuple[int, int]]:
    """Best first, but each further pair of one statement counts for less, so that many get their turn."""
    turns: dict[int, int] = defaultdict(int)
    adjusted = {}
    for pair, score in sorted(scores.items(), key=itemgetter(1), reverse=True):
        a, b = pair
        adjusted[pair] = score / (1 + max(turns[a], turns[b]))
        turns[a] += 1
        turns[b] += 1
    return sorted(adjusted, key=adjusted.__getitem__, reverse=True)


def _stakes(a: Source, b: Source) -> float:
    """From 0 to 1: how much it would matter if two docs disagreed."""
    if a is b:
        return 0.6 * _reach(a) ** 2
    return _reach(a) * _reach(b) * (1 if _can_meet(a, b) else 0.4)


def _reach(source: Source) -> float:
    """Agents obey living docs, look things up in records, and are done with a plan once it is carried out."""
    if source.living is None:
        return 0.55 if source.is_plan else 0.75
    return 0.75 if source.living.kind in CALLED_KINDS else 1


def _can_meet(a: Source, b: Source) -> bool:
    """False for the instructions of two separate folders, which may well differ."""
    if a.living is None or b.living is None:
        return True
    return any(
        is_inside(one.folder, other.folder) or is_inside(other.folder, one.folder)
        for one in a.living.scopes
        for other in b.living.scopes
    )
