"""What became of the files and folders that left their places."""

import re
from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from lorelint.git.contents import existed
from lorelint.git.log import Commit, FileChange
from lorelint.globs import is_inside
from lorelint.refs.diff import last_part
from lorelint.refs.history.identical_files import IdenticalFiles
from lorelint.refs.history.timeline import Timeline

# How many of a commit's new files are searched for the rest of one that was split.
_MAX_PARTS = 20
_HEADER = rb"(?:\s*(?:/\*.*?\*/|<!--.*?-->|(?://|#|--)[^\n]*))*"
_MAX_HEADER = 4000
# Shorter lines, such as `}` or `else:`, are in every file.
_TELLING_LINE = 8


class Departure(NamedTuple):
    # The change that took the path away, or that deleted the file under a later name.
    step: FileChange
    # Where it is now; empty if it is gone.
    place: str = ""
    # Later renames took it on from where `step` put it.
    is_chain: bool = False
    # The files that it was split into, of which git would name the largest alone.
    parts: tuple[str, ...] = ()


class Departures:
    def __init__(self, timeline: Timeline, later_names: set[tuple[str, str]]) -> None:
        """`later_names` is told of each rename that an answer depends on."""
        self._later_names = later_names
        self.timeline = timeline
        self._steps = timeline.steps
        self._snapshot = timeline.snapshot
        self._repo = timeline.snapshot.repo
        self._identical: dict[Commit | None, IdenticalFiles] = {}
        self._known: dict[tuple[str, str | None], Departure | None] = {}
        self._moves = cache(self._follow)

    @cached_property
    def files(self) -> dict[str, int]:
        """Each path that was deleted or renamed, and the age of the last step that did so."""
        aged = reversed(list(enumerate(self._steps)))
        return {step.old_path: age for age, step in aged if step.old_path and step.old_path != step.new_path}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """Each folder that a file left, with those files."""
        folders = defaultdict(list)
        for path in self.files:
            folder = path
            while folder := folder.rpartition("/")[0]:
                folders[folder].append(path)
        return dict(folders)

    @cached_property
    def _submodules(self) -> list[str]:
        """All that is in one goes with it, though git lists none of it."""
        return [path for path, age in self.files.items() if self._steps[age].is_submodule]

    def of(self, path: str, origin: str | None = None) -> Departure | None:
        """None if nothing ever left `path`. For a folder, only what left it since `origin` counts."""
        key = (path, None if path in self.files else origin)
        if key not in self._known:
            is_file = path in self.files
            self._known[key] = self._of_file(self.files[path]) if is_file else self._of_folder(path, origin)
        return self._known[key]

    def _of_folder(self, path: str, origin: str | None) -> Departure | None:
        if submodule := next((each for each in self._submodules if is_inside(path, each)), None):
            whole = self._of_file(self.files[submodule])
            return whole._replace(place=whole.place and whole.place + path.removeprefix(submodule))
        ages = {file: self.files[file] for file in self.folders.get(path, ())}
        since = {
            file: age
            for file, age in ages.items()
            if not origin or self.timeline.is_after(self._steps[age], origin)
        }
        if not since:
            return None
        # Where its files went takes the renames of every commit that moved one.
        if path in self._snapshot.folders:
            return Departure(self._steps[min(since.values())])
        place = self._folder_place(path, since)
        # To empty a folder into one that was there beside it, or above it, is not to rename it.
        was_there = place and (is_inside(path, place) or (origin and existed(self._repo, origin, place)))
        return Departure(self.timeline.step(min(since.values())), "" if was_there else place)

    def _of_file(self, age: int) -> Departure:
        moves = self._moves(age)
        for step in moves:
            if not step.new_path or step.was_empty:
                return Departure(step._replace(new_path=None))
            if step.new_oid not in step.old_oids and (departure := self._false_rename(step)):
                return departure
        return Departure(moves[0], self._end_of(moves), len(moves) > 1)

    def _follow(self, age: int) -> list[FileChange]:
        """A departure, and each later one of the same file."""
        moves = [self._paired(age)]
        while path := moves[-1].new_path:
            ages = self.timeline.ages.get(path, ())
            onward = [later for later in ages if later < age and self._steps[later].new_path != path]
            if not onward:
                break
            moves.append(self._paired(age := onward[-1]))
        old_name = last_part(moves[0].old_path or "")
        self._later_names.update((old_name, last_part(step.path)) for step in moves if step.new_path)
        return moves

    def _paired(self, age: int) -> FileChange:
        step = self.timeline.step(age)
        if step.commit not in self._identical:
            self._identical[step.commit] = IdenticalFiles(self.timeline.changes_in(step.commit))
        return self._identical[step.commit].paired(step)

    def _end_of(self, moves: list[FileChange]) -> str:
        path = moves[-1].new_path or ""
        return path if path in self._snapshot.entries else ""

    def _false_rename(self, step: FileChange) -> Departure | None:
        """git calls any two files a rename if half of their bytes agree, which can mislead."""
        old, new = self.timeline.before(step), self.timeline.after(step)
        if old is None or new is None:
            return None
        if _shares_only_a_header(old, new):
            return Departure(step._replace(new_path=None))
        lost = _lost_lines(old, new)
        added = [each for each in self.timeline.changes_in(step.commit) if not each.old_path] if lost else []
        folders = set((step.new_path or "").split("/"))
        added.sort(key=lambda each: -len(folders.intersection((each.new_path or "").split("/"))))
        rest = next(
            (each for each in added[:_MAX_PARTS] if _took_over(lost, self.timeline.after(each) or b"")), None
        )
        return Departure(step, parts=(step.new_path or "", rest.new_path or "")) if rest else None

    def _folder_place(self, folder: str, ages: dict[str, int]) -> str:
        """It was renamed if most of its files kept their names, and all that live on are in one folder."""
        places = {
            file[len(folder) :]: self._of_file(age).place
            for file, age in ages.items()
            if not self._steps[age].was_empty
            and not is_inside(self.timeline.step(age).new_path or "", folder)
        }
        self._later_names.update((last_part(folder), last_part(place)) for place in places.values() if place)
        votes = Counter(place.removesuffix(tail) for tail, place in places.items() if place.endswith(tail))
        for new, count in votes.most_common(1):
            if count * 2 > len(places) and all(is_inside(place, new) for place in places.values() if place):
                return new
        return ""


def _shares_only_a_header(old: bytes, new: bytes) -> bool:
    """Two small files under one licence text are more than half alike."""
    old_end, new_end = _header_end(old), _header_end(new)
    # With less of a header than this, the rest has made git's case.
    if old_end * 3 < len(old):
        return False
    before, after = (set(re.findall(rb"\w+", body)) for body in (old[old_end:], new[new_end:]))
    return len(before & after) * 2 < len(before)


def _lost_lines(old: bytes, new: bytes) -> set[bytes]:
    """None, unless they are enough to be a part of the file in their own right."""
    lines = _lines(old)
    lost = lines - _lines(new)
    return lost if len(lost) >= max(3, len(lines) / 5) else set()


def _took_over(lost: set[bytes], data: bytes) -> bool:
    return len(lost & _lines(data)) * 2 > len(lost)


def _header_end(data: bytes) -> int:
    header = re.match(_HEADER, data[:_MAX_HEADER], re.DOTALL)
    return header.end() if header else 0


def _lines(data: bytes) -> set[bytes]:
    return {line for line in map(bytes.strip, data.splitlines()) if len(line) >= _TELLING_LINE}
