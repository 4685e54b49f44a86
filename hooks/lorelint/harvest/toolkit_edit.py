"""Adds to the toolkit's sections, in the language that the file already has."""

import re
from collections.abc import Callable

from lorelint.harvest import markup
from lorelint.harvest.edits import Splice, block_after, fitted_row, line_after, spliced
from lorelint.harvest.outline import HEADINGS, PROJECTS, STABLE, Branch
from lorelint.harvest.settings import Language
from lorelint.harvest.toolkit import Toolkit
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node

_TITLE = ("# Toolkit Harvest\n", "# Что забрать в тулкит\n")
_COLUMNS = {
    PROJECTS: (("Project", "Harvest date", "Artifacts"), ("Проект", "Дата harvest", "Извлечено артефактов")),
    STABLE: (("Finding", "Category", "Description"), ("Находка", "Категория", "Описание")),
}
# Below that, a card's own sub-headings would run out of levels.
_DEEPEST_SECTION = 4


class ToolkitEdit:
    """Collects additions against one reading of the file. `text` gives the result."""

    def __init__(self, path: str, text: str | None, language: Language) -> None:
        is_new = not (text or "").strip()
        self.toolkit = Toolkit(Document(path, _TITLE[language == "ru"] if is_new else text or ""))
        self._text = self.toolkit.document.text
        self._splices: list[Splice] = []
        self._new_sections: dict[str, list[str]] = {}
        titles = [branch.title for branch in self.toolkit.sections.values()]
        russian = sum(bool(re.search("[а-яё]", title.lower())) for title in titles)
        self._is_russian = 2 * russian >= len(titles) if titles else language == "ru"

    @property
    def text(self) -> str:
        """New sections go last, but for the projects table where that closes the file."""
        sections = [
            "\n\n".join([f"## {HEADINGS[role][self._is_russian]}", *self._new_sections[role]]) + "\n"
            for role in HEADINGS
            if role in self._new_sections
        ]
        if not sections:
            return spliced(self._text, self._splices)
        projects = self._section(PROJECTS)
        if projects and projects.level == 2 and not self._text[projects.blocks[-1].end :].strip():
            at = self._text.rfind("\n", 0, projects.blocks[0].start) + 1
            return spliced(self._text, [*self._splices, Splice(at, at, "\n".join(sections) + "\n")])
        text = spliced(self._text, self._splices)
        return text + "\n" * (not text.endswith("\n\n")) + "\n".join(sections)

    @property
    def has_changes(self) -> bool:
        return bool(self._splices or self._new_sections)

    def card_level(self, category: str) -> int:
        """That of the entry that it will follow."""
        section = self._section(category)
        if section and section.children:
            return min(section.children[-1].level, _DEEPEST_SECTION + 1)
        return section.level + 1 if section else 3

    def add_card(self, category: str, card: str) -> None:
        self._add_block(category, card.rstrip("\n"), lambda section: section.blocks)

    def add_items(self, category: str, lines: list[str]) -> None:
        if last := self._last(category, "List"):
            self._splices.append(line_after(self._text, last, "\n".join(lines)))
        else:
            self._add_block(category, "\n".join(lines), lambda section: section.own_blocks)

    def put_row(self, role: str, cells: list[str], replaces: Callable[[list[str]], bool]) -> None:
        """In place of the last row that `replaces` picks by its cells, or else at the table's end."""
        table = self._last(role, "Table")
        if table is None:
            block = f"{markup.table_head(*_COLUMNS[role][self._is_russian])}\n{markup.row(*cells)}"
            self._add_block(role, block, lambda section: section.own_blocks)
        elif old := self._rows(role, replaces):
            self._splices.append(self._over(old[-1], fitted_row(table, cells) + "\n"))
        else:
            self._splices.append(line_after(self._text, table, fitted_row(table, cells)))

    def drop_rows(self, role: str, picks: Callable[[list[str]], bool]) -> None:
        self._splices += [self._over(row, "") for row in self._rows(role, picks)]

    def _rows(self, role: str, picks: Callable[[list[str]], bool]) -> list[Node]:
        table = self._last(role, "Table")
        rows = table.children[1:] if table else []
        return [row for row in rows if picks([cell.text.strip() for cell in row.children])]

    def _over(self, row: Node, text: str) -> Splice:
        return Splice(row.start, self._text.index("\n", row.start) + 1, text)

    def _add_block(self, role: str, block: str, below: Callable[[Branch], list[Node]]) -> None:
        if section := self._section(role):
            self._splices.append(block_after(self._text, below(section), block))
        else:
            self._new_sections.setdefault(role, []).append(block)

    def _last(self, role: str, kind: str) -> Node | None:
        section = self._section(role)
        return (
            next((node for node in reversed(section.own_blocks) if node.kind == kind), None)
            if section
            else None
        )

    def _section(self, role: str) -> Branch | None:
        section = self.toolkit.sections.get(role)
        return section if section and section.level <= _DEEPEST_SECTION else None
