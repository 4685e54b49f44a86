"""A learnings file or archive, cut into entries and what lies between them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lorelint.knowledge import provenance
from lorelint.knowledge.document import Document
from lorelint.knowledge.markdown import Node

Kind = Literal["entry", "placeholder", "heading", "prose"]

_MARKER = re.compile(r"\A(?:<!--.*-->[ \t]*\n)?(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|\Z))?")
_PLACEHOLDER = re.compile(
    r"[\W_]{0,9}(?:none|nothing|empty|n/a|tbd|no (?:entries|learnings))?(?: yet| so far)?[\W_]{0,9}",
    re.IGNORECASE,
)
_IGNORE_COMMENT = re.compile(r"<!--\s*lorelint-ignore\b[^>\n]*-->\s*", re.IGNORECASE)


class Block(NamedTuple):
    kind: Kind
    # Whole lines as written, without the last newline. An indented entry is moved to the margin.
    text: str
    lines: range

    @property
    def line(self) -> int:
        """Where its words start, below an ignore comment."""
        return self.lines.start + (self.kind == "entry" and self.text.startswith("<!--"))

    @property
    def is_list_item(self) -> bool:
        is_listed = self.kind in ("entry", "placeholder")
        return is_listed and self.content != self.text and not self.text.startswith("<!--")

    @property
    def content(self) -> str:
        """Without the list marker."""
        return _MARKER.sub("", self.text)

    @property
    def statement(self) -> str:
        """What it says, without marker and provenance."""
        return provenance.without_notes(self.content)


def entries_in(document: Document) -> list[Block]:
    return [block for block in blocks_in(document) if block.kind == "entry"]


def blocks_in(document: Document) -> list[Block]:
    """Every line that is not blank is in exactly one.

    An entry is an outermost list item with all that is nested in it, or a paragraph with a provenance note.
    """
    blocks: list[Block] = []
    done = 1
    for node in _outermost(document):
        lines = _lines_of(document, node)
        if kind := _kind(document, node):
            blocks += _prose(document, range(done, lines.start))
            if kind == "entry" and _is_ignore_comment_above(document, lines.start, done):
                above = blocks.pop().lines
                blocks += _prose(document, above[:-1])
                lines = range(lines.start - 1, lines.stop)
            blocks.append(_block(document, kind, lines))
            done = lines.stop
    return blocks + _prose(document, range(done, document.line_count + 1))


def _outermost(document: Document) -> Iterator[Node]:
    for node in document.nodes:
        if node.parent is None:
            yield from node.children if node.kind == "List" else [node]


def _kind(document: Document, node: Node) -> Kind | None:
    if node.kind == "Heading":
        return "heading"
    source = document.text[node.start : node.end].strip()
    if node.kind == "Item":
        return "placeholder" if _PLACEHOLDER.fullmatch(_MARKER.sub("", source)) else "entry"
    return "entry" if node.kind == "Paragraph" and provenance.has_note(source) else None


def _lines_of(document: Document, node: Node) -> range:
    source = document.text[node.start : node.end]
    first, last = node.end - len(source.lstrip(" \t\n")), node.start + len(source.rstrip(" \t\n")) - 1
    return range(document.line_at(first), document.line_at(last) + 1)


def _is_ignore_comment_above(document: Document, line: int, first_free_line: int) -> bool:
    return line > first_free_line and _IGNORE_COMMENT.fullmatch(document.lines[line - 2]) is not None


def _prose(document: Document, lines: range) -> list[Block]:
    filled = [number for number in lines if document.lines[number - 1].strip(" \t")]
    return [_block(document, "prose", range(filled[0], filled[-1] + 1))] if filled else []


def _block(document: Document, kind: Kind, lines: range) -> Block:
    text = "\n".join(document.lines[lines.start - 1 : lines.stop - 1])
    # Left indented, it would become a sub-bullet of whichever entry it is put below.
    if kind != "prose" and (indent := re.match(r"(?:<!--.*\n)?( +)", text)):
        text = re.sub(rf"(?m)^ {{1,{len(indent[1])}}}", "", text)
    return Block(kind, text, lines)
