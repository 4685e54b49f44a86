"""The changes that may have made a mention stale."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_object
from lorelint.git.log import Commit, FileChange
from lorelint.git.snapshot import Snapshot


class Timeline:
    def __init__(
        self, snapshot: Snapshot, steps: list[FileChange], commits: Iterable[Commit], origins: set[str]
    ) -> None:
        """`steps` and `commits` are newest first."""
        self.steps = steps
        self.snapshot = snapshot
        self._repo = snapshot.repo
        self.bits = {origin: 1 << number for number, origin in enumerate(sorted(origins))}
        # For each commit, the bits of the origins that already had it.
        self._seen_by = defaultdict(int, self.bits)
        for commit in commits:
            for parent in commit.parents:
                self._seen_by[parent] |= self._seen_by[commit.id]
        # For each path, where in `steps` it was changed.
        self.ages: dict[str | None, list[int]] = defaultdict(list)
        for age, step in enumerate(steps):
            self.ages[step.old_path].append(age)

    def seen_by(self, step: FileChange) -> int:
        return self._seen_by[step.commit.id] if step.commit else 0

    def is_after(self, step: FileChange, origin: str) -> bool:
        return not self.seen_by(step) & self.bits[origin]

    @cached_property
    def by_commit(self) -> dict[Commit | None, list[FileChange]]:
        steps = defaultdict(list)
        for step in self.steps:
            steps[step.commit].append(step)
        return steps

    def before(self, step: FileChange) -> bytes:
        return read_object(self._repo, step.old_oids[0]) if step.old_oids else b""

    def after(self, step: FileChange) -> bytes:
        if step.new_oid.strip("0") or not step.new_path:
            return read_object(self._repo, step.new_oid)
        try:
            return self.snapshot.read(step.new_path)
        except UnreadableError:
            return b""

    def losses(self, path: str, origin: str, holds: Callable[[bytes], bool]) -> Iterator[FileChange]:
        """The steps since `origin` in which a file, under any later name, stopped holding something."""
        pending = list(self.ages.get(path, ()))
        while pending:
            step = self.steps[age := pending.pop()]
            if not self.is_after(step, origin):
                continue
            if not holds(self.after(step)) and holds(self.before(step)):
                yield step
            if step.new_path not in (None, step.old_path):
                pending = [later for later in self.ages.get(step.new_path, ()) if later < age]
