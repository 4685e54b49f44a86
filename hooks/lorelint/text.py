"""Small helpers for plain text: safe printing, plurals, suggestions and its cost in tokens."""

import re
from collections.abc import Iterable

_CONTROL = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
BYTES_PER_TOKEN = 4


def printable(text: str) -> str:
    """One line, with control characters spelled out."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def tokens_in(size: int) -> int:
    """An estimate, from a size in bytes."""
    return -(-size // BYTES_PER_TOKEN)


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no name is close."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(word, sorted(known), scorer=fuzz.WRatio, score_cutoff=65)
    return f" Did you mean `{best[0]}`?" if best else ""
