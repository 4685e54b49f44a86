"""Finds the references in a doc. It asks git nothing, so most of them are only candidates."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from lorelint.knowledge.citations import COMMON_EXTENSIONS
from lorelint.knowledge.imports import imports_in
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.refs.link_tokens import html_links, markdown_link
from lorelint.refs.path_tokens import paths_in
from lorelint.refs.reference import Reference
from lorelint.refs.shell import commands_in

MAX_REFERENCES = 10_000
_MAY_REFER = {"Text", "Code", "CodeBlock", "Strikethrough", "Link", "Image", "HtmlBlock", "InlineHtml"}
_SHELLS = ("", "bash", "sh", "shell", "zsh", "fish", "console", "terminal", "shell-session", "powershell")
_SYMBOL = re.compile(r"(?:new |await |[@.$])?((?:[A-Za-z_]\w*(?:\.|::|#))*[A-Za-z_]\w*)(?:<.*>)?(\(.*\))?;?")
_COMPONENT = re.compile(r"<([A-Z]\w*) ?/?>")
_NOT_FOR_READING = re.compile(r"\s*<(?:!--|pre|script|style|[\w-]*example)", re.IGNORECASE)
_MAX_SYMBOL_SPAN = 200


def references_in(document: Document, is_wanted: Callable[[str], bool] | None = None) -> list[Reference]:
    """In order. An `@import` is also listed as a path, which is all that it is to agents without imports.

    `is_wanted` saves time: code and prose that it turns down are not searched. Links always are.
    """
    nodes = _in_nodes(document, is_wanted or bool)
    imports = (
        Reference("import", each.written, each.written.partition("#")[0].replace("\\ ", " "), each.offset)
        for each in imports_in(document)
        if each.target
    )
    found = dict.fromkeys(islice(chain(imports, nodes), MAX_REFERENCES))
    return sorted(found, key=lambda each: (each.start, each.kind))


def references_in_text(text: str) -> list[Reference]:
    return references_in(Document("", text, has_frontmatter=False))


def _in_nodes(document: Document, is_wanted: Callable[[str], bool]) -> Iterator[Reference]:
    text = document.text
    skipped_until = label_until = 0
    for node in document.nodes:
        kind = node.kind
        if kind not in _MAY_REFER or node.start < skipped_until:
            continue
        if kind in ("Text", "Code") and not is_wanted(node.value):
            continue
        if kind in ("CodeBlock", "Strikethrough"):
            skipped_until = node.end
        # A path in a link's label is the link's to answer for, and may be another repo's.
        in_label = node.start < label_until
        if kind in ("Link", "Image"):
            label_until = max(label_until, node.end)
        for reference in _in_node(text, node):
            if not (in_label and reference.kind == "path"):
                yield reference


def _in_node(text: str, node: Node) -> Iterable[Reference]:
    kind = node.kind
    if kind == "Text" and ("/" in node.value or "." in node.value[:-1]):
        return paths_in(text, node.start, node.end, is_code=False)
    if kind == "Code":
        return _in_code(text, node.start, node.end)
    if kind in ("Link", "Image"):
        return markdown_link(text, node)
    if kind == "CodeBlock" and re.split(r"[\s,{]", node.value.lower())[0] in _SHELLS:
        return commands_in(text, node.start, node.end, in_fence=True)
    if kind in ("HtmlBlock", "InlineHtml") and not _NOT_FOR_READING.match(text, node.start):
        return _in_html(text, node)
    return ()


def _in_html(text: str, node: Node) -> Iterator[Reference]:
    """Instructions are often wrapped in tags such as `<important>`, which hide them from the parser."""
    end = fence if (fence := text.find("```", node.start, node.end)) >= 0 else node.end
    yield from html_links(text, node.start, end)
    for span in re.compile(r"`[^`\n]+`").finditer(text, node.start, end):
        yield from _in_code(text, span.start(), span.end())


def _in_code(text: str, start: int, end: int) -> Iterator[Reference]:
    raw = text[start:end]
    code = raw.strip("`").strip()
    start += raw.find(code)
    symbols = list(_symbols(code, start))
    yield from symbols
    if ("/" in code or "." in code or ":" in code) and not (symbols and "(" in code):
        yield from paths_in(text, start, start + len(code), is_code=True)
    if " " in code:
        yield from commands_in(text, start, start + len(code))


def _symbols(code: str, start: int) -> Iterator[Reference]:
    """The names in `Parser.parse_line()`. A plain word counts only if it is called or capitalised."""
    match = len(code) < _MAX_SYMBOL_SPAN and (_SYMBOL.fullmatch(code) or _COMPONENT.fullmatch(code))
    if not match:
        return
    names = re.split(r"\.|::|#", match[1])
    is_called = code.rstrip(";").endswith(")")
    if "." in code and not is_called and names[-1] in COMMON_EXTENSIONS.split():
        return
    for name in dict.fromkeys(names):
        is_distinct = "_" in name.strip("_") or not name.islower() or (is_called and name == names[-1])
        if is_distinct and len(name) > 2:
            yield Reference("symbol", code, name, start)
