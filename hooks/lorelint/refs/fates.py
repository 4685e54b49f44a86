"""What became of the files and folders that left their places."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from lorelint.git.contents import existed
from lorelint.git.log import Commit, FileChange
from lorelint.globs import is_inside
from lorelint.refs.likeness import lost_lines, shares_only_a_header, took_over
from lorelint.refs.timeline import Timeline
from lorelint.refs.twins import Twins

# How many of a commit's new files are searched for the rest of one that was split.
_MAX_PARTS = 20


class Fate(NamedTuple):
    # The change that took the path away, or that deleted the file under a later name.
    step: FileChange
    # Where it is now; empty if it is gone.
    place: str = ""
    # Later renames took it on from where `step` put it.
    is_chain: bool = False
    # The files that it was split into, of which git would name the largest alone.
    parts: tuple[str, ...] = ()


class Fates:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._steps = timeline.steps
        self._snapshot = timeline.snapshot
        self._repo = timeline.snapshot.repo
        self._twins: dict[Commit | None, Twins] = {}
        self._fates: dict[str, Fate] = {}

    @cached_property
    def departures(self) -> dict[str, int]:
        """Each path that was deleted or renamed, and the age of the last step that did so."""
        aged = reversed(list(enumerate(self._steps)))
        return {step.old_path: age for age, step in aged if step.old_path and step.old_path != step.new_path}

    @cached_property
    def left_folders(self) -> dict[str, list[str]]:
        """Each folder that a file left, with those files."""
        folders = defaultdict(list)
        for path in self.departures:
            folder = path
            while folder := folder.rpartition("/")[0]:
                folders[folder].append(path)
        return dict(folders)

    def of(self, path: str, origin: str | None = None) -> Fate | None:
        if path in self.departures:
            if path not in self._fates:
                self._fates[path] = self._file_fate(self.departures[path])
            return self._fates[path]
        ages = {file: self.departures[file] for file in self.left_folders.get(path, ())}
        since = {
            file: age
            for file, age in ages.items()
            if not origin or self.timeline.is_after(self._steps[age], origin)
        }
        if not since:
            return None
        place = self._folder_place(path, since)
        # To empty a folder into one that was there beside it, or above it, is not to rename it.
        was_there = place and (is_inside(path, place) or (origin and existed(self._repo, origin, place)))
        return Fate(self._steps[min(since.values())], "" if was_there else place)

    def _file_fate(self, age: int) -> Fate:
        moves = self._moves(age)
        for step in moves:
            if not step.new_path or step.was_empty:
                return Fate(step._replace(new_path=None))
            if step.new_oid not in step.old_oids and (fate := self._false_rename(step)):
                return fate
        return Fate(moves[0], self._end_of(moves), len(moves) > 1)

    def _moves(self, age: int) -> list[FileChange]:
        """A departure, and each later one of the same file."""
        moves = [self._paired(self._steps[age])]
        while path := moves[-1].new_path:
            ages = self.timeline.ages.get(path, ())
            onward = [later for later in ages if later < age and self._steps[later].new_path != path]
            if not onward:
                break
            moves.append(self._paired(self._steps[age := onward[-1]]))
        return moves

    def _paired(self, step: FileChange) -> FileChange:
        if step.commit not in self._twins:
            self._twins[step.commit] = Twins(self.timeline.by_commit[step.commit])
        return self._twins[step.commit].paired(step)

    def _end_of(self, moves: list[FileChange]) -> str:
        path = moves[-1].new_path or ""
        return path if path in self._snapshot.entries else ""

    def _false_rename(self, step: FileChange) -> Fate | None:
        old, new = self.timeline.before(step), self.timeline.after(step)
        if shares_only_a_header(old, new):
            return Fate(step._replace(new_path=None))
        lost = lost_lines(old, new)
        added = [each for each in self.timeline.by_commit[step.commit] if not each.old_path] if lost else []
        folders = set((step.new_path or "").split("/"))
        added.sort(key=lambda each: -len(folders.intersection((each.new_path or "").split("/"))))
        rest = next((each for each in added[:_MAX_PARTS] if took_over(lost, self.timeline.after(each))), None)
        return Fate(step, parts=(step.new_path or "", rest.new_path or "")) if rest else None

    def _folder_place(self, folder: str, ages: dict[str, int]) -> str:
        """It was renamed if most of its files kept their names, and all that live on are in one folder."""
        places = {
            file[len(folder) :]: self._end_of(self._moves(age))
            for file, age in ages.items()
            if not self._steps[age].was_empty and not is_inside(self._steps[age].new_path or "", folder)
        }
        votes = Counter(place.removesuffix(tail) for tail, place in places.items() if place.endswith(tail))
        for new, count in votes.most_common(1):
            if count * 2 > len(places) and all(is_inside(place, new) for place in places.values() if place):
                return new
        return ""
