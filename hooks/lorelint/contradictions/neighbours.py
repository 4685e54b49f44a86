"""Finds the statements nearest to a given one, by the cosine of their TF-IDF vectors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from math import fsum, log, sqrt

# Work for one query is bounded, so that time grows in step with the corpus. A few queries get more each.
_POSTINGS_A_RUN = 1_000_000
_MIN_POSTINGS_A_QUERY = 500
_POSTINGS_A_RESULT = 60
_SHORTLIST = 40


class Neighbours:
    def __init__(self, terms: Sequence[set[str]], queries: Sequence[int]) -> None:
        """`queries` are the positions in `terms` that will be asked about."""
        self._terms = terms
        self._counts = Counter(chain.from_iterable(terms))
        self._weights = {term: log(1 + len(terms) / count) ** 2 for term, count in self._counts.items()}
        self._postings: dict[str, list[int]] = {term: [] for query in queries for term in terms[query]}
        wanted = set(self._postings)
        for position, each in enumerate(terms):
            for term in each & wanted:
                self._postings[term].append(position)
        self._allowance = max(_POSTINGS_A_RUN // max(len(queries), 1), _MIN_POSTINGS_A_QUERY)
        self._length = cache(lambda position: sqrt(self._weigh(terms[position])))

    def of(self, query: int) -> Iterator[tuple[int, float]]:
        """A shortlist of other positions, each with its similarity from 0 to 1."""
        terms, length = self._terms[query], self._length(query)
        for other in self._shortlist(query):
            yield other, self._weigh(terms & self._terms[other]) / (length * self._length(other))

    def _shortlist(self, query: int) -> list[int]:
        """Those that share the most of the query's rarest terms."""
        shared: dict[int, float] = {}
        so_far, remaining = shared.get, self._allowance
        for term in sorted(self._terms[query], key=lambda term: (self._counts[term], term)):
            postings, weight = self._postings[term], self._weights[term]
            if len(postings) > remaining and len(shared) > _SHORTLIST:
                break
            for other in postings[: max(remaining, _SHORTLIST)]:
                shared[other] = so_far(other, 0) + weight
            remaining -= len(postings)
        shared.pop(query, None)
        size = max(self._allowance // _POSTINGS_A_RESULT, _SHORTLIST)
        return sorted(shared, key=shared.__getitem__, reverse=True)[:size]

    def _weigh(self, terms: set[str]) -> float:
        return fsum(map(self._weights.__getitem__, terms))
