"""A learnings file without its entries, filled again for as long as its caps allow."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from lorelint.curate.agents import Learner
from lorelint.curate.lessons import subject_of, subjects_by_line
from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.budget import loaded_lines
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT, capped_sections
from lorelint.knowledge.entries import Block, blocks_in, is_plain_title, qualifying_lead_in, says_something
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.prose import ends_in_colon

# "sort" moves entries into Core and Task-Relevant. The others move none, and "keep" drops no heading either.
Arrangement = Literal["sort", "leave", "keep"]
# The lines of a block that is not from the file.
NEW = range(0)
# Deeper than any heading.
_BODY = 7


class Size(NamedTuple):
    lines: int
    bytes: int
    sections: Counter[str]


def memory_size(document: Document) -> tuple[int, int]:
    """The lines and bytes of a MEMORY.md that count against its caps."""
    loaded = loaded_lines(document, drops_comments=True, body_only=True).values()
    return len(loaded), len("".join(loaded).encode())


class LearningsCaps:
    """The caps of one file, less those whose rule is turned off."""

    def __init__(self, project: Project, agent: Learner, document: Document) -> None:
        caps = project.config.caps_for(agent.learnings)

        def cap(rule: str, value: int) -> float:
            is_off = (
                project.config.severity_of(Diagnostic(f"caps/{rule}", agent.learnings, None, "")) == "off"
            )
            return math.inf if is_off else value

        self.sections: dict[str, float] = {}
        if agent.is_memory:
            # Frontmatter and comments do not count, and they stay.
            lines, size = memory_size(document)
            self.lines = cap("cut-off", caps.memory_lines + document.line_count - lines)
            self.bytes = cap("cut-off", caps.memory_bytes + document.byte_count - size)
        else:
            self.lines = cap("learnings", caps.learnings_lines)
            self.bytes = cap("bytes", caps.learnings_bytes)
            self.sections[CORE] = cap("learnings-section", caps.core_lines)
            self.sections[TASK_RELEVANT] = cap("learnings-section", caps.task_relevant_lines)

    def broken_by(self, size: Size) -> str | None:
        measures = [(size.lines, self.lines, "lines"), (size.bytes, self.bytes, "bytes")]
        measures += [(size.sections[name], cap, f"lines of {name}") for name, cap in self.sections.items()]
        broken = (f"{used:,} {unit}, and the cap is {cap:,}" for used, cap, unit in measures if used > cap)
        return next(broken, None)

    def broken_in(self, document: Document) -> str | None:
        sections: Counter[str] = Counter()
        for name, section in capped_sections(document):
            sections[name] += len(section.lines)
        return self.broken_by(Size(document.line_count, document.byte_count, sections))


class Slot:
    """A heading or some prose, and the entries that follow it."""

    def __init__(self, block: Block, section: str | None = None, level: int = 0, subject: str = "") -> None:
        self.block = block
        # The capped section that its entries are in.
        self.section = section
        self.level = level
        # What the headings above its entries say about them.
        self.subject = subject
        self.opens_section = False
        # It goes when nothing is left below it.
        self.is_optional = False
        # An entry from elsewhere would say something else here.
        prose = "" if level else block.text
        self.is_closed = bool(subject or ends_in_colon(prose) or qualifying_lead_in(prose))
        self.entries: list[Block] = []


class NewLearnings:
    def __init__(self, document: Document, caps: LearningsCaps, arrangement: Arrangement) -> None:
        self.caps = caps
        self.arrangement = arrangement
        blocks = blocks_in(document)
        self._above = {below.lines: above for above, below in pairwise(blocks)}
        self._slots = [Slot(Block("prose", "", NEW))]
        self._homes: dict[Block, Slot] = {}
        for block, slot in zip(blocks, self._slots_of(document, blocks), strict=True):
            if block.kind == "entry":
                self._homes[block] = self._slots[-1]
                self._slots[-1].is_closed |= bool(block.under)
            elif block.kind != "placeholder" or arrangement != "sort":
                self._slots.append(slot)
        if arrangement == "sort":
            self._add_missing_sections()
        pairs = (pair for pair in pairwise(blocks) if pair[0].kind == "heading" and pair[1].is_list_item)
        self._spaces_headings = all(below.lines.start > above.lines.stop for above, below in pairs)
        size = self._render(tight=True)[1]
        self._lines = size.lines
        # Set if no choice of entries can meet the caps.
        self.overfull_with_prose = caps.broken_by(size)

    @property
    def entries(self) -> list[Block]:
        return [entry for slot in self._slots for entry in slot.entries]

    def take(self, entry: Block, subject: str, sections: tuple[str, ...]) -> bool:
        """Leave it where it is, or put it in the first of `sections` in which it fits."""
        # Taking an entry frees at most the line of a placeholder, so this spares most tries.
        if self._lines + entry.text.count("\n") > self.caps.lines:
            return False
        for slot in self._places(entry, subject, sections):
            slot.entries.append(entry)
            size = self._render(tight=True)[1]
            if not self.caps.broken_by(size):
                self._lines = size.lines
                return True
            slot.entries.pop()
        return False

    def text(self) -> str:
        """Blank lines that Markdown can do without go only if the caps call for it."""
        text, size = self._render(tight=False)
        return self._render(tight=True)[0] if self.caps.broken_by(size) else text

    def _places(self, entry: Block, subject: str, sections: tuple[str, ...]) -> Iterator[Slot]:
        home = self._homes.get(entry)
        if home and (home.subject or entry.under or self.arrangement != "sort"):
            yield home
            return
        if home and (home.section or ends_in_colon(home.block.text)):
            yield home
        ends = [self._open_slot(part) for name in sections if (part := self._section_start(name))]
        if self.arrangement != "sort":
            last = max(map(self._slots.index, self._homes.values()), default=len(self._slots) - 1)
            ends.append(self._open_slot(self._slots[: last + 1]))
        for end in ends:
            yield self._slot_for(subject, end) if subject else end

    def _section_start(self, name: str) -> list[Slot]:
        """Its heading and its prose, up to the next heading."""
        found: list[Slot] = []
        for slot in self._slots:
            if found and slot.level:
                break
            if found or (slot.opens_section and slot.section == name):
                found.append(slot)
        return found

    def _open_slot(self, slots: list[Slot]) -> Slot:
        """The last of them that any entry can follow and still say the same."""
        return next((slot for slot in reversed(slots) if not slot.is_closed), slots[0])

    def _slot_for(self, subject: str, near: Slot) -> Slot:
        """Below the heading that a copy comes with. A new one goes just before a heading of the file."""
        for slot in self._slots:
            if slot.level and slot.subject == subject and slot.section == near.section:
                return slot
        # Outside a capped section it is no sub-heading, or it would take on another's subject.
        opener = self._section_start(near.section)[0] if near.section else None
        level = min(opener.level + 1, 6) if opener else 2
        later = range(self._slots.index(near) + 1, len(self._slots))
        position = next((n for n in later if 0 < self._slots[n].level <= level), len(self._slots))
        slot = Slot(Block("heading", f"{'#' * level} {subject}", NEW), near.section, level, subject)
        slot.is_optional = True
        self._slots.insert(position, slot)
        return slot

    def _slots_of(self, document: Document, blocks: list[Block]) -> Iterator[Slot]:
        headings = {section.heading_line: section for section in document.sections}
        capped = capped_sections(document)
        openers = {section.heading_line: name for name, section in capped}
        inside = {line: name for name, section in capped for line in section.lines}
        subjects = subjects_by_line(document)
        entry_lines = {block.line for block in blocks if block.kind == "entry"}
        for block in blocks:
            line = block.lines.start
            heading = headings.get(line) if block.kind == "heading" else None
            section = openers.get(line) or inside.get(line)
            slot = Slot(block, section, heading.level if heading else 0, subjects.get(line, ""))
            slot.opens_section = line in openers
            if heading and not slot.opens_section and self.arrangement != "keep":
                if subject_of(document, heading):
                    # It is in the archive by then. One that instructs holds without its entries too.
                    has_entries = not entry_lines.isdisjoint(heading.lines)
                    slot.is_optional = has_entries and not says_something(block.text)
                else:
                    is_title = heading.level == 1 or is_plain_title(document, heading)
                    slot.is_optional = self.arrangement == "sort" and not is_title
            yield slot

    def _add_missing_sections(self) -> None:
        """Last in the file, where none of its own headings can fall inside them."""
        openers = {slot.section: slot for slot in reversed(self._slots) if slot.opens_section}
        level = next((slot.level for slot in openers.values()), 2)
        for name in (CORE, TASK_RELEVANT):
            if name not in openers:
                slot = Slot(Block("heading", f"{'#' * level} {name}", NEW), name, level)
                slot.opens_section = True
                later = openers.get(TASK_RELEVANT)
                self._slots.insert(self._slots.index(later) if later else len(self._slots), slot)

    def _render(self, tight: bool) -> tuple[str, Size]:
        parts: list[str] = []
        sections: Counter[str] = Counter()
        previous, previous_section = None, None
        for block, section in self._sequence():
            gap = self._gap(previous, block, tight) if previous else 0
            parts.append("\n" * gap + block.text + "\n")
            if section:
                sections[section] += block.text.count("\n") + 1 + (gap if section == previous_section else 0)
            previous, previous_section = block, section
        text = "".join(parts)
        return text, Size(text.count("\n"), len(text.encode()), sections)

    def _sequence(self) -> list[tuple[Block, str | None]]:
        """The blocks to write, each with the capped section that it counts towards."""
        backwards: list[tuple[Block, str | None]] = []
        next_level = 0
        for slot in reversed(self._slots):
            if slot.entries:
                entries = sorted(slot.entries, key=lambda entry: entry.lines.start or math.inf)
                backwards += [(entry, slot.section) for entry in reversed(entries)]
                next_level = _BODY
            is_replaced = slot.block.kind == "placeholder" and any(each.lines == NEW for each in slot.entries)
            is_empty = slot.is_optional and next_level <= slot.level
            if slot.block.text and not is_replaced and not is_empty:
                backwards.append((slot.block, None if slot.opens_section else slot.section))
                next_level = slot.level or _BODY
        return backwards[::-1]

    def _gap(self, above: Block, below: Block, tight: bool) -> int:
        """How many blank lines part them."""
        if tight and above.kind == "heading" and below.kind != "heading":
            return 0
        needed = 0 if below.is_list_item and (above.is_list_item or above.kind == "heading") else 1
        if below.lines and self._above.get(below.lines) == above:
            written = below.lines.start - above.lines.stop
            return min(written, needed) if tight else written
        return 1 if above.kind == "heading" and self._spaces_headings and not tight else needed
