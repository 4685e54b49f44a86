"""Something that the toolkit already holds: a card, a skill, a section, a table row or a list item."""

import posixpath
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lorelint.harvest.findings import distinct
from lorelint.harvest.findings_format import share
from lorelint.harvest.vocabulary import BADGES, LEVELS
from lorelint.knowledge.agents import is_skill
from lorelint.knowledge.card_lines import CARD_LABELS, LOG_LINE, label_of, labelled_values
from lorelint.markdown.document import Document
from lorelint.markdown.escape import unescape_markdown
from lorelint.markdown.nodes import Node
from lorelint.text import one_line
from lorelint.wording.words import words

NOTE_HEADING = re.compile(r"(?:Variant|Merged): (.+)")
_LEVEL = "(alpha|beta|stable)"
# `"Outbox" alpha -> beta — evidence: it worked`
_STEP = re.compile(rf'(?:"(?:[^"]*)" +|[^"]*?){_LEVEL} *(?:->|→|=>) *{_LEVEL}\b(.*)', re.IGNORECASE)
# What toolkits that were not written as cards call the levels.
_OTHER_LEVELS = {"alpha": "experimental|draft|prototype", "stable": "production|proven|mature"}


class LevelChange(NamedTuple):
    is_promotion: bool
    start: str
    end: str
    grounds: str


class CardLog(NamedTuple):
    # Empty where the card does not say.
    first_level: str
    steps: list[LevelChange]
    # The reason for each overridden gate.
    overrides: dict[str, str]
    merged_titles: list[str]
    # It was in place before it was a card, so it never met the gates, and its first level is on trust.
    is_adopted: bool
    # The other projects whose harvests gave the same finding.
    seen_in: list[str]


def read_log(lines: Iterable[str]) -> CardLog:
    first_level, is_adopted, steps, merged, seen_in = "", False, [], [], []
    overrides: dict[str, str] = {}
    for kind, rest in (match.groups() for line in lines if (match := LOG_LINE.match(line))):
        rest = rest.strip()
        level = re.match(rf"as {_LEVEL}", rest, re.IGNORECASE)
        if level and (kind == "EXTRACTED" or (kind == "ADOPTED" and not first_level)):
            first_level, is_adopted = level[1].lower(), kind == "ADOPTED"
        elif kind == "SEEN" and (seen := re.match(r'in (.+?), as "', rest)):
            seen_in.append(seen[1])
        elif kind == "OVERRIDDEN" and (gates := re.match(r"((?:G[1-8][, ]*)+)(.*)", rest, re.IGNORECASE)):
            overrides |= dict.fromkeys(re.findall(r"G\d", gates[1].upper()), _grounds(gates[2]))
        elif kind == "MERGED" and (title := re.match(r'"([^"]+)"', rest)):
            merged.append(title[1])
        elif kind in ("PROMOTED", "DEMOTED") and (step := _STEP.match(rest)):
            steps.append(LevelChange(kind == "PROMOTED", step[1].lower(), step[2].lower(), _grounds(step[3])))
    return CardLog(first_level, steps, overrides, merged, is_adopted, seen_in)


def prose_lines(blocks: Iterable[Node]) -> Iterator[str]:
    """The lines of paragraphs and lists as a reader sees them. Code blocks are left out."""
    for block in blocks:
        if block.kind in ("Paragraph", "List"):
            text = "".join(_seen(node) for node in block.walk() if not node.inside("CodeBlock"))
            yield from map(one_line, text.split("\n"))


def quoted(name: str) -> str:
    return '"' + name.replace('"', "'") + '"'


def _seen(node: Node) -> str:
    if node.kind in ("Text", "Code"):
        return node.value
    return "\n" if node.kind in ("SoftBreak", "HardBreak", "Item", "Paragraph") else ""


def _grounds(text: str) -> str:
    return re.sub(r"(?i)^[ :,—–-]*(?:(?:evidence|validation|reason):)?", "", text).strip()


class CardField(NamedTuple):
    value: str
    # Of the value, in the document's text.
    start: int
    end: int


