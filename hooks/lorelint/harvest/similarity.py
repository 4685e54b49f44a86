"""How alike two titles or two texts are, from 0 to 1."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from lorelint.text import one_line
from lorelint.wording.words import content_words, words

TITLE_WEIGHT, CONTENT_WEIGHT = 0.4, 0.6
Item = TypeVar("Item")


class Likeness(NamedTuple):
    """What two findings of one file are compared by."""

    tokens: frozenset[str]
    grams: frozenset[str]

    @classmethod
    def of(cls, title: str, content: str) -> "Likeness":
        lines = [line for line in content.split("\n") if line.strip()]
        text = unicodedata.normalize("NFC", one_line(" ".join(lines[:3])).lower())
        return cls(title_tokens(title), frozenset(text[at : at + 3] for at in range(max(len(text) - 2, 1))))

    def similarity(self, other: "Likeness", at_least: float = 0) -> float:
        """May give 0 for anything below `at_least`."""
        by_title = TITLE_WEIGHT * overlap(self.tokens, other.tokens)
        if rounded(by_title + CONTENT_WEIGHT) < at_least:
            return 0
        shared = len(self.grams & other.grams)
        return rounded(by_title + CONTENT_WEIGHT * shared / (len(self.grams) + len(other.grams) - shared))


def title_tokens(title: str) -> frozenset[str]:
    """A title of nothing but stop words or signs still equals itself."""
    title = unicodedata.normalize("NFC", title)
    return frozenset(content_words(title) or words(title) or [title])


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


def rounded(score: float) -> float:
    """So that a score of exactly 0.8 does not fall short of 0.8."""
    return round(score, 9)


class OverlapIndex(Generic[Item]):
    """Finds the sets that overlap one, without looking at those that share nothing with it."""

    def __init__(self) -> None:
        self._items: list[tuple[Item, int]] = []
        self._having: dict[Hashable, list[int]] = {}

    def add(self, item: Item, tokens: frozenset[Hashable]) -> None:
        for token in tokens:
            self._having.setdefault(token, []).append(len(self._items))
        self._items.append((item, len(tokens)))

    def near(self, tokens: frozenset[Hashable], at_least: float) -> Iterator[tuple[Item, float]]:
        lists: Iterable[list[int]] = (self._having.get(token, []) for token in tokens)
        fewest = rounded(at_least * len(tokens))
        counts = Counter(chain.from_iterable(lists))
        for position, shared in sorted(each for each in counts.items() if each[1] >= fewest):
            item, size = self._items[position]
            if (score := rounded(shared / max(size, len(tokens)))) >= at_least:
                yield item, score
