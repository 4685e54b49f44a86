"""A doc's headings as a tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lorelint.markdown.nodes import Node

if TYPE_CHECKING:
    from lorelint.markdown.document import Document


class Section:
    """A heading and all below it, up to the next heading of its level or a higher one."""

    def __init__(
        self, document: "Document", blocks: list[Node], start: int, parent: "Section | None"
    ) -> None:
        self._document = document
        # All of the doc's top-level blocks, and which of them are in this section.
        self._blocks, self._start, self.stop = blocks, start, len(blocks)
        self.parent = parent
        self.children: list[Section] = []
        self.level = int(blocks[start].value) if parent else 0
        self.title = blocks[start].text.strip() if parent else ""

    @property
    def titles(self) -> tuple[str, ...]:
        """Those of the headings above it, outermost first, and then its own."""
        return (*self.parent.titles, self.title) if self.parent else ()

    @property
    def heading_line(self) -> int:
        """For the root, the first line of the body."""
        return self._document.line_at(
            self._blocks[self._start].start if self.parent else self._document.body_start
        )

    @property
    def lines(self) -> range:
        """Those below the heading, sub-sections included, less blank lines at both ends."""
        return self._lines_before(self.stop)

    @property
    def own_lines(self) -> range:
        """The same, up to the first sub-heading."""
        return self._lines_before(self._own_stop)

    @property
    def blocks(self) -> list[Node]:
        """The heading and the top-level blocks below it. `Document.parsed` looks inside one."""
        return self._blocks[self._start : self.stop]

    @property
    def own_blocks(self) -> list[Node]:
        return self._blocks[self._start : self._own_stop]

    def descendants(self) -> Iterator["Section"]:
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()

    @property
    def _own_stop(self) -> int:
        return self.children[0]._start if self.children else self.stop

    def _lines_before(self, position: int) -> range:
        document, blocks = self._document, self._blocks
        start = document.line_at(blocks[self._start].end - 1) + 1 if self.parent else self.heading_line
        stop = document.line_at(blocks[position].start) if position < len(blocks) else document.line_count + 1
        while start < stop and not document.lines[start - 1].strip():
            start += 1
        while stop > start and not document.lines[stop - 2].strip():
            stop -= 1
        return range(start, stop)


def build_outline(document: "Document", blocks: list[Node]) -> Section:
    root = current = Section(document, blocks, 0, None)
    for position, block in enumerate(blocks):
        if block.kind == "Heading":
            while current.parent and current.level >= int(block.value):
                current.stop = position
                current = current.parent
            current.children.append(Section(document, blocks, position, current))
            current = current.children[-1]
    return root
