"""Lists and tables in which each item begins with the name of a file."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.refs.patterns import regex

MIN_MEMBERS = 3
_MAX_CONTEXT = 400
# `a.py`, `src/api/`, `/review`, `/plugin:review [path]` or `@docs/a.md`.
_NAME = regex(r"(?:/(?:[\w-]+:)?|@|mdc:|\./)?([\w.][\w./()\[\]+-]*)(?:#\S*| [\[<].*)?")
_WRAPPERS = ("Item", "TableRow", "TableCell", "Paragraph", "Strong", "Emphasis")


class FileList(NamedTuple):
    # The first item's name as written, and where.
    text: str
    start: int
    # The folders that all the names start with, which may be none, and the part of each that follows.
    folder: str
    members: list[str]
    # Its heading, the text that introduces it, and a table's first header.
    context: str


def lists_in(document: Document) -> Iterator[FileList]:
    heading = ""
    previous: dict[Node | None, Node] = {}
    for node in document.nodes:
        if node.kind == "Heading":
            heading = node.text
        elif node.kind in ("List", "Table"):
            items = [each for each in node.children if each.kind != "TableHead"]
            named = [name for item in items if (name := _name_of(item))] if items[MIN_MEMBERS - 1 :] else []
            if len(named) >= max(MIN_MEMBERS, len(items)):
                yield _file_list(
                    document, named, _context(document, node, heading, previous.get(node.parent))
                )
        previous[node.parent] = node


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
    words = [heading]
    if node.parent and node.parent.kind == "Item":
        words = [document.text[node.parent.start : node.start]]
    elif previous and previous.kind == "Paragraph":
        words.append(document.text[previous.start : previous.end])
    if node.kind == "Table":
        words.append(f"{node.children[0].children[0].text}s")
    return "\n".join(each[-_MAX_CONTEXT:] for each in words)


def _file_list(document: Document, named: list[tuple[Node, str]], context: str) -> FileList:
    first = named[0][0]
    start = document.text.find(first.value, first.start, first.end)
    paths = [name.split("/") for _, name in named]
    shared = len(posixpath.commonprefix([path[:-1] for path in paths]))
    members = list(dict.fromkeys(path[shared] for path in paths))
    text = first.value.partition(" ")[0]
    return FileList(text, max(start, first.start), "/".join(paths[0][:shared]), members, context)
