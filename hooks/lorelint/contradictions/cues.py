"""Surface signs that two statements about one thing disagree. They order the pairs, and judge nothing."""

import re
from collections.abc import Set
from typing import NamedTuple

from lorelint.wording.negation import NEGATIONS
from lorelint.wording.word_lists import AUXILIARY_VERBS, FILLER, OPPOSITES, RIVALS, RULING, STOP_WORDS
from lorelint.wording.words import Tokeniser, stem, words

# Dates and the numbers of lines, issues and steps differ without disagreeing.
# `2026-01-05`, `#12`, `:L40`, `ENG-7`, `steps 2-3`
_LABEL = re.compile(
    r"\d{4}-\d\d-\d\d|(?:[#:]L?|\b[A-Z]+-|\b(?i:line|phase|step|issue|pr|task|option)s? )\d[\d,–-]*"
)
_LOCAL = re.compile(r"(?:#|[A-Z]-|\w:|(?:[Ll]ine|[Pp]hase|[Ss]tep)s? )\d")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(?<![\w.])v?(\d+(?:[.,]\d+)*)")
# What a negation governs: the next few words of its clause.
_NEGATED = re.compile(
    rf"\b(?:{'|'.join(sorted(NEGATIONS))}|instead of|rather than)\b((?:[ *_`]+[^\s,;:—(]+){{0,4}})"
)
_VERBS = NEGATIONS | AUXILIARY_VERBS
_RIVAL_TERMS = {stem(word): set(map(stem, line)) for line in RIVALS for word in line}
_WITH_RIVALS = frozenset(_RIVAL_TERMS)
_MAY_DENY = NEGATIONS | {"instead", "rather"}
# Of the shorter statement's terms. Above this share, it reads like a copy of the other.
_MOSTLY = 0.6
# By the number of shared terms.
_GROUND = (0, 0.6, 0.7, 0.9, 1)


class Cues(NamedTuple):
    terms: frozenset[str]
    # Terms that a negation governs.
    denied: set[str]
    is_negated: bool
    polar_words: set[str]
    rivals: set[str]
    numbers: set[str]


def comparing_tokeniser(reads_names: bool = True) -> Tokeniser:
    """Statements that disagree share a subject, and not their negations."""
    return Tokeniser(STOP_WORDS | NEGATIONS | FILLER, reads_names)


def cues_of(text: str, terms: frozenset[str], tokeniser: Tokeniser) -> Cues:
    numbers = set(_NUMBER.findall(_LABEL.sub(" ", text))) if _DIGIT.search(text) else set()
    found = set(words(text))
    denied = set()
    if not _MAY_DENY.isdisjoint(found):
        denied = set(tokeniser.terms(" ".join(_NEGATED.findall(text.lower()))))
    is_negated = not NEGATIONS.isdisjoint(found)
    return Cues(terms, denied, is_negated, OPPOSITES.keys() & found, rival_terms(terms), numbers)


def rival_terms(terms: Set[str]) -> set[str]:
    """What a statement would name instead, if it made another choice."""
    named = _WITH_RIVALS & terms
    return {rival for term in named for rival in _RIVAL_TERMS[term]}.difference(terms) if named else set()


def promise(at_stake: float, a: Cues, b: Cues) -> float:
    """What is at stake, weighed by how likely it is that the two disagree."""
    shared = len(a.terms & b.terms)
    return at_stake * _common_ground(a, b, shared) * _disagreement(a, b, shared)


def _disagreement(a: Cues, b: Cues, shared: int) -> float:
    """1 where there is no sign either way, more for a likely conflict, less for a repeat."""
    if signs := [_denies(a, b), _counts_otherwise(a, b), _chooses_otherwise(a, b)].count(True):
        return 1 + 0.7 * signs
    fewer = min(len(a.terms), len(b.terms))
    own = fewer - shared
    # A copy with one name swapped for another is a conflict, while a copy with more added is not.
    is_swap = 0 < own <= 2 and abs(len(a.terms) - len(b.terms)) <= 2
    if own <= (1 - _MOSTLY) * fewer and not is_swap:
        return 0.7 if a.is_negated != b.is_negated else 0.4
    return 1.2 if a.is_negated != b.is_negated else 1


def _common_ground(a: Cues, b: Cues, shared: int) -> float:
    """From 0 to 1. A word or two may be all of a short statement, and still be shared by chance."""
    if a.rivals:
        shared += len(a.rivals & b.terms)
    return _GROUND[min(shared, len(_GROUND) - 1)]


def substance(text: str) -> float:
    """From 0 to 1: how much it reads like something that can be true or false, or be obeyed."""
    ending = text.rstrip('*_"”)')[-1:]
    if ending == "?":
        return 0.1
    is_sentence = ending in (".", "!", "。")
    found = text.lower().split()
    length = 1 if ending == "。" else min(len(found) / (3 if is_sentence else 7), 1)
    stance = 1 if not RULING.isdisjoint(found) else 0.85 if not _VERBS.isdisjoint(found) else 0.7
    # A note on one ticket, line or step holds for that alone.
    reach = 0.5 if text[0] == "|" or (_DIGIT.search(text) and _LOCAL.search(text)) else 1
    return length * stance * reach * (1 if is_sentence else 0.5 if ending == ":" else 0.8)


def _denies(a: Cues, b: Cues) -> bool:
    """Whether just one of them says no to something that both speak of."""
    return a.denied.isdisjoint(b.terms) != b.denied.isdisjoint(a.terms)


def _counts_otherwise(a: Cues, b: Cues) -> bool:
    return not (a.numbers <= b.numbers or b.numbers <= a.numbers)


def _chooses_otherwise(a: Cues, b: Cues) -> bool:
    # "Use bun instead of npm" and "Use bun instead of yarn" make the same choice.
    if a.rivals and (a.rivals & b.terms) - b.denied and (b.rivals & a.terms) - a.denied:
        return True
    if not (a.polar_words and b.polar_words):
        return False
    return any(OPPOSITES[word] in b.polar_words - a.polar_words for word in a.polar_words - b.polar_words)
