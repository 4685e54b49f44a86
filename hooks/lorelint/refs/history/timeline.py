"""The changes that may have made a mention stale."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain

from lorelint.git.history import with_renames
from lorelint.git.log import Commit, CommitLog, FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.refs.diff import text_after, text_before

# Each commit's renames cost a process. Past a few, those of all commits that move few files are read at once.
_FEW_COMMITS = 25
# To read those costs about as much as one process for this many commits of history.
_COMMITS_A_PROCESS = 40
_SMALL_COMMIT = 12


class Timeline:
    def __init__(
        self,
        snapshot: Snapshot,
        loose: list[FileChange],
        log: CommitLog,
        has_renames: bool,
    ) -> None:
        """`loose` changes belong to no commit, and are the newest."""
        self.snapshot = snapshot
        self.by_commit: dict[Commit | None, list[FileChange]] = {None: loose} | log
        # Newest first. Here a commit's rename may be a deletion and an addition, which `step` pairs.
        self.steps = list(chain.from_iterable(self.by_commit.values()))
        self._renamed: dict[Commit | None, list[FileChange]] = self.by_commit if has_renames else {}
        self._by_old_path: dict[Commit | None, dict[str | None, FileChange]] = {}
        self._asked = 0
        self._commits = list(log)
        self._outside: dict[str, int] = {}
        # For each path, where in `steps` it was changed.
        self.ages: dict[str | None, list[int]] = defaultdict(list)
        for age, step in enumerate(self.steps):
            self.ages[step.old_path].append(age)

    def bit(self, origin: str) -> int:
        """A commit's own bit in what `seen_by` gives. One from before the timeline gets a bit too."""
        if origin in self._commit_ages:
            return 1 << self._commit_ages[origin]
        return 1 << self._outside.setdefault(origin, len(self._commits) + len(self._outside))

    def seen_by(self, step: FileChange) -> int:
        """The bits of the commits that already had the step."""
        return self._descendants[step.commit.id] if step.commit else 0

    def is_after(self, step: FileChange, origin: str) -> bool:
        return not self.bit(origin) & self.seen_by(step)

    def fork_point(self, commit: Commit) -> str | None:
        """The newest commit before it that is on the line of first parents from the latest commit."""
        parents = commit.parents
        while parents and parents[0] not in self._main_line and parents[0] in self._commit_ages:
            parents = self._commits[self._commit_ages[parents[0]]].parents
        return parents[0] if parents else None

    @cached_property
    def _main_line(self) -> set[str]:
        line = set(self.snapshot.commits)
        for commit in self._commits:
            if commit.id in line:
                line.update(commit.parents[:1])
        return line

    @cached_property
    def _descendants(self) -> dict[str, int]:
        descendants = defaultdict[str, int](int)
        for age, commit in enumerate(self._commits):
            descendants[commit.id] |= 1 << age
            for parent in commit.parents:
                descendants[parent] |= descendants[commit.id]
        return descendants

    def step(self, age: int) -> FileChange:
        """One of `steps`. A deletion is given as a rename, if it was one."""
        step = self.steps[age]
        if step.new_path:
            return step
        if step.commit not in self._by_old_path:
            self._by_old_path[step.commit] = {each.old_path: each for each in self.changes_in(step.commit)}
        return self._by_old_path[step.commit].get(step.old_path, step)

    def changes_in(self, commit: Commit | None) -> list[FileChange]:
        """With its renames."""
        if commit is None or commit in self._renamed or not self._may_have_renames(commit):
            return self._renamed.get(commit, self.by_commit[commit])
        self._asked += 1
        is_time_for_all = self._asked == max(_FEW_COMMITS, len(self._commits) // _COMMITS_A_PROCESS)
        wanted = {commit, *(self._small_commits() if is_time_for_all else ())}
        self._renamed.update(with_renames(self.snapshot.repo, wanted).items())
        return self._renamed[commit]

    def _may_have_renames(self, commit: Commit) -> bool:
        steps = self.by_commit[commit]
        if commit.parents[1:]:
            return any(len(step.old_oids) < len(commit.parents) or not step.new_path for step in steps)
        return any(not step.new_path for step in steps) and any(not step.old_path for step in steps)

    def _small_commits(self) -> Iterator[Commit]:
        for commit, steps in self.by_commit.items():
            moved = sum(1 for step in steps if step.old_path != step.new_path)
            if commit and moved <= _SMALL_COMMIT and self._may_have_renames(commit):
                yield commit

    def maker(self, path: str, oid: str, before: Commit | None) -> FileChange | None:
        """The latest step, older than `before`, that left the blob at the path. A revert makes it twice."""
        newest = self._commit_ages.get(before.id, -1) if before else -1
        makers = (step for step in self._makers.get(oid, ()) if step.new_path == path)
        return next(
            (step for step in makers if step.commit and self._commit_ages[step.commit.id] > newest), None
        )

    @cached_property
    def _makers(self) -> dict[str, list[FileChange]]:
        makers = defaultdict(list)
        for step in self.steps:
            makers[step.new_oid].append(step)
        return makers

    @cached_property
    def _commit_ages(self) -> dict[str, int]:
        return {commit.id: age for age, commit in enumerate(self._commits)}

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
            age = pending.pop()
            if origin and not self.is_after(self.steps[age], origin):
                continue
            step = self.step(age)
            if self.lost(step, holds):
                yield step
            if step.new_path not in (None, step.old_path):
                pending = [later for later in self.ages.get(step.new_path, ()) if later < age]
