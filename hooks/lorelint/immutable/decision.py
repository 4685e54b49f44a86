"""The `decision` policy: status and notes are free, amendments may be added, and the rest stays."""

import re
from collections.abc import Iterator
from functools import cached_property

from lorelint.knowledge import source_doc
from lorelint.knowledge.record_header import (
    HeaderItem,
    RecordHeader,
    is_date_title,
    is_table_rule,
    items_in,
    status_section,
    table_cells,
)
from lorelint.markdown.document import Document
from lorelint.markdown.outline import Section

# `Amendments`, `Update (2026-01-02)`, `Addendum: retries`, `2026-01-02 amendment`. Not `Update strategy`.
_AMENDMENT_TITLE = re.compile(
    r"(?:\w+ )?[\W\d_]*+(?:amendments?|addend(?:um|a)|errat(?:um|a))\b"
    r"|[\W\d_]*+(?:amended|super[sc]eded|change ?log|(?:revision|change|status) (?:history|log))\b"
    r"|[\W\d_]*+(?:(?:status|later|implementation) )?"
    r"(?:update[sd]?|revisions?|corrections?|clarifications?|follow-?ups?|postscript)"
    r"(?:\s*$|\s*[^\w\s]|\s+\d|\s+(?:on|in|of|from|after|since|and|log|history)\b)",
    re.IGNORECASE,
)
_LINKS_TITLE = re.compile(r"[\W\d_]*+(?:links|references|related|see also|more information)\b", re.IGNORECASE)
# `The retry limit was amended by [7](0007.md)`, `Section 2 is replaced in ADR-7`.
_POINTER = re.compile(
    r"\b(?:amended|super[sc]eded|replaced|revised|refined|extended|narrowed|clarified|reversed|updated)\b"
    r".{0,40}\b(?:by|in)\b.{0,20}(?:\[|adr)",
    re.IGNORECASE,
)
# `(superseded)` or `[DEPRECATED]` in a title.
_STATUS_IN_TITLE = re.compile(
    r"[(\[](?:super[sc]eded|deprecated|amended|withdrawn)[^()\[\]]*[)\]]", re.IGNORECASE
)
_BOLD_LABEL = re.compile(r"(?:> )?\*\*([^*]+)")
_LINK_DEFINITION = re.compile(r" {0,3}(\[[^\]^]+\]):")
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
# Of the ways to read a run of identical lines, so many are followed.
_MAX_READINGS = 20


