"""Finds the entries that are like a given one, by title and by their category's key."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from lorelint.harvest.categories import EVENT, FENCE, SLASH_COMMAND, first_sentence
from lorelint.harvest.entry import ToolkitEntry
from lorelint.harvest.vocabulary import file_name, kebab
from lorelint.text import one_line
from lorelint.wording.postings import Postings
from lorelint.wording.words import content_words, words

TITLE_WEIGHT, CONTENT_WEIGHT = 0.4, 0.6
# A score this far below a threshold cannot be rounded up to it.
_MARGIN = 1e-6


class FindingWords(NamedTuple):
    """What two findings of one file are compared by."""

    tokens: frozenset[str]
    grams: frozenset[str]

    @classmethod
    def of(cls, title: str, content: str) -> "FindingWords":
        lines = [line for line in content.split("\n") if line.strip()]
        text = unicodedata.normalize("NFC", one_line(" ".join(lines[:3])).lower())
        return cls(title_tokens(title), frozenset(text[at : at + 3] for at in range(max(len(text) - 2, 1))))

    def similarity(self, other: "FindingWords", at_least: float = 0) -> float:
        """May give 0 for anything below `at_least`."""
        by_title = TITLE_WEIGHT * overlap(self.tokens, other.tokens)
        if by_title + CONTENT_WEIGHT < at_least - _MARGIN:
            return 0
        shared = len(self.grams & other.grams)
        return rounded(by_title + CONTENT_WEIGHT * shared / (len(self.grams) + len(other.grams) - shared))


def title_tokens(title: str) -> frozenset[str]:
    """A title of nothing but stop words or signs still equals itself."""
    title = unicodedata.normalize("NFC", title)
    return frozenset(content_words(title) or words(title) or [title])


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared / max(len(one), len(other)) if shared else 0


def rounded(score: float) -> float:
    """So that a score of exactly 0.8 does not fall short of 0.8."""
    return round(score, 9)


# Comparing strings takes time in the product of their lengths.
_LONGEST_TEXT = 400
_LANGUAGES = {"js": "javascript", "ts": "typescript", "py": "python", "sh": "bash", "shell": "bash"}


class MatchKey(NamedTuple):
    # Names of which one must be equal.
    exact: frozenset[str] = frozenset()
    # A set that is compared by its overlap.
    tokens: frozenset[str] = frozenset()
    # A string that is compared by edit distance, within one language.
    text: str = ""
    language: str = ""


def key_of(entry: ToolkitEntry) -> MatchKey:
    return _KEYS[entry.category][0](entry) if entry.category else MatchKey()


def what_matches(category: str, is_exact: bool) -> str:
    return "name" if is_exact and category == "skills" else _KEYS[category][1]


def _skill(entry: ToolkitEntry) -> MatchKey:
    return MatchKey(exact=_names(entry), tokens=frozenset(content_words(entry.when_to_use)))


def _command(entry: ToolkitEntry) -> MatchKey:
    calls = (SLASH_COMMAND.match(text) for text in (entry.name, entry.content))
    return MatchKey(exact=_names(entry) | {kebab(call[1]) for call in calls if call})


def _hook(entry: ToolkitEntry) -> MatchKey:
    event = EVENT.search(f"{entry.name} {entry.content} {entry.when_to_use}")
    condition = " ".join(words(entry.when_to_use))
    return MatchKey(
        exact=frozenset([f"{''.join(words(event[0]))} {condition}"] if event and condition else [])
    )


def _rule(entry: ToolkitEntry) -> MatchKey:
    return MatchKey(text=_normalised(f"{entry.name} {first_sentence(entry.content)}"))


def _template(entry: ToolkitEntry) -> MatchKey:
    for text in (
        entry.content,
        entry.part("example"),
        "" if entry.is_card else entry.source.partition("\n")[2],
    ):
        headings = frozenset(map(_normalised, re.findall(r"^ *#{1,6} +(.+)", text, re.MULTILINE)))
        # One heading in common is chance.
        if len(headings) > 1:
            return MatchKey(tokens=headings)
    return MatchKey()


def _pattern(entry: ToolkitEntry) -> MatchKey:
    stated = re.search(r"(?im)^\W*(?:problem|проблема)\W*:(.+)", entry.content[: 10 * _LONGEST_TEXT])
    problem = entry.part("problem") or (stated[1] if stated else entry.content)
    return MatchKey(text=_normalised(problem.partition("\n\n")[0]))


def _snippet(entry: ToolkitEntry) -> MatchKey:
    fence = FENCE.search(entry.content) or FENCE.search(entry.source)
    language, code = (fence["language"].lower(), fence["code"]) if fence else ("", entry.content)
    lines = ["".join(line.split()) for line in code.split("\n") if line.strip()]
    return MatchKey(text="".join(lines[:5])[:_LONGEST_TEXT], language=_LANGUAGES.get(language, language))


def _names(entry: ToolkitEntry) -> frozenset[str]:
    """A card's file name may be its title cut short, which two different titles can share."""
    is_from_title = entry.is_card and entry.call_name == file_name(entry.name)
    name = entry.name if is_from_title else entry.call_name
    return frozenset(filter(None, [kebab(name) or kebab(entry.name)]))


