"""Whether two texts say the same, say the opposite, or only resemble each other.

One changed word can reverse a sentence (`tabs`, `spaces`), so no score is high enough to excuse one:
texts are the same only if one is the other with a few words left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from lorelint.wording.claims import NOT, Claim, is_number
from lorelint.wording.words import stem

Words = tuple[str, ...]
Difference = Literal["negation", "number"]

_MIN_WORDS = 2
# Part of a sentence is compared only if it is long enough to stand alone.
_MIN_CLAUSE_WORDS = 3
_CONFLICT_SHARE = 0.85
_LIMITS = """
except unless only if when until but however otherwise instead rather than before after off over under more
less fewer most least may might optional rarely sometimes seldom was were formerly previously old legacy
longer stop skip disable remove non un forbidden banned prohibited deprecated discouraged wrong bad fail
false outside
"""
# Words that narrow or reverse whatever they are added to.
_DECISIVE = frozenset({NOT, *_LIMITS.split(), *map(stem, _LIMITS.split())})
_VERDICTS = frozenset({NOT, *map(stem, ("allowed", "permitted", "supported", "recommended", "ok", "safe"))})
_LABELS = """
step phase stage option part item point entry rule note line case example task issue ticket pr tier level
round wave sprint section chapter table figure lesson learning fact adr rfc pep migration http
status exit code
"""
# A number after one of these names a thing, and measures nothing.
_NUMBERED = frozenset(map(stem, _LABELS.split()))
# So does a padded number, or a well-known HTTP status.
_NAMING = re.compile(r"0\d+|40[1349]|422|429|50[234]")
# What is said of one version or port can be said of another too.
_LISTING = frozenset(map(stem, ("supports", "exposes", "compatible")))


class Assertion(NamedTuple):
    """A sentence, with or without its reason, in the form in which conflicts are looked for."""

    words: Words
    literals: frozenset[str]

    @property
    def subject(self) -> Words:
        """What stays the same between the two sides of a conflict."""
        pairs = zip(("", *self.words), self.words, strict=False)
        masked = ("#" if is_number(word) and before not in _NUMBERED else word for before, word in pairs)
        return tuple(word for word in masked if word != NOT)


def covers(claim: Claim, other: Claim, share: float) -> bool:
    """Whether `claim` says all that `other` says. `share` of the longer wording must be in the shorter."""
    if claim.words == other.words:
        return len(other.words) >= _MIN_WORDS
    literals = claim.literals | other.literals
    return len(other.words) >= _MIN_CLAUSE_WORDS and any(
        _alike(part, other.words, literals, share) for part in _parts(claim, len(other.words), share)
    )


def assertions(claim: Claim) -> Iterator[Assertion]:
    for sentence in claim.sentences:
        yield Assertion(claim.words[sentence.start : sentence.stop], claim.literals)
        pause = next((start for start in claim.reason_starts if start in sentence[1:]), sentence.stop)
        clause, rest = claim.words[sentence.start : pause], claim.words[pause : sentence.stop]
        if rest and len(clause) >= _MIN_CLAUSE_WORDS and not _limits(rest):
            yield Assertion(clause, claim.literals)


def difference(one: Assertion, other: Assertion) -> Difference | None:
    """What alone sets two nearly identical statements against each other, if anything does."""
    if one.words == other.words or abs(len(one.words) - len(other.words)) > 1 + len(one.words) // 5:
        return None
    negations = abs(_negations(one.words) - _negations(other.words))
    first, second = (tuple(word for word in each.words if word != NOT) for each in (one, other))
    if negations == 1 and _alike(first, second, one.literals | other.literals, _CONFLICT_SHARE):
        return "negation"
    if not negations and len(first) == len(second):
        changed = [{word, theirs} for word, theirs in zip(first, second, strict=False) if word != theirs]
        if (
            len(changed) == 1
            and len(first) >= _MIN_WORDS
            and one.subject == other.subject
            and not _can_both_hold(first, changed[0])
        ):
            return "number"
    return None


def _negations(words: Words) -> int:
    """Two in a row, as in "❌ Do not", are one."""
    return [word for word, _ in groupby(words)].count(NOT)


def _can_both_hold(words: Words, numbers: set[str]) -> bool:
    # "Goal 1" and "Goal 2" start a list.
    is_counting = numbers == {"1", "2"} and len(words) <= _MIN_CLAUSE_WORDS
    is_listing = words[0] in _LISTING and len(words) == _MIN_CLAUSE_WORDS and words[-1] in numbers
    return is_counting or is_listing or any(map(_NAMING.fullmatch, numbers))


def conflicts(claim: Claim, other: Claim) -> bool:
    theirs = list(assertions(other))
    return any(difference(one, each) for one in assertions(claim) for each in theirs)


def resembles(claim: Claim, other: Claim, share: float) -> bool:
    """Whether the longer has `share` of the shorter one's words in the same order. It proves no agreement."""
    least = share * max(min(len(claim.words), len(other.words)), _MIN_CLAUSE_WORDS + 1)
    # Most pairs fail in any order, and skip the import.
    if sum(word in other.words for word in claim.words) < least:
        return False
    from rapidfuzz.distance import LCSseq

    return LCSseq.similarity(claim.words, other.words) >= least


def _is_subsequence(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    matched = 0
    for word in longer:
        if matched < len(shorter) and word == shorter[matched]:
            matched += 1
    return matched == len(shorter)


def _parts(claim: Claim, size: int, share: float) -> Iterator[Words]:
    """Runs of about `size` words from the start of a sentence, which what follows does not take back."""
    for sentence in claim.sentences:
        for end in claim.clause_ends:
            length = end - sentence.start
            if size * share <= length <= size / share:
                stop = next(each for each in claim.sentence_ends if each >= end)
                if end == stop or (length >= size and not _limits(claim.words[end:stop])):
                    yield claim.words[sentence.start : end]


def _limits(rest: Words) -> bool:
    """`, not spaces` leaves "use tabs" standing; `, except in YAML` and `: not allowed` do not."""
    return _VERDICTS.issuperset(rest) or any(word in _DECISIVE for word in rest if word != NOT)


def _alike(one: Sequence[str], other: Sequence[str], literals: frozenset[str], share: float) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if not shorter or len(shorter) < share * len(longer) or not _is_subsequence(shorter, longer):
        return False
    added = Counter(longer) - Counter(shorter)
    return _DECISIVE.isdisjoint(added) and literals.isdisjoint(added)
