"""A doc's paragraphs, list items and table rows, each with the headings and lines that it stands under.

It reads the parser's events: building `Document.nodes` for a whole corpus takes three times as long.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import events, tag_of, title_of
from lorelint.markdown.sentences import CODE_SPAN, unwrapped

# A step is numbered, has a box to tick, or is nested in another item.
Form = Literal["paragraph", "bullet", "step", "row"]

_CODE_OR_COMMENT = f"{CODE_SPAN}|<!--[^<>]*-->"
# A line that is one tag or one element: `<important>`, `<summary>Why</summary>`.
_TAG_LINE = (
    r"(?m)\n[ \t]*+<(?!/?(?i:script|style|pre)\b)/?([A-Za-z][\w-]*+)(?:[ /][^<>\n]*+)?>"
    r"(?:([^<>\n]*+)</\1>)?[ \t]*$"
)
_STEP_MARKER = re.compile(rb"\s*(?:\d|.[ \t]+\[[ xX]\]\s)")
_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
# Blocks that hold no others, each with its last event.
_LEAF_ENDS = {tag: {"End": tag} for tag in ("Paragraph", "TableHead", "TableRow", "CodeBlock", "HtmlBlock")}


class Prose(NamedTuple):
    # With its inline Markdown and its line breaks, without its bullet, its box and comments.
    text: str
    line: int
    form: Form
    # Outermost first.
    headings: tuple[str, ...]
    # For each list or table that it is in, the item, line or header that introduces it, or "".
    lead_ins: tuple[str, ...]
    # The line of the nearest heading above it, or 0.
    heading_line: int
    is_quoted: bool
    # It is an item with a list or a code block in it.
    has_details: bool = False


def prose_in(document: Document) -> list[Prose]:
    """In order. Code blocks and comments are left out."""
    return _Walker(document).walk()


def ends_in_colon(text: str) -> bool:
    return text.rstrip("*_ \n").endswith(":")


class _Walker:
    def __init__(self, document: Document) -> None:
        self._body = _without_tags(document.body)
        # The parser's offsets count bytes.
        self._source = self._body.encode()
        self._has_comments = b"<!--" in self._source
        self._offset, self._line = 0, document.text.count("\n", 0, document.body_start) + 1
        self._found: list[Prose] = []
        self._levels: list[str] = []
        self._headings: tuple[str, ...] = ()
        self._heading_line = 0
        self._lead_ins: tuple[str, ...] = ()
        # The text that would introduce a list here.
        self._last_text = ""
        # For each open item, its form and where its texts start in `_found`.
        self._items: list[tuple[Form, int]] = []
        # For each open quotation, the section around it. A quoted heading holds only to the quotation's end.
        self._outside_quotes: list[tuple[list[str], tuple[str, ...], int]] = []

    def walk(self) -> list[Prose]:
        pending = iter(events(self._body))
        # A tight list has no paragraphs, so an item's text is a run of inline events.
        run_start, last_inline = -1, {"end": 0}
        for event, span in pending:
            if "Text" in event or "Code" in event or (tag := tag_of(event)) is None or tag in _INLINE:
                if run_start < 0 and "TaskListMarker" not in event:
                    run_start = span["start"]
                last_inline = span
                continue
            if run_start >= 0:
                self._add_text(run_start, last_inline["end"])
                run_start = -1
            if "End" in event:
                self._close(tag)
            elif tag == "Item":
                is_step = self._items or _STEP_MARKER.match(self._source, span["start"])
                self._items.append(("step" if is_step else "bullet", len(self._found)))
                self._last_text = ""
            elif tag in _LEAF_ENDS:
                self._read_leaf(tag, span["start"], span["end"])
                _skip_to(_LEAF_ENDS[tag], pending)
            elif tag == "Heading":
                self._read_heading(event["Start"]["Heading"]["level"], title_of(pending), span["start"])
            else:
                self._open(tag)
        return self._found

    def _read_leaf(self, tag: str, start: int, end: int) -> None:
        if tag == "Paragraph":
            self._add_text(start, end)
        elif tag == "TableRow":
            self._add_text(start, end, "row")
        elif tag == "TableHead":
            self._lead_ins += (unwrapped(self._source[start:end].decode()),)
        elif tag == "CodeBlock" and self._items:
            self._mark_details()
        elif tag == "CodeBlock":
            # "Never do this:" was about the code, and not about a list below it.
            self._last_text = ""

    def _open(self, tag: str) -> None:
        if tag == "List":
            text = self._last_text
            introduces = self._items or ends_in_colon(text) or text.endswith("**")
            self._lead_ins += (unwrapped(text) if introduces else "",)
            if self._items:
                self._mark_details()
        elif tag == "BlockQuote":
            self._outside_quotes.append((self._levels, self._headings, self._heading_line))
        elif tag == "Rule":
            self._last_text = ""

    def _close(self, tag: str) -> None:
        if tag == "Item":
            self._items.pop()
        elif tag in ("List", "Table"):
            self._lead_ins, self._last_text = self._lead_ins[:-1], ""
        elif tag == "BlockQuote":
            self._levels, self._headings, self._heading_line = self._outside_quotes.pop()

    def _read_heading(self, level: str, title: str, start: int) -> None:
        depth = bisect_left(self._levels, level)
        self._levels = [*self._levels[:depth], level]
        self._headings = (*self._headings[:depth], title)
        self._heading_line, self._last_text = self._line_at(start), ""

    def _add_text(self, start: int, end: int, form: Form | None = None) -> None:
        text = self._source[start:end].decode().rstrip()
        if text[:1] == "[" or (self._has_comments and "<!--" in text):
            text = _without_marks(text)
        self._last_text = text
        if text:
            form = form or (self._items[-1][0] if self._items else "paragraph")
            line, is_quoted = self._line_at(start), bool(self._outside_quotes)
            self._found.append(
                Prose(text, line, form, self._headings, self._lead_ins, self._heading_line, is_quoted)
            )

    def _mark_details(self) -> None:
        first = self._items[-1][1]
        if first < len(self._found):
            self._found[first] = self._found[first]._replace(has_details=True)

    def _line_at(self, offset: int) -> int:
        """Offsets are asked about in order."""
        self._line += self._source.count(b"\n", self._offset, offset)
        self._offset = offset
        return self._line


def _skip_to(last: object, pending: Iterator[Any]) -> None:
    for event, _ in pending:
        if event == last:
            return


def _without_tags(body: str) -> str:
    """Instructions are often wrapped in tags. CommonMark would take all up to a blank line for HTML."""
    return re.sub(_TAG_LINE, r"\n\2", "\n" + body)[1:] if "</" in body else body


def _without_marks(text: str) -> str:
    """Without comments, and without the box of a task. Every line stays in its place."""
    if "<!--" in text:
        text = re.sub(
            _CODE_OR_COMMENT, lambda each: each[0] if each.lastindex else "\n" * each[0].count("\n"), text
        )
    return (text[4:] if text[:4] in ("[ ] ", "[x] ", "[X] ") else text).rstrip()