def _normalised(text: str) -> str:
    return " ".join(words(unicodedata.normalize("NFC", text[:_LONGEST_TEXT])))


_KEYS: dict[str, tuple[Callable[[ToolkitEntry], MatchKey], str]] = {
    "skills": (_skill, "trigger"),
    "commands": (_command, "command name"),
    "hooks": (_hook, "event and condition"),
    "rules": (_rule, "title and first sentence"),
    "templates": (_template, "headings"),
    "patterns": (_pattern, "problem statement"),
    "snippets": (_snippet, "code"),
}


class EntryMatch(NamedTuple):
    entry: ToolkitEntry
    score: float
    # What was compared, as a noun for messages.
    by: str


class EntryMatcher:
    def __init__(self, entries: Iterable[ToolkitEntry]) -> None:
        self._titles = _TokenIndex()
        self._by_category: dict[str, _KeyIndex] = defaultdict(_KeyIndex)
        for entry in entries:
            self.add(entry)

    def add(self, entry: ToolkitEntry) -> None:
        for form in (entry, *entry.aliases):
            for tokens in map(title_tokens, form.titles):
                self._titles.add(entry, tokens)
            self._by_category[form.category].add(entry, form)

    def matches(self, entry: ToolkitEntry, at_least: float) -> list[EntryMatch]:
        """The closest first, and among equals a card before a mere row."""
        by_title = self._titles.overlapping(title_tokens(entry.name), at_least)
        found = [EntryMatch(other, score, "title") for other, score in by_title]
        found += self._by_category[entry.category].matches(entry, at_least)
        return sorted(
            (match for match in found if match.entry is not entry),
            key=lambda match: (-match.score, not match.entry.is_card, not match.entry.is_section),
        )


class _KeyIndex:
    """The entries of one category. Their keys are worked out only once a match is asked for."""

    def __init__(self) -> None:
        self._pending: list[tuple[ToolkitEntry, ToolkitEntry]] = []
        self._exact: dict[str, list[ToolkitEntry]] = defaultdict(list)
        self._tokens = _TokenIndex()
        self._texts: list[str] = []
        self._text_owners: list[tuple[ToolkitEntry, str]] = []

    def add(self, entry: ToolkitEntry, form: ToolkitEntry) -> None:
        self._pending.append((entry, form))

    def matches(self, entry: ToolkitEntry, at_least: float) -> Iterator[EntryMatch]:
        self._index_pending()
        key, category = key_of(entry), entry.category
        for name in sorted(key.exact):
            yield from (EntryMatch(other, 1, what_matches(category, True)) for other in self._exact[name])
        for other, score in self._tokens.overlapping(key.tokens, at_least):
            yield EntryMatch(other, score, what_matches(category, False))
        texts = self._texts if key.text else []
        cutoff = max(at_least - _MARGIN, 0)
        scorer = Indel.normalized_similarity
        for _, score, at in process.extract(key.text, texts, scorer=scorer, score_cutoff=cutoff, limit=None):
            other, language = self._text_owners[at]
            if rounded(score) >= at_least and (language == key.language or not (language and key.language)):
                yield EntryMatch(other, rounded(score), what_matches(category, False))

    def _index_pending(self) -> None:
        for entry, form in self._pending:
            key = key_of(form)
            for name in key.exact:
                self._exact[name].append(entry)
            if key.tokens:
                self._tokens.add(entry, key.tokens)
            if key.text:
                self._texts.append(key.text)
                self._text_owners.append((entry, key.language))
        self._pending.clear()


class _TokenIndex:
    def __init__(self) -> None:
        self._entries: list[tuple[ToolkitEntry, frozenset[str]]] = []
        self._postings: Postings[int] = Postings()

    def add(self, entry: ToolkitEntry, tokens: frozenset[str]) -> None:
        self._postings.add(len(self._entries), tokens)
        self._entries.append((entry, tokens))

    def overlapping(self, tokens: frozenset[str], at_least: float) -> Iterator[tuple[ToolkitEntry, float]]:
        """In the order in which they were added."""
        may_lack = int(len(tokens) * (1 - at_least + _MARGIN))
        for position in sorted(self._postings.candidates(tokens, may_lack)):
            entry, theirs = self._entries[position]
            if (score := rounded(overlap(tokens, theirs))) >= at_least:
                yield entry, score