class Record:
    """One version of a decision record. Lines count from 1."""

    def __init__(self, document: Document, date_is_free: bool = False) -> None:
        self.document = document
        self._header = RecordHeader(document)
        self._date_is_free = date_is_free

    @cached_property
    def squeezed(self) -> dict[int, str]:
        """Each line of the body that has text, without white space, and without a table's status cell."""
        start, table = self._header.lines.start, self._header.table
        lines = dict(enumerate(self.document.lines[start - 1 :], start))
        for number, line in lines.items():
            if is_table_rule(line):
                # Its dashes only line up the columns.
                lines[number] = "|"
            elif table and number in table.lines:
                cells = zip(table.titles, table_cells(line), strict=False)
                lines[number] = "|".join(cell for title, cell in cells if not self._is_free_column(title))
            elif number in self._header.lines and line.startswith("#"):
                lines[number] = _STATUS_IN_TITLE.sub("", line)
        return {number: text for number, line in lines.items() if (text := "".join(line.split()))}

    @cached_property
    def free_lines(self) -> set[int]:
        """The status and the notes beside it, which may change in any way."""
        lines = set(status_section(self.document))
        for item in source_doc.status_items(self.document):
            if not (self._header.table and item.lines.start in self._header.table.lines):
                lines.update(item.lines)
        for item in self._header.items:
            is_date = is_date_title(re.split(r"[:|]", item.text.lstrip("| "))[0])
            if item.is_note or item.status is not None or (is_date and self._date_is_free):
                lines.update(item.lines)
        return lines

    @cached_property
    def sealed(self) -> dict[int, str]:
        return {number: text for number, text in self.squeezed.items() if number not in self.free_lines}

    def addable_lines(self, old: "Record") -> set[int]:
        """Those that `old` need not have had."""
        lines = self.free_lines | set(self._header.table.lines if self._header.table else ())
        lines.update(_lines_of_notes(self._header.items))
        for section in self.document.sections:
            if self._is_amendment(section):
                lines.update(range(section.heading_line, section.lines.stop))
            elif _LINKS_TITLE.match(section.title) and self._is_outermost(section):
                lines.update(_lines_of_notes(list(items_in(self._texts(section.lines)))))
        lines.update(self._closing_amendment())
        if not old.free_lines:
            # A first status may come as a row, and bring its table.
            rows = {
                number for number, line in self._texts(self._header.lines).items() if line.startswith("|")
            }
            lines.update(rows if rows & self.free_lines else ())
        # What was free stays so, though an edit beside it may hide what it is.
        was_free = {old.squeezed.get(number) for number in old.free_lines}
        defined = {found[1].lower() for line in old.document.lines if (found := _LINK_DEFINITION.match(line))}
        for number, text in self.squeezed.items():
            line = self.document.lines[number - 1]
            definition = _LINK_DEFINITION.match(line)
            is_new_definition = definition and definition[1].lower() not in defined
            if (
                is_new_definition
                or _RULE.fullmatch(line)
                or (text in was_free and number in self._header.lines)
            ):
                lines.add(number)
        return lines

    def open_places(self) -> set[int]:
        """The offsets into the sealed text where lines may be added: none is inside a section of the body."""
        before = set(self._header.lines) | {self._header.lines.stop}
        for section in self.document.sections:
            if self._is_amendment(section) or (
                _LINKS_TITLE.match(section.title) and self._is_outermost(section)
            ):
                items = items_in(self._texts(section.lines))
                before.update([section.heading_line, *(item.lines.start for item in items)])
            elif self._is_outermost(section):
                before.add(section.heading_line)
        places, offset, previous = set(), 0, 0
        for number, text in self.sealed.items():
            line = self.document.lines[number - 1]
            follows_free_line = not self.free_lines.isdisjoint(range(previous, number))
            if number in before or follows_free_line or _LINK_DEFINITION.match(line) or _RULE.fullmatch(line):
                places.add(offset)
            offset, previous = offset + len(text), number
        return places | {0, offset}

    def _closing_amendment(self) -> range:
        """From a bold label that stands for a heading, as in `**Update (2026-01-02):** x`, to the end."""
        sections, lines = self.document.sections, self.document.lines
        for number in sections[-1].lines if sections else ():
            label = _BOLD_LABEL.match(lines[number - 1])
            if label and _AMENDMENT_TITLE.match(label[1]) and not lines[number - 2].strip():
                return range(number, len(lines) + 1)
        return range(0)

    def _is_free_column(self, title: str) -> bool:
        table = self._header.table
        is_status = table is not None and title == table.titles[table.column]
        return (
            is_status or HeaderItem(range(0), title).is_note or (self._date_is_free and is_date_title(title))
        )

    def _is_amendment(self, section: Section) -> bool:
        """One below `Decision` is a change inside the decision, unless it ends the record."""
        is_last = section.stop == self.document.outline.stop
        is_title = section is self.document.sections[0] and section.level == 1
        return (
            bool(_AMENDMENT_TITLE.match(section.title))
            and not is_title
            and (is_last or self._is_outermost(section))
        )

    def _is_outermost(self, section: Section) -> bool:
        """Whether only the title, or a part of the header, is above it."""
        return (
            not section.parent
            or not section.parent.parent
            or section.parent.heading_line in self._header.lines
        )

    def _texts(self, lines: range) -> dict[int, str]:
        return {number: self.document.lines[number - 1] for number in lines}


def first_changed_line(old_document: Document, new_document: Document) -> int | None:
    """None if the new text is the sealed one, with only such lines added as the policy allows."""
    # In MADR, the date is the day of the last change of status.
    date_is_free = source_doc.status(old_document) != source_doc.status(new_document)
    old, new = Record(old_document, date_is_free), Record(new_document, date_is_free)
    sealed, places, addable = "".join(old.sealed.values()), old.open_places(), new.addable_lines(old)
    # How much of the sealed text has been seen. A line that may be an addition may be old text as well.
    offsets = {0}
    added_from = None
    for number, text in new.squeezed.items():
        as_old = {offset + len(text) for offset in offsets if sealed.startswith(text, offset)}
        as_added = offsets & places if number in addable else set()
        if not as_old and not as_added:
            # If this line is old text after all, what was taken for an addition was an edit.
            return added_from if added_from and text in sealed else number
        offsets = set(sorted(as_old | as_added)[-_MAX_READINGS:])
        added_from = None if as_old or number in new.free_lines else added_from or number
    return None if len(sealed) in offsets else max(new_document.line_count, 1)


def _lines_of_notes(items: list[HeaderItem]) -> Iterator[int]:
    """A note goes on to the end of its paragraph or quotation, and takes in a list that it introduces."""
    note_ends_at, has_list = 0, False
    for item in items:
        is_listed = has_list and re.match(r"[-*+] |\d+[.)] ", item.text)
        if item.is_note or _POINTER.search(item.text[:300]) or item.status is not None:
            has_list = item.text.rstrip("*_ ").endswith(":")
        elif not is_listed and (item.lines.start != note_ends_at or re.match(r"[-*+#|] ", item.text)):
            has_list = False
            continue
        note_ends_at = item.lines.stop if item.status is None else 0
        yield from item.lines
