"""Questions about past commits. Each takes one git process or two, however long the history."""

import os
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from lorelint import files
from lorelint.git.blobs import MissingObjectError
from lorelint.git.log import (
    RAW,
    RENAMES,
    SUBJECTS_ONLY,
    Commit,
    CommitLog,
    FileChange,
    changes_between,
    escape_glob,
    literal_pathspec,
    log_query,
    read_added_lines,
    read_log,
    renames_among,
)
from lorelint.git.repo import MAX_COMMIT_ARGUMENTS, Repo
from lorelint.git.snapshot import CommitSnapshot, Snapshot, StagedSnapshot

# Each commit before its parents, with its renames, and a merge with what it changed itself.
_FULL = ("--date-order", *RAW, "-c", *RENAMES)
_NAMES_ONLY = (*RAW, "--no-renames")
# git matches each path against each pathspec, so past this many it is asked about all docs.
_MAX_PATHSPECS = 50
_MAX_APART = 300
_SECONDS_A_DAY = 24 * 60 * 60


def commits_since(repo: Repo, tips: Sequence[str], known: Sequence[str]) -> CommitLog:
    """What leads to `tips`, less what all of the `known` commits already had."""
    common = list(known[:1])
    for start in range(1, len(known), MAX_COMMIT_ARGUMENTS):
        batch = known[start : start + MAX_COMMIT_ARGUMENTS]
        common = repo.run("merge-base", "--octopus", *common, *batch, ok=(0, 1)).split()
        if not common:
            break
    return read_log(repo, [*tips, *(f"^{commit}" for commit in common)], *_FULL)


def latest_log(repo: Repo, tips: Sequence[str], most: int) -> CommitLog:
    """Each commit before its parents, and a rename as a deletion and an addition. git is asked only once."""
    table = repo.cache.table("commits")
    if not tips:
        return {}
    if not table:
        fresh = read_log(repo, (), *_whole_log(tips, most))
        keys = list(map(_key, fresh))
    else:
        keys = repo.run("rev-list", "--parents", *_newest(most), *tips, "--").splitlines()
        unknown = [key.partition(" ")[0] for key in keys if key not in table]
        fresh = read_log(repo, unknown, *_NAMES_ONLY, "-c", SUBJECTS_ONLY, "--no-walk") if unknown else {}
        if unknown and not fresh:
            return {}
    by_key = {_key(commit): (commit, changes) for commit, changes in fresh.items()}
    for key, (commit, changes) in by_key.items():
        table.put(key, (commit.day, commit.subject, _rows(changes)))
    return dict(by_key.get(key) or _cached_commit(key, *table.get(key)) for key in keys)


def start_latest_log(repo: Repo, tips: Sequence[str], most: int) -> None:
    """Lets git work ahead on `latest_log`, if nothing of it is cached."""
    if tips and not repo.cache.table("commits"):
        repo.start(*log_query(*_whole_log(tips, most)), is_long=True)


def _whole_log(tips: Sequence[str], most: int) -> tuple[str, ...]:
    return (*_NAMES_ONLY, "-c", SUBJECTS_ONLY, *_newest(most), *tips)


def _newest(most: int) -> tuple[str, ...]:
    return ("--date-order", f"--max-count={most}")


def with_renames(repo: Repo, commits: Collection[Commit]) -> CommitLog:
    """To find them git has to read and compare files, so ask about few commits. It is asked only once."""
    table = repo.cache.table("renames")
    log = {each: _changes(each, table.get(_key(each))) for each in commits if _key(each) in table}
    unknown = {each.id: each for each in commits if each not in log}
    fresh = read_log(repo, unknown, *_FULL, SUBJECTS_ONLY, "--no-walk") if unknown else {}
    for read, changes in fresh.items():
        commit = unknown[read.id]
        log[commit] = _changes(commit, _rows(changes))
        # Without the old files, git finds fewer renames than it may later.
        if not repo.blobs.found_missing:
            table.put(_key(commit), _rows(changes))
    return log


def _key(commit: Commit) -> str:
    """A shallow clone or a graft gives a commit other parents, and with them other changes."""
    return " ".join((commit.id, *commit.parents))


def _rows(changes: list[FileChange]) -> list[Any]:
    return [
        (old, new, old_oids, new_oid, is_submodule)
        for old, new, old_oids, new_oid, _, is_submodule in changes
    ]


def _changes(commit: Commit, rows: list[Any]) -> list[FileChange]:
    return [
        FileChange(old, new, tuple(old_oids), new_oid, commit, is_submodule)
        for old, new, old_oids, new_oid, is_submodule in rows
    ]


def _cached_commit(key: str, day: str, subject: str, rows: list[Any]) -> tuple[Commit, list[FileChange]]:
    own, *parents = key.split()
    commit = Commit(own, tuple(parents), date.fromisoformat(day), subject)
    return commit, _changes(commit, rows)


@lru_cache(2)
def changes_apart(repo: Repo, earlier: str, later: str) -> list[FileChange] | None:
    """What the commits did that only one of the two has.

    None if they are many, if `earlier` is gone, or if the two take different branches for the main one.
    """
    if earlier == later:
        return []
    if not repo.commit(earlier):
        return None
    log = read_log(repo, [f"{earlier}...{later}"], f"--max-count={_MAX_APART}", *_NAMES_ONLY, "-c")
    if len(log) in (0, _MAX_APART) or _where_it_leaves(log, earlier) != _where_it_leaves(log, later):
        return None
    changes = [change for own in log.values() for change in own]
    # A merge that takes a file whole from one side lists no change to it.
    if any(commit.parents[1:] for commit in log):
        changes += changes_between(CommitSnapshot(repo, earlier), CommitSnapshot(repo, later))
    return changes


