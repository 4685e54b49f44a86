"""Questions about past commits. Importing this loads GitPython, so do it only once history is needed."""

import os
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from typing import NamedTuple

import git

from lorelint.errors import IncompleteError
from lorelint.git.repo import Repo

# Settings of the user's that would change what log prints.
_PLAIN_LOG = ("--no-show-signature", "--no-color", "--no-notes", "--no-follow", "--root", "--encoding=UTF-8")
_SECONDS_A_DAY = 24 * 60 * 60


class Commit(NamedTuple):
    id: str
    # The author's own calendar day, which is the same on every machine.
    day: date
    message: str
    # With `--name-status`: the status, then one path, or two for a rename.
    files: tuple[tuple[str, ...], ...]


def run(repo: Repo, command: str, *args: str) -> str:
    try:
        argv = ["git", "--literal-pathspecs", command, *args]
        output = git.Git(repo.root).execute(argv, stdout_as_string=False, strip_newline_in_stdout=False)
    except git.GitCommandError as error:
        raise IncompleteError(f"git {command} failed: {error.stderr.strip()}") from None
    return bytes(output).decode(errors="surrogateescape")


def log(repo: Repo, *args: str) -> list[Commit]:
    """Newest first."""
    output = run(repo, "log", "-z", *_PLAIN_LOG, "--format=%x00%H %as %B", *args)
    commits = []
    # Each commit opens with an empty field, which neither a message nor a path can be.
    for record in ("\0" + output).split("\0\0")[1:]:
        header, *fields = record.strip("\0").split("\0")
        commit_id, day, message = header.split(" ", 2)
        commits.append(Commit(commit_id, date.fromisoformat(day or "1970-01-01"), message, _files(fields)))
    return commits


def recent_commits(repo: Repo, tips: Sequence[str], until: date, days: int, with_files: bool) -> list[Commit]:
    """Commits made in the `days` days before `until`, or on it, in UTC."""
    end = int(datetime.combine(until, time(23, 59, 59), UTC).timestamp())
    start = end + 1 - (days + 1) * _SECONDS_A_DAY
    window = (f"--max-age={max(start, 0)}", f"--min-age={max(end, 0)}")
    names = ("--name-status", "--no-renames") if with_files else ()
    cut_off = shallow_boundary(repo)
    commits = log(repo, *window, *names, *tips, "--") if tips else []
    return [commit._replace(files=()) if commit.id in cut_off else commit for commit in commits]


def first_commit_days(repo: Repo, tips: Sequence[str], folder: str) -> dict[str, date]:
    """When each file below `folder` was added, following moves within it."""
    query = ("--name-status", "--find-renames", "--diff-filter=AR", "--topo-order")
    cut_off = shallow_boundary(repo)
    days: dict[str, date] = {}
    for commit in reversed(log(repo, *query, *tips, "--", folder or ".") if tips else []):
        for status, *paths in commit.files:
            if status == "A" and commit.id not in cut_off:
                days.setdefault(paths[0], commit.day)
            elif status != "A" and paths[0] in days:
                days[paths[1]] = days[paths[0]]
    return days


def shallow_boundary(repo: Repo) -> set[str]:
    """Commits whose parents were cut off. Every file seems to have been added in them."""
    if not repo.is_shallow:
        return set()
    with open(os.path.join(repo.common_dir, "shallow"), encoding="ascii") as file:
        return set(file.read().split())


def _files(fields: list[str]) -> tuple[tuple[str, ...], ...]:
    remaining = iter(fields)
    files = []
    for field in remaining:
        status = field.strip()
        files.append((status, *(next(remaining) for _ in range(2 if status[0] in "RC" else 1))))
    return tuple(files)
