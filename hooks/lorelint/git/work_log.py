"""What was worked on lately, and when each line of a file was first written. One git process a question."""

from collections.abc import Sequence
from datetime import date, timedelta

from lorelint.git import history
from lorelint.git.history import Commit
from lorelint.git.repo import Repo

_PLAIN_PATCH = ("--no-ext-diff", "--no-textconv", "--no-renames", "--unified=0", "--text", "--patch")


def latest_commits(repo: Repo, until: date, most: int) -> list[Commit]:
    """Newest first, without merges, and without those that a shallow clone cuts off from their parents."""
    if repo.head is None:
        return []
    before = f"--before={until + timedelta(1)}T00:00:00Z"
    query = ("--no-merges", "--name-status", "--no-renames", f"--max-count={most}", before, repo.head, "--")
    cut_off = history.shallow_boundary(repo)
    return [commit for commit in history.log(repo, *query) if commit.id not in cut_off]


def last_change_days(repo: Repo, paths: Sequence[str]) -> dict[str, date]:
    if repo.head is None or not paths:
        return {}
    cut_off = history.shallow_boundary(repo)
    commits = history.log(repo, "--name-status", "--no-renames", repo.head, "--", *paths)
    known = (commit for commit in reversed(commits) if commit.id not in cut_off)
    return {path: commit.day for commit in known for _, path in commit.files}


def first_written_days(repo: Repo, path_endings: Sequence[str]) -> dict[str, date]:
    """By stripped line, in all files whose paths end so. Unlike blame, it outlasts any move."""
    if repo.head is None or not path_endings:
        return {}
    escaped = (ending.translate({ord(each): "\\" + each for each in "*?[\\"}) for ending in path_endings)
    options = ("--no-show-signature", "--no-color", "--no-follow", "--root", "--format=%x00%H %as")
    output = repo.run(
        "log", *options, *_PLAIN_PATCH, repo.head, "--", *(f":(glob)**/{each}" for each in escaped)
    )
    cut_off = history.shallow_boundary(repo)
    days: dict[str, date | None] = {}
    for record in reversed(("\n" + output).split("\n\0")[1:]):
        header, *lines = record.split("\n")
        commit, _, day = header.partition(" ")
        written = None if commit in cut_off or not day else date.fromisoformat(day)
        for line in lines:
            if line.startswith("+"):
                days.setdefault(line[1:].removeprefix("\ufeff").strip(), written)
    return {line: day for line, day in days.items() if day}
