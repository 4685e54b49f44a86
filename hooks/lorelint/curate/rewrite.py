"""A learnings file without its entries, filled again for as long as its caps allow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT, capped_sections
from lorelint.knowledge.entries import Block, blocks_in, qualifies, says_something
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.prose import ends_in_colon

# The lines of a block that is not from the file.
NEW = range(0)
# A longer heading says something itself, and is kept like prose.
_MAX_LABEL_WORDS = 6


class Slot(NamedTuple):
    """A heading or some prose. Entries follow it."""

    block: Block
    # The capped section that its entries are in.
    section: str | None = None
    level: int = 0
    opens_section: bool = False
    # It goes when nothing is left below it.
    is_optional: bool = False


class Size(NamedTuple):
    lines: int
    bytes: int
    sections: Counter[str]


# An entry, and the number of the post that it follows.
Placed = tuple[int, Block]


class Outline:
    def __init__(self, document: Document, keep_headings: bool) -> None:
        self.keep_headings = keep_headings
        blocks = blocks_in(document)
        self._above = {below.lines: above for above, below in pairwise(blocks)}
        self.slots = [Slot(Block("prose", "", NEW))]
        followed: dict[Block, Slot] = {}
        for block, post in zip(blocks, _slots(document, blocks, keep_headings), strict=True):
            if block.kind == "entry":
                followed[block] = self.slots[-1]
            elif block.kind != "placeholder" or keep_headings:
                self.slots.append(post)
        if not keep_headings:
            self._add_missing_sections()
        numbers = {post: number for number, post in enumerate(self.slots)}
        self.homes = {entry: numbers[post] for entry, post in followed.items()}
        self._closed = {number for entry, number in self.homes.items() if entry.under}
        self._closed.update(number for number, post in enumerate(self.slots) if _is_closed(post))
        below_headings = [
            each for each in blocks[1:] if each.is_list_item and self._above[each.lines].kind == "heading"
        ]
        self._spaces_headings = all(
            self._gap_as_written(self._above[each.lines], each) for each in below_headings
        )

    def end_of(self, section: str) -> int | None:
        """The last post of a section before its sub-headings, short of any list that a line introduces."""
        start = next(
            (n for n, post in enumerate(self.slots) if post.opens_section and post.section == section), None
        )
        if start is None:
            return None
        later = range(start + 1, len(self.slots))
        end = next((number for number in later if self.slots[number].level), len(self.slots))
        return self.open_post(range(start, end))

    def open_post(self, numbers: range) -> int:
        """The last of them that any entry can follow and still say the same."""
        return next((number for number in reversed(numbers) if number not in self._closed), numbers[0])

    def render(self, entries: Iterable[Placed], tight: bool) -> tuple[str, Size]:
        """`tight` leaves out every blank line that Markdown can do without."""
        parts: list[str] = []
        sections: Counter[str] = Counter()
        previous, previous_section = None, None
        for block, section in self._sequence(entries):
            gap = self._gap(previous, block, tight) if previous else 0
            parts.append("\n" * gap + block.text + "\n")
            if section:
                sections[section] += block.text.count("\n") + 1 + gap * (section == previous_section)
            previous, previous_section = block, section
        text = "".join(parts)
        return text, Size(text.count("\n"), len(text.encode()), sections)

    def dropped_headings(self, entries: Iterable[Placed]) -> list[str]:
        shown = {block for block, _ in self._sequence(entries)}
        return [post.block.text.strip("# ") for post in self.slots if post.level and post.block not in shown]

    def _sequence(self, entries: Iterable[Placed]) -> list[tuple[Block, str | None]]:
        by_post: dict[int, list[Block]] = defaultdict(list)
        for number, entry in sorted(entries, key=lambda each: each[1].lines.start or float("inf")):
            by_post[number].append(entry)
        backwards: list[tuple[Block, str | None]] = []
        # The level of the heading that comes next; past all levels if that is an entry or prose.
        next_level = 0
        for number, post in reversed(list(enumerate(self.slots))):
            following = by_post.get(number, [])
            backwards += [(entry, post.section) for entry in reversed(following)]
            next_level = 7 if following else next_level
            is_replaced = post.block.kind == "placeholder" and any(each.lines == NEW for each in following)
            if post.block.text and not is_replaced and not (post.is_optional and next_level <= post.level):
                backwards.append((post.block, None if post.opens_section else post.section))
                next_level = post.level or 7
        return backwards[::-1]

    def _gap(self, above: Block, below: Block, tight: bool) -> int:
        needed = int(not (below.is_list_item and (above.is_list_item or above.kind == "heading")))
        if below.lines and self._above.get(below.lines) == above:
            written = self._gap_as_written(above, below)
            return min(written, needed) if tight else written
        return needed or int(above.kind == "heading" and self._spaces_headings and not tight)

    def _gap_as_written(self, above: Block, below: Block) -> int:
        return below.lines.start - above.lines.stop

    def _add_missing_sections(self) -> None:
        """Last in the file, where none of its own headings can fall inside them."""
        openers = {post.section: post for post in reversed(self.slots) if post.opens_section}
        level = next((post.level for post in openers.values()), 2)
        for name in (CORE, TASK_RELEVANT):
            if name not in openers:
                later = openers.get(TASK_RELEVANT)
                position = self.slots.index(later) if later else len(self.slots)
                self.slots.insert(
                    position, Slot(Block("heading", f"{'#' * level} {name}", NEW), name, level, True)
                )


def _is_closed(post: Slot) -> bool:
    if post.level:
        return post.level > 1 and not post.opens_section and qualifies(post.block.text)
    last = post.block.text.rpartition("\n")[2]
    return ends_in_colon(last) or (last.endswith("**") and qualifies(last))


def _slots(document: Document, blocks: list[Block], keep_headings: bool) -> Iterator[Slot]:
    headings = {section.heading_line: section for section in document.sections}
    capped = capped_sections(document)
    openers = {section.heading_line: name for name, section in capped}
    inside = {line: name for name, section in capped for line in section.lines}
    for number, block in enumerate(blocks):
        line = block.lines.start
        if block.kind != "heading":
            yield Slot(block, inside.get(line))
        elif line in openers:
            yield Slot(block, openers[line], headings[line].level, opens_section=True)
        else:
            is_title = headings[line].level == 1 or (number == 0 and "learnings" in block.text.lower())
            # A line above `---` is a heading too, though its author may have meant a divider.
            is_short = len(block.lines) == 1 and len(re.findall(r"\w+", block.text)) <= _MAX_LABEL_WORDS
            is_label = is_short and not (is_title or says_something(block.text))
            yield Slot(
                block, inside.get(line), headings[line].level, is_optional=is_label and not keep_headings
            )


class Limits:
    """The caps of one learnings file, less those whose rule is turned off."""

    def __init__(self, project: Project, path: str) -> None:
        caps = project.config.caps_for(path)

        def cap(rule: str, value: int) -> float:
            is_off = project.config.severity_of(Diagnostic(f"caps/{rule}", path, None, "")) == "off"
            return float("inf") if is_off else value

        self.lines = cap("learnings", caps.learnings_lines)
        self.bytes = cap("bytes", caps.learnings_bytes)
        sections = {CORE: caps.core_lines, TASK_RELEVANT: caps.task_relevant_lines}
        self.sections = {name: cap("learnings-section", lines) for name, lines in sections.items()}

    def broken_by(self, size: Size) -> str | None:
        measures = [(size.lines, self.lines, "lines"), (size.bytes, self.bytes, "bytes")]
        measures += [(size.sections[name], cap, f"lines of {name}") for name, cap in self.sections.items()]
        return next(
            (f"{used:,} {unit}, and the cap is {cap:,}" for used, cap, unit in measures if used > cap), None
        )

    def broken_in(self, document: Document) -> str | None:
        sections: Counter[str] = Counter()
        for name, section in capped_sections(document):
            sections[name] += len(section.lines)
        return self.broken_by(Size(document.line_count, document.byte_count, sections))


class NewLearnings:
    def __init__(self, document: Document, limits: Limits, keep_headings: bool) -> None:
        self.outline = Outline(document, keep_headings)
        self.limits = limits
        self.placed: list[Placed] = []
        self._ends = {name: self.outline.end_of(name) for name in (CORE, TASK_RELEVANT)}
        self._lines = self._size([]).lines
        # Set if no choice of entries can meet the caps.
        self.overfull_with_prose = limits.broken_by(self._size([]))

    def take(self, entry: Block, sections: tuple[str, ...]) -> bool:
        """Leave it where it is, or put it in the first of `sections` in which it fits."""
        post = self.place_for(entry, sections)
        if post is not None:
            self.placed.append((post, entry))
            self._lines = self._size(self.placed).lines
        return post is not None

    def place_for(self, entry: Block, sections: tuple[str, ...]) -> int | None:
        # Taking an entry frees at most the line of a placeholder, so this spares most tries.
        if self._lines + entry.text.count("\n") > self.limits.lines:
            return None
        sizes = ((post, self._size([*self.placed, (post, entry)])) for post in self._places(entry, sections))
        return next((post for post, size in sizes if not self.limits.broken_by(size)), None)

    def text(self) -> str:
        text, size = self.outline.render(self.placed, tight=False)
        return self.outline.render(self.placed, tight=True)[0] if self.limits.broken_by(size) else text

    def _size(self, entries: list[Placed]) -> Size:
        return self.outline.render(entries, tight=True)[1]

    def _places(self, entry: Block, sections: tuple[str, ...]) -> list[int]:
        """Where its author put it, if that is a capped section or below a line that introduces it."""
        slots, home = self.outline.slots, self.outline.homes.get(entry)
        ends = [self._ends[name] for name in sections]
        if home is not None and (entry.under or self.outline.keep_headings):
            places: list[int | None] = [home]
        elif self.outline.keep_headings:
            last = max(self.outline.homes.values(), default=len(slots) - 1)
            places = [*ends, self.outline.open_post(range(last + 1))]
        else:
            stays = home is not None and (slots[home].section or _introduces(slots[home], entry))
            places = [home if stays else None, *ends]
        return [place for place in dict.fromkeys(places) if place is not None]


def _introduces(post: Slot, entry: Block) -> bool:
    """A heading titles a paragraph, or states what bullets explain. A colon opens a list."""
    if post.level:
        return post.level > 1 and (entry.content == entry.text or says_something(post.block.text))
    return ends_in_colon(post.block.text)
