"""Headings and introducing lines that change what the items below them say."""

import re

from lorelint.knowledge.provenance import has_note
from lorelint.wording.claims import Claim, claim_of
from lorelint.wording.negation import forbids, is_negated, rejects
from lorelint.wording.words import words

_NARROWS = re.compile(
    r"\b(?:only|when|if|unless|except|before|after|production|prod|staging|locally|legacy|windows|linux|macos"
    r"|ios|android|v\d)\b",
    re.IGNORECASE,
)
_INSTRUCTS = re.compile(r"`|\b(?:always|must|should)\b|^\W*(?:use|prefer|run|keep|do) ", re.IGNORECASE)


def qualifies(above: str) -> bool:
    """Whether the items below would say something else without it."""
    return bool(rejects(above) or _NARROWS.search(above))


def says_something(heading: str) -> bool:
    """More than the name of a topic."""
    return qualifies(heading) or has_note(heading) or _INSTRUCTS.search(heading) is not None


def claim_below(context: tuple[str, ...], text: str, is_entry: bool) -> Claim:
    """An item under "Never" gains that negation. Under a less plain qualifier it matches only its like."""
    above = context[-1] if context else ""
    if forbids(above):
        return claim_of(text if is_negated(text) else f"not {text}")
    is_doubtful = not is_negated(text) and (rejects(above) or any(map(forbids, context[:-1])))
    if above and (is_entry or is_doubtful):
        return claim_of(f"`under_{'_'.join(words(above[:200]))}` {text}")
    return claim_of(text)
