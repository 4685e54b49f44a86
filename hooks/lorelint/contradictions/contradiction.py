"""Two quotes that cannot both hold."""

from typing import NamedTuple

from lorelint.contradictions.digest import digest


class Claim(NamedTuple):
    path: str
    # research-curate's entries have neither a line nor a quote.
    line: int | None
    quote: str


class Contradiction(NamedTuple):
    id: str
    a: Claim
    b: Claim
    explanation: str
    topic: str


def make_id(*sides: str) -> str:
    """The same for the sides in any order. It ends in check digits, since an id may be in no log yet."""
    body = digest(*sorted(sides))[:10]
    return body + digest(body)[:2]


def is_id(text: str) -> bool:
    return text[10:] == digest(text[:10])[:2]
