"""Reads what is in place: the entries of the toolkit, and the skills, commands and rules."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from lorelint.errors import UsageError
from lorelint.harvest.entry import NOTE_HEADING, ToolkitEntry, with_plain_headings
from lorelint.harvest.places import placed_files
from lorelint.harvest.vocabulary import category_named
from lorelint.knowledge.agents import HOST, is_skill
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


class Toolkit:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.entries: list[ToolkitEntry] = []
        # The first section for each role.
        self.sections: dict[str, Section] = {}
        # The section that each row or item is listed in.
        self.listed_in: dict[ToolkitEntry, Section] = {}
        self._read(_outline(document).children, "")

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
            elif _LEFT_OUT.match(section.title):
                continue
            elif section.level == 1 or self._is_container(section, category):
                self._read(section.children, category)
            else:
                self.entries.append(entry)

    def _add(self, entry: ToolkitEntry, section: Section) -> None:
        """Cards can follow one another at different levels, and the first must not swallow the rest."""
        self.entries.append(entry)
        for at, child in enumerate(section.children):
            if not label_of(child.title) and ToolkitEntry(self.document, "", "", child.own_blocks).is_card:
                entry.blocks = [node for node in entry.blocks if node.start < child.blocks[0].start]
                self._read(section.children[at:], entry.category)
                return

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
                if words(entry.name):
                    self.entries.append(entry)
                    self.listed_in[entry] = section


def section_entry(document: Document, blocks: list[Node], category: str) -> ToolkitEntry:
    title = blocks[0].text.strip()
    entry = ToolkitEntry(document, title, category, blocks)
    stated = next(filter(None, map(category_named, reversed(words(entry.value("category"))))), "")
    prefix = _CATEGORY_PREFIX.match(title)
    # Where the card has a Category line, the heading is the title alone, whatever it starts with.
    if prefix and not stated and (stated := category_named(prefix[1]) or ""):
        entry.name = title[prefix.end() :]
    elif not entry.is_card:
        entry.name = note[1] if (note := NOTE_HEADING.match(title)) else _bare(title)
    entry.category = stated or category
    return entry


def _is_marked(entry: ToolkitEntry, section: Section) -> bool:
    return (
        entry.is_card
        or "category" in entry.fields
        or "maturity" in entry.fields
        or bool(_id_of(section.title))
    )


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
    return [entry for path in paths for entry in entries_of(project, path, files.get(path, ""))]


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
    return [file_entry(document, category)] if category else Toolkit(document).entries


def file_entry(document: Document, category: str) -> ToolkitEntry:
    blocks = _outline(document).blocks
    folder, name = posixpath.split(document.path)
    file_name = posixpath.basename(folder) if is_skill(name) else name.partition(".")[0]
    starts = [at for at, node in enumerate(blocks) if node.kind == "Heading"][:2]
    titled = [section_entry(document, blocks[at:], category) for at in starts]
    # A card may follow the file's own title. A file that opens with `## Usage` has no title.
    by_title = [each for each in titled[:1] if each.blocks[0].value == "1"]
    untitled = ToolkitEntry(document, file_name, category, blocks)
    untitled.heading = None
    entry = next((each for each in titled if each.is_card), by_title[0] if by_title else untitled)
    entry.category, entry.file_name = category, file_name
    entry.trigger = document.field("when_to_use") or document.field("description")
    return entry
