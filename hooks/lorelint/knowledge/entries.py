"""A learnings file or archive, cut into entries and what lies between them."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal, NamedTuple

from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import capped_sections
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.markdown.nodes import Node
from lorelint.markdown.outline import Section
from lorelint.markdown.prose import ends_in_colon
from lorelint.wording.negation import rejects

Kind = Literal["entry", "placeholder", "heading", "prose"]

_MARKER = re.compile(r"\A(?:<!--.*-->[ \t]*\n)?(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|\Z))?")
_DECORATION = r"[\s*_()\[\].…—–?!-]{0,9}"
_PLACEHOLDER = re.compile(
    rf"{_DECORATION}(?:none|nothing|empty|n/a|tbd|no (?:entries|learnings))?(?: yet| so far)?{_DECORATION}",
    re.IGNORECASE,
)
_LEAD_IN = 7
_IGNORE_COMMENT = re.compile(r"<!--\s*lorelint-ignore\b[^>\n]*-->\s*", re.IGNORECASE)
# A longer numbered list is a list of entries.
_MOST_STEPS = 12
# "Release steps", "How to deploy"
_NAMES_PROCEDURE = re.compile(
    r"\b(?:steps|procedure|process|workflow|sequence|order|checklist|runbook|recipe|how to)\b", re.IGNORECASE
)
# "However, refunds are not retried", "**Exception:** staging"
_FOLLOWS_ON = re.compile(
    r"\W*(?:(?:but|however|otherwise|therefore|(?:this|that|which) means|that is why) |(?:however|otherwise"
    r"|instead),|exceptions?\W*:)",
    re.IGNORECASE,
)
# "**Staging only**", "<summary>Old ways</summary>", "The following failed."
_INTRODUCES = re.compile(r"^\*\*.*\*\*$|</summary>$|\b(?:following|below)\b", re.IGNORECASE)
_NARROWS = re.compile(
    r"\b(?:only|when|if|unless|except|before|after|production|prod|staging|locally|legacy|windows|linux|macos"
    r"|ios|android|v\d)\b",
    re.IGNORECASE,
)
_INSTRUCTS = re.compile(r"`|\b(?:always|must|should)\b|^\W*(?:use|prefer|run|keep|do) ", re.IGNORECASE)


class Block(NamedTuple):
    kind: Kind
    # Whole lines as written, without the last newline. An indented entry is moved to the margin.
    text: str
    lines: range
    # The headings and the introducing line without which an entry would say something else.
    under: str = ""
    # The nearest one above an entry.
    heading: str = ""

    @property
    def line(self) -> int:
        """Where its words start, below an ignore comment."""
        has_comment = self.kind == "entry" and self.text.startswith("<!--")
        return self.lines.start + 1 if has_comment else self.lines.start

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


def entries_in(document: Document, joined: bool = True) -> list[Block]:
    return [block for block in blocks_in(document, joined) if block.kind == "entry"]


def blocks_in(document: Document, joined: bool = True) -> list[Block]:
    """Every line that is not blank is in exactly one.

    An entry is an outermost list item with all that is nested in it, or a paragraph with a provenance note.
    If `joined`, it takes in what its author meant as part of it, though Markdown makes that another block.
    """
    blocks: list[Block] = []
    done = 1
    for kind, parts in _grouped(document, joined):
        lines = range(_lines_of(document, parts[0]).start, _lines_of(document, parts[-1]).stop)
        if kind:
            blocks += _prose(document, range(done, lines.start))
            if kind == "entry" and _is_ignore_comment_above(document, lines.start, done):
                above = blocks.pop().lines
                blocks += _prose(document, above[:-1])
                lines = range(lines.start - 1, lines.stop)
            blocks.append(_block(document, kind, lines))
            done = lines.stop
    return list(_qualified(document, blocks + _prose(document, range(done, document.line_count + 1))))


def qualifying_lead_in(prose: str) -> str:
    """Its last line without markup, if the items below would say something else without that line."""
    last = prose.rpartition("\n")[2].strip()
    words = re.sub(r"</?(?:details|summary|b)>", "", last).strip("*_: ")
    return words if (ends_in_colon(last) or _INTRODUCES.search(last)) and qualifies(words) else ""


def qualifies(above: str) -> bool:
    """Whether the items below a heading or an introducing line would say something else without it."""
    return bool(rejects(above) or _NARROWS.search(above))


def is_plain_title(document: Document, section: Section) -> bool:
    """It names the file, as "Learnings: ios" does. "Failed approaches" would say more."""
    is_title = section is document.sections[0] and (
        section.level == 1 or "learnings" in section.title.lower()
    )
    return is_title and not rejects(section.title)


def says_something(heading: str) -> bool:
    """More than the name of a topic."""
    return qualifies(heading) or provenance.has_note(heading) or _INSTRUCTS.search(heading) is not None


def _grouped(document: Document, joined: bool) -> list[tuple[Kind | None, list[Node]]]:
    groups: list[tuple[Kind | None, list[Node]]] = []
    nodes = list(_outermost(document))
    heading = ""
    for node, following in zip_longest(nodes, nodes[1:]):
        heading = node.text if node.kind == "Heading" else heading
        parts = groups[-1][1] if joined and groups and groups[-1][0] == "entry" else []
        if parts and (_continues(document, parts, node) or _is_next_step(document, heading, parts, node)):
            parts.append(node)
        elif joined and node.kind == "Paragraph" and _opens_procedure(document, node, following):
            groups.append(("entry", [node]))
        else:
            groups.append((_kind(document, node), [node]))
    return groups


def _qualified(document: Document, blocks: list[Block]) -> Iterator[Block]:
    sections = {section.heading_line: section for section in document.sections}
    capped = {section.heading_line for _, section in capped_sections(document)}
    # By the level of each heading above; an introducing line comes after them all.
    above: dict[int, str] = {}
    title = ""
    for block in blocks:
        if block.kind == "heading":
            section = sections[block.line]
            title, level, line = section.title, section.level, section.heading_line
            above = {each: text for each, text in above.items() if each < level}
            if line not in capped and not is_plain_title(document, section) and qualifies(title):
                above[level] = title
        elif block.kind == "prose":
            above.pop(_LEAD_IN, None)
            if lead_in := qualifying_lead_in(block.text):
                above[_LEAD_IN] = lead_in
        under = shortened(" / ".join(above.values()), 200) if above else ""
        yield block._replace(under=under, heading=title) if block.kind == "entry" else block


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


def _opens_procedure(document: Document, paragraph: Node, following: Node | None) -> bool:
    """A line that introduces numbered steps, of which none makes sense alone."""
    return bool(following and _is_step(document, following)) and ends_in_colon(_source(document, paragraph))


def _is_next_step(document: Document, heading: str, parts: list[Node], node: Node) -> bool:
    """Of a procedure that has only its heading to introduce it."""
    is_in_same_list = any(part.parent is node.parent for part in parts)
    return is_in_same_list and bool(_NAMES_PROCEDURE.search(heading)) and _is_step(document, node)


def _is_step(document: Document, node: Node) -> bool:
    steps = node.parent
    if steps is None or not 1 < len(steps.children) <= _MOST_STEPS:
        return False
    text = _source(document, steps).strip()
    return text.startswith(("1.", "1)")) and not _has_own_note(text)


def _continues(document: Document, parts: list[Node], node: Node) -> bool:
    """Whether `node`, the next outermost block or item, belongs to the entry made of `parts`."""
    first, last, text = parts[0], parts[-1], _source(document, node)
    if node.kind == "CodeBlock":
        return _is_closed_fence(text)
    if node.kind == "Paragraph":
        return not provenance.without_notes(text)
    if node.kind == "Item" and _has_own_note(text):
        return False
    is_introduced = ends_in_colon(provenance.without_notes(_source(document, last)))
    is_adjacent = _lines_of(document, last).stop == _lines_of(document, node).start
    if node.kind != "Item":
        return node.kind in ("Table", "BlockQuote") and (is_introduced or is_adjacent)
    if first.kind == "Item":
        follows_on = _FOLLOWS_ON.match(_MARKER.sub("", text.lstrip())) is not None
        return follows_on or _indent(document, node) > _indent(document, first)
    is_next_step = last.parent is node.parent and text.lstrip()[:1].isdigit()
    return is_adjacent or is_next_step or (is_introduced and last is first)


def _lines_of(document: Document, node: Node) -> range:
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
    line = document.lines[_lines_of(document, node).start - 1]
    return len(line) - len(line.lstrip(" "))


def _source(document: Document, node: Node) -> str:
    return document.text[node.start : node.end]
