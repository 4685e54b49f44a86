"""The labels and log lines of a harvested card, in the spellings that people and other tools use."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lorelint.wording.words import words

CARD_LABELS = ("maturity", "confidence", "used in", "validated by", "extracted from")
# The fields that record a card's state, and tell an agent nothing to do.
_STATE_LABELS = frozenset((*CARD_LABELS, "category", "last updated", "demotion reason", "placed in"))
_CROSS_REFERENCE = r"(?i)\*\*(?:extends|see also)(?::\*\*|\*\*:)"
# `- 2026-03-02 — PROMOTED: alpha -> beta`
LOG_LINE = re.compile(
    r"^[-*+ ]*(?:\d{4}-\d\d-\d\d\S*[ :—–-]*)?"
    r"(EXTRACTED|ADOPTED|SEEN|OVERRIDDEN|PROMOTED|DEMOTED|MERGED):(.*)",
    re.MULTILINE,
)
_SPELLINGS = {
    "category": ["категория"],
    "maturity": ["зрелость"],
    "confidence": ["reusability confidence", "уверенность"],
    "used in": ["использован в", "используется в"],
    "validated by": ["проверено"],
    "extracted from": ["извлечено из"],
    "last updated": ["обновлено"],
    "demotion reason": [],
    "placed in": [],
    "description": ["content", "fix", "описание"],
    "problem": ["problem statement", "проблема"],
    "when to use": ["use when", "когда использовать", "когда применять"],
    "when not to use": ["do not use when", "когда не использовать", "когда не применять"],
    "example": ["examples", "пример", "примеры"],
    "changelog": ["log", "promotion log", "история изменений"],
}
_LABELS = {spelling: label for label, others in _SPELLINGS.items() for spelling in (label, *others)}
# At the start of a line or a list item, or after a bar: `**Category:** rules | **Maturity**: Alpha`.
_FIELD = re.compile(
    r"(?:^ {0,3}(?:[-*+][ \xa0]+)?|\| )\*\*([^*\n:]{2,30})(?::\*\*|\*\*:)[ \t]?((?:[^ \n]++| (?!\| \*\*))*+)",
    re.MULTILINE,
)


@lru_cache(maxsize=1024)
def label_of(text: str) -> str:
    """Empty if it is none of ours."""
    return _LABELS.get(" ".join(words(text)), "")


def labelled_values(text: str, start: int, end: int) -> Iterator[tuple[str, str, int, int]]:
    """Each label, its value, and where the value starts and ends."""
    for match in _FIELD.finditer(text, start, end):
        if label := label_of(match[1]):
            yield label, match[2].strip(), match.start(2), match.end(2)


def is_bookkeeping(text: str) -> bool:
    """Whether a paragraph or list item, without its bullet, only records the state of a card."""
    if field := _FIELD.match(text):
        return label_of(field[1]) in _STATE_LABELS or re.match(_CROSS_REFERENCE, text) is not None
    return LOG_LINE.match(text) is not None
