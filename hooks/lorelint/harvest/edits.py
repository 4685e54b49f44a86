"""Additions to the toolkit and to its cards, which leave every character of the user's text where it was."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lorelint.harvest.card_text import PARTS, field_list, fitted_block, log_line, used_in
from lorelint.harvest.entry import ToolkitEntry, quoted
from lorelint.harvest.findings import Finding, Session, distinct
from lorelint.harvest.settings import Language
from lorelint.harvest.toolkit import HEADINGS, PROJECTS, STABLE, Toolkit
from lorelint.knowledge.card_lines import CARD_LABELS
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents, table_head, table_row
from lorelint.markdown.nodes import Node
from lorelint.markdown.outline import Section
from lorelint.wording.words import words

_SHORT_LABELS = (*CARD_LABELS, "category", "last updated", "demotion reason", "placed in")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Insertions at one place keep their order."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice.start):
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def line_after(text: str, node: Node, line: str) -> Splice:
    """Directly below the node's last line."""
    end = text.index("\n", node.start + len(text[node.start : node.end].rstrip()))
    return Splice(end, end, "\n" + line)


def block_after(text: str, blocks: Sequence[Node], block: str) -> Splice:
    """Below the last of `blocks`, though above a closing rule."""
    last = next((node for node in reversed(blocks) if node.kind != "Rule"), blocks[-1])
    splice = line_after(text, last, "\n" + block.rstrip("\n"))
    is_crowded = text[splice.end + 1 : splice.end + 2] not in ("", "\n")
    return splice._replace(text=splice.text + "\n") if is_crowded else splice


def set_fields(card: ToolkitEntry, values: dict[str, str]) -> list[Splice]:
    """By label as it is shown. A field that the card lacks goes below the last of its short ones."""
    text = card.document.text
    # Prose may run on below its line, and an empty label stands for what is below it.
    short = (field for label, field in card.fields.items() if field.value and label in _SHORT_LABELS)
    ends = [field.end for field in [*short] or card.fields.values()]
    if not ends:
        return [block_after(text, card.blocks[:1], field_list(values))]
    last = text.index("\n", max(ends))
    bullet = text[text.rfind("\n", 0, last) + 1 :][:2]
    bullet = bullet if bullet in ("- ", "* ", "+ ") else ""
    splices = []
    for label, value in values.items():
        if field := card.fields.get(label.lower()):
            spaced = value if text[field.start - 1] == " " else f" {value}"
            splices.append(Splice(field.start, field.end, spaced))
        else:
            splices.append(Splice(last, last, f"\n{bullet}**{label}:** {value}"))
    # An empty field may end where the new ones start, and its value must come first.
    return sorted(splices, key=lambda splice: splice.text.startswith("\n"))


def add_to_log(card: ToolkitEntry, lines: list[str]) -> Splice:
    text, own = card.document.text, card.own_blocks
    log = [node for node in card.part_blocks("changelog") if node in own]
    if log and log[-1].kind == "List":
        return line_after(text, log[-1], "\n".join(lines))
    heading = [] if log else [f"{sub_heading(card)} Changelog\n"]
    return block_after(text, log or own, "\n".join(heading + lines))


def sub_heading(entry: ToolkitEntry) -> str:
    return "#" * min(int(entry.heading.value) + 1 if entry.heading else 2, 6)


def fitted_row(table: Node, cells: Sequence[str]) -> str:
    """The user's table may have more columns than ours."""
    return table_row(*cells, *[""] * (len(table.children[0].children) - len(cells)))


def new_parts(finding: Finding, entry: ToolkitEntry) -> dict[str, str]:
    """The finding's texts that the entry does not hold, by their headings."""
    known = " ".join(word for form in (entry, *entry.aliases) for word in words(form.source))
    parts = {title: finding.text(key) for key, title in PARTS.items()} | {"Steps": finding.steps}
    return {title: text for title, text in parts.items() if " ".join(words(text)) not in known}


def with_note(entry: ToolkitEntry, session: Session, finding: Finding, decision: str, day: str) -> str:
    """The text of the entry's file. It is unchanged if the note is there already."""
    text = entry.document.text
    title, slug = escape_for_agents(finding.title), escape_for_agents(session.slug)
    opening = (
        f"{'Variant' if decision == 'variant' else 'Merged'}: {title}\n\n**Last updated:** {day}, from {slug}"
    )
    logged = log_line(day, "MERGED", f"{escape_for_agents(quoted(finding.title))} from {slug}")
    if opening in text or logged in entry.source:
        return text
    parts = [f"**{label}:**\n\n{fitted_block(part)}" for label, part in new_parts(finding, entry).items()]
    if not entry.is_section:
        section = next(
            section for each, section in Toolkit(entry.document).listed_in.items() if each.line == entry.line
        )
        head = f"{'#' * min(section.level + 1, 6)} {opening}, for “{escape_for_agents(entry.name)}”."
        return spliced(text, [block_after(text, section.blocks, "\n\n".join([head, *parts]))])
    note = "\n\n".join([f"{sub_heading(entry)} {opening}.", *parts])
    if not entry.is_card:
        return spliced(text, [block_after(text, entry.blocks, note)]) if entry.blocks else f"{text}\n{note}\n"
    projects = distinct([*entry.used_in, session.slug, *finding.used_in])
    splices = set_fields(entry, {"Used in": used_in(projects), "Last updated": day})
    log = entry.part_blocks("changelog")
    above_log = entry.blocks[: entry.blocks.index(log[0]) - 1] if log else entry.own_blocks
    splices += [block_after(text, above_log, note)] if parts else []
    return spliced(text, [*splices, add_to_log(entry, [logged])])


