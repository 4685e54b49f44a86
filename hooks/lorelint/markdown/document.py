"""One Markdown file, parsed as far as it is asked about."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from lorelint.errors import UnreadableError
from lorelint.markdown.nodes import Node, outermost, parse
from lorelint.markdown.outline import Section, build_outline

MAX_FRONTMATTER_BYTES = 64 * 1024
# The share of its lines that a doc keeps when it was moved and edited, rather than replaced.
SAME_DOC_SHARE = 0.5
# Up to three words, as in `Last updated by:`.
_KEY = r"\s*[\"']?[\w.$-]+(?: [\w.$-]+){0,2}[\"']?[ \t]*:(?!//)"
# `title =` or `[params]`.
_TOML_KEY = r"\s*(?:[\w.\"'-]+[ \t]*=|\[[\w.\[\]-]+\]\s*$)"


class Document:
    """`text` has LF endings and a final newline, however the file was saved. Lines count from 1."""

    def __init__(self, path: str, text: str, has_frontmatter: bool = True) -> None:
        self.path = path
        self.text = text if text.endswith("\n") or not text else text + "\n"
        block, self.body_start = _frontmatter(self.text) if has_frontmatter else ("", 0)
        self.metadata: dict[str, str | list[str]] = {}
        if len(block.encode()) > MAX_FRONTMATTER_BYTES:
            raise UnreadableError("has frontmatter over the limit of 64 KiB")
        if block:
            from lorelint.markdown.frontmatter import read_metadata

            self.metadata = read_metadata(block, is_toml=self.text.lstrip().startswith("+++"))

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    @property
    def line_count(self) -> int:
        return self.text.count("\n")

    @property
    def byte_count(self) -> int:
        return len(self.text.encode())

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    @cached_property
    def nodes(self) -> list[Node]:
        """The body's elements in order, with offsets into `text`."""
        return list(parse(self.text, self.body_start))

    @cached_property
    def outline(self) -> Section:
        """The root of the tree of headings. It has level 0 and no title, and holds the whole body."""
        if "nodes" in vars(self):
            return build_outline(self, [node for node in self.nodes if node.parent is None])
        return build_outline(self, list(outermost(self.text, self.body_start)))

    @cached_property
    def sections(self) -> list[Section]:
        """One for each heading, in order."""
        return list(self.outline.descendants())

    def parsed(self, block: Node) -> Node:
        """One of the outline's blocks with all that is inside it, which takes no parse of the others."""
        start = self.text.rfind("\n", 0, block.start) + 1
        nodes = list(parse(self.text[start : block.end]))
        for node in nodes:
            node.start, node.end = node.start + start, node.end + start
        return nodes[0] if nodes else block

    def field(self, key: str) -> str:
        """A frontmatter value as one line of text; empty if there is none."""
        value = self.metadata.get(key, "")
        text = " ".join((", ".join(value) if isinstance(value, list) else value).split())
        return "" if text in ("null", "~") else text

    def field_list(self, key: str) -> list[str]:
        """A frontmatter list, which may also be written as text with commas."""
        value = self.metadata.get(key, "")
        if isinstance(value, str):
            text = self.field(key)
            text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
            # A comma inside braces belongs to a glob.
            value = re.findall(r"(?:\{[^{}]*\}|[^,])+", text)
        return [item for each in value if (item := each.strip().strip("\"'"))]

    def field_line(self, key: str) -> int | None:
        head = self.text[: self.body_start]
        match = re.search(rf"^[\"']?{re.escape(key)}[\"']?[ \t]*[:=]", head, re.IGNORECASE | re.MULTILINE)
        return self.line_at(match.start()) if match else None

    def share_of(self, earlier: "Document") -> float:
        """How many of the lines in `earlier`'s body are in this one's, from 0 to 1."""
        return len(earlier._body_lines & self._body_lines) / max(len(earlier._body_lines), 1)

    @cached_property
    def _body_lines(self) -> set[str]:
        return set(self.body.split("\n")) - {""}


def _frontmatter(text: str) -> tuple[str, int]:
    """The block between the fences, and where the body starts. Prose between two rules is body."""
    opening = re.match(r"\s*(---|\+\+\+)[ \t]*\n", text)
    if not opening:
        return "", 0
    closing = re.compile(rf"^{re.escape(opening[1])}+[ \t]*\n", re.MULTILINE).search(text, opening.end())
    if not closing:
        return "", 0
    block = text[opening.end() : closing.start()]
    first = next((line for line in block.split("\n") if line.strip() and not line.startswith("#")), None)
    is_mapping = re.match(_KEY if opening[1] == "---" else _TOML_KEY, first) if first else not block.strip()
    return (block, closing.end()) if is_mapping else ("", 0)