def _where_it_leaves(log: CommitLog, tip: str) -> str:
    """The first commit outside `log` on the line of first parents. Empty if that line ends in it."""
    first_parents = {commit.id: commit.parents[0] if commit.parents else "" for commit in log}
    while tip in first_parents:
        tip = first_parents[tip]
    return tip


@lru_cache(1)
def graft_stamp(repo: Repo) -> str:
    """It changes when commits get other parents and keep their ids, as when a shallow clone is deepened."""
    stamps = [files.stamp(os.path.join(repo.common_dir, name)) for name in ("info/grafts", "shallow")]
    return " ".join([*stamps, repo.run("for-each-ref", "--format=%(refname) %(objectname)", "refs/replace")])


def commits_touching(repo: Repo, tips: Iterable[str], docs: set[str]) -> CommitLog:
    """The commits that changed any of `docs`, back to their creation, each with all the docs it changed."""
    if len(docs) > _MAX_PATHSPECS or not all(map(str.isprintable, docs)):
        endings = {doc.rpartition(".")[2] for doc in docs} | {"md"}
        return read_log(repo, tips, *_FULL, "--remove-empty", pathspecs=[f"*.{each}" for each in endings])
    pathspecs = [literal_pathspec(doc) for doc in docs]
    return read_log(repo, tips, *_FULL, "--remove-empty", "--full-diff", pathspecs=pathspecs)


def main_line(repo: Repo, tip: str) -> list[Commit]:
    return list(read_log(repo, [tip], "--date-order", "--first-parent"))


def uncommitted_changes(snapshot: Snapshot) -> list[FileChange]:
    """How the snapshot differs from the commits that lead to it."""
    if isinstance(snapshot, CommitSnapshot):
        return []
    parents = (CommitSnapshot(snapshot.repo, commit) for commit in snapshot.commits)
    return [change for parent in parents for change in changes_between(parent, snapshot)]


def renames_since_change_of(repo: Repo, path: str) -> dict[str, str]:
    """Old name to new, staged moves included. They count from HEAD if `path` was never committed."""
    if not repo.head:
        return {}
    last = read_log(repo, [repo.head], "--max-count=1", pathspecs=[literal_pathspec(path)])
    commit = next((each.id for each in last), repo.head)
    return renames_among(changes_between(CommitSnapshot(repo, commit), StagedSnapshot(repo)))


def recent_commits(repo: Repo, tips: Sequence[str], until: date, days: int, with_files: bool) -> CommitLog:
    """Commits made in the `days` days before `until`, or on it, in UTC."""
    if not tips:
        return {}
    end = int(datetime.combine(until, time(23, 59, 59), UTC).timestamp())
    start = end + 1 - (days + 1) * _SECONDS_A_DAY
    window = (f"--max-age={max(start, 0)}", f"--min-age={max(end, 0)}")
    log = read_log(repo, tips, *window, *(_NAMES_ONLY if with_files else ()))
    cut_off = _shallow_boundary(repo)
    return {commit: [] if commit.id in cut_off else changes for commit, changes in log.items()}


def latest_commits(repo: Repo, until: date, most: int) -> CommitLog:
    """Without merges, and without those that a shallow clone cuts off from their parents."""
    if repo.head is None:
        return {}
    before = f"--before={until + timedelta(1)}T00:00:00Z"
    log = read_log(repo, [repo.head], "--no-merges", *_NAMES_ONLY, f"--max-count={most}", before)
    cut_off = _shallow_boundary(repo)
    return {commit: changes for commit, changes in log.items() if commit.id not in cut_off}


def first_commit_days(repo: Repo, tips: Sequence[str], folder: str) -> dict[str, date]:
    """When each file below `folder` was added, following moves within it."""
    if not tips:
        return {}
    query = (*RAW, "--find-renames", "--diff-filter=AR", "--topo-order")
    log = read_log(repo, tips, *query, pathspecs=[literal_pathspec(folder or ".")])
    cut_off = _shallow_boundary(repo)
    days: dict[str, date] = {}
    for commit, changes in reversed(log.items()):
        for change in changes:
            if change.old_path in days:
                days[change.path] = days[change.old_path]
            elif not change.old_path and commit.id not in cut_off:
                days.setdefault(change.path, commit.day)
    return days


def last_change_days(repo: Repo, paths: Sequence[str]) -> dict[str, date]:
    if repo.head is None or not paths:
        return {}
    log = read_log(repo, [repo.head], *_NAMES_ONLY, pathspecs=[literal_pathspec(path) for path in paths])
    cut_off = _shallow_boundary(repo)
    known = (commit for commit in reversed(log) if commit.id not in cut_off)
    return {change.path: commit.day for commit in known for change in log[commit]}


def first_written_days(repo: Repo, path_endings: Sequence[str]) -> dict[str, date]:
    """By stripped line, in all files whose paths end so. Unlike blame, it outlasts any move."""
    if repo.head is None or not path_endings:
        return {}
    try:
        added = read_added_lines(repo, repo.head, [f":(glob)**/{escape_glob(each)}" for each in path_endings])
    except MissingObjectError:
        return {}
    cut_off = _shallow_boundary(repo)
    first: dict[str, Commit] = {}
    for commit, lines in reversed(added.items()):
        for line in lines:
            first.setdefault(line.removeprefix("\ufeff").strip(), commit)
    return {line: commit.day for line, commit in first.items() if commit.id not in cut_off}


def _shallow_boundary(repo: Repo) -> set[str]:
    """Commits whose parents were cut off. Every file seems to have been added in them."""
    if not repo.is_shallow:
        return set()
    with open(os.path.join(repo.common_dir, "shallow"), encoding="ascii") as file:
        return set(file.read().split())
