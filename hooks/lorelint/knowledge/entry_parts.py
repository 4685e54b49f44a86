"""What an author meant as part of an entry, though Markdown makes it a block of its own."""

import re

from lorelint.knowledge import provenance
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.markdown.prose import ends_in_colon

# A longer numbered list is a list of entries.
_MOST_STEPS = 12


def opens_procedure(document: Document, paragraph: Node, following: Node | None) -> bool:
    """A line that introduces numbered steps, of which none makes sense alone."""
    steps = following.parent if following and following.kind == "Item" else None
    if steps is None or not 1 < len(steps.children) <= _MOST_STEPS:
        return False
    text = _source(document, steps).strip()
    is_one_run = text.startswith(("1.", "1)")) and not _has_own_note(text)
    return is_one_run and ends_in_colon(_source(document, paragraph))


def continues(document: Document, parts: list[Node], node: Node) -> bool:
    """Whether `node`, the next outermost block or item, belongs to the entry made of `parts`."""
    first, last, text = parts[0], parts[-1], _source(document, node)
    if node.kind == "CodeBlock":
        return _is_closed_fence(text)
    if node.kind == "Paragraph":
        return not provenance.without_notes(text)
    is_introduced = ends_in_colon(provenance.without_notes(_source(document, last)))
    is_adjacent = lines_of(document, last).stop == lines_of(document, node).start
    if node.kind != "Item":
        return node.kind in ("Table", "BlockQuote") and (is_introduced or is_adjacent)
    if _has_own_note(text):
        return False
    if first.kind == "Item":
        return _indent(document, node) > _indent(document, first)
    is_next_step = last.parent is node.parent and text.lstrip()[:1].isdigit()
    return is_adjacent or is_next_step or (is_introduced and last is first)


def lines_of(document: Document, node: Node) -> range:
    source = _source(document, node)
    first, last = node.end - len(source.lstrip(" \t\n")), node.start + len(source.rstrip(" \t\n")) - 1
    return range(document.line_at(first), document.line_at(last) + 1)


def _is_closed_fence(text: str) -> bool:
    fence = re.match(r"`{3,}|~{3,}", text.lstrip())
    _, newline, last = text.strip().rpartition("\n")
    return bool(fence and newline and last.lstrip().startswith(fence[0]))


def _has_own_note(text: str) -> bool:
    return provenance.has_note(provenance.as_written(text))


def _indent(document: Document, node: Node) -> int:
    line = document.lines[lines_of(document, node).start - 1]
    return len(line) - len(line.lstrip(" "))


def _source(document: Document, node: Node) -> str:
    return document.text[node.start : node.end]
