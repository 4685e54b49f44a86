"""A change under review: which sections it may have made false, and a short account of it."""

import difflib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby, zip_longest
from math import log, sqrt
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
# Of a longer file's changed lines, only so many count, so that one generated file cannot drown the rest.
_LINES_A_FILE = 400
_MOST_LINES_SHOWN_WHOLE = 200
_LINES_A_SECTION = 8
_POSTINGS_A_SECTION = 2_000
_FILES_A_DIFF = 20
_ALWAYS_LOADED_WEIGHT = 1.3
# Below about this size, being shorter gains a section little.
_SHORT_SECTION_TOKENS = 100


class _ChangedFile(NamedTuple):
    change: FileChange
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
        self._tokeniser = Tokeniser()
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
        return section._replace(
            new_lines=frozenset(n for n in section.lines if lines[n - 1].strip() in written)
        )

    def likeliest_broken(self, sections: Sequence[DocSection]) -> list[DocSection]:
        """Best first, without those that share no word with the change."""
        query = self._query
        if not query:
            return []
        postings: Postings[DocSection] = Postings()
        for section in sections:
            terms = self._tokeniser.terms(" ".join([section.path, *section.headings, section.text]))
            postings.add(section, [term for term in terms if term in query], len(terms))
        scores = {section: score * self._worth(section) for section, score in postings.ranked(query)}
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _worth(self, section: DocSection) -> float:
        """A long section shares more words with any change, and takes the room of several short ones."""
        doc = self._codebase.project.living_docs.get(section.path)
        weight = _ALWAYS_LOADED_WEIGHT if doc and doc.is_always_loaded else 1.0
        return weight / sqrt(section.tokens + _SHORT_SECTION_TOKENS)

    @cached_property
    def size(self) -> int:
        """Changed lines, and one for each file."""
        return sum(1 + len(each.removed) + len(each.added) for each in self._relevant)

    def summary(self, sections: Sequence[DocSection]) -> str:
        """Whole if it is short. Otherwise the lines that bear most on `sections`, and fewer for fewer."""
        parts = [truncated("\n".join(self._messages), _MESSAGE_CHARACTERS), self._file_list()]
        if self._whole_diff is not None:
            return "\n\n".join([*parts, self._whole_diff])
        return "\n\n".join([*parts, "Some of the changed lines:", *self._best_lines(sections)])

    @cached_property
    def _whole_diff(self) -> str | None:
        if self.size > _MOST_LINES_SHOWN_WHOLE:
            return None
        whole = "\n".join(map(_diff, self._relevant))
        return whole if len(whole) <= _LINES_CHARACTERS else None

    def diff_of(self, place: str) -> str:
        files = [each for each in self._files if any(is_inside(path, place) for path in each.names)]
        rest = [f"[And {len(files) - _FILES_A_DIFF:,} more files.]"] if files[_FILES_A_DIFF:] else []
        return (
            "\n".join([*map(_diff, files[:_FILES_A_DIFF]), *rest])
            or "No file there that may be shown changed."
        )

    def touches(self, place: str) -> bool:
        return bool(self._codebase.below(place, self._paths))

    def took_away(self, text: str) -> bool:
        """Whether `text` was in a line that the change removed, or in a path that it deleted or moved."""
        return text.lower() in self._removed_text

    @cached_property
    def _removed_text(self) -> str:
        gone = (
            each.change.old_path or "" for each in self._files if each.change.old_path != each.change.new_path
        )
        return "\n".join([*gone, *(line for each in self._relevant for line in each.removed)]).lower()

    @cached_property
    def _files(self) -> list[_ChangedFile]:
        """Without those that may not be shown under either name."""
        codebase = self._codebase
        files = [
            self._read(change)
            for change in self._parent.changes
            if not any(codebase.why_withheld(path) for path in (change.old_path, change.new_path) if path)
        ]
        return sorted(files, key=lambda each: codebase.role(each.change.path))

    @cached_property
    def _relevant(self) -> list[_ChangedFile]:
        return [each for each in self._files if self._codebase.role(each.change.path) < Role.HISTORY]

    def _read(self, change: FileChange) -> _ChangedFile:
        sides: list[list[str]] = [[], []]
        if not change.is_submodule and change.old_oids != (change.new_oid,):
            blobs = [
                read_blob(self._codebase.project.repo, oid)
                for oid in (*(change.old_oids or ("0",)), change.new_oid)
            ]
            with suppress(UnreadableError):
                if None not in blobs:
                    sides = [as_text(blob or b"").split("\n") for blob in blobs]
        before, after = (dict.fromkeys(filter(None, map(str.strip, side))) for side in sides)
        removed, added = (
            [line for line in before if line not in after],
            [line for line in after if line not in before],
        )
        return _ChangedFile(change, sides[0], sides[1], removed, added)

    @cached_property
    def _written_lines(self) -> dict[str, set[str]]:
        docs = [each for each in self._files if self._codebase.role(each.change.path) is Role.LIVING_DOC]
        moved = {line for each in docs for line in each.removed}
        return {each.change.path: set(each.added) - moved for each in self._files if each.change.new_path}

    @cached_property
    def _messages(self) -> list[str]:
        project = self._codebase.project
        commits = read_log(
            project.repo, [*project.snapshot.commits, f"^{self._parent.commit}"], "--no-merges"
        )
        return [each.message.strip() if len(commits) == 1 else each.subject for each in commits]

    @cached_property
    def _query(self) -> dict[str, float]:
        """A term weighs more for each file that it is in, and most in a path or a message."""
        terms = self._tokeniser.terms
        counts: dict[str, float] = defaultdict(float)
        for each in self._relevant:
            weight = 1.0 if self._codebase.role(each.change.path) <= Role.LIVING_DOC else 0.3
            for term in set(terms(" ".join(each.names))):
                counts[term] += 3 * weight
            for lines in (each.removed, each.added):
                for term, count in Counter(terms(" ".join(_capped(lines)))).items():
                    counts[term] += weight * log(1 + count)
        for term in set(terms(" ".join(self._messages))) if counts else ():
            counts[term] += 3
        return {term: log(1 + count) for term, count in counts.items()}

    def _file_list(self) -> str:
        lines = [each.title for each in self._relevant]
        if sum(map(len, lines)) > _FILE_LIST_CHARACTERS:
            groups = defaultdict(list)
            # A file that came or went says more by its name than one that was edited.
            for each in sorted(self._relevant, key=lambda each: each.verb == "changed"):
                groups[each.verb, posixpath.dirname(each.change.path)].append(each)
            lines = [_group_title(folder, files) for (_, folder), files in groups.items()]
        return f"{plural(len(self._relevant), 'file')}:\n" + truncated(
            "\n".join(lines), _FILE_LIST_CHARACTERS
        )

    def _best_lines(self, sections: Sequence[DocSection]) -> Iterator[str]:
        rankings = [self._lines_about(section) for section in sections]
        chosen: set[_ChangedLine] = set()
        room = _LINES_CHARACTERS
        # Each section's best line, then each one's second best, and so on.
        for line in chain.from_iterable(zip_longest(*rankings)):
            if line and line not in chosen and room > 0:
                is_first_of_file = all(each.file != line.file for each in chosen)
                room -= len(line.text) + (len(self._relevant[line.file].title) if is_first_of_file else 0)
                chosen.add(line)
        for file, lines in groupby(sorted(chosen), lambda line: line.file):
            yield "\n".join([self._relevant[file].title, *(line.text for line in lines)])

    def _lines_about(self, section: DocSection) -> list[_ChangedLine]:
        terms = self._tokeniser.terms(section.text)
        scored = self._lines.ranked(terms, _LINES_A_SECTION * 4, effort=_POSTINGS_A_SECTION)
        scored.sort(key=lambda each: each[1] * each[0].weight, reverse=True)
        return [line for line, _ in scored[:_LINES_A_SECTION]]

    @cached_property
    def _lines(self) -> Postings[_ChangedLine]:
        postings: Postings[_ChangedLine] = Postings()
        for number, each in enumerate(self._relevant):
            if self._codebase.role(each.change.path) <= Role.LIVING_DOC:
                removed = ["-" + line for line in _capped(each.removed)]
                for position, text in enumerate(removed + ["+" + line for line in _capped(each.added)]):
                    postings.add(_ChangedLine(number, position, text), self._tokeniser.terms(text))
        return postings


def _group_title(folder: str, files: list[_ChangedFile]) -> str:
    if len(files) == 1:
        return files[0].title
    names = truncated(" ".join(posixpath.basename(each.change.path) for each in files), _MAX_LINE_CHARACTERS)
    return printable(f"{files[0].verb} {len(files):,} in {folder}/: {names}")


def _capped(lines: list[str]) -> list[str]:
    return [truncated(line, _MAX_LINE_CHARACTERS) for line in lines[:_LINES_A_FILE]]


def _diff(file: _ChangedFile) -> str:
    lines = list(difflib.unified_diff(file.before, file.after, n=2, lineterm=""))[2:]
    return "\n".join([file.title, *(truncated(line, _MAX_LINE_CHARACTERS) for line in lines)])