_TITLE = {"en": "# Toolkit Harvest\n", "ru": "# Что забрать в тулкит\n"}
_COLUMNS = {
    PROJECTS: {
        "en": ("Project", "Harvest date", "Artifacts"),
        "ru": ("Проект", "Дата harvest", "Извлечено артефактов"),
    },
    STABLE: {"en": ("Finding", "Category", "Description"), "ru": ("Находка", "Категория", "Описание")},
}
# Below that, a card's own sub-headings would run out of levels.
_DEEPEST_SECTION = 4


class ToolkitEdit:
    """Collects additions against one reading of the file. `text` gives the result."""

    def __init__(self, path: str, text: str | None, language: Language) -> None:
        is_new = not (text or "").strip()
        self.toolkit = Toolkit(Document(path, _TITLE[language] if is_new else text or ""))
        self._text = self.toolkit.document.text
        self.splices: list[Splice] = []
        self._new_sections: dict[str, list[str]] = {}
        titles = [section.title for section in self.toolkit.sections.values()]
        russian = [title for title in titles if re.search("[а-яё]", title.lower())]
        self._language = language
        if titles:
            self._language = "ru" if 2 * len(russian) >= len(titles) else "en"

    @property
    def text(self) -> str:
        """New sections go last, but for the projects table where that closes the file."""
        sections = [
            "\n\n".join([f"## {HEADINGS[role][self._language]}", *self._new_sections[role]]) + "\n"
            for role in HEADINGS
            if role in self._new_sections
        ]
        if not sections:
            return spliced(self._text, self.splices)
        projects = self._section(PROJECTS)
        if projects and projects.level == 2 and not self._text[projects.blocks[-1].end :].strip():
            at = self._text.rfind("\n", 0, projects.blocks[0].start) + 1
            return spliced(self._text, [*self.splices, Splice(at, at, "\n".join(sections) + "\n")])
        text = spliced(self._text, self.splices)
        gap = "" if text.endswith("\n\n") else "\n"
        return text + gap + "\n".join(sections)

    @property
    def has_changes(self) -> bool:
        return bool(self.splices or self._new_sections)

    def card_level(self, category: str) -> int:
        """That of the entry that it will follow."""
        section = self._section(category)
        if section and section.children:
            return min(section.children[-1].level, _DEEPEST_SECTION + 1)
        return section.level + 1 if section else 3

    def add_card(self, category: str, card: str) -> None:
        self._add_block(category, card.rstrip("\n"), lambda section: section.blocks)

    def put_row(self, role: str, cells: list[str], replaces: Callable[[list[str]], bool]) -> None:
        """In place of the last row that `replaces` picks by its cells, or else at the table's end."""
        table = self._last(role, "Table")
        if table is None:
            block = f"{table_head(*_COLUMNS[role][self._language])}\n{table_row(*cells)}"
            self._add_block(role, block, lambda section: section.own_blocks)
        elif old := self._rows(role, replaces):
            self.splices.append(self._over(old[-1], fitted_row(table, cells) + "\n"))
        else:
            self.splices.append(line_after(self._text, table, fitted_row(table, cells)))

    def drop_rows(self, role: str, picks: Callable[[list[str]], bool]) -> None:
        self.splices += [self._over(row, "") for row in self._rows(role, picks)]

    def _rows(self, role: str, picks: Callable[[list[str]], bool]) -> list[Node]:
        table = self._last(role, "Table")
        rows = table.children[1:] if table else []
        return [row for row in rows if picks([cell.text.strip() for cell in row.children])]

    def _over(self, row: Node, text: str) -> Splice:
        return Splice(row.start, self._text.index("\n", row.start) + 1, text)

    def _add_block(self, role: str, block: str, below: Callable[[Section], list[Node]]) -> None:
        if section := self._section(role):
            self.splices.append(block_after(self._text, below(section), block))
        else:
            self._new_sections.setdefault(role, []).append(block)

    def _last(self, role: str, kind: str) -> Node | None:
        section = self._section(role)
        blocks = [node for node in section.own_blocks if node.kind == kind] if section else []
        return self.toolkit.document.parsed(blocks[-1]) if blocks else None

    def _section(self, role: str) -> Section | None:
        section = self.toolkit.sections.get(role)
        return section if section and section.level <= _DEEPEST_SECTION else None
