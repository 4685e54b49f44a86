"""Reads the entries of a toolkit, whether they are cards, sections, table rows or ticked list items."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lorelint.harvest.entry import NOTE_HEADING, Entry
from lorelint.harvest.labels import label_of
from lorelint.harvest.outline import PROJECTS, STABLE, Branch, outline
from lorelint.harvest.vocabulary import category_named
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.wording.words import words

# `P1:`, `#R12:`, `ART-001:`, `Pattern 3 —`.
_ID = re.compile(r"#?(?:[A-ZА-Я]{1,4}-?|(\w+) )\d+ ?[:.—–-] +")
_CATEGORY_PREFIX = re.compile(r"\[?(\w+)\]? ?[:—–-] +")
_LEFT_OUT = re.compile(r"(?i)\W*(?:excluded|exclusions|skipped|not extracted|исключения|пропущено)\b")
_BADGE = re.compile(r"(?i) ?\[(?:alpha|beta|stable)\]$")


class Toolkit:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.entries: list[Entry] = []
        # The first section for each role.
        self.sections: dict[str, Branch] = {}
        # The section that each row or item is listed in.
        self.listed_in: dict[Entry, Branch] = {}
        self._read(outline(document), "")

    def _read(self, parent: Branch, category: str) -> None:
        for branch in parent.children:
            entry = section_entry(self.document, branch.blocks, category)
            if _is_marked(entry, branch) and (branch.level > 1 or entry.is_card):
                self._add(entry, branch)
            elif role := branch.role:
                self.sections.setdefault(role, branch)
                if role not in (PROJECTS, STABLE):
                    self._read_listed(branch, role)
                    self._read(branch, role)
            elif _LEFT_OUT.match(branch.title):
                continue
            elif branch.level == 1 or self._is_container(branch, category):
                self._read(branch, category)
            else:
                self.entries.append(entry)

    def _add(self, entry: Entry, branch: Branch) -> None:
        """Cards can follow one another at different levels, and the first must not swallow the rest."""
        self.entries.append(entry)
        for at, child in enumerate(branch.children):
            if not label_of(child.title) and Entry(self.document, "", "", child.own_blocks).is_card:
                entry.blocks = [node for node in entry.blocks if node.start < child.blocks[0].start]
                branch.children = branch.children[at:]
                return self._read(branch, entry.category)
        return None

    def _is_container(self, branch: Branch, category: str) -> bool:
        if not category:
            return any(not label_of(child.title) for child in branch.children)
        below = branch.descendants()
        return any(_is_marked(Entry(self.document, "", "", each.own_blocks), each) for each in below)

    def _read_listed(self, branch: Branch, category: str) -> None:
        for above, block in pairwise(branch.own_blocks):
            # A list below a bold line gives details of the entry that the line names.
            if block.kind == "List" and [node.kind for node in above.children] == ["Strong"]:
                continue
            for node, name, summary in _rows(block) if block.kind == "Table" else _items(block):
                entry = Entry(self.document, _bare(name), category, [node])
                entry.summary = summary or name
                if words(entry.name):
                    self.entries.append(entry)
                    self.listed_in[entry] = branch


def section_entry(document: Document, blocks: list[Node], category: str) -> Entry:
    title = blocks[0].text.strip()
    entry = Entry(document, title, category, blocks)
    stated = next(filter(None, map(category_named, reversed(words(entry.value("category"))))), "")
    prefix = _CATEGORY_PREFIX.match(title)
    # Where the card has a Category line, the heading is the title alone, whatever it starts with.
    if prefix and not stated and (stated := category_named(prefix[1]) or ""):
        entry.name = title[prefix.end() :]
    elif not entry.is_card:
        entry.name = note[1] if (note := NOTE_HEADING.match(title)) else _bare(title)
    entry.category = stated or category
    return entry


def _is_marked(entry: Entry, branch: Branch) -> bool:
    return (
        entry.is_card
        or "category" in entry.fields
        or "maturity" in entry.fields
        or bool(_id_of(branch.title))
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
        is_pointer = any(node.kind == "Link" and ".claude/" in node.value for node in nodes[:4])
        text = item.text.strip()
        name, *rest = re.split(r" [—–-] |: ", text.removeprefix(_id_of(text)), maxsplit=1)
        if not (is_wish or is_pointer):
            yield item, name, "".join(rest).partition(" | ")[0]
