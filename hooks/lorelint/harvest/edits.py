"""Insertions into Markdown that leave every character of the user's text where it was."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lorelint.harvest import markup
from lorelint.harvest.entry import Entry
from lorelint.harvest.labels import CARD_LABELS
from lorelint.markdown.nodes import Node

_SHORT_LABELS = (*CARD_LABELS, "category", "last updated", "demotion reason")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Insertions at one place keep their order."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice.start):
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def line_after(text: str, node: Node, line: str) -> Splice:
    """Directly below the node's last line."""
    end = text.index("\n", node.start + len(text[node.start : node.end].rstrip()))
    return Splice(end, end, "\n" + line)


def block_after(text: str, blocks: Sequence[Node], block: str) -> Splice:
    """Below the last of `blocks`, though above a closing rule."""
    last = next((node for node in reversed(blocks) if node.kind != "Rule"), blocks[-1])
    splice = line_after(text, last, "\n" + block.rstrip("\n"))
    is_crowded = text[splice.end + 1 : splice.end + 2] not in ("", "\n")
    return splice._replace(text=splice.text + "\n" * is_crowded)


def set_fields(card: Entry, values: dict[str, str]) -> list[Splice]:
    """By label as it is shown. A field that the card lacks goes below the last of its short ones."""
    text = card.document.text
    # Prose may run on below its line, and an empty label stands for what is below it.
    short = (field for label, field in card.fields.items() if field.value and label in _SHORT_LABELS)
    last = text.index("\n", max(field.end for field in [*short] or card.fields.values()))
    bullet = text[text.rfind("\n", 0, last) + 1 :][:2]
    bullet = bullet if bullet in ("- ", "* ", "+ ") else ""
    splices = []
    for label, value in values.items():
        if field := card.fields.get(label.lower()):
            splices.append(Splice(field.start, field.end, " " * (text[field.start - 1] != " ") + value))
        else:
            splices.append(Splice(last, last, f"\n{bullet}**{label}:** {value}"))
    return sorted(splices, key=lambda splice: splice.start == splice.end == last and splice.text[:1] == "\n")


def add_to_log(card: Entry, lines: list[str]) -> Splice:
    text, own = card.document.text, card.own_blocks
    log = [node for node in card.part_blocks("changelog") if node in own]
    if log and log[-1].kind == "List":
        return line_after(text, log[-1], "\n".join(lines))
    heading = [] if log else [f"{sub_heading(card)} Changelog\n"]
    return block_after(text, log or own, "\n".join(heading + lines))


def sub_heading(entry: Entry) -> str:
    return "#" * min(int(entry.heading.value) + 1 if entry.heading else 2, 6)


def fitted_row(table: Node, cells: Sequence[str]) -> str:
    """The user's table may have more columns than ours."""
    return markup.row(*cells, *[""] * (len(table.children[0].children) - len(cells)))
