"""The lists, tables, sentences and directory trees that name a folder's files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.paths import has_extension
from lorelint.refs.extract.trees import Tree
from lorelint.refs.extract.wording import is_selection
from lorelint.refs.patterns import regex

_MAX_CONTEXT = 400
_MAX_ABOVE = 3000
_MAX_FOLDERS = 8
# `src/api/`, but not the start of `src/api/a.py`.
_FOLDER_PATH = regex(r"(?<![\w./-])[\w.-]++(?:/[\w.-]++)*(?=/)(?!/\w)")
# Also `src/api`, or a plural such as "Agents", which may be a folder's name.
_FOLDER = regex(r"[\w.-]++(?:/[\w.-]++)*(?=/)(?!/\w)|[\w.-]++(?:/[\w-]++)+(?![./])|\b[A-Za-z]{3,}s\b")
# `a.py`, `src/api/`, `/review`, `/plugin:review [path]` or `@docs/a.md`.
_NAME = regex(r"(?:/(?:[\w-]+:)?|@|mdc:|\./)?([\w.][\w./()\[\]+-]*)(?:#\S*| [\[<].*)?")
# "`crates/`: the workspace — `server` (the API), `db` and `utils`."
_MEMBER = r"`?[\w][\w.-]*+/?`?(?: \([^()\n]{0,80}\))?"
_AFTER_A_FOLDER = regex(
    rf"`[^`\n]{{0,80}}?[:—–-] (?P<names>{_MEMBER}(?:(?:,|,? and) {_MEMBER}){{2,}})\.?$", re.MULTILINE
)
_LISTED = regex(r"(?!and )(?<![\w.-])(?P<name>\w(?:[\w.-]*\w)?)/?`?(?: \([^()\n]*\))?")
_WRAPPERS = ("Item", "TableRow", "TableCell", "Paragraph", "Strong", "Emphasis")


class ListedName(NamedTuple):
    # Its name as written, and where.
    text: str
    start: int
    # The part of its path that follows the list's folder.
    member: str


class FileList(NamedTuple):
    items: list[ListedName]
    # Those that it may be of, the likeliest first. `.` is the doc's own.
    folders: list[str]
    is_tree: bool


def lists_in(parts: DocParts, min_items: int) -> Iterator[FileList]:
    """Not those that are introduced as a selection."""
    document, heading = parts.document, ""
    previous: dict[Node | None, Node] = {}
    for node in document.nodes:
        if node.kind == "Heading":
            heading = node.text
        elif node.kind in ("List", "Table", "CodeBlock"):
            trees, named = parts.trees.get(node, ()), _names_in(node, min_items)
            context = _context(document, node, heading, previous.get(node.parent)) if trees or named else ""
            if not is_selection(context):
                yield from [_file_list(document, named, context)] if named else ()
                yield from (each for tree in trees for each in _lists_in_tree(tree))
        previous[node.parent] = node
    yield from _lists_in_sentences(parts)


def _lists_in_sentences(parts: DocParts) -> Iterator[FileList]:
    for span in parts.code_spans:
        found = _AFTER_A_FOLDER.match(parts.text, span.end) if span.text.endswith("/") else None
        if found and not is_selection(found[0]):
            names = _LISTED.finditer(parts.text, *found.span("names"))
            items = [ListedName(each["name"], each.start("name"), each["name"]) for each in names]
            yield FileList(items, [span.text.rstrip("/")], is_tree=False)


def _names_in(node: Node, min_items: int) -> list[tuple[Node, str]]:
    """None, unless every item has one."""
    items = [each for each in node.children if each.kind in ("Item", "TableRow")]
    named = [name for item in items if (name := _name_of(item))] if len(items) >= min_items else []
    return named if len(named) == len(items) else []


def _name_of(item: Node) -> tuple[Node, str] | None:
    """Bare text counts only as a whole cell, in bold, or as a word with a dot or slash in it."""
    node = item
    while node.kind in _WRAPPERS and node.children:
        node = node.children[0]
    text = node.value
    if node.kind == "Text" and node.parent and node.parent.kind in ("Item", "Paragraph"):
        word = text.partition(" ")[0].rstrip(":")
        text = word if re.search(r"\w[./]", word) else ""
    name = _NAME.fullmatch(text.removesuffix(":")) if node.kind in ("Text", "Code", "Link") else None
    return (node, name[1].rstrip("/")) if name else None


def _context(document: Document, node: Node, heading: str, previous: Node | None) -> str:
    """Its heading, the text that introduces it, and a table's first header."""
    words = [heading]
    if node.parent and node.parent.kind == "Item":
        words = [document.text[node.parent.start : node.start]]
    elif previous and previous.kind == "Paragraph":
        words.append(document.text[previous.start : previous.end])
    if node.kind == "Table":
        words.append(f"{node.children[0].children[0].text}s")
    return "\n".join(each[-_MAX_CONTEXT:] for each in words)


def _file_list(document: Document, named: list[tuple[Node, str]], context: str) -> FileList:
    paths = [name.split("/") for _, name in named]
    shared = len(posixpath.commonprefix([path[:-1] for path in paths]))
    items = []
    for (node, _), path in zip(named, paths, strict=True):
        start = max(document.text.find(node.value, node.start, node.end), node.start)
        items.append(ListedName(node.value.partition(" ")[0], start, path[shared]))
    if shared:
        return FileList(items, ["/".join(paths[0][:shared])], is_tree=False)
    folders = [name if "/" in name else name.lower() for name in _FOLDER.findall(context)]
    # Names with an ending tell their folder from any other, so one that was named further up will do.
    if all("." in each.member for each in items):
        above = document.text[max(items[0].start - _MAX_ABOVE, 0) : items[0].start]
        folders += reversed(_FOLDER_PATH.findall(above))
    return FileList(items, [*list(dict.fromkeys(folders))[:_MAX_FOLDERS], "."], is_tree=False)


def _lists_in_tree(tree: Tree) -> Iterator[FileList]:
    """One of each folder's files, and one of its folders."""
    groups = defaultdict(list)
    for entry in tree.entries:
        folder, _, name = entry.path.rpartition("/")
        if folder not in tree.abridged:
            groups[folder, has_extension(name)].append(ListedName(entry.name, entry.start, name))
    for (folder, _), items in groups.items():
        yield FileList(items, tree.spellings(folder), is_tree=True)
