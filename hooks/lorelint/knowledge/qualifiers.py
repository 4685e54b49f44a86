"""Headings and introducing lines that change what the items below them say."""

import re

from lorelint.knowledge.provenance import has_note
from lorelint.wording.claims import Claim, claim_of
from lorelint.wording.words import words

MAX_INTRODUCTION = 60

_FORBIDS = re.compile(
    r"\W*(?:\w+ ){0,3}(?:don['’]?ts?|not|never|avoid|forbidden|prohibited|anti-?patterns?)(?: \w+){0,2}\W*",
    re.IGNORECASE,
)
_BOTH_WAYS = re.compile(r"\bdo['’]?s?\W+don|\b(?:always|and)\b", re.IGNORECASE)
_NEGATED = re.compile(r"\b(?:not|no|never|avoid)\b|n['’]t\b|[❌✗✘🚫]", re.IGNORECASE)
_REJECTS = re.compile(
    r"\b(?:don['’]?ts?|forbidden|prohibited|banned|anti-?patterns?|deprecated|obsolete|outdated|superseded"
    r"|rejected|failed|wrong|bad|mistakes|dead ends)\b",
    re.IGNORECASE,
)
_NARROWS = re.compile(
    r"\b(?:only|when|if|unless|except|before|after|production|prod|staging|locally|legacy|windows|linux|macos"
    r"|ios|android|v\d)\b",
    re.IGNORECASE,
)
_INSTRUCTS = re.compile(r"`|\b(?:always|must|should)\b|^\W*(?:use|prefer|run|keep|do) ", re.IGNORECASE)


def qualifies(above: str) -> bool:
    """Whether the items below would say something else without it."""
    return bool(_rejects(above) or _NARROWS.search(above))


def says_something(heading: str) -> bool:
    """More than the name of a topic."""
    return qualifies(heading) or has_note(heading) or _INSTRUCTS.search(heading) is not None


def claim_below(context: tuple[str, ...], text: str, is_entry: bool) -> Claim:
    """An item under "Never" gains that negation. Under a less plain qualifier it matches only its like."""
    above = context[-1] if context else ""
    if _forbids(above):
        return claim_of(text if _NEGATED.search(text) else f"not {text}")
    is_doubtful = not _NEGATED.search(text) and (_rejects(above) or any(map(_forbids, context[:-1])))
    if above and (is_entry or is_doubtful):
        return claim_of(f"`under_{'_'.join(words(above[:200]))}` {text}")
    return claim_of(text)


def _forbids(above: str) -> bool:
    return bool(_FORBIDS.fullmatch(above[:MAX_INTRODUCTION]) and not _BOTH_WAYS.search(above))


def _rejects(above: str) -> bool:
    return bool(_NEGATED.search(above) or _REJECTS.search(above))
