"""A statement together with the doc that makes it."""

import re
from typing import NamedTuple

from lorelint.contradictions.sources import Source
from lorelint.ids import digest
from lorelint.knowledge.card_lines import is_bookkeeping
from lorelint.markdown.prose import statements_in
from lorelint.wording.negation import forbids

MAX_CHARACTERS = 600
_PIECE = re.compile(rf"\S.{{0,{MAX_CHARACTERS - 1}}}(?= |$)|\S{{{MAX_CHARACTERS}}}")


class Passage(NamedTuple):
    source: Source
    text: str
    line: int
    headings: tuple[str, ...]
    lead_in: str

    @property
    def trail(self) -> tuple[str, ...]:
        """What it stands under, outermost first."""
        return (*self.headings, self.lead_in) if self.lead_in else self.headings

    @property
    def gist(self) -> str:
        """Its text, negated if a living doc lists it under "Never:" or "Don't"."""
        if self.source.living and self.trail and forbids(self.trail[-1]):
            return f"Never {self.text}"
        return self.text

    @property
    def key(self) -> str:
        """It changes with what a model is told about the passage, but not with its line or its path."""
        return digest(self.source.key, *self.trail, self.text)


def passages_of(source: Source) -> list[Passage]:
    return [
        Passage(source, piece, line, headings, lead_in)
        for text, line, headings, lead_in in statements_in(source.document)
        if not (source.living and is_bookkeeping(text))
        for piece in ((text,) if len(text) <= MAX_CHARACTERS else _PIECE.findall(text))
    ]
