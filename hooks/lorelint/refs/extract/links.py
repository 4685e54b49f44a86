"""Links that lead into the repo."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from lorelint.git.hosts import file_at
from lorelint.knowledge.citations import LINES
from lorelint.markdown.nodes import Node
from lorelint.refs.extract.paths import ROOT_VARIABLE, path_in_word
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

_ELSEWHERE = regex(r"(?!mdc:)[A-Za-z][\w+-]*:(?!L?\d)|mdc:\w+:/|//|~|www\.")
_URL = regex(r"https?://(?:[^\s<>()\[\]`\"'|]|\([\w-]+\)){1,500}")
_CITING_LABEL = regex(rf"[^\s`\]:#]{{1,300}}{LINES}")
_HTML_LINK = regex(
    r"<(?:a|img|source)\s[^<>]{0,500}?(?<![\w:-])(?:href|src)=[\"']([^\"'<>\n]+)", re.IGNORECASE
)


def markdown_link(text: str, node: Node) -> Iterator[Reference]:
    start = destination_start(text, node)
    leaf = next((each for each in node.walk() if each.kind in ("Text", "Code")), None)
    label_start = -1
    if leaf and node.start < start < node.end:
        label_start = leaf.start + len("`") if leaf.kind == "Code" else leaf.start
    for link in _link(node.value, start if start >= 0 else node.start):
        yield link._replace(label_start=label_start)


def citation_in_label(text: str, link: Reference) -> Reference | None:
    """That of `[run.py:12](src/run.py)`, whose file is the link's."""
    label = _CITING_LABEL.match(text, link.label_start) if link.label_start >= 0 else None
    for cited in path_in_word(label[0], link.label_start, is_code=True) if label else ():
        if cited.name == link.name:
            return cited._replace(target=link.target, folder=link.folder)
    return None


def destination_start(text: str, node: Node) -> int:
    """For a link in the reference style it is in the definition. -1 if it is spelled with escapes."""
    if text[node.end - 1] == ")":
        return text.find(node.value, node.children[-1].end if node.children else node.start, node.end)
    return _definitions(text).get(node.value, -1)


@lru_cache(1)
def _definitions(text: str) -> dict[str, int]:
    definitions = re.finditer(r"\]:\s*<?((?<=<)[^<>\n]+|\S+)", text)
    return {each[1]: each.start(1) for each in reversed(list(definitions))}


def html_links(text: str, start: int, end: int) -> Iterator[Reference]:
    for match in _HTML_LINK.finditer(text, start, end):
        yield from _link(match[1], match.start(1))


def urls_in(text: str, start: int, end: int) -> Iterator[Reference]:
    """Addresses of files in any hosted repo. The details are its host, its name and the branch."""
    for match in _URL.finditer(text, start, end) if text.find("://", start, end) >= 0 else ():
        url = match[0].rstrip(".,;:!?*_")
        if found := file_at(url):
            repo, branch, rest = found
            path, _, anchor = rest.partition("#")
            target = unquote(path.partition("?")[0])
            yield Reference(
                "url", url, target, match.start(), anchor=unquote(anchor), details=(*repo, branch)
            )


def _link(destination: str, start: int) -> Iterator[Reference]:
    if destination.strip("#") and not _ELSEWHERE.match(destination):
        cited = re.search(rf"{LINES}$", destination)
        path, _, anchor = destination[: cited.start() if cited else None].removeprefix("mdc:").partition("#")
        variable = match[0] if (match := ROOT_VARIABLE.match(path)) else ""
        target, lines = unquote(path.removeprefix(variable).partition("?")[0]), cited[1] if cited else ""
        yield Reference("link", destination, target, start, lines, unquote(anchor), folder=variable)
