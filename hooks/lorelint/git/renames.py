"""Where files have moved since some other file was last committed."""

from lorelint.git.changes import changes_between
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot, StagedSnapshot


def renames_since_change_of(repo: Repo, path: str) -> dict[str, str]:
    """Old name to new, staged moves included. They count from HEAD if `path` was never committed."""
    if not repo.head:
        return {}
    commit = repo.run("rev-list", "--max-count=1", repo.head, "--", path).strip() or repo.head
    changes = changes_between(CommitSnapshot(repo, commit), StagedSnapshot(repo))
    return {old: new for old, new, _, _ in changes if old and new and old != new}
