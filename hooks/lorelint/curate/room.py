"""Fills a learnings file, best entry first, for as long as its caps allow."""

from collections import Counter

from lorelint.curate.outline import Outline, Placed, Post, Size
from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT, capped_sections
from lorelint.knowledge.entries import Block
from lorelint.knowledge.project import Project
from lorelint.knowledge.qualifiers import says_something
from lorelint.markdown.document import Document
from lorelint.markdown.prose import ends_in_colon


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


class Room:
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
        posts, home = self.outline.posts, self.outline.homes.get(entry)
        ends = [self._ends[name] for name in sections]
        if home is not None and (entry.under or self.outline.keep_headings):
            places: list[int | None] = [home]
        elif self.outline.keep_headings:
            last = max(self.outline.homes.values(), default=len(posts) - 1)
            places = [*ends, self.outline.open_post(range(last + 1))]
        else:
            stays = home is not None and (posts[home].section or _introduces(posts[home], entry))
            places = [home if stays else None, *ends]
        return [place for place in dict.fromkeys(places) if place is not None]


def _introduces(post: Post, entry: Block) -> bool:
    """A heading titles a paragraph, or states what bullets explain. A colon opens a list."""
    if post.level:
        return post.level > 1 and (entry.content == entry.text or says_something(post.block.text))
    return ends_in_colon(post.block.text)
