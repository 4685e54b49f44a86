"""The paths that a directory tree or a layout block shows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lorelint.knowledge.citations import MAX_PATH_LENGTH
from lorelint.markdown.nodes import Node
from lorelint.refs.extract.paths import has_extension
from lorelint.refs.patterns import regex

# `│   ├── api/   # Routes`, `|-- api/`, `  - api/` or `  api/`.
_LINE = regex(
    r"[\s│┃|>]*+(?P<branch>[├└┣┗╰][─━-]*+|(?:[+`\\]|(?<=\|))-{2,4}+)?+\s*+(?:[-*] |[📁📂📄]\s*+)?+"
    r"(?P<name>[^\s#,]++)(?P<rest>.*)"
)
_COMMENT = regex(r"\s*$|\s\s|\s+(?:[#(←→—–-]|//|<-)")
_NAME = regex(r"[\w./@+()\[\]{}$%&!~-]+")
_NOT_IN_GIT = regex(
    r"\b(?:(?:git-?)?ignored|untracked|not (?:committed|tracked|in git)|generated|created|optional"
    r"|planned|future|run ?time(?: only)?\)|at run ?time|ephemeral|removed|deleted|todo)",
    re.IGNORECASE,
)
_PLAIN_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "tree", "ascii", "none")


class TreeEntry(NamedTuple):
    # As written, and where.
    name: str
    start: int
    # With the names above it, and without a final slash.
    path: str
    # What follows it and the entries above it on their lines.
    remarks: str


class Tree(NamedTuple):
    # The one entry that holds all the others, or "". It may be a folder, or stand for the repo.
    root: str
    # Less those that are marked as not in git.
    entries: list[TreeEntry]
    # The folders that have an entry such as `...`, `*.py` or `many more`.
    abridged: set[str]

    def spellings(self, path: str) -> list[str]:
        """With the root, and without it. The doc's own folder is `.`."""
        return list(dict.fromkeys([path or ".", path.removeprefix(self.root).lstrip("/") or "."]))


def trees_in(text: str, language: str, block: Node) -> Iterator[Tree]:
    start = block.children[0].start if block.children else block.end
    if text.find("/", start, block.end) < 0 and text.find("─", start, block.end) < 0:
        return
    lines = list(_lines(text, text.rfind("\n", 0, start) + 1, block.children[-1].end))
    if any(line["branch"] for line in lines):
        groups: list[list[re.Match[str]]] = [[]]
        for line in lines:
            if line["branch"]:
                groups[-1].append(line)
            elif not line.string[line.start() : line.start("name")].strip(" >") and _is_entry(line):
                groups.append([line])
        yield from (_tree(group) for group in groups if group[1:])
    elif language in _PLAIN_LANGUAGES and _is_layout(lines):
        yield _tree([line for line in lines if _is_entry(line)])


def _lines(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for line in re.compile(r".+").finditer(text, start, end):
        if match := _LINE.match(text, line.start(), line.end()):
            yield match


def _is_entry(line: re.Match[str]) -> bool:
    name = line["name"]
    return ("/" in name[1:] or name == "/" or has_extension(name) or name == ".") and _COMMENT.match(
        line["rest"]
    ) is not None


def _is_layout(lines: list[re.Match[str]]) -> bool:
    """Names alone or with a comment, which indentation may nest."""
    return len(lines) > 1 and sum(map(_is_entry, lines)) >= len(lines) * 0.8


def _tree(lines: list[re.Match[str]]) -> Tree:
    entries: list[TreeEntry] = []
    tops, abridged = [], set()
    above: list[tuple[int, TreeEntry]] = []
    for line in lines:
        name, column = line["name"], line.start("name") - line.start()
        while above and above[-1][0] >= column:
            above.pop()
        parent = above[-1][1] if above else TreeEntry("", 0, "", "")
        path = f"{parent.path}/{name}".strip("/")[:MAX_PATH_LENGTH]
        is_top = not above
        entry = TreeEntry(name, line.start("name"), path, (parent.remarks + line["rest"])[-MAX_PATH_LENGTH:])
        above.append((column, entry))
        tops += [path] if is_top else []
        is_name = _NAME.fullmatch(name) and re.search(r"\w", name) and len(path) < MAX_PATH_LENGTH
        if not is_name or not _COMMENT.match(line["rest"]):
            abridged.add(parent.path)
        if is_name and not _NOT_IN_GIT.search(entry.remarks):
            entries.append(entry)
    return Tree(tops[0] if len(tops) == 1 else "", entries, abridged)
