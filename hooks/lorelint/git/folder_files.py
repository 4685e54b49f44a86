"""The files below a folder, parted by git's ignore rules, whether or not the folder is in a repository."""

import os
import tempfile
from contextlib import suppress
from typing import NamedTuple

from lorelint.errors import IncompleteError
from lorelint.git.repo import NotARepositoryError, Repo, run_git


class FolderFiles(NamedTuple):
    # Relative to the folder.
    visible: list[str]
    # A folder that is ignored as a whole is one item. A file that was added by force is here too.
    ignored: list[str]


def folder_files(folder: str) -> FolderFiles:
    with suppress(NotARepositoryError):
        Repo(folder)
        return _parted(folder, [])
    # An export or a plain folder has .gitignore files all the same.
    with tempfile.TemporaryDirectory() as git_dir:
        run_git(["init", "--quiet", "--bare", git_dir], folder)
        return _parted(folder, [f"--git-dir={git_dir}", "--work-tree=."])


def _parted(folder: str, place: list[str]) -> FolderFiles:
    def listing(*options: str) -> set[str]:
        answer = run_git([*place, "ls-files", "-z", "--exclude-standard", *options], folder)
        if answer.returncode:
            raise IncompleteError(f"git ls-files failed: {os.fsdecode(answer.stderr).strip()}")
        return set(os.fsdecode(answer.stdout).split("\0")[:-1])

    forced = listing("--cached", "--ignored")
    visible = listing("--cached", "--others") - forced
    if not visible:
        return FolderFiles([], sorted(forced))
    return FolderFiles(sorted(visible), sorted(forced | listing("--others", "--ignored", "--directory")))
