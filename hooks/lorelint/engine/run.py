"""What one run of the checks looks at, and what it compares that with."""

import os
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import Literal

from lorelint.config.load import load_config
from lorelint.diagnostic import Diagnostic, Identity
from lorelint.errors import IncompleteError
from lorelint.git.log import FileChange, changes_between, renames_among
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot, Snapshot, StagedSnapshot
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside
from lorelint.knowledge.project import Project

# An edit is the working tree, of which one file counts as changed.
ScopeName = Literal["staged", "base", "all", "edit"]


class Parent:
    """An earlier state, read with the later one's configuration."""

    def __init__(self, commit: str | None, child: Project) -> None:
        self.commit = commit
        self._snapshot = CommitSnapshot(child.repo, commit)
        self._child = child
        self.project = Project(self._snapshot, child.config, sibling=child)

    @cached_property
    def changes(self) -> list[FileChange]:
        return changes_between(self._snapshot, self._child.snapshot)

    @cached_property
    def renames(self) -> dict[str, str]:
        return renames_among(self.changes)


class Run:
    def __init__(
        self, scope: ScopeName, project: Project, parents: Iterable[Parent], today: date, base: str = ""
    ) -> None:
        self.scope = scope
        self.project = project
        # Empty under `--all`, one for a change, several for a merge.
        self.parents = list(parents)
        self.today = today
        self.base = base
        # The files and folders to report on. None of them means all.
        self.paths: tuple[str, ...] = ()
        # Whether the user named `base`. If so, its docs are sealed as the default branch's are.
        self.seals_base = False
        self.write_index = False
        self.fix = False
        self.notes: list[str] = []
        self.rewritten: list[str] = []
        # The notes that say what could not be finished.
        self.failures: list[str] = []

    @property
    def is_incomplete(self) -> bool:
        return bool(self.failures)

    @cached_property
    def touched(self) -> frozenset[str]:
        """Paths that differ from some parent, under their old names and their new."""
        changes = (change for parent in self.parents for change in parent.changes)
        return frozenset(path for change in changes for path in change[:2] if isinstance(path, str))

    def selects(self, path: str) -> bool:
        return not self.paths or any(is_inside(path, chosen) for chosen in self.paths)

    def concerns(self, path: str) -> bool:
        return (self.scope == "all" or path in self.touched) and self.selects(path)

    def note(self, text: str) -> None:
        """Say what was skipped, and why."""
        if text not in self.notes:
            self.notes.append(text)

    def give_up(self, reason: str) -> None:
        """Say what could not be finished. The run goes on, and exits 3."""
        self.note(reason)
        self.failures.append(reason)

    def introduced(self, find: Callable[[Project], Iterable[Diagnostic]]) -> list[Diagnostic]:
        """What `find` reports now, less what a parent already had at that size or larger."""
        found = list(find(self.project))
        for parent in self.parents:
            if not found:
                break
            renamed = (
                old._replace(path=parent.renames.get(old.path, old.path)) for old in find(parent.project)
            )
            before, now = total_sizes(renamed), total_sizes(found)
            found = [new for new in found if now[new.identity] > before.get(new.identity, 0)]
        return found


def total_sizes(diagnostics: Iterable[Diagnostic]) -> dict[Identity, int]:
    sizes: dict[Identity, int] = {}
    for diagnostic in diagnostics:
        sizes[diagnostic.identity] = sizes.get(diagnostic.identity, 0) + diagnostic.size
    return sizes


def run_on_staged(repo: Repo, today: date) -> Run:
    repo.blobs.stay_offline()
    project = _project(StagedSnapshot(repo))
    return Run("staged", project, [Parent(each, project) for each in parent_commits(project)], today)


def parent_commits(project: Project) -> Sequence[str | None]:
    """Those that the next commit will have. None stands for the emptiness before the first."""
    return project.snapshot.commits or [None]


def run_on_all(repo: Repo, today: date) -> Run:
    return Run("all", Project.on_disk(WorkTree(repo)), [], today)


def run_since(repo: Repo, today: date, base: str, head: str = "HEAD") -> Run:
    base_commit, head_commit = _commit(repo, base), _commit(repo, head)
    fork_point = repo.merge_base(base_commit, head_commit)
    if fork_point is None:
        advice = " The clone is shallow: run `git fetch --unshallow origin`." if repo.is_shallow else ""
        raise IncompleteError(f"`{base}` and `{head}` have no commit in common.{advice}")
    project = _project(CommitSnapshot(repo, head_commit))
    return Run("base", project, [Parent(fork_point, project)], today, base)


def pre_commit_range() -> tuple[str, str] | None:
    """The base and the head, if pre-commit was run with `--from-ref`."""
    base = os.environ.get("PRE_COMMIT_FROM_REF")
    return (base, os.environ.get("PRE_COMMIT_TO_REF") or "HEAD") if base else None


def _project(snapshot: Snapshot) -> Project:
    return Project(snapshot, load_config(snapshot))


def _commit(repo: Repo, revision: str) -> str:
    if commit := repo.commit(revision):
        return commit
    import re
    import shlex

    branch = revision.removeprefix("origin/")
    if re.fullmatch(r"[0-9a-f]{40,64}", revision):
        refspec = [revision]
    elif re.search(r"[~^@]|^HEAD$|^[0-9a-f]{7,}$", revision):
        refspec = []
    else:
        refspec = [f"{branch}:refs/remotes/origin/{branch}" if branch != revision else f"{branch}:{branch}"]
    options = ["--unshallow"] if repo.is_shallow else []
    fetch = shlex.join(["git", "fetch", *options, "origin", *refspec])
    raise IncompleteError(
        f"`{revision}` is not in this clone, so there is nothing to compare. Run `{fetch}`."
    )
