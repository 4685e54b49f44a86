"""Two quotes that cannot both hold."""

from typing import NamedTuple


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
