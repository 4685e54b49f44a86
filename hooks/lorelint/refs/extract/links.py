"""Links that lead into the repo."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from lorelint.knowledge.citations import LINES
from lorelint.markdown.nodes import Node
from lorelint.refs.reference import Reference

_ELSEWHERE = re.compile(r"(?!mdc:)[A-Za-z][\w+-]*:(?!L?\d)|mdc:\w+:/|//|~|www\.")
_HTML_LINK = re.compile(r"<(?:a|img|source)\s[^<>]{0,500}?\b(?:href|src)=[\"']([^\"'<>\n]+)", re.IGNORECASE)


def markdown_link(text: str, node: Node) -> Iterator[Reference]:
    """One in the reference style is placed at its definition, which is where it is mended."""
    if text[node.end - 1] == ")":
        start = text.find(node.value, node.children[-1].end if node.children else node.start, node.end)
    else:
        start = _definitions(text).get(node.value, -1)
    leaf = next((each for each in node.walk() if each.kind in ("Text", "Code")), None)
    label_start = leaf.start + (leaf.kind == "Code") if leaf and node.start < start < node.end else -1
    for link in _link(node.value, start if start >= 0 else node.start):
        yield link._replace(label_start=label_start)


@lru_cache(1)
def _definitions(text: str) -> dict[str, int]:
    definitions = re.finditer(r"\]:\s*<?((?<=<)[^<>\n]+|\S+)", text)
    return {each[1]: each.start(1) for each in reversed(list(definitions))}


def html_links(text: str, start: int, end: int) -> Iterator[Reference]:
    for match in _HTML_LINK.finditer(text, start, end):
        yield from _link(match[1], match.start(1))


def _link(destination: str, start: int) -> Iterator[Reference]:
    if destination.strip("#") and not _ELSEWHERE.match(destination):
        cited = re.search(rf"{LINES}$", destination)
        path, _, anchor = destination[: cited.start() if cited else None].removeprefix("mdc:").partition("#")
        target = unquote(path.partition("?")[0])
        yield Reference("link", destination, target, start, cited[1] if cited else "", unquote(anchor))
