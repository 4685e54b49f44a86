"""A file's top-level blocks. Few are ever looked into, so their insides are parsed on demand."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node, events, parse


class _Block(Node):
    def __init__(self, text: str, kind: str, value: str, start: int, end: int) -> None:
        self._text = text
        self.kind, self.value, self.start, self.end, self.parent = kind, value, start, end, None

    @cached_property
    def children(self) -> list[Node]:  # type: ignore[override]
        start = self._text.rfind("\n", 0, self.start) + 1
        nodes = list(parse(self._text[start : self.end]))
        for node in nodes:
            node.start, node.end = node.start + start, node.end + start
        return nodes[0].children if nodes else []

    @property
    def text(self) -> str:
        """Most headings are plain words, which are what they seem."""
        if self.kind == "Heading":
            marks, _, title = self._text[self.start : self.end].strip().partition(" ")
            if not marks.strip("#") and title.replace(" ", "").isalnum():
                return title.strip()
        return super().text


def with_plain_headings(text: str) -> str:
    """A no-break space after the marks is a slip of the keyboard. Every offset stays as it was."""
    return re.sub("(?m)^( {0,3}#{1,6})\xa0", r"\1 ", text) if "#\xa0" in text else text


def top_blocks(document: Document) -> list[Node]:
    text = with_plain_headings(document.text)
    body = text[document.body_start :].encode()
    blocks: list[Node] = []
    byte, character = 0, document.body_start
    for kind, value, start, end in _outermost(text[document.body_start :]):
        first = character + len(body[byte:start].decode())
        byte, character = start, first
        blocks.append(_Block(text, kind, value, first, first + len(body[start:end].decode())))
    return blocks


def _outermost(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each block's kind, its level if it is a heading, and its range in bytes."""
    end = 0
    for event, span in events(text):
        if span["start"] >= end and "End" not in event:
            end = span["end"]
            tag: Any = event if isinstance(event, str) else event.get("Start", "")
            kind = tag if isinstance(tag, str) else next(iter(tag))
            if kind:
                yield kind, tag[kind]["level"][1] if kind == "Heading" else "", span["start"], end