class ToolkitEntry:
    def __init__(self, document: Document, name: str, category: str, blocks: Sequence[Node]) -> None:
        """`blocks` are the top-level ones that it covers, or the one row or item that it is."""
        self.document = document
        self.path = document.path
        self.name = name
        self.category = category
        self.blocks = blocks
        self.heading = blocks[0] if blocks and blocks[0].kind == "Heading" else None
        # Set if it is a file of its own.
        self.file_name = ""
        # What stands in for a part that it has no heading for.
        self.summary = ""
        self.trigger = ""
        # A row's cell in the Maturity column.
        self.maturity_cell: CardField | None = None
        # What else stands for a card: the file that it was placed as, and rows and items that name it.
        self.aliases: list[ToolkitEntry] = []

    @property
    def line(self) -> int:
        return self.document.line_at(self.blocks[0].start) if self.blocks else 1

    @property
    def is_section(self) -> bool:
        return bool(self.heading or self.file_name)

    @property
    def source(self) -> str:
        return self._source(self.blocks)

    @cached_property
    def own_blocks(self) -> Sequence[Node]:
        """Its blocks, less a closing rule or a later section, and all below that."""
        last_field = max((field.start for field in self.fields.values()), default=0)
        level = int(self.heading.value) if self.heading else 0
        end = None
        for at, node in enumerate(self.blocks[1:], 1):
            if node.kind == "Heading" and label_of(node.text):
                end = None
            elif node.kind == "Heading" and int(node.value) <= level:
                return self.blocks[: end or at]
            elif node.kind == "Rule" and node.start > last_field:
                end = end or at
        return self.blocks[:end]

    @cached_property
    def wording(self) -> Hashable:
        """The same after a formatter's run, a move, or an edit to the comments and the text around it."""
        texts = (self._source([node]) for node in self.own_blocks)
        said = words(" ".join(text for text in texts if not text.startswith("<!--")))
        fields = [(label, one_line(self.value(label))) for label in self.fields]
        return (*said, *fields, *filter(None, [*self._parts, *self._columns]), repr(self.log))

    @cached_property
    def head(self) -> Sequence[Node]:
        """The blocks before its first sub-heading."""
        body = self.blocks[1:] if self.heading else self.blocks
        for at, node in enumerate(body):
            if node.kind == "Heading":
                return body[:at]
        return body

    @cached_property
    def fields(self) -> dict[str, CardField]:
        """The `**Label:** value` pairs of its head."""
        fields: dict[str, CardField] = {}
        for node in self.head:
            if node.kind in ("Paragraph", "List"):
                for label, value, start, end in labelled_values(self.document.text, node.start, node.end):
                    fields.setdefault(label, CardField(value, start, end))
        return fields

    @property
    def is_card(self) -> bool:
        """One label alone, such as Maturity, is common in ordinary skills and older toolkits."""
        return len(self.fields.keys() & CARD_LABELS) >= 2

    def value(self, label: str) -> str:
        """A field, without its markup."""
        return _plain(self.fields[label].value) if label in self.fields else ""

    def part(self, label: str) -> str:
        """The Markdown under a sub-heading, after a label or in a table's column."""
        if blocks := self._parts.get(label):
            return self._source(blocks)
        if label in self.fields:
            return self.fields[label].value or self._after(self.fields[label])
        return self._columns.get(label, "")

    @cached_property
    def content(self) -> str:
        return self.part("description") or self.summary or self._source(self._unlabelled)

    @property
    def when_to_use(self) -> str:
        return self.part("when to use") or self.trigger

    @property
    def maturity(self) -> str:
        """Empty if it names no level."""
        value = self.maturity_text.lower()
        named = [level for level in LEVELS if re.search(rf"\b{level}\b", value)]
        named = named or [level for level in LEVELS if value == BADGES[level]]
        if not named and (not self.is_card or self.log.is_adopted):
            named = [level for level, other in _OTHER_LEVELS.items() if re.match(rf"\W*(?:{other})\b", value)]
        return named[0] if len(named) == 1 else ""

    @property
    def maturity_text(self) -> str:
        return self.maturity_cell.value if self.maturity_cell else self.value("maturity")

    @property
    def placed_in(self) -> str:
        """The path of the skill, command or rule that this card keeps the records of."""
        link = re.search(r"\]\(<?(.+?)>?\)$", self.value("placed in"))
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), link[1])) if link else ""

    @property
    def call_name(self) -> str:
        """What an agent calls it. Empty if it is no file, and was placed as none."""
        return self.file_name or (name_of_file(self.placed_in) if self.placed_in else "")

    @property
    def confidence(self) -> float | None:
        try:
            return share(self.value("confidence").partition(" (")[0])
        except ValueError:
            return None

    @property
    def used_in(self) -> list[str]:
        listed = re.sub(r"(?m)^\s*[-*+] ", ",", _plain(self.part("used in")))
        value = self.value("used in") or listed or self.value("extracted from")
        # A comma in a remark, as in `shop (web, mobile)`, parts no projects.
        return distinct(re.findall(r"(?:\([^()]*\)|[^,;])+", value.replace("(source project)", "")))

    @cached_property
    def log(self) -> CardLog:
        has_log = "ED:" in self.source or "EN:" in self.source
        return read_log(
            prose_lines(map(self.document.parsed, self.blocks) if self.is_section else self.blocks)
            if has_log
            else ()
        )

    @cached_property
    def titles(self) -> list[str]:
        """Its own, and those of the findings that were merged into it."""
        # A file's name is no title: another card that wants the name is a collision, not a duplicate.
        own = [self.name] if self.heading or not self.file_name else []
        source = self.source
        if not any(mark in source for mark in ("MERGED:", "Merged:", "Variant:")):
            return own
        notes = (NOTE_HEADING.match(node.text) for node in self.blocks[1:] if node.kind == "Heading")
        return [*own, *self.log.merged_titles, *(note[1] for note in notes if note)]

    def part_blocks(self, label: str) -> list[Node]:
        return self._parts.get(label, [])

    @cached_property
    def _parts(self) -> dict[str, list[Node]]:
        parts: dict[str, list[Node]] = {}
        blocks: list[Node] = []
        level = 7
        for node in self.blocks[1:] if self.heading else self.blocks:
            if node.kind == "Heading" and ((label := label_of(node.text)) or int(node.value) <= level):
                blocks, level = [], int(node.value)
                parts.setdefault(label, blocks)
            elif node.kind != "Rule":
                blocks.append(node)
        return parts

    @cached_property
    def _columns(self) -> dict[str, str]:
        parsed = (self.document.parsed(node) for node in self.head if node.kind == "Table")
        tables = (table.children for table in parsed if len(table.children) > 1)
        cells = (pair for head, row, *_ in tables for pair in zip(head.children, row.children, strict=False))
        return {label_of(title.text.rpartition(":")[2]): cell.text.strip() for title, cell in cells}

    @property
    def _unlabelled(self) -> list[Node]:
        starts = [field.start for field in self.fields.values()]
        prose = (node for node in self.blocks if node.kind not in ("Heading", "Rule", "HtmlBlock"))
        return [node for node in prose if not any(node.start <= start <= node.end for start in starts)]

    def _after(self, field: CardField) -> str:
        """A label with nothing beside it stands for the lines or the block below it."""
        around = next(at for at, node in enumerate(self.head) if node.end >= field.end)
        rest = self.document.text[field.end : self.head[around].end]
        below = re.split(r"\n(?:[-*+] )?\*\*", rest)[0] if rest.strip() else ""
        following = [] if rest.strip() else self.head[around + 1 : around + 2]
        return below.strip() or re.sub(r"(?s)^\*\*[^*\n]+(?::\*\*|\*\*:).*", "", self._source(following))

    def _source(self, blocks: Sequence[Node]) -> str:
        return self.document.text[blocks[0].start : blocks[-1].end].strip() if blocks else ""


def _plain(markdown: str) -> str:
    if "\\" not in markdown:
        return markdown.replace("`", "").strip()
    return unescape_markdown(re.sub(r"(\\.)|`", r"\1", markdown)).strip()


def with_plain_headings(text: str) -> str:
    """A no-break space after the marks is a slip of the keyboard. Every offset stays as it was."""
    return re.sub("(?m)^( {0,3}#{1,6})\xa0", r"\1 ", text) if "#\xa0" in text else text


def name_of_file(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.basename(folder) if is_skill(path) else name.partition(".")[0]
