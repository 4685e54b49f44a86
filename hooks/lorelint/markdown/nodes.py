"""pyromark's events as a flat list of nodes, with offsets in characters."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any


class Node:
    """One block or inline element, covering `start` to `end` of the parsed text.

    `kind` is pulldown-cmark's name: Heading, Paragraph, List, Item, CodeBlock, HtmlBlock, BlockQuote, Table,
    TableHead, TableRow, TableCell, Link, Image, Emphasis, Strong, Strikethrough; or a leaf: Text, Code, Html,
    InlineHtml, SoftBreak, HardBreak, Rule, TaskListMarker, FootnoteReference.
    `value` is a leaf's text, a link's destination, a fence's info string, a heading's level as digits, or `x`
    for a ticked box.
    """

    __slots__ = ("children", "end", "kind", "parent", "start", "value")

    def __init__(self, kind: str, value: str, start: int, end: int, parent: "Node | None") -> None:
        self.kind = kind
        self.value = value
        self.start = start
        self.end = end
        self.parent = parent
        self.children: list[Node] = []
        if parent:
            parent.children.append(self)

    def inside(self, *kinds: str) -> bool:
        node = self.parent
        while node and node.kind not in kinds:
            node = node.parent
        return node is not None

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    @property
    def text(self) -> str:
        """What a reader sees, without markup."""
        if len(self.children) == 1 and self.children[0].kind == "Text":
            return self.children[0].value
        shown = (node for node in self.walk() if node.kind in ("Text", "Code", "SoftBreak", "HardBreak"))
        return "".join(" " if node.kind.endswith("Break") else node.value for node in shown)


def parse(text: str, start: int = 0) -> Iterator[Node]:
    """Nodes of `text[start:]` in document order. Each block is whole by the time it is yielded."""
    body = text[start:]
    offset = _character_offsets(body, start)
    block: list[Node] = []
    parent: Node | None = None
    # The parser splits text at every character that could have been markup.
    pieces: list[str] = []
    for event, span in events(body):
        # An event is a dict with one key, or a bare name such as "Rule", which holds none of these words.
        if "Text" in event:
            if not pieces:
                text_start = span["start"]
            pieces.append(event["Text"])
            text_end = span["end"]
            continue
        if pieces:
            block.append(Node("Text", "".join(pieces), offset(text_start), offset(text_end), parent))
            pieces = []
        if "End" in event:
            parent = parent.parent if parent else None
        else:
            opens = "Start" in event
            kind, value = _kind_and_value(event["Start"] if opens else event)
            block.append(Node(kind, value, offset(span["start"]), offset(span["end"]), parent))
            parent = block[-1] if opens else parent
        if parent is None:
            yield from block
            block = []


def outermost(text: str, start: int = 0) -> Iterator[Node]:
    """The top-level blocks of `text[start:]`, at a third of the cost. Only a heading has its text in it."""
    body = text[start:]
    offset = _character_offsets(body, start)
    pending = iter(events(body))
    end = 0
    for event, span in pending:
        # The cells that a table's last row lacks are empty spans at its very end.
        if end <= span["start"] < span["end"] and "End" not in event and (kind := tag_of(event)):
            end = span["end"]
            detail = event["Start"][kind] if kind in ("Heading", "CodeBlock") else None
            node = Node(kind, _value(kind, detail), offset(span["start"]), offset(end), None)
            if kind == "Heading":
                Node("Text", title_of(pending), node.start, node.end, node)
            yield node


def events(text: str) -> Any:
    import pyromark

    options = pyromark.Options
    github = options.ENABLE_TABLES | options.ENABLE_TASKLISTS | options.ENABLE_STRIKETHROUGH
    return pyromark.events_with_range(text, options=github | options.ENABLE_FOOTNOTES)


def tag_of(event: Any) -> str | None:
    """The kind of element that an event opens or closes. None for text, code and other inline leaves."""
    if type(event) is str:
        return event if event == "Rule" else None
    tag: str | dict[str, Any] | None = event.get("Start") or event.get("End")
    return next(iter(tag)) if isinstance(tag, dict) else tag


def title_of(pending: Iterator[Any]) -> str:
    """Takes the events of a heading that has just opened, and gives its text."""
    title = ""
    for event, _ in pending:
        if type(event) is str:
            title += " "
        elif text := event.get("Text") or event.get("Code"):
            title += text
        elif type(event.get("End")) is dict:
            # Of the elements that can end here, only a heading says more than its name.
            break
    return title


def _kind_and_value(element: str | dict[str, Any]) -> tuple[str, str]:
    if isinstance(element, str):
        return element, ""
    ((kind, detail),) = element.items()
    return kind, detail if kind == "Code" else _value(kind, detail)


def _value(kind: str, detail: Any) -> str:
    if kind == "Heading":
        return str(detail["level"][1])
    if kind in ("Link", "Image"):
        return ("mailto:" if detail["link_type"] == "Email" else "") + str(detail["dest_url"])
    if kind == "CodeBlock":
        return "" if detail == "Indented" else str(detail["Fenced"])
    if kind == "TaskListMarker":
        return "x" if detail else ""
    return detail if isinstance(detail, str) else ""


def _character_offsets(text: str, start: int) -> Callable[[int], int]:
    """pyromark counts UTF-8 bytes."""
    if text.isascii():
        return start.__add__
    continuation_bytes = [match.start() for match in re.finditer(rb"[\x80-\xbf]", text.encode())]
    return lambda byte: start + byte - bisect_left(continuation_bytes, byte)
