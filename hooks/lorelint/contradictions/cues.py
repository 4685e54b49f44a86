"""Surface signs that two statements about one thing disagree. They order the pairs, and judge nothing."""

import re
from typing import NamedTuple

from lorelint.contradictions.terms import NEGATIONS, Vocabulary
from lorelint.knowledge.words import words

_RULING_WORDS = """
always never must only should required requires require prefer use uses default defaults every all cannot
avoid limit maximum minimum max всегда никогда только нельзя
"""
_RULING = frozenset(_RULING_WORDS.split())
_VERBS = NEGATIONS | {"is", "are", "was", "were", "has", "have", "does", "do", "can", "will"}
_OPPOSITES = """
before/after first/last enabled/disabled enable/disable true/false required/optional sync/async
synchronous/asynchronous synchronously/asynchronously allowed/forbidden public/private added/removed
present/missing include/exclude parallel/sequential automatic/manual automatically/manually faster/slower
mutable/immutable safe/unsafe supported/unsupported
"""
_OPPOSITE = dict(pair.split("/")[::step] for pair in _OPPOSITES.split() for step in (1, -1))
# Dates and the numbers of lines, issues and steps differ without disagreeing.
_LABEL = re.compile(
    r"\d{4}-\d\d-\d\d|(?:[#:]L?|\b[A-Z]+-|\b(?i:line|phase|step|issue|pr|task|option)s? )\d[\d,–-]*"
)
_NUMBER = re.compile(r"(?<![\w.])v?(\d+(?:[.,]\d+)*)")
# What a negation governs: the next few words of its clause.
_NEGATED = re.compile(
    rf"\b(?:{'|'.join(sorted(NEGATIONS))}|instead of|rather than)\b((?:[ *_`]+[^\s,;:—(]+){{0,4}})",
    re.IGNORECASE,
)
# Of the shorter statement's terms. Above this share, it reads like a copy of the other.
_MOSTLY = 0.6


class Cues(NamedTuple):
    terms: set[str]
    # Terms that a negation governs.
    denied: set[str]
    is_negated: bool
    polar_words: set[str]
    numbers: set[str]


def cues_of(text: str, vocabulary: Vocabulary) -> Cues:
    numbers = set()
    if re.search(r"\d", text):
        text = _LABEL.sub(" ", text)
        numbers = set(_NUMBER.findall(text))
    found = words(text)
    is_negated = not NEGATIONS.isdisjoint(found)
    may_deny = is_negated or "instead" in found or "rather" in found
    denied = vocabulary.terms(" ".join(_NEGATED.findall(text))) if may_deny else set()
    return Cues(vocabulary.terms(text), denied, is_negated, _OPPOSITE.keys() & found, numbers)


def disagreement(a: Cues, b: Cues) -> float:
    """1 where there is no sign either way, more for a likely conflict, less for a repeat."""
    signs = (
        0.7 * (_denies(a, b) or _denies(b, a))
        + 0.7 * bool(a.numbers - b.numbers and b.numbers - a.numbers)
        + 0.7
        * any(_OPPOSITE[word] in b.polar_words - a.polar_words for word in a.polar_words - b.polar_words)
    )
    if signs:
        return 1 + signs
    fewer = min(len(a.terms), len(b.terms))
    own = fewer - len(a.terms & b.terms)
    # A copy with one name swapped for another is a conflict, while a copy with more added is not.
    is_swap = 0 < own <= 2 and abs(len(a.terms) - len(b.terms)) <= 2
    if own <= (1 - _MOSTLY) * fewer and not is_swap:
        return 0.7 if a.is_negated != b.is_negated else 0.4
    return 1.2 if a.is_negated != b.is_negated else 1


def substance(text: str) -> float:
    """From 0 to 1: how much it reads like something that can be true or false, or be obeyed."""
    ending = text.rstrip('*_"”)')[-1:]
    if ending == "?":
        return 0.1
    is_sentence = ending in (".", "!", "。")
    found = text.lower().split()
    length = 1 if ending == "。" else min(len(found) / (3 if is_sentence else 7), 1)
    stance = 1 if not _RULING.isdisjoint(found) else 0.85 if not _VERBS.isdisjoint(found) else 0.7
    return length * stance * (1 if is_sentence else 0.5 if ending == ":" else 0.8)


def _denies(one: Cues, other: Cues) -> bool:
    """Whether one says no to something that the other speaks of without saying no."""
    return not one.denied.isdisjoint(other.terms) and other.denied.isdisjoint(one.terms)
