"""Keeps the words of ignored and untracked files out of a log that git holds, or is about to."""

import os
from functools import cached_property

from lorelint.contradictions.corpus import is_tracked
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside
from lorelint.knowledge.folders import find_repo
from lorelint.knowledge.project import Project


class LogPrivacy:
    """It asks the repo that really holds the log, which is another one where `thoughts/` is a symlink."""

    def __init__(self, project: Project, log: str) -> None:
        self._project = project
        self._log = os.path.realpath(project.writable_path(log))

    def may_quote(self, doc: str) -> bool:
        if is_tracked(self._project, doc) or self._tree is None or self._is_ignored:
            return True
        path = _path_in(self._tree, os.path.join(self._project.root, doc))
        if self._tree.is_tracked(path):
            return True
        # In a folder that is all new to git, the docs and their log will be added together or not at all.
        folder = self._new_folder
        return folder is not None and is_inside(path, folder) and path in self._tree.entries

    @cached_property
    def _tree(self) -> WorkTree | None:
        folder = os.path.dirname(self._log)
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        repo = find_repo(folder)
        return WorkTree(repo) if repo else None

    @cached_property
    def _is_ignored(self) -> bool:
        assert self._tree
        log = _path_in(self._tree, self._log)
        return not self._tree.is_tracked(log) and bool(self._tree.repo.ignored([log]))

    @cached_property
    def _new_folder(self) -> str | None:
        assert self._tree
        tree = self._tree
        folder = _path_in(tree, self._log).rpartition("/")[0]
        return (
            None
            if any(is_inside(path, folder) and tree.is_tracked(path) for path in tree.entries)
            else folder
        )


def _path_in(tree: WorkTree, path: str) -> str:
    return os.path.relpath(os.path.realpath(path), os.path.realpath(tree.root)).replace(os.sep, "/")
