"""An inverted index: finds the items that share keys with a query, and never looks at the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from math import log
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Postings(Generic[Item]):
    """Keys are whatever the caller compares by, such as a `Tokeniser`'s terms. Items keep their order."""

    def __init__(self, entries: Iterable[tuple[Item, Collection[str]]] = ()) -> None:
        self._items: list[Item] = []
        self._lengths: list[int] = []
        self._total_length = 0
        self._positions: dict[str, list[int]] = defaultdict(list)
        # By key and position, how many times more than once the item has it.
        self._repeats: dict[str, Counter[int]] = defaultdict(Counter)
        for item, keys in entries:
            self.add(item, keys)

    @staticmethod
    def of_positions(holders: dict[str, list[int]], lengths: list[int]) -> "Postings[int]":
        """Its items are positions in `lengths`, and each has a key once. See `Tokeniser.holders`."""
        postings: Postings[int] = Postings()
        postings._items = list(range(len(lengths)))
        postings._lengths, postings._total_length = lengths, sum(lengths)
        postings._positions.update(holders)
        return postings

    def __len__(self) -> int:
        return len(self._items)

    def add(self, item: Item, keys: Collection[str], length: int | None = None) -> None:
        """Give the item's `length` if `keys` leaves out some that nobody will ask for."""
        position = len(self._items)
        length = len(keys) if length is None else length
        self._items.append(item)
        self._lengths.append(length)
        self._total_length += length
        by_key = self._positions
        if isinstance(keys, set | frozenset):
            for key in keys:
                by_key[key].append(position)
            return
        for key in keys:
            positions = by_key[key]
            if positions and positions[-1] == position:
                self._repeats[key][position] += 1
            else:
                positions.append(position)

    def count(self, key: str) -> int:
        """How many items have it."""
        return len(self._positions.get(key, ()))

    def holders(self, key: str, most: int | None = None) -> list[Item]:
        return [self._items[position] for position in self._positions.get(key, [])[:most]]

    def rarest_first(self, keys: Iterable[str]) -> list[str]:
        return sorted(sorted(set(keys)), key=self.count)

    def rarity(self, key: str) -> float:
        """Its inverse document frequency."""
        return log(1 + len(self._items) / (len(self._positions.get(key, ())) or 1))

    def sharing(self, keys: Iterable[str], at_least: float = 1) -> list[tuple[Item, int]]:
        """The items that have `at_least` of the keys, each with how many."""
        counts = Counter(chain.from_iterable(self._positions.get(key, ()) for key in set(keys)))
        enough = sorted(position for position, count in counts.items() if count >= at_least)
        return [(self._items[position], counts[position]) for position in enough]

    def candidates(self, keys: Iterable[str], may_lack: int, most_a_key: int | None = None) -> list[Item]:
        """All items that lack at most `may_lack` of the keys, among others. It reads only the rarest keys."""
        rarest = self.rarest_first(keys)[: may_lack + 1]
        found = chain.from_iterable(self._positions.get(key, [])[:most_a_key] for key in rarest)
        return [self._items[position] for position in dict.fromkeys(found)]

    def ranked(
        self,
        query: Iterable[str] | Mapping[str, float],
        most: int | None = None,
        *,
        k1: float = 1.2,
        b: float = 0.75,
        effort: int | None = None,
    ) -> list[tuple[Item, float]]:
        """The best `most` by BM25, with their scores. A mapping gives each key of the query a weight.

        With `effort`, it reads the rarest keys first, and stops after about that many postings.
        """
        weights = query if isinstance(query, Mapping) else dict.fromkeys(query, 1.0)
        lengths, enough = self._lengths, most or 0
        floor, slope = k1 * (1 - b), k1 * b * len(lengths) / max(self._total_length, 1)
        once = 1 + floor
        scores: dict[int, float] = {}
        for key in self.rarest_first(weights):
            if not (positions := self._positions.get(key)):
                continue
            if effort is not None:
                if len(positions) > effort and len(scores) > enough:
                    break
                positions, effort = positions[: max(effort, enough)], effort - len(positions)
            weight = weights[key] * self.rarity(key) * (k1 + 1)
            if repeats := self._repeats.get(key):
                for at in positions:
                    times = 1.0 + repeats.get(at, 0)
                    scores[at] = scores.get(at, 0.0) + weight * times / (times + floor + slope * lengths[at])
            else:
                for at in positions:
                    scores[at] = scores.get(at, 0.0) + weight / (once + slope * lengths[at])
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:most]
        return [(self._items[position], scores[position]) for position in best]
