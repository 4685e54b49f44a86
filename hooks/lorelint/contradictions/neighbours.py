"""Finds the statements nearest to a given one, by BM25."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import fsum, log

from lorelint.contradictions.terms import Vocabulary, rival_terms

# Work for one query is bounded, so that time grows in step with the corpus. A few queries get more each.
_POSTINGS_A_RUN = 150_000
_MIN_POSTINGS_A_QUERY = 150
_POSTINGS_A_RESULT = 25
_MIN_SHORTLIST = 16
# BM25's k1. Its b is 1, as a longer statement says more things, not one thing more often.
_SATURATION = 3


class Neighbours:
    def __init__(self, tokens: Sequence[bytes], queries: Sequence[int], vocabulary: Vocabulary) -> None:
        """`queries` are the positions in `tokens` that will be asked about."""
        self.terms = cache(lambda position: vocabulary.terms(tokens[position]))
        self._postings = _postings(tokens, set().union(*map(self._sought, queries)), vocabulary)
        self._weights = {
            term: log(1 + len(tokens) / max(len(each), 1)) for term, each in self._postings.items()
        }
        self._allowance = max(_POSTINGS_A_RUN // max(len(queries), 1), _MIN_POSTINGS_A_QUERY)
        usual = sum(map(len, tokens)) / len(tokens)
        self._brevity = [1 / (1 + _SATURATION * len(each) / usual) for each in tokens]

    def of(self, query: int) -> Iterator[tuple[int, float, set[str]]]:
        """Other positions, each with its score as a share of the query's own, and the terms in common."""
        terms = self._sought(query)
        own = self._weigh(self.terms(query)) * self._brevity[query]
        for other in self._shortlist(query):
            shared = terms & self.terms(other)
            yield other, self._weigh(shared) * self._brevity[other] / own, shared

    def _sought(self, query: int) -> set[str]:
        return self.terms(query) | rival_terms(self.terms(query))

    def _shortlist(self, query: int) -> list[int]:
        """Those that share the most of the query's rarest terms."""
        scores: dict[int, float] = {}
        so_far, brevity, remaining = scores.get, self._brevity, self._allowance
        size = max(self._allowance // _POSTINGS_A_RESULT, _MIN_SHORTLIST)
        for count, term in sorted((len(self._postings[term]), term) for term in self._sought(query)):
            if count > remaining and len(scores) > size:
                break
            weight = self._weights[term]
            for other in self._postings[term][: max(remaining, size)]:
                scores[other] = so_far(other, 0) + weight * brevity[other]
            remaining -= count
        scores.pop(query, None)
        return sorted(scores, key=scores.__getitem__, reverse=True)[:size]

    def _weigh(self, terms: set[str]) -> float:
        return fsum(map(self._weights.__getitem__, terms))


def _postings(tokens: Sequence[bytes], wanted: set[str], vocabulary: Vocabulary) -> dict[str, list[int]]:
    """The positions that hold each of the `wanted` terms."""
    by_token = defaultdict(list)
    for position, line in enumerate(tokens):
        for token in line.split():
            by_token[token].append(position)
    by_term: dict[str, list[int]] = {term: [] for term in wanted}
    for token, positions in by_token.items():
        for term in vocabulary[token]:
            if term in wanted:
                by_term[term] += positions
    return {term: list(dict.fromkeys(positions)) for term, positions in by_term.items()}
