"""The changes that may have made a mention stale."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from lorelint.git.log import Commit, FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.refs.diff import text_after, text_before


class Timeline:
    def __init__(
        self, snapshot: Snapshot, steps: list[FileChange], commits: list[Commit], origins: set[str]
    ) -> None:
        """`steps` and `commits` are newest first. `origins` grows as the caller dates mentions."""
        self.steps = steps
        self.snapshot = snapshot
        self._commits = commits
        self._origins = origins
        self._bits: dict[str, int] = {}
        # For each commit, the bits of the origins that already had it.
        self._seen_by: dict[str, int] = defaultdict(int)
        # For each path, where in `steps` it was changed.
        self.ages: dict[str | None, list[int]] = defaultdict(list)
        for age, step in enumerate(steps):
            self.ages[step.old_path].append(age)

    def bit(self, origin: str) -> int:
        """An origin's own bit in what `seen_by` gives."""
        if origin not in self._bits:
            self._origins.add(origin)
            self._mark_origins()
        return self._bits[origin]

    def seen_by(self, step: FileChange) -> int:
        if len(self._bits) < len(self._origins):
            self._mark_origins()
        return self._seen_by[step.commit.id] if step.commit else 0

    def is_after(self, step: FileChange, origin: str) -> bool:
        return not self.bit(origin) & self.seen_by(step)

    def _mark_origins(self) -> None:
        for origin in sorted(self._origins - self._bits.keys()):
            self._bits[origin] = 1 << len(self._bits)
            self._seen_by[origin] |= self._bits[origin]
        for commit in self._commits:
            for parent in commit.parents:
                self._seen_by[parent] |= self._seen_by[commit.id]

    @cached_property
    def by_commit(self) -> dict[Commit | None, list[FileChange]]:
        steps = defaultdict(list)
        for step in self.steps:
            steps[step.commit].append(step)
        return steps

    def before(self, step: FileChange) -> bytes | None:
        """None if git cannot read it."""
        return text_before(self.snapshot, step)

    def after(self, step: FileChange) -> bytes | None:
        return text_after(self.snapshot, step)

    def lost(self, step: FileChange, holds: Callable[[bytes], bool]) -> bool:
        after = self.after(step)
        if after is None or holds(after):
            return False
        before = self.before(step)
        return before is not None and holds(before)

    def losses(self, path: str, origin: str | None, holds: Callable[[bytes], bool]) -> Iterator[FileChange]:
        """The steps (since `origin`) in which a file, under any later name, stopped holding something."""
        pending = list(self.ages.get(path, ()))
        while pending:
            step = self.steps[age := pending.pop()]
            if origin and not self.is_after(step, origin):
                continue
            if self.lost(step, holds):
                yield step
            if step.new_path not in (None, step.old_path):
                pending = [later for later in self.ages.get(step.new_path, ()) if later < age]
