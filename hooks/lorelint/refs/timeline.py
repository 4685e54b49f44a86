"""The changes that may have made a mention stale, and what became of each file in them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_object
from lorelint.git.snapshot import Snapshot
from lorelint.git.trail import Commit, Step
from lorelint.globs import is_inside


class Fate(NamedTuple):
    # The change that took the path away, or that deleted the file under a later name.
    step: Step
    # Where it is now; empty if it is gone.
    place: str = ""
    # Later renames took it on from where `step` put it.
    is_chain: bool = False


class Timeline:
    def __init__(
        self, snapshot: Snapshot, steps: list[Step], commits: Iterable[Commit], origins: set[str]
    ) -> None:
        """`steps` and `commits` are newest first."""
        self.steps = steps
        self._snapshot = snapshot
        self.bits = {origin: 1 << number for number, origin in enumerate(sorted(origins))}
        # For each commit, the bits of the origins that already had it.
        self._seen_by = defaultdict(int, self.bits)
        for commit in commits:
            for parent in commit.parents:
                self._seen_by[parent] |= self._seen_by[commit.id]
        self._ages: dict[str | None, list[int]] = defaultdict(list)
        for age, step in enumerate(steps):
            self._ages[step.old_path].append(age)

    def seen_by(self, step: Step) -> int:
        return self._seen_by[step.commit.id] if step.commit else 0

    def is_after(self, step: Step, origin: str) -> bool:
        return not self.seen_by(step) & self.bits[origin]

    @cached_property
    def by_commit(self) -> dict[Commit | None, list[Step]]:
        steps = defaultdict(list)
        for step in self.steps:
            steps[step.commit].append(step)
        return steps

    def before(self, step: Step) -> bytes:
        return read_object(self._snapshot.repo, step.old_oids[0]) if step.old_oids else b""

    def after(self, step: Step) -> bytes:
        if step.new_oid.strip("0") or not step.new_path:
            return read_object(self._snapshot.repo, step.new_oid)
        try:
            return self._snapshot.read(step.new_path)
        except UnreadableError:
            return b""

    @cached_property
    def departures(self) -> dict[str, int]:
        """Each path that was deleted or renamed, and the age of the last step that did so."""
        aged = reversed(list(enumerate(self.steps)))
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

    def fate(self, path: str, origin: str | None = None) -> Fate | None:
        if path in self.departures:
            return self._file_fate(self.departures[path])
        ages = {file: self.departures[file] for file in self.left_folders.get(path, ())}
        since = {
            file: age for file, age in ages.items() if not origin or self.is_after(self.steps[age], origin)
        }
        return Fate(self.steps[min(since.values())], self._folder_place(path, since)) if since else None

    def losses(self, path: str, origin: str, holds: Callable[[bytes], bool]) -> Iterator[Step]:
        """The steps since `origin` in which a file, under any later name, stopped holding something."""
        pending = list(self._ages.get(path, ()))
        while pending:
            step = self.steps[age := pending.pop()]
            if not self.is_after(step, origin):
                continue
            if not holds(self.after(step)) and holds(self.before(step)):
                yield step
            if step.new_path not in (None, step.old_path):
                pending = [later for later in self._ages.get(step.new_path, ()) if later < age]

    def _file_fate(self, age: int) -> Fate:
        first = step = self.steps[age]
        while step.new_path:
            ages = self._ages.get(step.new_path, ())
            onward = [later for later in ages if later < age and self.steps[later].new_path != step.new_path]
            if not onward:
                return Fate(
                    first, step.new_path if step.new_path in self._snapshot.entries else "", step is not first
                )
            step = self.steps[age := onward[-1]]
        return Fate(step)

    def _folder_place(self, folder: str, ages: dict[str, int]) -> str:
        """It was renamed if most of its files kept their names, and all that live on are in one folder."""
        left = (file for file, age in ages.items() if not is_inside(self.steps[age].new_path or "", folder))
        places = {file[len(folder) :]: self._file_fate(ages[file]).place for file in left}
        votes = Counter(place.removesuffix(tail) for tail, place in places.items() if place.endswith(tail))
        for new, count in votes.most_common(1):
            if count * 2 > len(places) and all(is_inside(place, new) for place in places.values() if place):
                return new
        return ""
