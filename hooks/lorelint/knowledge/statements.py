"""A doc's prose, split into statements that can be compared one with another.

It reads the parser's events directly: building `Document.nodes` for a whole corpus takes three times as long.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lorelint.knowledge import markdown
from lorelint.knowledge.document import Document

_SENTENCE_END = re.compile(
    r"[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)[*_\"”)]*\s+(?=[^\sa-zа-яё])|[。！？]\s*(?=\S)"
)
_CODE = r"(`(?<![`\\]`)`{0,9})(?!`)(?s:.{1,2000}?)(?<!`)\1(?!`)"
_CODE_OR_SENTENCE_END = re.compile(f"{_CODE}|{_SENTENCE_END.pattern}")
_CODE_OR_COMMENT = re.compile(f"{_CODE}|<!--[^<>]*-->")
_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
# Blocks that hold no others, and whose inner events are passed over.
_LEAF_ENDS = {
    name: {"End": name} for name in ("Paragraph", "TableHead", "TableRow", "CodeBlock", "HtmlBlock")
}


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
    source = document.body.encode()
    line, position = document.text.count("\n", 0, document.body_start) + 1, 0
    outline = _Outline()
    for kind, start, end, detail in _blocks(document.body):
        if kind not in ("Paragraph", "TableRow"):
            outline.enter(kind, source[start:end].decode() if kind == "TableHead" else detail)
            continue
        line, position = line + source.count(b"\n", position, start), start
        block = source[start:end].decode()
        for lines_above, text in _sentences(block, whole=kind == "TableRow"):
            outline.last_text = text
            yield Statement(text, line + lines_above, outline.headings, outline.lead_ins[-1])


class _Outline:
    """The headings, lists and table that the reader is inside."""

    def __init__(self) -> None:
        self.headings: tuple[str, ...] = ()
        self.lead_ins = [""]
        self.last_text = ""
        self._by_level: dict[str, str] = {}

    def enter(self, kind: str, text: str) -> None:
        if kind == "List":
            introduces = len(self.lead_ins) > 1 or self.last_text.endswith((":", "**"))
            self.lead_ins.append(self.last_text if introduces else "")
        elif kind == "TableHead":
            self.lead_ins.append(" ".join(text.split()))
        elif kind == "End":
            self.lead_ins.pop()
        else:
            self._by_level = {level: each for level, each in self._by_level.items() if level < kind}
            self._by_level[kind] = text
            self.headings = tuple(self._by_level.values())
        self.last_text = ""


def _blocks(body: str) -> Iterator[tuple[str, int, int, str]]:
    """Kind, byte span and, for `H1` to `H6`, the title. A tight list item's text counts as a paragraph."""
    events = iter(markdown.events(body))
    start = end = -1
    for event, span in events:
        tag = (event.get("Start") or event.get("End")) if type(event) is dict else None
        name = next(iter(tag)) if type(tag) is dict else tag
        if (name is None and event != "Rule") or name in _INLINE:
            if start < 0 and "TaskListMarker" not in event:
                start = span["start"]
            end = span["end"]
            continue
        if start >= 0:
            yield "Paragraph", start, end, ""
            start = -1
        if name != "Item" and (block := _block(name, event, events)):
            yield block[0], span["start"], span["end"], block[1]


def _block(name: Any, event: Any, events: Iterator[Any]) -> tuple[str, str] | None:
    """Reads on to the end of a block that holds no others."""
    if last := _LEAF_ENDS.get(name):
        for inner, _ in events:
            if inner == last:
                break
        return None if name.endswith("Block") else (name, "")
    if name == "Heading":
        level = event["Start"]["Heading"]["level"]
        return level, "".join(_title(events, {"End": {"Heading": level}}))
    if name in ("List", "Table") and "End" in event:
        return "End", ""
    return (name, "") if name == "List" else None


def _title(events: Iterator[Any], last: object) -> Iterator[str]:
    for event, _ in events:
        if event == last:
            return
        yield " " if isinstance(event, str) else event.get("Text") or event.get("Code") or ""


def _sentences(block: str, whole: bool) -> Iterator[tuple[int, str]]:
    """Each one on one line, with how many lines of the block lie above it."""
    if "<!--" in block:
        block = _CODE_OR_COMMENT.sub(
            lambda match: match[0] if match[1] else "\n" * match[0].count("\n"), block
        )
    if block.startswith(("[ ] ", "[x] ", "[X] ")):
        block = block[4:]
    ends = []
    if not whole and _SENTENCE_END.search(block):
        pattern = _CODE_OR_SENTENCE_END if "`" in block else _SENTENCE_END
        ends = [match.end() for match in pattern.finditer(block) if not match.lastindex]
    start = lines_above = 0
    for end in (*ends, None):
        text = block[start:end]
        if words := (re.sub(r"\n[ \t>]*", " ", text) if ">" in text else text).split():
            yield lines_above, " ".join(words)
        start, lines_above = end or 0, lines_above + text.count("\n")
