"""A doc's prose, split into statements that can be compared one with another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lorelint.knowledge.document import Document
from lorelint.knowledge.markdown import Node

_BLOCKS = ("Paragraph", "List", "CodeBlock", "HtmlBlock", "BlockQuote", "Table", "Heading", "Rule")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][*_\"”)]*\s+(?=[^\sa-zа-яё])")


class Statement(NamedTuple):
    # One sentence or table row, on one line, with its inline Markdown.
    text: str
    line: int
    # The headings above it, outermost first.
    headings: tuple[str, ...]


def statements_in(document: Document) -> Iterator[Statement]:
    """Sentences of paragraphs and list items, and rows of tables. Code blocks and comments are left out."""
    headings: dict[int, str] = {}
    trail: tuple[str, ...] = ()
    for node in document.nodes:
        if node.kind == "Heading":
            level = int(node.value)
            headings = {**{each: headings[each] for each in headings if each < level}, level: node.text}
            trail = tuple(headings.values())
        elif node.kind in ("Paragraph", "Item", "TableRow"):
            for start, end in _spans(document.text, node):
                if text := " ".join(re.sub(r"\n[ \t>]*", " ", document.text[start:end]).split()):
                    yield Statement(text, document.line_at(start), trail)


def _spans(text: str, node: Node) -> Iterator[tuple[int, int]]:
    if node.kind == "TableRow":
        yield node.start, node.end
        return
    run: list[Node] = []
    for child in [*node.children, None]:
        if child and child.kind not in _BLOCKS:
            run += [child] if child.kind != "TaskListMarker" else []
        elif run:
            yield from _sentences(text, run)
            run = []


def _sentences(text: str, run: list[Node]) -> Iterator[tuple[int, int]]:
    start, end = run[0].start, run[-1].end
    code = iter([leaf for node in run for leaf in node.walk() if leaf.kind == "Code"])
    span = next(code, None)
    for boundary in _SENTENCE_END.finditer(text, start, end):
        while span and span.end <= boundary.start():
            span = next(code, None)
        if not span or boundary.start() < span.start:
            yield start, boundary.end()
            start = boundary.end()
    yield start, end
