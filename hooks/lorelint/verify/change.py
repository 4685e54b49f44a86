"""A change under review: what it wrote and took away, and an account of it that fits in a prompt."""

import difflib
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from lorelint.engine.run import Parent
from lorelint.errors import UnreadableError
from lorelint.git.contents import read_blob
from lorelint.git.log import FileChange, read_log
from lorelint.globs import is_inside
from lorelint.ids import digest
from lorelint.markdown.escape import truncated
from lorelint.text import plural, printable
from lorelint.verify.codebase import Codebase, Role, as_text
from lorelint.verify.sections import DocSection
from lorelint.wording.postings import Postings
from lorelint.wording.words import Tokeniser

_MESSAGE_CHARACTERS = 1_000
_FILE_LIST_CHARACTERS = 2_500
_LINES_CHARACTERS = 6_000
_MAX_LINE_CHARACTERS = 160
_LINES_A_FILE = 400
_MOST_LINES_SHOWN_WHOLE = 200
_LINES_A_SECTION = 8
_POSTINGS_A_SECTION = 2_000
_FILES_A_DIFF = 20


class ChangedFile(NamedTuple):
    change: FileChange
    role: Role
    before: list[str]
    after: list[str]
    # Lines that only moved within the file are in neither.
    removed: list[str]
    added: list[str]

    @property
    def verb(self) -> str:
        old, new = self.change[:2]
        if old and new:
            return "changed" if old == new else "moved"
        return "added" if new else "deleted"

    @property
    def title(self) -> str:
        source = f"{self.change.old_path} to " if self.verb == "moved" else ""
        return printable(f"{self.verb} {source}{self.change.path}")

    @property
    def is_implementation(self) -> bool:
        return self.role <= Role.LIVING_DOC

    @property
    def samples(self) -> tuple[list[str], ...]:
        """The removed lines and the added, cut so that one generated file cannot drown the rest."""
        sides = (self.removed[:_LINES_A_FILE], self.added[:_LINES_A_FILE])
        return tuple([truncated(line, _MAX_LINE_CHARACTERS) for line in side] for side in sides)

    @property
    def names(self) -> list[str]:
        return [path for path in (self.change.old_path, self.change.new_path) if path]


class _ChangedLine(NamedTuple):
    # The file's place among the change's, and the line's among the file's.
    file: int
    position: int
    # With its sign.
    text: str

    @property
    def weight(self) -> float:
        """Removals break more docs than additions. A comment shares words with prose, but proves less."""
        weight = 1.5 if self.text.startswith("-") else 1.0
        return weight / 2 if self.text[1:].startswith(("#", "//", "/*", "*")) else weight


