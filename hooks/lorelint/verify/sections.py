"""Cuts a doc into the sections that a model is asked about."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lorelint.ids import digest
from lorelint.llm.quoting import estimate_tokens
from lorelint.markdown.document import Document
from lorelint.markdown.outline import Section

# A longer section is cut between its blocks. A table, list or code block is cut only if it is longer still.
_MAX_SECTION_CHARACTERS = 6_000
_MAX_BLOCK_CHARACTERS = 16_000


class DocSection(NamedTuple):
    """A heading and its own text, up to the next heading of any level."""

    document: Document
    # Outermost first, and its own last.
    headings: tuple[str, ...]
    lines: range
    text: str
    # Those of its lines that the change under review wrote.
    new_lines: frozenset[int] = frozenset()

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @property
    def key(self) -> str:
        """It survives a move within the doc."""
        return digest(self.path, *self.headings, self.text)


def sections_of(document: Document) -> Iterator[DocSection]:
    """The frontmatter belongs to the first, since a skill's description can be wrong too."""
    for section in (document.outline, *document.sections):
        own = section.own_lines
        if section.parent and own:
            lines = range(section.heading_line, own.stop)
        elif not section.parent and (own or document.body_start):
            lines = range(1, own.stop if own else section.heading_line)
        else:
            continue
        for part in _parts(document, section, lines):
            if (text := "\n".join(document.lines[part.start - 1 : part.stop - 1])).strip():
                yield DocSection(document, section.titles, part, text)


def _parts(document: Document, section: Section, lines: range) -> Iterator[range]:
    def size(start: int, stop: int) -> int:
        return document.line_starts[stop - 1] - document.line_starts[start - 1]

    start = lines.start
    if size(start, lines.stop) > _MAX_SECTION_CHARACTERS:
        # A heading stays with the block below it.
        blocks = [document.line_at(block.start) for block in section.own_blocks[2:]]
        cuts: list[int] = []
        for first, stop in pairwise([start, *blocks, lines.stop]):
            cuts += range(first, stop) if size(first, stop) > _MAX_BLOCK_CHARACTERS else [first]
        for cut, next_cut in pairwise([*cuts, lines.stop]):
            if cut > start and size(start, next_cut) > _MAX_SECTION_CHARACTERS:
                yield range(start, cut)
                start = cut
    yield range(start, lines.stop)
