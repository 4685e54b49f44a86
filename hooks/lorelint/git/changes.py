"""What differs between a commit and a later snapshot."""

from typing import NamedTuple

from lorelint.git.snapshot import CommitSnapshot, Snapshot


class Change(NamedTuple):
    # None before for an added file, None after for a deleted one. They differ for a rename.
    old_path: str | None
    new_path: str | None
    old_oid: str
    new_oid: str


def changes_between(old: CommitSnapshot, new: Snapshot) -> list[Change]:
    """`new` is another commit, or what is staged."""
    repo = old.repo
    base = old.commits[0] if old.commits else repo.empty_tree
    options = ("--raw", "-z", "--find-renames", "--no-abbrev")
    if isinstance(new, CommitSnapshot):
        fields = iter(repo.records("diff-tree", "-r", *options, base, *new.commits, "--"))
    else:
        fields = iter(
            repo.records("diff-index", "--cached", "--ita-invisible-in-index", *options, base, "--")
        )
    changes = []
    for header in fields:
        _, _, old_oid, new_oid, status = header.split(" ")
        old_path = next(fields)
        new_path = next(fields) if status[0] == "R" else old_path
        changes.append(
            Change(None if status == "A" else old_path, None if status == "D" else new_path, old_oid, new_oid)
        )
    return changes
