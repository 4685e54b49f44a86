"""Finds the entries that are like a given one, by title and by their category's key."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from lorelint.harvest.entry import Entry
from lorelint.harvest.keys import key_of, what_matches
from lorelint.harvest.similarity import OverlapIndex, rounded, title_tokens


class Match(NamedTuple):
    entry: Entry
    score: float
    # What was compared, as a noun for messages.
    by: str


class Matcher:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._titles: OverlapIndex[Entry] = OverlapIndex()
        self._exact: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._tokens: dict[str, OverlapIndex[Entry]] = defaultdict(OverlapIndex)
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._text_owners: dict[str, list[tuple[Entry, str]]] = defaultdict(list)
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        for title in entry.titles:
            self._titles.add(entry, title_tokens(title))
        key = key_of(entry)
        for name in key.exact:
            self._exact[entry.category, name].append(entry)
        if key.tokens:
            self._tokens[entry.category].add(entry, key.tokens)
        if key.text:
            self._texts[entry.category].append(key.text)
            self._text_owners[entry.category].append((entry, key.language))

    def matches(self, entry: Entry, at_least: float) -> list[Match]:
        """The closest first, and among equals a card before a mere row."""
        found = (match for match in self._all(entry, at_least) if match.entry is not entry)
        return sorted(
            found, key=lambda match: (-match.score, not match.entry.is_card, not match.entry.is_section)
        )

    def _all(self, entry: Entry, at_least: float) -> Iterator[Match]:
        for other, score in self._titles.near(title_tokens(entry.name), at_least):
            yield Match(other, score, "title")
        key, category = key_of(entry), entry.category
        for name in sorted(key.exact):
            yield from (
                Match(other, 1, what_matches(category, True)) for other in self._exact[category, name]
            )
        for other, score in self._tokens[category].near(key.tokens, at_least):
            yield Match(other, score, what_matches(category, False))
        texts = self._texts[category] if key.text else []
        cutoff = max(at_least - 1e-6, 0)
        scorer = Indel.normalized_similarity
        for _, score, at in process.extract(key.text, texts, scorer=scorer, score_cutoff=cutoff, limit=None):
            other, language = self._text_owners[category][at]
            if rounded(score) >= at_least and (language == key.language or not (language and key.language)):
                yield Match(other, rounded(score), what_matches(category, False))
