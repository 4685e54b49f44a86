"""What commits did to each file, as blob ids. It spares the commit hook GitPython's import."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lorelint.git.changes import Change, changes_between
from lorelint.git.repo import Repo
from lorelint.git.snapshot import EMPTY_BLOBS, CommitSnapshot, Snapshot
from lorelint.git.worktree import WorkTree

# Settings of the user's that would change what log prints.
_PLAIN = ("--no-show-signature", "--no-color", "--no-notes", "--no-follow", "--root", "--encoding=UTF-8")
_RAW = ("--raw", "--no-abbrev")
# Any two empty files look like a rename.
_RENAMES = ("--find-renames", "--no-rename-empty")
# git matches each path against each pathspec, so past this many it is asked about all docs.
_MAX_PATHSPECS = 50
_MAX_ARGUMENTS = 500


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    day: date
    subject: str


class Step(NamedTuple):
    """One file's change. A merge has a step only for a file that differs from all of its parents."""

    # None for a change that is not committed, or that stands for several commits.
    commit: Commit | None
    old_path: str | None
    new_path: str | None
    # One for each parent that had the file.
    old_oids: tuple[str, ...]
    new_oid: str

    @property
    def was_empty(self) -> bool:
        return all(oid.startswith(EMPTY_BLOBS) for oid in self.old_oids)


class Span(NamedTuple):
    """A staged change or a branch. Its steps and commits are newest first."""

    parents: list[str]
    steps: list[Step]
    commits: list[Commit]
    uncommitted: list[Step]


# Each commit comes before its parents.
Log = dict[Commit, list[Step]]


def commits_since(repo: Repo, tips: Sequence[str], known: Sequence[str]) -> Log:
    """What leads to `tips`, less what all of the `known` commits already had."""
    common = (
        repo.run("merge-base", "--octopus", *known[:_MAX_ARGUMENTS], ok=(0, 1)) if known[1:] else known[0]
    )
    return _log(repo, [*tips, *(f"^{commit}" for commit in common.split())], *_RAW, "-c", *_RENAMES)


def all_commits(repo: Repo, tips: Sequence[str], limit: int) -> Log | None:
    """None if there are more than `limit`."""
    if not tips or int(repo.run("rev-list", "--count", f"--max-count={limit + 1}", *tips, "--")) > limit:
        return None
    return _log(repo, tips, *_RAW, "-c", *_RENAMES)


def commits_touching(repo: Repo, tips: Iterable[str], docs: set[str]) -> Log:
    """The commits that changed any of `docs`, back to their creation, each with all the docs it changed."""
    query = (*_RAW, "-c", *_RENAMES, "--remove-empty")
    if len(docs) > _MAX_PATHSPECS or not all(map(str.isprintable, docs)):
        endings = {doc.rpartition(".")[2] for doc in docs} | {"md"}
        return _log(repo, [*tips, "--", *(f"*.{ending}" for ending in endings)], *query)
    return _log(repo, [*tips, "--", *(f":(literal){doc}" for doc in docs)], *query, "--full-diff")


def main_line(repo: Repo, tip: str) -> list[Commit]:
    return list(_log(repo, [tip], "--first-parent"))


def steps_of(changes: Iterable[Change]) -> list[Step]:
    return [
        Step(None, old, new, (old_oid,) if old else (), new_oid) for old, new, old_oid, new_oid in changes
    ]


def uncommitted(snapshot: Snapshot) -> list[Step]:
    """How the snapshot differs from the commits that lead to it."""
    repo = snapshot.repo
    steps: list[Step] = []
    for commit in () if isinstance(snapshot, CommitSnapshot) else snapshot.commits:
        if isinstance(snapshot, WorkTree):
            fields = iter(repo.records("diff-index", "-z", *_RAW, *_RENAMES, commit, "--"))
            steps += [_step(None, header, fields) for header in fields]
        else:
            steps += steps_of(changes_between(CommitSnapshot(repo, commit), snapshot))
    return steps


def _log(repo: Repo, revisions: Iterable[str], *options: str) -> Log:
    query = ("log", "-z", *_PLAIN, "--date-order", "--format=%H %P;%as;%s", *options, "--stdin")
    listing = "".join(f"{line}\n" for line in revisions).encode(errors="surrogateescape")
    fields = iter(repo.records(*query, stdin=listing))
    log: Log = {}
    commit, steps = None, list[Step]()
    for field in fields:
        if field.startswith((":", "\n:")):
            steps.append(_step(commit, field.lstrip(), fields))
        elif field.strip():
            ids, day, subject = field.split(";", 2)
            own, *parents = ids.split()
            commit = Commit(own, tuple(parents), date.fromisoformat(day or "1970-01-01"), subject)
            steps = log[commit] = []
    return log


def _step(commit: Commit | None, header: str, fields: Iterator[str]) -> Step:
    """`header` is `:mode mode oid oid status`, with a colon, a mode and an oid more for each other parent."""
    *columns, new_oid, status = header.split(" ")
    old_oids = tuple([oid for oid in columns[len(columns) // 2 + 1 :] if oid.strip("0")])
    path = next(fields)
    if status[0] == "R" and header[1] != ":":
        return Step(commit, path, next(fields), old_oids, new_oid)
    return Step(commit, path if old_oids else None, None if status[0] == "D" else path, old_oids, new_oid)
