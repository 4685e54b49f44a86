"""Answers a model's look-ups. An answer always says what it lacks, or silence would pass for absence."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from lorelint.errors import UnreadableError, UsageError
from lorelint.markdown.escape import truncated
from lorelint.refs.extract.definitions import defined_in
from lorelint.text import one_line, plural, printable
from lorelint.verify.change import CodeChange
from lorelint.verify.codebase import Codebase, Role
from lorelint.verify.reply import Lookup

MAX_LINE_CHARACTERS = 200
_MAX_ANSWER_CHARACTERS = 6_000
_HITS_SHOWN = 6
_HITS_A_FILE = 2
_FILES_NAMED = 10
# So many of the files that hold a name are searched for its definition.
_FILES_SCANNED = 40
_LINES_READ = 60
_LINES_ABOVE = 5
_NAMES_LISTED = 100
# `a|b`, `a.*b`, `\bname`, `name\(`
REGEX_SIGNS = re.compile(r"\w\|\w|\.[*+]|\\[bwsd(.]")


class Lookups:
    def __init__(self, codebase: Codebase, change: CodeChange | None) -> None:
        self._codebase = codebase
        self._change = change
        self._answers: dict[tuple[Lookup, frozenset[str]], str] = {}

    def answer(self, lookup: Lookup, docs: frozenset[str]) -> str:
        """`docs` are those under review. A search does not show their lines, which the model has."""
        if (lookup, docs) not in self._answers:
            self._answers[lookup, docs] = _cut(self._answer(lookup, docs))
        return self._answers[lookup, docs]

    def _answer(self, lookup: Lookup, docs: frozenset[str]) -> str:
        text = lookup.text.strip()
        try:
            place = self._codebase.place(lookup.path)
        except UnreadableError as error:
            return f"Refused: that path {error}. It may well exist; conclude nothing from this."
        try:
            if lookup.kind == "diff":
                return (
                    self._change.diff_of(place) if self._change else "Malformed: no change is under review."
                )
            if not self._codebase.below(place, self._codebase.paths):
                return self._missing(place)
            if lookup.kind == "list":
                return self._list(place)
            if lookup.kind == "search":
                return self._search(text, place, docs)
            if text and not lookup.line:
                return self._read_definition(text, place, docs)
            return self._read(place, lookup.line)
        except UnreadableError as error:
            return f"Not read: that path {error}."
        except UsageError as error:
            return f"Malformed: {error}."

    def _missing(self, place: str) -> str:
        name = posixpath.basename(place)
        namesakes = [path for path in self._codebase.paths if posixpath.basename(path) == name]
        hint = f" Files of that name: {_some(namesakes)}." if namesakes else ""
        return f"The repo has no such file or folder.{hint}"

    def _list(self, place: str) -> str:
        codebase = self._codebase
        paths = codebase.below(place, codebase.paths)
        if place in codebase.folders or not place:
            paths = children_of(place, paths)
        return f"{plural(len(paths), 'entry', 'entries')}: {_some(paths, _NAMES_LISTED)}"

    def _search(self, text: str, place: str, docs: frozenset[str]) -> str:
        if not text or "\n" in text:
            return "Malformed: a search needs one line of `text`."
        codebase = self._codebase
        holders = codebase.holders(text, place)
        counts = {path: count for path, count in holders.items() if path not in docs}
        named = [path for path in codebase.below(place, codebase.paths) if text.lower() in path.lower()]
        lines = [f"Paths that hold it: {_some(sorted(named, key=codebase.role))}."] if named else []
        # Among several docs, one may be the skill or command that another describes.
        reviewed = [path for path in holders if path in docs] if len(docs) > 1 else []
        if reviewed:
            lines.append(f"Docs under review that hold it: {_some(reviewed)}.")
        if not counts:
            remark = " It was taken literally, not as a pattern." if REGEX_SIGNS.search(text) else ""
            if unsearched := codebase.unsearched(place):
                remark += f" Not searched: {_some(unsearched, 3)}."
            return "\n".join([f"No hits in any {'other ' if reviewed else ''}file's text.{remark}", *lines])
        files = self._best_first(counts, text)
        a_file = max(_HITS_A_FILE, _HITS_SHOWN // len(files))
        hits = ((path, hit) for path in files for hit in islice(self._hits(path, text), a_file))
        shown: dict[str, list[int]] = {}
        for path, hit in islice(hits, _HITS_SHOWN):
            shown.setdefault(path, []).append(hit)
        blocks = [self._with_context(path, counts[path], hits, text) for path, hits in shown.items()]
        if others := [f"{path} ({counts[path]})" for path in files if path not in shown]:
            blocks.append(f"Not shown: {_some(others)}.")
        total = f"{plural(sum(counts.values()), 'hit')} in {plural(len(counts), 'file')}."
        return "\n".join([total, *blocks, *lines])

    def _best_first(self, counts: dict[str, int], text: str) -> list[str]:
        """By role. Within one, a file that defines the name leads, and then one that uses it most."""
        role = self._codebase.role
        by_use = sorted(counts, key=lambda path: (role(path), -counts[path]))
        definers = [path for path in by_use[:_FILES_SCANNED] if self._definition(path, text) is not None]
        return sorted(by_use, key=lambda path: (role(path), path not in definers))

    def _hits(self, path: str, text: str) -> list[int]:
        """Indexes of lines, that of a definition first."""
        hits = [index for index, line in enumerate(self._lines(path)) if text.lower() in line.lower()]
        definition = self._definition(path, text)
        return sorted(hits, key=lambda index: index != definition)

    def _with_context(self, path: str, count: int, hits: list[int], text: str) -> str:
        lines = self._lines(path)
        # A line of prose is context enough.
        reach = 1 if self._codebase.role(path) in (Role.SOURCE, Role.CONFIGURATION) else 0
        nearby = {index for hit in hits for index in range(max(hit - reach, 0), hit + reach + 1)}
        indexes = [index for index in sorted(nearby) if index < len(lines) and lines[index].strip()]
        rows = (f"{index + 1}: {around(text, lines[index])}" for index in indexes)
        return "\n".join([f"{printable(path)} ({plural(count, 'hit')})", *rows])

    def _read(self, path: str, line: int) -> str:
        lines = self._lines(path)
        if line > len(lines):
            return f"The file has only {plural(len(lines), 'line')}."
        start = 0 if len(lines) <= _LINES_READ else max(line - 1 - _LINES_ABOVE, 0)
        stop = min(start + _LINES_READ, len(lines))
        ending = "[The file goes on.]" if stop < len(lines) else "[End of file.]"
        return "\n".join([*_numbered(lines, range(start, stop)), ending])

    def _read_definition(self, written: str, place: str, docs: frozenset[str]) -> str:
        # `Worker.retry()` and `def retry` both mean `retry`.
        name = re.split(r"[.:#\s]", written.removesuffix("()"))[-1] or written
        holders = islice(self._codebase.holders(name, place), _FILES_SCANNED)
        starts = {path: start for path in holders if (start := self._definition(path, name)) is not None}
        if starts:
            path, *others = starts
            lines = self._lines(path)
            title = printable(path) + (f" (also defined in {_some(others)})" if others else "")
            return "\n".join([title, *_numbered(lines, range(starts[path], _block_end(lines, starts[path])))])
        if place in self._codebase.paths and (hits := self._hits(place, written)):
            return f"No definition was recognised. From its first use:\n{self._read(place, hits[0] + 1)}"
        return f"No definition was recognised. A search for it: {self._search(written, place, docs)}"

    def _definition(self, path: str, name: str) -> int | None:
        if self._codebase.role(path) not in (Role.SOURCE, Role.TEST):
            return None
        return definition_in(self._lines(path), name)

    def _lines(self, path: str) -> list[str]:
        return self._codebase.text(path).removesuffix("\n").split("\n")


def definition_in(lines: Sequence[str], name: str) -> int | None:
    """The index of the line that defines `name`."""
    using = (index for index, line in enumerate(lines) if name in line)
    return next((index for index in using if name in defined_in([lines[index].encode()])), None)


def children_of(folder: str, paths: Iterable[str]) -> list[str]:
    """The names directly in a folder, of which `paths` are the files. A folder's ends in a slash."""
    rests = (path[len(folder) :].lstrip("/").partition("/") for path in paths)
    return sorted({name + slash for name, slash, _ in rests})


