"""A doc's prose, split into statements that can be compared one with another.

It reads the parser's events directly: building `Document.nodes` for a whole corpus takes three times as long.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import indexOf, itemgetter
from typing import Any, NamedTuple

from lorelint.markdown import nodes
from lorelint.markdown.document import Document

_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])\s*(?=\S)"
    r"|(?=[*_\"”)]*\s)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)[*_\"”)]*\s+(?=[^\sa-zа-яё]))"
)
_CODE = r"`(?<![`\\]`)(`{0,9}+)(?:[^`]++|(?!`\1(?!`))`++){1,50}+`\1"
_CODE_OR_SENTENCE_END = re.compile(f"{_CODE}|{_SENTENCE_END.pattern}")
_CODE_OR_COMMENT = re.compile(f"{_CODE}|<!--[^<>]*-->")
# A line that is one tag, or one element. CommonMark would take all up to the next blank line for HTML.
_TAG_LINE = re.compile(
    r"\n[ \t]*+<(?!/?(?i:script|style|pre)\b)/?([A-Za-z][\w-]*+)(?:[ /][^<>\n]*+)?>"
    r"(?:([^<>\n]*+)</\1>)?[ \t]*$",
    re.MULTILINE,
)
_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
# Blocks that hold no others, and whose inner events are passed over.
_LEAF_ENDS = {
    name: {"End": name} for name in ("Paragraph", "TableHead", "TableRow", "CodeBlock", "HtmlBlock")
}
_EVENT = itemgetter(0)


class Statement(NamedTuple):
    # One sentence or table row, on one line, with its inline Markdown.
    text: str
    line: int
    # The headings above it, outermost first.
    headings: tuple[str, ...]
    # What introduces its list, such as "Never:", or its table's header.
    lead_in: str = ""


def statements_in(document: Document) -> Iterator[Statement]:
    """Sentences of paragraphs and list items, and rows of tables. Code blocks and comments are left out."""
    return map(Statement._make, statement_fields(document))


def statement_fields(document: Document) -> Iterator[tuple[str, int, tuple[str, ...], str]]:
    """The same as plain tuples, which are quicker to make."""
    body = _without_tags(document.body)
    source = body.encode()
    line, position = document.text.count("\n", 0, document.body_start) + 1, 0
    outline = _Outline()
    for is_prose, start, end in _blocks(body, source, outline):
        line += source.count(b"\n", position, start)
        position = start
        block = source[start:end].decode().rstrip()
        if "<!--" in block or block[:1] == "[":
            block = _without_marks(block)
        if is_prose and _SENTENCE_END.search(block):
            for lines_above, text in _sentences(block):
                yield text, line + lines_above, outline.headings, outline.lead_ins[-1]
        elif text := _on_one_line(block):
            yield text, line, outline.headings, outline.lead_ins[-1]
        outline.last_text = text


class _Outline:
    """The headings, lists and table that the reader is inside."""

    def __init__(self) -> None:
        self.headings: tuple[str, ...] = ()
        self.lead_ins = [""]
        self.last_text = ""
        self._levels: list[str] = []

    def open_section(self, level: str, title: str) -> None:
        depth = bisect_left(self._levels, level)
        self._levels[depth:] = [level]
        self.headings = (*self.headings[:depth], title)
        self.last_text = ""

    def open_list(self) -> None:
        introduces = len(self.lead_ins) > 1 or self.last_text.endswith((":", "**"))
        self.lead_ins.append(self.last_text if introduces else "")

    def close_list_or_table(self) -> None:
        self.lead_ins.pop()
        self.last_text = ""


def _blocks(body: str, source: bytes, outline: _Outline) -> Iterator[tuple[bool, int, int]]:
    """Spans of `source`: prose, which is a paragraph or a tight list item's text, and table rows."""
    pending = iter(nodes.events(body))
    events = map(_EVENT, pending)
    start = -1
    last: Any = None
    for event, span in pending:
        tag = None if type(event) is str else event.get("Start") or event.get("End")
        if type(tag) is dict:
            (tag,) = tag
        if (tag is None and event != "Rule") or tag in _INLINE:
            if start < 0 and "TaskListMarker" not in event:
                start = span["start"]
            last = span
            continue
        if start >= 0:
            yield True, start, last["end"]
            start = -1
        if tag in _LEAF_ENDS:
            # Searching an iterator moves it past what is found.
            indexOf(events, _LEAF_ENDS[tag])
            if tag == "TableHead":
                outline.lead_ins.append(_on_one_line(source[span["start"] : span["end"]].decode()))
            elif tag in ("Paragraph", "TableRow"):
                yield tag == "Paragraph", span["start"], span["end"]
        elif tag != "Item":
            _follow(outline, tag, event, pending)


def _follow(outline: _Outline, name: str | None, event: Any, pending: Iterator[Any]) -> None:
    if name == "Heading":
        level, title = event["Start"]["Heading"]["level"], ""
        last = {"End": {"Heading": level}}
        while (inner := next(pending)[0]) != last:
            title += " " if type(inner) is str else inner.get("Text") or inner.get("Code") or ""
        outline.open_section(level, title)
    elif name in ("List", "Table") and "End" in event:
        outline.close_list_or_table()
    elif name == "List":
        outline.open_list()


def _without_tags(body: str) -> str:
    """Instructions are often wrapped in tags such as <important>, and what those hold is prose."""
    return _TAG_LINE.sub(r"\n\2", "\n" + body)[1:] if "</" in body else body


def _without_marks(block: str) -> str:
    """Without comments, and without the box of a task."""
    if "<!--" in block:
        block = _CODE_OR_COMMENT.sub(
            lambda each: each[0] if each.lastindex else "\n" * each[0].count("\n"), block
        )
    return block[4:] if block[:4] in ("[ ] ", "[x] ", "[X] ") else block


def _sentences(block: str) -> Iterator[tuple[int, str]]:
    """Each one on one line, with how many lines of the block lie above it."""
    pattern = _CODE_OR_SENTENCE_END if "`" in block else _SENTENCE_END
    ends = [match.end() for match in pattern.finditer(block) if not match.lastindex]
    start = lines_above = 0
    for end in (*ends, len(block)):
        yield lines_above, _on_one_line(block[start:end])
        start, lines_above = end, lines_above + block.count("\n", start, end)


def _on_one_line(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    return " ".join(re.sub(r"\n[ \t>]*", " ", text).split())
