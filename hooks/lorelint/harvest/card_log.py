"""The lines in which a card records its own history, so that the check needs nothing but the card."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lorelint.markdown.nodes import Node
from lorelint.text import one_line

LOG_LINE = re.compile(
    r"^[-*+ ]*(?:\d{4}-\d\d-\d\d\S*[ :—–-]*)?(EXTRACTED|OVERRIDDEN|PROMOTED|DEMOTED|MERGED):(.*)",
    re.MULTILINE,
)
_LEVEL = "(alpha|beta|stable)"
_STEP = re.compile(rf'(?:"(?:[^"]*)" +|[^"]*?){_LEVEL} *(?:->|→|=>) *{_LEVEL}\b(.*)', re.IGNORECASE)


class Step(NamedTuple):
    is_promotion: bool
    start: str
    end: str
    grounds: str


class Log(NamedTuple):
    # Empty where the card does not say.
    first_level: str
    steps: list[Step]
    # The reason for each overridden gate.
    overrides: dict[str, str]
    merged_titles: list[str]


def read_log(lines: Iterable[str]) -> Log:
    first_level, steps, merged = "", [], []
    overrides: dict[str, str] = {}
    for kind, rest in (match.groups() for line in lines if (match := LOG_LINE.match(line))):
        rest = rest.strip()
        if kind == "EXTRACTED" and (level := re.match(rf"as {_LEVEL}", rest, re.IGNORECASE)):
            first_level = level[1].lower()
        elif kind == "OVERRIDDEN" and (gates := re.match(r"((?:G[1-8][, ]*)+)(.*)", rest, re.IGNORECASE)):
            overrides |= dict.fromkeys(re.findall(r"G\d", gates[1].upper()), _grounds(gates[2]))
        elif kind == "MERGED" and (title := re.match(r'"([^"]+)"', rest)):
            merged.append(title[1])
        elif kind in ("PROMOTED", "DEMOTED") and (step := _STEP.match(rest)):
            steps.append(Step(kind == "PROMOTED", step[1].lower(), step[2].lower(), _grounds(step[3])))
    return Log(first_level, steps, overrides, merged)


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
