"""A learnings file without its entries, and the text that results from putting some of them back."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT, capped_sections
from lorelint.knowledge.entries import Block, blocks_in
from lorelint.knowledge.qualifiers import qualifies, says_something
from lorelint.markdown.document import Document
from lorelint.markdown.prose import ends_in_colon

# The lines of a block that is not from the file.
NEW = range(0)
# A longer heading says something itself, and is kept like prose.
_MAX_LABEL_WORDS = 6


class Post(NamedTuple):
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
        self.posts = [Post(Block("prose", "", NEW))]
        followed: dict[Block, Post] = {}
        for block, post in zip(blocks, _posts(document, blocks, keep_headings), strict=True):
            if block.kind == "entry":
                followed[block] = self.posts[-1]
            elif block.kind != "placeholder" or keep_headings:
                self.posts.append(post)
        if not keep_headings:
            self._add_missing_sections()
        numbers = {post: number for number, post in enumerate(self.posts)}
        self.homes = {entry: numbers[post] for entry, post in followed.items()}
        self._closed = {number for entry, number in self.homes.items() if entry.under}
        self._closed.update(number for number, post in enumerate(self.posts) if _is_closed(post))
        below_headings = [
            each for each in blocks[1:] if each.is_list_item and self._above[each.lines].kind == "heading"
        ]
        self._spaces_headings = all(
            self._gap_as_written(self._above[each.lines], each) for each in below_headings
        )

    def end_of(self, section: str) -> int | None:
        """The last post of a section before its sub-headings, short of any list that a line introduces."""
        start = next(
            (n for n, post in enumerate(self.posts) if post.opens_section and post.section == section), None
        )
        if start is None:
            return None
        later = range(start + 1, len(self.posts))
        end = next((number for number in later if self.posts[number].level), len(self.posts))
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
        return [post.block.text.strip("# ") for post in self.posts if post.level and post.block not in shown]

    def _sequence(self, entries: Iterable[Placed]) -> list[tuple[Block, str | None]]:
        by_post: dict[int, list[Block]] = defaultdict(list)
        for number, entry in sorted(entries, key=lambda each: each[1].lines.start or float("inf")):
            by_post[number].append(entry)
        backwards: list[tuple[Block, str | None]] = []
        # The level of the heading that comes next; past all levels if that is an entry or prose.
        next_level = 0
        for number, post in reversed(list(enumerate(self.posts))):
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
        openers = {post.section: post for post in reversed(self.posts) if post.opens_section}
        level = next((post.level for post in openers.values()), 2)
        for name in (CORE, TASK_RELEVANT):
            if name not in openers:
                later = openers.get(TASK_RELEVANT)
                position = self.posts.index(later) if later else len(self.posts)
                self.posts.insert(
                    position, Post(Block("heading", f"{'#' * level} {name}", NEW), name, level, True)
                )


def _is_closed(post: Post) -> bool:
    if post.level:
        return post.level > 1 and not post.opens_section and qualifies(post.block.text)
    last = post.block.text.rpartition("\n")[2]
    return ends_in_colon(last) or (last.endswith("**") and qualifies(last))


def _posts(document: Document, blocks: list[Block], keep_headings: bool) -> Iterator[Post]:
    headings = {section.heading_line: section for section in document.sections}
    capped = capped_sections(document)
    openers = {section.heading_line: name for name, section in capped}
    inside = {line: name for name, section in capped for line in section.lines}
    for number, block in enumerate(blocks):
        line = block.lines.start
        if block.kind != "heading":
            yield Post(block, inside.get(line))
        elif line in openers:
            yield Post(block, openers[line], headings[line].level, opens_section=True)
        else:
            is_title = headings[line].level == 1 or (number == 0 and "learnings" in block.text.lower())
            # A line above `---` is a heading too, though its author may have meant a divider.
            is_short = len(block.lines) == 1 and len(re.findall(r"\w+", block.text)) <= _MAX_LABEL_WORDS
            is_label = is_short and not (is_title or says_something(block.text))
            yield Post(
                block, inside.get(line), headings[line].level, is_optional=is_label and not keep_headings
            )
