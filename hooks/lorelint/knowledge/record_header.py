"""The top of a record, where it gives its status and its notes, in the forms that teams write them."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from lorelint.markdown.document import Document

_MAX_HEADER_LINES = 200
# Only the start of a line is matched, so that a very long one costs no more.
_LINE_START = 300
# Bullets, quotes, bold, emoji, GitHub's `[!NOTE]` and a leading `Note:`.
_MARKUP = r"[\W_]*+(?:(?:note|warning|important|caution|info)\b[\W_]*+)*+"
# How a decision's status usually begins. It tells a status from other text where the form does not.
USUAL_STATUS = (
    r"[\W_]*+(?:(?:partly|partially) )?(?:draft|proposed|accepted|approved|adopted|active|decided|implemented"
    r"|amended|rejected|withdrawn|deprecated|obsolete|super[sc]eded)(?![a-z])"
)
# `**Status**: x`, `- ADR status: x`, `| Status | x |`, `Date: 2026-01-02 · Status: x`.
# With a usual value, also `State: Accepted`, `**Status** Accepted` and `Status - Accepted`.
_STATUS_FIELD = re.compile(
    r"(?:^[\W_]*+|[·•|;—] [*_ ]*+)(?:(?:adr|decision|current) )?"
    rf"(?:status[*_ ]*+[:|]|stat(?:e|us)(?:[*_ ]*+[:|—–-]|\*\*)(?={USUAL_STATUS}))(.*)",
    re.IGNORECASE,
)
# `Status`, `2. Status history:`, `📌 Decision status`, `Status and date`, `Status (2026-01-02)`.
_STATUS_TITLE = re.compile(
    r"[\W\d_]*+(?:(?:adr|decision|current) )?status(?: history| (?:and|&|/) date| \([\d./-]+\))?[\W_]*",
    re.IGNORECASE,
)
# Sections that are still part of the header.
_FIELD_TITLE = re.compile(
    r"[\W\d_]*+(?:date|deciders|authors?|owners?|metadata|meta|supersedes|(?:superseded|amended) by)\W*",
    re.IGNORECASE,
)
# `## Context`, `**Decision:** x`, `**Context.** x`, `Consequences`.
BODY_LABEL = re.compile(
    r"[#*_\d. -]*+(?:context|decision|consequences)(?:[*_ ]*+(?::|$)|\.\*\*|\*\*\.)", re.IGNORECASE
)
# `Amended by 7`, `> **Note:** This ADR is partly superseded`, `Update (2026-01-02): x`, `See also: 7`.
_NOTE = re.compile(
    rf"{_MARKUP}(?:this (?:adr|decision|record|doc|document) (?:is|was|has been) (?:now )?[*_]*)?"
    r"(?:(?:partly|partially|in part|further|last|later)[ -])?"
    r"(?:amend(?:ed|s|ments?)|super[sc]ede[ds]|deprecated|obsolete[ds]?|withdrawn|addend(?:um|a)|errat(?:um|a)"
    r"|(?:replaced|revised|refined|extended|clarified|narrowed|reversed|modified|updated)[*_ -]++(?:by|in|on)"
    r"|(?:(?:update|revision|correction|status) note|updated?|revis(?:ed|ion)|correct(?:ed|ion)|reviewed"
    r"|related(?: adrs?| to)?|see also|replaces|extends|refines|successor)"
    r"(?=[*_ ]*+[:(,—–\d])|status(?=\]))(?![a-z])",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[\s>*_]*+[A-Za-z][\w /()-]{0,30}[*_]*:(?!//)")
_BLOCK_START = re.compile(r"[\s>]*+(?:[-*+] |\d+[.)] |#{1,6} |\||```|~~~|[-=*_]{3,}\s*$|$)")
# A line that breaks off, as `Amended by` and `Accepted;` do.
_UNFINISHED = re.compile(r"(?:[,;:(—–-]|\b(?:by|and|in|see|of|the|with))[*_ ]*$", re.IGNORECASE)
WRAPPED_LENGTH = 60
# HTML that only lays a field out.
_LAYOUT_TAG = re.compile(r"</?(?:b|strong|em|i|p|li|tr)>", re.IGNORECASE)
_CELL_TAG = re.compile(r"</?t[dh]>", re.IGNORECASE)
_TABLE_RULE = re.compile(r"(?=.*\|)[\s|:]*+-[\s|:-]*")
_COLUMN_TITLE = re.compile(
    r"\W*(?:date|author|decider|owner|updated|version|note|reason|created|by)", re.IGNORECASE
)
# A column that tells records apart, in a table that has a row for each.
_RECORD_TITLE = re.compile(
    r"[*_ ]*(?:id|adr(?: ?(?:#|id|no\.?|number))?|title|name|record)[*_ ]*", re.IGNORECASE
)


class HeaderItem(NamedTuple):
    """A field, note or paragraph, with the lines that it was wrapped onto."""

    lines: range
    text: str

    @property
    def status(self) -> str | None:
        """The value, if this is the `Status` field."""
        match = _STATUS_FIELD.search(self.text[:_LINE_START])
        return self.text[match.start(1) :].strip("*_| \t") if match else None

    @property
    def is_note(self) -> bool:
        """Whether it says how the record stands to others, as `Amended by 7` does."""
        return bool(_NOTE.match(self.text[:_LINE_START]))


class StatusTable(NamedTuple):
    """A table with a `Status` column."""

    # From its titles to its last row.
    lines: range
    titles: list[str]
    column: int


class RecordHeader:
    """All from the title to the first section that is no field, such as `Context`."""

    def __init__(self, document: Document) -> None:
        start = document.text.count("\n", 0, document.body_start) + 1
        lines = document.body.split("\n", _MAX_HEADER_LINES)[:-1]
        self.lines = range(start, start + _header_length(lines))
        self._texts = dict(zip(self.lines, lines, strict=False))
        self.table = self._find_table()
        self.items = list(items_in(self._texts))
        if self.table:
            self.items = [item for item in self.items if item.lines.start not in self.table.lines]

    def status_items(self) -> list[HeaderItem]:
        """Each place that gives the status, as its lines and the value. A section gives one an item."""
        found = []
        for item, following in zip_longest(self.items, self.items[1:]):
            is_label = item.status == "" or (_STATUS_TITLE.fullmatch(item.text) and item.text[0] in "*_")
            if is_label and following and not _LABEL.match(following.text) and following.text[0] != "#":
                found.append(HeaderItem(range(item.lines.start, following.lines.stop), following.text))
            elif item.status is not None:
                found.append(item._replace(text=item.status))
        return found

    def status_cells(self) -> list[HeaderItem]:
        """The last row, which is the newest, comes first."""
        if not self.table:
            return []
        column = self.table.column
        rows = ((number, table_cells(self._texts[number])) for number in reversed(self.table.lines[2:]))
        return [HeaderItem(range(n, n + 1), cells[column]) for n, cells in rows if column < len(cells)]

    def _find_table(self) -> StatusTable | None:
        for number, line in self._texts.items():
            if "|" not in line or not is_table_rule(self._texts.get(number + 1, "")):
                continue
            titles = table_cells(line)
            column = next((n for n, title in enumerate(titles) if _STATUS_TITLE.fullmatch(title)), None)
            stop = number + 2
            while "|" in self._texts.get(stop, ""):
                stop += 1
            has_field_title = any(map(_COLUMN_TITLE.match, titles))
            # `| Status | Accepted |` opens a table of fields, and `| Task | Status |` is about other things.
            is_about_record = (
                has_field_title if len(titles) == 2 else stop == number + 3 or any(map(is_date_title, titles))
            )
            is_index = stop > number + 3 and any(map(_RECORD_TITLE.fullmatch, titles))
            if column is not None and is_about_record and not is_index:
                return StatusTable(range(number, stop), titles, column)
        return None


def items_in(lines: dict[int, str]) -> Iterator[HeaderItem]:
    """`lines` follow each other, and are keyed by their numbers."""
    groups: list[list[int]] = []
    for number, line in lines.items():
        if groups and _continues(lines[groups[-1][0]], lines.get(number - 1, ""), line):
            groups[-1].append(number)
        elif line.strip():
            groups.append([number])
    for first, *rest in groups:
        text = " ".join([lines[first].strip(), *(lines[number].strip("> \t") for number in rest)])
        plain = _CELL_TAG.sub("|", _LAYOUT_TAG.sub("", text)) if "<" in text else text
        yield HeaderItem(range(first, first + 1 + len(rest)), plain or text)


def status_section(document: Document) -> range:
    """From its heading on. Below any heading but the title, it would be the status of one phase or option."""
    if not re.search(r"(?im)^(?:#.{0,30}status|.{0,30}status.{0,10}\n[-=])", document.body):
        return range(0)
    sections = document.sections
    inside_until = 0
    for section in sections:
        if _STATUS_TITLE.fullmatch(section.title) and section.heading_line >= inside_until:
            body = (number for number in section.own_lines if BODY_LABEL.match(document.lines[number - 1]))
            return range(section.heading_line, next(body, section.own_lines.stop))
        if section is not sections[0]:
            inside_until = max(inside_until, section.lines.stop)
    return range(0)


def table_cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def is_table_rule(line: str) -> bool:
    return bool(_TABLE_RULE.fullmatch(line))


def is_date_title(title: str) -> bool:
    return bool(re.fullmatch(r"[\W_]*(?:date|(?:last )?updated)[\W_]*", title, re.IGNORECASE))


def _header_length(lines: list[str]) -> int:
    has_title = False
    for index, (line, below) in enumerate(zip_longest(lines, lines[1:], fillvalue="")):
        start = line[:_LINE_START]
        if start.lstrip().startswith(("```", "~~~")) or BODY_LABEL.match(start):
            return index
        is_underlined = (
            below[:2] in ("--", "==") and not below.strip("-= ") and line.strip() and ":" not in line
        )
        if not (is_underlined or re.match(r"#{1,6} ", start)):
            continue
        if _STATUS_TITLE.fullmatch(start) or _FIELD_TITLE.fullmatch(start) or _STATUS_FIELD.match(start):
            continue
        if has_title or start.startswith("###"):
            return index
        has_title = True
    return len(lines)


def _continues(first: str, above: str, line: str) -> bool:
    """Whether `line` goes on with the item that began at `first`. Fields often have no blank line between."""
    if not above.strip("> \t") or above.lstrip().startswith(("#", "|")) or _BLOCK_START.match(line):
        return False
    if line[0] in " \t:" or re.fullmatch(r"[>\s]*\[!\w+\]\s*", above):
        return True
    if _UNFINISHED.search(above[-20:]):
        return not _LABEL.match(line) or not above.rstrip("*_ ").endswith(":")
    if line.lstrip("> ")[0] in "[(" or (line.lstrip("> ")[0].islower() and not _LABEL.match(line)):
        return True
    return len(above) >= WRAPPED_LENGTH and not _is_next_field(first, line)


def _is_next_field(first: str, line: str) -> bool:
    """A header writes its labels alike, so `question: why` under `**Status:**` is wrapped prose."""
    label = _LABEL.match(line)
    if _NOTE.match(line[:_LINE_START]) or BODY_LABEL.match(line):
        return True
    if not label or re.search(r"\d", label[0]):
        return False
    own, before = line.lstrip("> "), first.lstrip("> -+")
    is_unlike = (before[:1] in "*_" and own[0] not in "*_") or (own[0].islower() and not before[:1].islower())
    return not is_unlike or bool(_FIELD_TITLE.fullmatch(label[0]) or _STATUS_FIELD.match(line))
