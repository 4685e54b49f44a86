"""Reads what is in place: the entries of the toolkit, and the skills, commands and rules."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise

from lorelint.errors import UsageError
from lorelint.harvest.entry import NOTE_HEADING, CardField, ToolkitEntry, name_of_file, with_plain_headings
from lorelint.harvest.findings import distinct
from lorelint.harvest.places import placed_files
from lorelint.harvest.vocabulary import category_named
from lorelint.knowledge.agents import HOST
from lorelint.knowledge.card_lines import label_of
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.markdown.outline import Section
from lorelint.wording.words import words

PROJECTS, STABLE = "projects", "stable"
HEADINGS = {
    "skills": {"en": "Skills", "ru": "Скиллы"},
    "commands": {"en": "Commands", "ru": "Команды"},
    "hooks": {"en": "Hooks", "ru": "Хуки"},
    "rules": {"en": "Rules", "ru": "Правила"},
    "templates": {"en": "Templates", "ru": "Шаблоны"},
    "patterns": {"en": "Patterns", "ru": "Паттерны"},
    "snippets": {"en": "Snippets", "ru": "Сниппеты"},
    STABLE: {"en": "Stable Findings", "ru": "Стабильные находки"},
    PROJECTS: {"en": "Processed projects", "ru": "Обработанные проекты"},
}


def _outline(document: Document) -> Section:
    text = with_plain_headings(document.text)
    return (document if text == document.text else Document(document.path, text)).outline


def _role(section: Section) -> str:
    """A key of HEADINGS, for `2. Rules`, `Patterns (8)` or `Хуки / Hooks`. Otherwise empty."""
    name = [word for word in words(re.sub(r"\([^()]*\)", "", section.title)) if not word.isdecimal()]
    for role in (STABLE, PROJECTS):
        if any(heading.lower() in " ".join(name) for heading in HEADINGS[role].values()) and len(name) <= 4:
            return role
    categories = {category_named(word) for word in name if word not in ("new", "новые")}
    return (categories.pop() or "") if len(categories) == 1 else ""


# `P1:`, `#R12:`, `ART-001:`, `Pattern 3 —`.
_ID = re.compile(r"#?(?:[A-ZА-Я]{1,4}-?|(\w+) )\d+ ?[:.—–-] +")
_CATEGORY_PREFIX = re.compile(r"\[?(\w+)\]? ?[:—–-] +")
_LEFT_OUT = re.compile(r"(?i)\W*(?:excluded|exclusions|skipped|not extracted|исключения|пропущено)\b")
_BADGE = re.compile(r"(?i) ?\[(?:alpha|beta|stable)\]$")
# The level in `Retry [ALPHA]`, and in `Retry — why | Maturity: 🟢 Production`.
_LISTED_MATURITY = re.compile(r"(?i)(?<=\[)(?:alpha|beta|stable)(?=\])|(?<=\| maturity: )(?:[🔴🟡🟢] )?\w+")
# `**Source Project:** ReviewHub (a clone)`, and `# Toolkit Harvest: HopperRU`.
_SOURCE_PROJECT = (
    r"(?im)^[-* ]*\*\*(?:source project|project|проект):?\*\*:? +([^(|\n]+)",
    r"(?im)^# .*harvest(?: report)?(?::| [—–-]) +([^(\n]+)",
)


class Toolkit:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.entries: list[ToolkitEntry] = []
        # The first section for each role.
        self.sections: dict[str, Section] = {}
        # The section that each row or item is listed in.
        self.listed_in: dict[ToolkitEntry, Section] = {}
        self._read(_outline(document).children, "")

    @property
    def source_project(self) -> str:
        """The project that the toolkit's head says it was harvested from, if any."""
        text = self.document.text.replace("\xa0", " ")
        head = text[: next((each.blocks[0].start for each in self.sections.values()), len(text))]
        stated = (re.search(pattern, head) for pattern in _SOURCE_PROJECT)
        return next(iter(distinct(match[1].replace("`", "") for match in stated if match)), "")

    @property
    def processed_projects(self) -> list[str]:
        blocks = self.sections[PROJECTS].own_blocks if PROJECTS in self.sections else []
        tables = (self.document.parsed(block) for block in blocks if block.kind == "Table")
        return distinct(name for table in tables for _, name, _ in _rows(table))

    def _read(self, sections: list[Section], category: str) -> None:
        for section in sections:
            entry = section_entry(self.document, section.blocks, category)
            if _is_marked(entry, section) and (section.level > 1 or entry.is_card):
                self._add(entry, section)
            elif role := _role(section):
                self.sections.setdefault(role, section)
                if role not in (PROJECTS, STABLE):
                    self._read_listed(section, role)
                    self._read(section.children, role)
                else:
                    self._read([each for each in section.children if self._holds_card(each)], "")
            elif _LEFT_OUT.match(section.title):
                continue
            elif section.level == 1 or self._is_container(section, category):
                self._read(section.children, category)
            else:
                self._add(entry, section)

    def _add(self, entry: ToolkitEntry, section: Section) -> None:
        """Cards can follow one another at different levels, and the first must not swallow the rest."""
        self.entries.append(entry)
        if inner := _cards_among(self.document, section.descendants()):
            start = inner[0].blocks[0].start
            entry.blocks = [node for node in entry.blocks if node.start < start]
            self._read(list(_outermost_from(section, start)), entry.category)

    def _holds_card(self, section: Section) -> bool:
        return bool(_cards_among(self.document, [section, *section.descendants()]))

    def _is_container(self, section: Section, category: str) -> bool:
        if not category:
            return any(not label_of(child.title) for child in section.children)
        below = section.descendants()
        return any(_is_marked(ToolkitEntry(self.document, "", "", each.own_blocks), each) for each in below)

    def _read_listed(self, section: Section, category: str) -> None:
        for above, block in pairwise(map(self.document.parsed, section.own_blocks)):
            # A list below a bold line gives details of the entry that the line names.
            if block.kind == "List" and [node.kind for node in above.children] == ["Strong"]:
                continue
            for node, name, summary in _rows(block) if block.kind == "Table" else _items(block):
                entry = ToolkitEntry(self.document, _bare(name), category, [node])
                entry.summary = summary or name
                entry.maturity_cell = _maturity_cell(self.document, node)
                if words(entry.name):
                    self.entries.append(entry)
                    self.listed_in[entry] = section


