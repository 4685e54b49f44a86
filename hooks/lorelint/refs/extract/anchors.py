"""The anchors that GitHub gives a Markdown file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.refs.patterns import regex

# `## Setup {#install}`, as site generators read it.
_NAMED = regex(r"\{#([\w-]+)\}")
_MAY_ANCHOR = regex(r"^(?:[ >]*#.*|.+\n(?:=+|-+) *$|.*<[A-Za-z].*)", re.MULTILINE)
_LINE_RANGE = regex(r"L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?")
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ALWAYS = ("top", "readme")
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
# Letters in circles and squares, which Unicode files under symbols.
_ENCLOSED_LETTER = regex("[\u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]")


class _Page(HTMLParser):
    """A doc's headings, in Markdown and in HTML, and the names that its HTML gives."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        # Each title, and whether it is in Markdown.
        self.titles: list[tuple[str, bool]] = []
        self.names: list[str] = []
        self._open_title: str | None = None
        for node in document.nodes:
            if node.kind == "Heading":
                self.titles.append(("".join(_shown_text(node)), True))
                self.names += _NAMED.findall(node.text)
            elif node.kind in ("HtmlBlock", "InlineHtml"):
                # `<![` begins no element, and the parser raises an error at some such text.
                self.feed(document.text[node.start : node.end].replace("<![", "<!"))
                self.reset()
            elif node.kind in ("Text", "Code"):
                self.handle_data(node.value)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.names += [
            value for key, value in attrs if value and (key == "id" or (tag, key) == ("a", "name"))
        ]
        if tag in _HEADING_TAGS:
            self._open_title = ""

    def handle_data(self, data: str) -> None:
        if self._open_title is not None:
            self._open_title += data

    def handle_endtag(self, tag: str) -> None:
        if tag in _HEADING_TAGS and self._open_title is not None:
            self.titles.append((self._open_title, False))
            self._open_title = None

    def numbered(self) -> Iterator[tuple[str, bool]]:
        """A repeated anchor gets the next number that no heading above has taken."""
        taken, repeats = set(), Counter[str]()
        for title, is_markdown in self.titles:
            name = anchor = slug(title)
            while anchor in taken:
                repeats[name] += 1
                anchor = f"{name}-{repeats[name]}"
            taken.add(anchor)
            yield anchor, is_markdown


def anchors_of(document: Document) -> set[str]:
    page = _Page(document)
    named = (name.lower().removeprefix("user-content-") for name in page.names)
    return {anchor for anchor, _ in page.numbered()}.union(named, _ALWAYS)


def heading_anchors(document: Document) -> list[str]:
    """One for each Markdown heading, in order."""
    return [anchor for anchor, is_markdown in _Page(document).numbered() if is_markdown]


def anchors_in(text: str) -> set[str]:
    """From the lines that may hold one. Parsing each past version of a long doc whole would be felt."""
    outline = "\n\n".join(line.lstrip() for line in _MAY_ANCHOR.findall(text))
    return anchors_of(Document("", outline, has_frontmatter=False))


def as_in_mkdocs(anchor: str) -> str:
    """Where an emoji or a sign was dropped, GitHub keeps a hyphen for each space, and MkDocs does not."""
    return re.sub("-+", "-", anchor).strip("-")


def slug(title: str) -> str:
    return "".join(filter(_is_kept, title.lower())).replace(" ", "-")


def has_anchor(anchors: set[str], written: str) -> bool:
    """GitHub forgives case. A range of lines, or text to search for, needs no heading."""
    wanted = written.lower().removeprefix("user-content-")
    return wanted in anchors or wanted.startswith(":~:") or _LINE_RANGE.fullmatch(written) is not None


def _is_kept(character: str) -> bool:
    is_word = unicodedata.category(character).startswith(_KEPT_CATEGORIES)
    return is_word or character in " -" or _ENCLOSED_LETTER.match(character) is not None


def _shown_text(heading: Node) -> Iterator[str]:
    """An image's description is not part of it."""
    return (
        node.value for node in heading.walk() if node.kind in ("Text", "Code") and not node.inside("Image")
    )