def around(text: str, line: str, width: int = MAX_LINE_CHARACTERS) -> str:
    """The part of a line that holds `text`."""
    line = line.strip()
    start = max(line.lower().find(text.lower()) - width // 3, 0) if len(line) > width else 0
    return ("…" if start else "") + truncated(line[start:], width)


def without_positions(answer: str) -> str:
    """What a verdict rests on: the answer, but not the lines on which things happen to stand."""
    return one_line(re.sub(r"(?m)^\d+: |:\d+(?=: )|^@@ .*", "", answer))


def _block_end(lines: Sequence[str], start: int) -> int:
    """Where a definition ends, told from indentation, which serves for every language."""
    depth = _indentation(lines[start])
    for index in range(start + 1, len(lines)):
        line = lines[index].strip()
        if line and _indentation(lines[index]) <= depth:
            # `) -> int:`, `}: Props) {` and `{` go on with the head. `}` and `end` close the body.
            if line.startswith((")", "}", "]", "{")) and line.endswith((":", "{", "(", "[")):
                continue
            return index + 1 if line.startswith(("}", ")", "]", "end")) else index
    return len(lines)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _numbered(lines: Sequence[str], indexes: range) -> Iterator[str]:
    rows = (index for index in indexes if lines[index].strip())
    return (f"{index + 1}: {truncated(lines[index].rstrip(), MAX_LINE_CHARACTERS)}" for index in rows)


def _some(names: Sequence[str], most: int = _FILES_NAMED) -> str:
    rest = f", and {len(names) - most:,} more" if len(names) > most else ""
    return printable(", ".join(names[:most])) + rest


def _cut(answer: str) -> str:
    if len(answer) <= _MAX_ANSWER_CHARACTERS:
        return answer
    kept = answer[:_MAX_ANSWER_CHARACTERS]
    return (kept.rpartition("\n")[0] or kept) + "\n[Cut here. There is more.]"
