"""The fewest moves that bring a doc within its caps."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lorelint.knowledge.agents import instruction_stems, is_skill
from lorelint.knowledge.budget import loaded_lines, working_paths
from lorelint.knowledge.cut_off import find_cuts
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.markdown.document import Document
from lorelint.markdown.outline import Section
from lorelint.refs.extract.anchors import slug
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.places import Places, folders_above
from lorelint.split.destination import Destination, readers_of
from lorelint.split.sections import MARKER, moved_lines, pointer_to

# Headings and lines of the kind that every task needs.
_STANDING_TITLE = re.compile(
    r"(?i)\b(?:principles?|conventions?|rules?|guidelines?|guardrails?|constraints?|boundar(?:y|ies)|policy"
    r"|philosophy|important|critical|mandatory|warnings?|safety|security|never|always|style"
    r"|overview|about|purpose|scope|introduction|what this)\b"
)
_ORDER = re.compile(r"(?i)\b(?:never|always|must|do not|don't|avoid|prefer|mandatory|forbidden)\b")
_STANDING_SHARE = 0.15
# A section is about a folder that holds this many of the code paths that it names, and this share of them.
_FOLDER_PATHS = 2
_FOLDER_SHARE = 0.8
# In a repo of this many files or more, a rule for over half of them would load nearly always.
_LARGE_REPO = 50
# What lies in these is run or read by any task, so to name it is not to be about it.
_SERVICE_FOLDERS = ("scripts", "bin", "tools", "docs", "doc")
_NAME_WORDS = 5
_MAX_NAME = 50


class Length(NamedTuple):
    lines: int
    bytes: int

    def less(self, other: "Length") -> "Length":
        return Length(self.lines - other.lines, self.bytes - other.bytes)

    def fits(self, cap: "Length") -> bool:
        return self.lines <= cap.lines and self.bytes <= cap.bytes


class Proposal(NamedTuple):
    section: Section
    destination: Destination
    # The folder that the section is about, if it is about one.
    folder: str
    # It holds orders for every task, so it moves only for want of anything else.
    is_standing: bool
    saved: Length


class Planner:
    def __init__(self, project: Project, document: Document) -> None:
        self._project = project
        self.document = document
        self._doc = project.living_docs.get(document.path, LivingDoc(document.path, "instructions", ()))
        self._loaded = loaded_lines(document, self._doc.drops_comments)
        self._readers = readers_of(project, document.path)
        self._places = Places(project.snapshot)
        self._names: set[str] = set()
        self.size = self.size_of(range(1, document.line_count + 1))

    def size_of(self, lines: range) -> Length:
        loaded = [self._loaded[number] for number in lines if number in self._loaded]
        return Length(len(loaded), len("".join(loaded).encode()))

    @cached_property
    def cap(self) -> Length:
        """Where an agent cuts the file off, that is its cap in bytes."""
        project, path = self._project, self.document.path
        caps = project.config.caps_for(path)
        cuts = (cut for cut in find_cuts(project, project.layout.found) if cut.path == path)
        room = [self.size.bytes - (cut.size - cut.cap) for cut in cuts if cut.limit.of in ("file", "chain")]
        return Length(getattr(caps, self._doc.line_cap_key), max(min([caps.living_doc_bytes, *room]), 0))

    @cached_property
    def proposals(self) -> list[Proposal]:
        """In the doc's order. They may fall short, where too much of it is under no heading."""
        top = self.document.outline
        # A lone first heading is the doc's title.
        while len(top.children) == 1 and top.children[0].children:
            top = top.children[0]
        if self.size.fits(self.cap):
            return []
        movable = list(self._movable(top))
        standing = sorted((each for each in movable if each.is_standing), key=self._worth, reverse=True)
        # Orders for every task move only where nothing else will do, and then as few as can be.
        for count in range(len(standing) + 1):
            chosen = _outermost(standing[:count])
            others = _outermost([*chosen, *(each for each in movable if not each.is_standing)])
            chosen = self._with_largest([each for each in chosen if each in others], others)
            if self.size_after(chosen).fits(self.cap):
                break
        return sorted(chosen, key=lambda each: each.section.heading_line)

    def size_after(self, proposals: list[Proposal]) -> Length:
        saved = [each.saved for each in proposals]
        return self.size.less(Length(sum(each.lines for each in saved), sum(each.bytes for each in saved)))

    def _with_largest(self, chosen: list[Proposal], candidates: list[Proposal]) -> list[Proposal]:
        """The largest first, which takes the fewest."""
        remaining = [each for each in candidates if each not in chosen]
        while remaining and not (size := self.size_after(chosen)).fits(self.cap):
            # What loads by itself where it is needed is the better move, if it is enough.
            enough = [
                each for each in remaining if each.destination.scopes and size.less(each.saved).fits(self.cap)
            ]
            chosen = [*chosen, max(enough or remaining, key=self._worth)]
            remaining.remove(chosen[-1])
        return chosen

    def _worth(self, proposal: Proposal) -> float:
        """The share of the excess that it takes away, in lines and in bytes."""
        pairs = zip(proposal.saved, self.size.less(self.cap), strict=True)
        return sum(saved / excess for saved, excess in pairs if excess > 0)

    def _movable(self, parent: Section) -> Iterator[Proposal]:
        """A section that can move and holds no orders is not looked into."""
        for section in parent.children:
            lines = moved_lines(self.document, section)
            folder = self._folder_of(section, lines)
            is_standing = not folder and self._is_standing(section, lines)
            is_free = section.title and self.generated.isdisjoint(lines)
            if is_free:
                destination = self._scoped_place(section, folder, lines) or self._linked_place(section)
                proposal = Proposal(
                    section, destination, folder, is_standing, self._saved(lines, destination)
                )
                if self._worth(proposal) > 0:
                    yield proposal
            if is_standing or not is_free:
                yield from self._movable(section)

    def _saved(self, lines: range, destination: Destination) -> Length:
        """At the least: a move also takes the blank lines on both sides, and puts back one."""
        document = self.document
        pointer = pointer_to(destination.title, document.path, destination.path)
        added = f"{pointer}\n\n" if destination.needs_pointer(self._readers) else ""
        around = (
            document.lines[number - 1]
            for number in (lines.start - 1, lines.stop)
            if 0 < number <= document.line_count
        )
        blanks = 1 - sum(1 for line in around if line.strip())
        return self.size_of(lines).less(Length(added.count("\n") - blanks, len(added.encode()) - blanks))

    def _is_standing(self, section: Section, lines: range) -> bool:
        written = [line for number in lines if (line := self.document.lines[number - 1].strip())]
        orders = [line for line in written if _ORDER.search(line)]
        return bool(_STANDING_TITLE.search(section.title)) or len(orders) >= _STANDING_SHARE * len(written)

    def _folder_of(self, section: Section, lines: range) -> str:
        """The deepest folder below the doc's own that the heading names, or that holds its paths."""
        named = {path for line, path in self._paths if line in lines}
        counts = Counter(folder for path in named for folder in self._folders_of(path))
        words = slug(section.title).split("-")
        in_heading = {path for line, path in self._paths if line == lines.start}
        fitting = []
        for folder, count in counts.items():
            is_likely = count >= _FOLDER_PATHS or posixpath.basename(folder).lower() in words
            is_subject = folder in in_heading or (is_likely and folder not in _SERVICE_FOLDERS)
            if is_subject and count >= _FOLDER_SHARE * len(named):
                fitting.append(folder)
        folder = max(fitting, key=len, default="")
        is_below = folder.startswith(f"{self._home}/") if self._home else not folder.startswith(".")
        inside = sum(1 for path in self._files if path.startswith(f"{folder}/"))
        is_narrow = len(self._files) < _LARGE_REPO or inside <= len(self._files) / 2
        return folder if is_below and is_narrow else ""

    def _folders_of(self, path: str) -> tuple[str, ...]:
        return (path, *folders_above(path)) if path in self._project.snapshot.folders else folders_above(path)

    def _scoped_place(self, section: Section, folder: str, lines: range) -> Destination | None:
        """A place that loads with the folder's files: for all of the doc's readers, or else for some."""
        if (
            not folder
            or len(lines) > self._project.config.caps.on_demand_lines
            or self._doc.kind not in ("instructions", "rule")
        ):
            return None
        project, places = self._project, []
        # Paths in a nested doc start from its folder, which a rule at the root would lose.
        for agent in () if self._home else self._readers:
            for rules in (each for each in agent.files if each.scoping.scoped_form):
                start = rules.glob.removeprefix("**/").partition("*")[0]
                path = self._new_name(start, section, rules.ending or ".md")
                places.append(Destination(project, path, section.title, [_glob_for(folder)]))
        nested = posixpath.join(folder, posixpath.basename(self.document.path))
        if nested not in self._names and not project.exists(nested):
            places.append(Destination(project, nested, section.title))
        ignored = project.repo.ignored({each.path for each in places})
        loading = [each for each in places if each.path not in ignored and self._serves_owner(each)]
        best = max(loading, key=self._reach, default=None)
        if best:
            self._names.add(best.path)
        return best

    def _serves_owner(self, destination: Destination) -> bool:
        """A section of AGENTS.md does not go among the rules of an agent that merely reads that file too."""
        layout = self._project.layout
        owners = (layout.owner(found) for found in layout.found if found.name == self.document.path)
        names = [use.agent.name for use in owners if use] or [agent.name for agent in self._readers]
        return any(name in destination.scopes for name in names)

    def _reach(self, destination: Destination) -> int:
        return len([agent for agent in self._readers if agent.name in destination.scopes])

    def _linked_place(self, section: Section) -> Destination:
        path = self.document.path
        folder = (
            posixpath.join(posixpath.dirname(path), "references/")
            if is_skill(path)
            else posixpath.join(self._home, "docs/agents/")
        )
        name = self._new_name(folder, section, ".md")
        self._names.add(name)
        return Destination(self._project, name, section.title)

    def _new_name(self, start: str, section: Section, ending: str) -> str:
        words = re.findall(r"[^\W_]+", slug(re.split(r" [(—–-]|:", section.title)[0]))
        stem = "-".join(words[:_NAME_WORDS])[:_MAX_NAME].strip("-") or "section"
        # Where file names ignore case, `agents.md` would be an instruction file.
        if stem in (*instruction_stems(), "skill", "readme"):
            stem += "-notes"
        number, name = 1, f"{start}{stem}{ending}"
        while name in self._names or self._project.exists(name):
            number += 1
            name = f"{start}{stem}-{number}{ending}"
        return name

    @cached_property
    def _home(self) -> str:
        """The folder that the doc applies below."""
        return min((scope.folder for scope in self._doc.scopes), key=len, default="")

    @cached_property
    def _files(self) -> list[str]:
        return working_paths(self._project)

    @cached_property
    def _paths(self) -> list[tuple[int, str]]:
        """The code that the doc names, with the line. Another doc that it points to is no subject."""
        document, parts = self.document, DocParts(self.document)
        found = []
        for reference in (*parts.paths, *parts.links):
            exact = reference.target and self._places.exact(reference.target, document.path)
            paths = [exact] if exact else self._places.by_suffix(reference.target, document.path)
            if reference.target and len(paths) == 1 and not is_markdown(paths[0]):
                found.append((document.line_at(reference.start), paths[0]))
        return found

    @cached_property
    def generated(self) -> set[int]:
        """The lines between a tool's markers. It would only write them again."""
        lines: set[int] = set()
        start = None
        for number, line in enumerate(self.document.lines, 1):
            if marker := MARKER.fullmatch(line):
                if start and not marker[1]:
                    lines.update(range(start, number + 1))
                start = number if marker[1] else None
        return lines


def _outermost(proposals: list[Proposal]) -> list[Proposal]:
    inner = {section for each in proposals for section in each.section.descendants()}
    return [each for each in proposals if each.section not in inner]


def _glob_for(folder: str) -> str:
    return re.sub(r"[\[\]{}*?\\]", r"\\\g<0>", folder) + "/**"
