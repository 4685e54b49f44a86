"""A doc's prose, code and links, found in one walk for all the rules to extract from."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.refs.extract.links import destination_start, html_links, markdown_link, urls_in
from lorelint.refs.extract.paths import paths_in
from lorelint.refs.extract.trees import Tree, trees_in
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

_MAY_REFER = {"Text", "Code", "CodeBlock", "Strikethrough", "Link", "Image", "HtmlBlock", "InlineHtml"}
_NOT_FOR_READING = regex(r"\s*<(?:!--|pre|script|style|[\w-]*example)", re.IGNORECASE)
_DOT_IN_A_WORD = regex(r"\.\S")
_CODE_SPAN = regex(r"`[^`\n]+`")
# As in `await Parser.parse_line(text);`.
NAME_IN_CODE = regex(r"(?:new |await |[@.$])?((?:[A-Za-z_]\w*(?:\.|::|#))*[A-Za-z_]\w*)(?:<.*>)?(\(.*\))?;?")


class Piece(NamedTuple):
    """A run of prose, or inline code without its backticks."""

    text: str
    start: int
    is_code: bool
    # Whether it is in a link's label.
    in_label: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class DocParts:
    """Struck-out text, comments and frontmatter are in none of these. A file that is no doc has `text`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.text = document.text

    @cached_property
    def pieces(self) -> list[Piece]:
        pieces = []
        label_until = 0
        for node in self._nodes:
            in_label = node.start < label_until
            if node.kind == "Text":
                pieces.append(Piece(self.text[node.start : node.end], node.start, False, in_label))
            elif node.kind == "Code":
                pieces.append(self._code(node.start, node.end, in_label))
            elif node.kind in ("Link", "Image"):
                label_until = max(label_until, node.end)
            elif self._is_readable_html(node):
                spans = _CODE_SPAN.finditer(self.text, node.start, self._html_end(node))
                pieces += [self._code(span.start(), span.end(), in_label) for span in spans]
        return pieces

    @cached_property
    def code_spans(self) -> list[Piece]:
        return [each for each in self.pieces if each.is_code]

    @cached_property
    def code_blocks(self) -> list[tuple[str, Node]]:
        """Each with its language in lower case, which may be empty."""
        blocks = (node for node in self._nodes if node.kind == "CodeBlock")
        return [(re.split(r"[\s,{]", node.value.lower())[0], node) for node in blocks]

    @cached_property
    def trees(self) -> dict[Node, list[Tree]]:
        """Those that each code block draws."""
        return {block: list(trees_in(self.text, language, block)) for language, block in self.code_blocks}

    @cached_property
    def links(self) -> list[Reference]:
        """Those that lead into the repo."""
        links: list[Reference] = []
        for node in self._nodes:
            if node.kind in ("Link", "Image"):
                links += markdown_link(self.text, node)
            elif self._is_readable_html(node):
                links += html_links(self.text, node.start, self._html_end(node))
        return links

    @cached_property
    def urls(self) -> list[Reference]:
        """Those of files in hosted repos, in links, prose and code."""
        if "://" not in self.text:
            return []
        urls: list[Reference] = []
        for node in self._nodes:
            if node.kind in ("Link", "Image"):
                start = destination_start(self.text, node)
                urls += urls_in(self.text, start, start + len(node.value)) if start >= 0 else ()
            elif node.kind in ("Text", "Code", "CodeBlock") or self._is_readable_html(node):
                urls += urls_in(self.text, node.start, node.end)
        return urls

    @cached_property
    def paths(self) -> list[Reference]:
        """One in a link's label is the link's to answer for, and may be another repo's."""
        return [
            reference
            for piece in self.pieces
            if not piece.in_label and _may_hold_a_path(piece)
            for reference in paths_in(self.text, piece.start, piece.end, piece.is_code)
        ]

    @cached_property
    def _nodes(self) -> list[Node]:
        return list(self._outer_nodes())

    def _outer_nodes(self) -> Iterator[Node]:
        skipped_until = 0
        for node in self.document.nodes:
            if node.kind in _MAY_REFER and node.start >= skipped_until:
                yield node
                if node.kind in ("CodeBlock", "Strikethrough"):
                    skipped_until = node.end

    def _code(self, start: int, end: int, in_label: bool) -> Piece:
        raw = self.text[start:end]
        code = raw.strip("`").strip()
        return Piece(code, start + raw.find(code), True, in_label)

    def _is_readable_html(self, node: Node) -> bool:
        """Instructions are often wrapped in tags such as `<important>`, which hide them from the parser."""
        return node.kind in ("HtmlBlock", "InlineHtml") and not _NOT_FOR_READING.match(self.text, node.start)

    def _html_end(self, node: Node) -> int:
        fence = self.text.find("```", node.start, node.end)
        return fence if fence >= 0 else node.end


def _may_hold_a_path(piece: Piece) -> bool:
    text = piece.text
    if not piece.is_code:
        return "/" in text or _DOT_IN_A_WORD.search(text) is not None
    is_call = "(" in text and NAME_IN_CODE.fullmatch(text)
    return ("/" in text or "." in text or ":" in text) and not is_call
