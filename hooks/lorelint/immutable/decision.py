"""The `decision` policy: status and notes are free, amendments may be added, and the rest stays."""

import re
from collections.abc import Iterator
from functools import cached_property

from lorelint.knowledge import source_doc
from lorelint.knowledge.record_header import (
    BODY_LABEL,
    USUAL_STATUS,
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
from lorelint.text import one_line

# `Appendix: amendments`, `Recent updates`, `Update (2026-01-02)`, `Update for v2`. Not `Update strategy`.
_AMENDMENT_TITLE = re.compile(
    r"[\W\d_]*+(?:[^\W_]++[\W_]++){0,3}?"
    r"(?:(?:amendments?|addend(?:um|a)|errat(?:um|a)|amended|super[sc]eded|(?:change|status) ?log)\b"
    r"|(?:update[sd]?|revisions?|corrections?|clarifications?|follow-?ups?|postscript|history)"
    r"(?:\s*$|\s*[^\w\s]|(?:\s+\w+)?[\s(]+v?\d|\s+(?:on|in|of|to|for|from|after|since|and|log|notes?)\b))",
    re.IGNORECASE,
)
_LINKS_TITLE = re.compile(r"[\W\d_]*+(?:links|references|related|see also|more information)\b", re.IGNORECASE)
# `The limit was amended by [7](0007.md)`, `ADR-7 supersedes this`, `This no longer applies`,
# `**2026-03-01 update:** x`, `Note (2026-03-01): x`.
_POINTER = re.compile(
    r"\b(?:replaced|revised|refined|extended|narrowed|clarified|reversed|updated)\b"
    r".{0,40}\b(?:by|in)\b.{0,20}(?:\[|adr)"
    r"|\b(?:amend(?:ed|s|ment)|super[sc]ede[ds]?|no longer (?:applies|holds|valid|in force|current))\b"
    r"|\bthis (?:adr|decision|record)\b.{0,30}\b(?:deprecated|obsolete|withdrawn|reversed|reverted|outdated)"
    r"|^[\W_]*+(?:\d[\d./-]+\W+(?:update|note)|note\W+(?:added )?\d{4})",
    re.IGNORECASE,
)
# `Superseded by ADR-7`, `Refined by [7](0007.md)`. Not `Superseded jobs are replaced by new ones`.
_BY_SUCCESSOR = re.compile(
    r"\b(?:super[sc]eded|amended)(?: in part)?[*_ -]+by\b|ed[*_ -]+by\W+(?:adr|(?<=\[))", re.IGNORECASE
)
# `(superseded)`, `[DEPRECATED]`, `— superseded by 7` or a line through a title.
_STATUS_IN_TITLE = re.compile(
    r"[(\[](?:super[sc]eded|deprecated|amended|withdrawn)[^()\[\]]*[)\]]"
    r"|[—–-] (?:super[sc]eded|deprecated|amended|withdrawn)(?: by .*)?$|~~",
    re.IGNORECASE,
)
_USUAL_STATUS = re.compile(USUAL_STATUS, re.IGNORECASE)
# A status with no label, or a second one: `**Accepted**, 2026-01-02`, `Implementation status: done`.
_OTHER_STATUS = re.compile(rf"{USUAL_STATUS}(?: on)?[\W\d_]*$|[\W_]*+\w+ status[*_]*:", re.IGNORECASE)
# What is drawn around a note, and says nothing itself: `> [!NOTE]`, `:::warning`, `!!! note`, `:::`.
_FRAME = re.compile(r"[\s>]*(?:\[!\w+\]|(?::::+|!!!) ?\w*)?\s*")
# What a template leaves in a section that has no entry yet.
_PLACEHOLDER = re.compile(r"[\W_]*+(?:(?:none|n/?a|tbd|no \w+)(?: yet| so far)?[\W_]*)?", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(?:\\|<br ?/?>)\s*$")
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
            elif number in self._header.lines:
                lines[number] = _LINE_BREAK.sub("", line)
        return {number: text for number, line in lines.items() if (text := "".join(line.split()))}

    @cached_property
    def free_lines(self) -> set[int]:
        """The status and the notes beside it, which may change in any way."""
        lines = set(status_section(self.document))
        for item in source_doc.status_items(self.document):
            is_cell = self._header.table and item.lines.start in self._header.table.lines
            # Further down, `status: 404` may be part of the decision.
            if not is_cell and (item.lines.start in self._header.lines or _USUAL_STATUS.match(item.text)):
                lines.update(item.lines)
        for item in [*self._header.items, *self._footer_items()]:
            is_date = is_date_title(re.split(r"[:|]", item.text.lstrip("| "))[0])
            is_status = item.status is not None or _OTHER_STATUS.match(item.text[:100])
            if item.is_note or is_status or (is_date and self._date_is_free):
                lines.update(item.lines)
        for section in self._amendments:
            texts = self._texts(section.own_lines)
            if all(_PLACEHOLDER.fullmatch(line) for line in texts.values()):
                lines.update(texts)
        return lines

    @cached_property
    def sealed(self) -> dict[int, str]:
        return {number: text for number, text in self.squeezed.items() if number not in self.free_lines}

    @cached_property
    def commented_lines(self) -> set[int]:
        """Those that an HTML comment runs on into. One that is never closed hides the rest of the file."""
        document, text = self.document, self.document.text
        lines: set[int] = set()
        end = 0
        for node in document.nodes if "<!--" in text else ():
            is_html = node.kind in ("HtmlBlock", "InlineHtml")
            while is_html and (start := text.find("<!--", max(node.start, end), node.end)) >= 0:
                closing = text.find("-->", start + len("<!"))
                end = closing if closing >= 0 else len(text)
                lines.update(range(document.line_at(start) + 1, document.line_at(end) + 1))
        return lines

    def commented_places(self) -> set[int]:
        """The offsets into the sealed text that lie on a line with a comment."""
        places: set[int] = set()
        offset = 0
        for number, text in self.sealed.items():
            if number in self.commented_lines or "<!--" in text:
                places.update(range(offset, offset + len(text)))
            offset += len(text)
        return places

    def addable_lines(self, old: "Record") -> set[int]:
        """Those that `old` need not have had."""
        lines = self.free_lines | set(self._header.table.lines if self._header.table else ())
        lines.update(_lines_of_notes(self._header.items, self.document))
        for section in self.document.sections:
            if section in self._amendments:
                lines.update(range(section.heading_line, section.lines.stop))
            elif self._is_links(section):
                lines.update(_lines_of_notes(list(items_in(self._texts(section.lines))), self.document))
        lines.update(self._closing_amendment(), self._closing_notes())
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
                or (number in self._header.lines and (text in was_free or _FRAME.fullmatch(line)))
            ):
                lines.add(number)
        return lines

    def open_places(self) -> set[int]:
        """The offsets into the sealed text where lines may be added: none is inside a section of the body."""
        before = set(self._header.lines) | {self._header.lines.stop}
        for section in self.document.sections:
            if section in self._amendments or self._is_links(section):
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

    def _closing_notes(self) -> Iterator[int]:
        """Paragraphs such as `Superseded by ADR-7` that end the consequences, or the whole record."""
        document = self.document
        consequences = (each for each in document.sections if "consequences" in each.title.lower())
        for section in (document.outline, *consequences):
            for block in reversed([each for each in section.blocks if each.kind != "Rule"]):
                lines = range(document.line_at(block.start), document.line_at(block.end - 1) + 1)
                note = HeaderItem(lines, one_line(document.text[block.start : block.end]))
                is_prose = block.kind in ("Paragraph", "BlockQuote")
                if not (is_prose and note.is_note and _BY_SUCCESSOR.search(note.text)):
                    break
                yield from lines

    def _footer_items(self) -> list[HeaderItem]:
        """What stands below a rule in the last section, where some teams keep the status and the notes."""
        sections = self.document.sections
        texts = self._texts(sections[-1].own_lines) if sections else {}
        rule = max((number for number, line in texts.items() if _RULE.fullmatch(line)), default=None)
        if rule is None or sections[-1] in self._amendments:
            return []
        return list(items_in({number: line for number, line in texts.items() if number > rule}))

    def _is_free_column(self, title: str) -> bool:
        table = self._header.table
        is_status = table is not None and title == table.titles[table.column]
        return (
            is_status or HeaderItem(range(0), title).is_note or (self._date_is_free and is_date_title(title))
        )

    @cached_property
    def _amendments(self) -> set[Section]:
        """One below `Decision` is a change inside the decision, unless only its like and links follow."""
        sections = self.document.sections
        found = set()
        # The block where the amendments and links that end the record begin.
        ending = self.document.outline.stop
        for section in reversed(sections):
            is_title = section is sections[0] and (
                section.level == 1 or len(self.document.outline.children) == 1
            )
            is_named = _AMENDMENT_TITLE.match(section.title) and not BODY_LABEL.match(section.title)
            is_at_end = section.stop >= ending
            if is_named and not is_title and (is_at_end or self._is_outermost(section)):
                found.add(section)
            if is_at_end and (is_named or self._is_links(section)):
                ending = section.stop - len(section.blocks)
        return found

    def _is_links(self, section: Section) -> bool:
        return bool(_LINKS_TITLE.match(section.title)) and self._is_outermost(section)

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
    commented = old.commented_places()
    # How much of the sealed text has been seen. A line that may be an addition may be old text as well.
    offsets = {0}
    added_from = None
    for number, text in new.squeezed.items():
        # To put old text inside a comment is to take it off the page.
        starts = offsets & commented if number in new.commented_lines else offsets
        as_old = {offset + len(text) for offset in starts if sealed.startswith(text, offset)}
        as_added = offsets & places if number in addable else set()
        if not as_old and not as_added:
            # If this line is old text after all, what was taken for an addition was an edit.
            return added_from if added_from and text in sealed else number
        offsets = set(sorted(as_old | as_added)[-_MAX_READINGS:])
        added_from = None if as_old or number in new.free_lines else added_from or number
    return None if len(sealed) in offsets else max(new_document.line_count, 1)


def _lines_of_notes(items: list[HeaderItem], document: Document) -> Iterator[int]:
    """A note goes on to the end of its paragraph or quotation, and takes in a list that it introduces."""
    note_ends_at, has_list, follows_note = 0, False, False
    for item in items:
        is_nested = follows_note and document.lines[item.lines.start - 1][0] in " \t"
        is_listed = is_nested or (has_list and re.match(r"[-*+] |\d+[.)] ", item.text))
        if item.is_note or _POINTER.search(item.text[:300]) or item.status is not None:
            has_list = item.text.rstrip("*_ ").endswith(":")
        elif not is_listed and (item.lines.start != note_ends_at or re.match(r"[-*+#|] ", item.text)):
            has_list = follows_note = False
            continue
        follows_note = True
        note_ends_at = item.lines.stop if item.status is None else 0
        yield from item.lines