def section_entry(document: Document, blocks: list[Node], category: str) -> ToolkitEntry:
    title = blocks[0].text.strip()
    entry = ToolkitEntry(document, title, category, blocks)
    field = entry.fields.get("category")
    stated = _category_in(field.value) if field else ""
    # Where the card has a Category line, the heading is the title alone, whatever it starts with.
    prefix = None if stated else _CATEGORY_PREFIX.match(title)
    if prefix and (stated := category_named(prefix[1]) or ""):
        entry.name = title[prefix.end() :]
    elif not entry.is_card or "ADOPTED:" in entry.source:
        entry.name = note[1] if (note := NOTE_HEADING.match(title)) else _bare(title)
    entry.category = stated or category
    return entry


@cache
def _category_in(value: str) -> str:
    return next(filter(None, map(category_named, reversed(words(value)))), "")


def _is_marked(entry: ToolkitEntry, section: Section) -> bool:
    return (
        entry.is_card
        or "category" in entry.fields
        or "maturity" in entry.fields
        or bool(_id_of(section.title))
    )


def _cards_among(document: Document, sections: Iterable[Section]) -> list[Section]:
    titled = (each for each in sections if not label_of(each.title))
    return [each for each in titled if ToolkitEntry(document, "", "", each.own_blocks).is_card]


def _outermost_from(section: Section, start: int) -> Iterator[Section]:
    for child in section.children:
        if child.blocks[0].start >= start and not label_of(child.title):
            yield child
        else:
            yield from _outermost_from(child, start)


def _id_of(title: str) -> str:
    match = _ID.match(title)
    return match[0] if match and (not match[1] or category_named(match[1])) else ""


def _bare(title: str) -> str:
    return _BADGE.sub("", title.strip().removeprefix(_id_of(title.strip())))


def _rows(table: Node) -> Iterator[tuple[Node, str, str]]:
    for row in table.children[1:]:
        cells = [cell.text.strip() for cell in row.children]
        named = [cell for cell in cells if not re.fullmatch(r"#?[A-ZА-Я]{0,4}-?\d*\.?", cell)]
        if named:
            yield row, named[0], max(named[1:], key=len, default="")


def _maturity_cell(document: Document, node: Node) -> CardField | None:
    """A row's cell under Maturity, or the level that a row or an item states."""
    if node.kind == "TableRow" and node.parent:
        for title, cell in zip(node.parent.children[0].children, node.children, strict=False):
            if label_of(title.text) == "maturity" and cell.children:
                return CardField(cell.text.strip(), cell.children[0].start, cell.children[-1].end)
    stated = _LISTED_MATURITY.search(document.text, node.start, node.end)
    return CardField(stated[0], *stated.span()) if stated else None