class CodeChange:
    def __init__(self, parent: Parent, codebase: Codebase) -> None:
        self._parent = parent
        self._codebase = codebase
        self.project = codebase.project
        self.terms = Tokeniser().terms
        self._paths = {path for change in parent.changes for path in change[:2] if isinstance(path, str)}

    @cached_property
    def key(self) -> str:
        """The same after a rebase or a reworded message."""
        return digest(*(f"{each.path} {each.old_oids} {each.new_oid}" for each in self._parent.changes))

    def with_new_lines(self, section: DocSection) -> DocSection:
        """Text that only moved, within a doc or from another, is not new."""
        written = self._written_lines.get(section.path)
        if not written:
            return section
        lines = section.document.lines
        new_lines = frozenset(number for number in section.lines if lines[number - 1].strip() in written)
        return section._replace(new_lines=new_lines)

    @cached_property
    def size(self) -> int:
        """Changed lines, and one for each file."""
        return sum(1 + len(each.removed) + len(each.added) for each in self.files)

    def summary(self, sections: Sequence[DocSection]) -> str:
        """Whole if it is short. Otherwise the lines that bear most on `sections`, and fewer for fewer."""
        parts = [truncated("\n".join(self.messages), _MESSAGE_CHARACTERS), self._file_list()]
        if self._whole_diff is not None:
            return "\n\n".join([*parts, self._whole_diff])
        return "\n\n".join([*parts, "Some of the changed lines:", *self._best_lines(sections)])

    @cached_property
    def _whole_diff(self) -> str | None:
        if self.size > _MOST_LINES_SHOWN_WHOLE:
            return None
        whole = "\n".join(map(_diff, self.files))
        return whole if len(whole) <= _LINES_CHARACTERS else None

    def diff_of(self, place: str) -> str:
        files = [each for each in self._shown if any(is_inside(path, place) for path in each.names)]
        if not files:
            return "No file there that may be shown has changed."
        diffs = list(map(_diff, files[:_FILES_A_DIFF]))
        if len(files) > _FILES_A_DIFF:
            diffs.append(f"[And {len(files) - _FILES_A_DIFF:,} more files.]")
        return "\n".join(diffs)

    def touches(self, place: str) -> bool:
        return bool(self._codebase.below(place, self._paths))

    def took_away(self, text: str) -> bool:
        """Whether `text` was in a line that the change removed, or in a path that it deleted or moved."""
        return text.lower() in self._removed_text

    @cached_property
    def files(self) -> list[ChangedFile]:
        """Those that tell what the repo is now, source first."""
        return [each for each in self._shown if each.role is not Role.HISTORY]

    @cached_property
    def messages(self) -> list[str]:
        revisions = [*self.project.snapshot.commits, f"^{self._parent.commit}"]
        commits = read_log(self.project.repo, revisions, "--no-merges")
        return [each.message.strip() if len(commits) == 1 else each.subject for each in commits]

    @cached_property
    def _removed_text(self) -> str:
        gone = (each.names[0] for each in self._shown if each.verb in ("moved", "deleted"))
        return "\n".join([*gone, *(line for each in self.files for line in each.removed)]).lower()

    @cached_property
    def _shown(self) -> list[ChangedFile]:
        """Without a file that is withheld under either name, or that left git to be ignored from now on."""
        changes = self._parent.changes
        ignored = self.project.repo.ignored(each.path for each in changes if each.new_path is None)
        files = [self._read(change) for change in changes if change.path not in ignored]
        shown = [each for each in files if not any(map(self._codebase.why_withheld, each.names))]
        return sorted(shown, key=lambda each: each.role)

    def _read(self, change: FileChange) -> ChangedFile:
        before, after = self._sides(change)
        old, new = (dict.fromkeys(filter(None, map(str.strip, side))) for side in (before, after))
        removed = [line for line in old if line not in new]
        added = [line for line in new if line not in old]
        return ChangedFile(change, self._codebase.role(change.path), before, after, removed, added)

    def _sides(self, change: FileChange) -> tuple[list[str], list[str]]:
        """Both are empty if they are the same, or if either cannot be read as text."""
        if not change.is_submodule and change.old_oids != (change.new_oid,):
            old = read_blob(self.project.repo, change.old_oids[0]) if change.old_oids else b""
            new = read_blob(self.project.repo, change.new_oid)
            if old is not None and new is not None:
                with suppress(UnreadableError):
                    return as_text(old).split("\n"), as_text(new).split("\n")
        return [], []

    @cached_property
    def _written_lines(self) -> dict[str, set[str]]:
        moved = {line for each in self._shown if each.role is Role.LIVING_DOC for line in each.removed}
        return {each.change.path: set(each.added) - moved for each in self._shown}

    def _file_list(self) -> str:
        lines = [each.title for each in self.files]
        if sum(map(len, lines)) > _FILE_LIST_CHARACTERS:
            groups = defaultdict(list)
            # A file that came or went says more by its name than one that was edited.
            for each in sorted(self.files, key=lambda each: each.verb == "changed"):
                groups[each.verb, posixpath.dirname(each.change.path)].append(each)
            lines = [_group_title(folder, files) for (_, folder), files in groups.items()]
        listed = truncated("\n".join(lines), _FILE_LIST_CHARACTERS)
        return f"{plural(len(self.files), 'file')}:\n{listed}"

    def _best_lines(self, sections: Sequence[DocSection]) -> Iterator[str]:
        rankings = [self._lines_about(section) for section in sections]
        chosen: set[_ChangedLine] = set()
        room = _LINES_CHARACTERS
        # Each section's best line, then each one's second best, and so on.
        for line in chain.from_iterable(zip_longest(*rankings)):
            if line and line not in chosen and room > 0:
                is_first_of_file = all(each.file != line.file for each in chosen)
                room -= len(line.text) + (len(self.files[line.file].title) if is_first_of_file else 0)
                chosen.add(line)
        for file, lines in groupby(sorted(chosen), lambda line: line.file):
            yield "\n".join([self.files[file].title, *(line.text for line in lines)])

    def _lines_about(self, section: DocSection) -> list[_ChangedLine]:
        terms = self.terms(section.text)
        scored = self._lines.ranked(terms, _LINES_A_SECTION * 4, effort=_POSTINGS_A_SECTION)
        scored.sort(key=lambda each: each[1] * each[0].weight, reverse=True)
        return [line for line, _ in scored[:_LINES_A_SECTION]]

    @cached_property
    def _lines(self) -> Postings[_ChangedLine]:
        postings: Postings[_ChangedLine] = Postings()
        for number, each in enumerate(self.files):
            if each.is_implementation:
                removed, added = each.samples
                signed = [f"-{line}" for line in removed] + [f"+{line}" for line in added]
                for position, text in enumerate(signed):
                    postings.add(_ChangedLine(number, position, text), self.terms(text))
        return postings


def _group_title(folder: str, files: list[ChangedFile]) -> str:
    if len(files) == 1:
        return files[0].title
    names = truncated(" ".join(posixpath.basename(each.change.path) for each in files), _MAX_LINE_CHARACTERS)
    return printable(f"{files[0].verb} {len(files):,} in {folder}/: {names}")


def _diff(file: ChangedFile) -> str:
    lines = list(difflib.unified_diff(file.before, file.after, n=2, lineterm=""))[2:]
    return "\n".join([file.title, *(truncated(line, _MAX_LINE_CHARACTERS) for line in lines)])