def _items(block: Node) -> Iterator[tuple[Node, str, str]]:
    """An unticked box is only a wish, and a link to a placed file stands for that file."""
    for item in block.children if block.kind == "List" else ():
        nodes = list(item.walk())
        is_wish = any(node.kind == "TaskListMarker" and not node.value for node in nodes)
        is_pointer = any(node.kind == "Link" and f"{HOST.home}/" in node.value for node in nodes[:4])
        text = item.text.strip()
        name, *rest = re.split(r" [—–-] |: ", text.removeprefix(_id_of(text)), maxsplit=1)
        if not (is_wish or is_pointer):
            yield item, name, "".join(rest).partition(" | ")[0]


def toolkit_path(project: Project) -> str:
    path = project.config.harvest.toolkit
    return project.snapshot.resolve(path) or path


def entries_in_place(project: Project) -> list[ToolkitEntry]:
    files = {found.path: "rules" for found in project.layout.found if found.kind == "rule"}
    files |= {found.path: "skills" for found in project.layout.found if found.kind == "skill"}
    files |= placed_files(project.snapshot)
    paths = [toolkit_path(project), *sorted(files)]
    entries = [entry for path in paths for entry in entries_of(project, path, files.get(path, ""))]
    return _with_aliases(entries, project.snapshot.resolve)


def _with_aliases(entries: list[ToolkitEntry], resolve: Callable[[str], str | None]) -> list[ToolkitEntry]:
    """Without the rows, items and files that stand for a card. They become that card's aliases."""
    cards = [entry for entry in entries if entry.is_card]
    by_name = {name.casefold(): card for card in cards for name in (card.name, card.file_name)}
    by_path = {resolve(card.placed_in): card for card in cards if card.placed_in}
    kept = []
    for entry in entries:
        card = None
        if not entry.is_section:
            card = by_name.get(entry.name.casefold())
        elif entry.file_name and not entry.is_card:
            card = by_path.get(entry.path)
        if card:
            card.aliases.append(entry)
        else:
            kept.append(entry)
    return kept


def require_readable_toolkit(project: Project) -> None:
    """Without it every duplicate would pass."""
    path = toolkit_path(project)
    project.writable_path(path)
    if project.document(path) is None and path in project.reader.unreadable:
        raise UsageError(f"{path} {project.reader.unreadable[path]}")


def entries_of(project: Project, path: str, category: str) -> list[ToolkitEntry]:
    """With no category, the file is the toolkit."""
    document = project.document(path)
    return entries_in(document, category) if document else []


def entries_in(document: Document, category: str) -> list[ToolkitEntry]:
    return _file_entries(document, category) if category else Toolkit(document).entries


def entry_in(text: str, like: ToolkitEntry, toolkit: str, path: str = "") -> ToolkitEntry | None:
    """The same entry in a later text of its file, or in the file `path`: a card before a section or a row."""
    path = path or like.path
    entries = entries_in(Document(path, text), "" if path == toolkit else like.category)
    named = [each for each in entries if (each.name, each.category) == (like.name, like.category)]
    # Only their ids tell `P3: Retry` from `P4: Retry`.
    if like.heading and path == like.path:
        named = [each for each in named if each.heading and each.heading.text == like.heading.text]
    return min(named, key=lambda each: (not each.is_card, not each.is_section), default=None)


def _file_entries(document: Document, category: str) -> list[ToolkitEntry]:
    """The file as one entry, and then each further card in it."""
    root = _outline(document)
    first = _file_entry(document, root.blocks, category)
    headings = {card.blocks[0] for card in _cards_among(document, root.descendants())}
    blocks = list(first.blocks)
    starts = [at for at, node in enumerate(blocks) if at and node in headings]
    first.blocks = blocks[: min(starts, default=len(blocks))]
    further = (blocks[start:stop] for start, stop in pairwise([*starts, len(blocks)]))
    return [first, *(section_entry(document, each, category) for each in further)]


def _file_entry(document: Document, blocks: list[Node], category: str) -> ToolkitEntry:
    file_name = name_of_file(document.path)
    starts = [at for at, node in enumerate(blocks) if node.kind == "Heading"][:2]
    titled = [section_entry(document, blocks[at:], category) for at in starts]
    # A card may follow the file's own title. A file that opens with `## Usage` has no title.
    by_title = [each for each in titled[:1] if each.blocks[0].value == "1"]
    untitled = ToolkitEntry(document, file_name, category, blocks)
    untitled.heading = None
    entry = next((each for each in titled if each.is_card), by_title[0] if by_title else untitled)
    entry.category, entry.file_name = category, file_name
    if not entry.is_card:
        entry.name = entry.name.removesuffix(" $ARGUMENTS")
    entry.trigger = document.field("when_to_use") or document.field("description")
    return entry
