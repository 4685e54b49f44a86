"""Folders named on the command line, which may be ignored, symlinked or outside any repo."""

import os
from collections.abc import Sequence

from lorelint.config.settings import CONFIG_FILE
from lorelint.errors import UsageError
from lorelint.git.repo import NotARepositoryError, Repo
from lorelint.git.worktree import PlainFolder, WorkTree
from lorelint.immutable.settings import CollectionSettings
from lorelint.knowledge.collection import Collection, collect
from lorelint.knowledge.layout import refuse_too_many
from lorelint.knowledge.project import Project


def open_collections(
    folders: Sequence[str], repo_folder: str | None = None
) -> tuple[Project, list[Collection]]:
    """The named folders, or the configured collections if none is named, as they are on disk."""
    for folder in [*folders, *filter(None, [repo_folder])]:
        if not os.path.isdir(folder):
            raise UsageError(f"{folder} is not a folder")
    tree = WorkTree(Repo(repo_folder)) if repo_folder else _tree_for(folders)
    project = Project.on_disk(tree)
    if not folders:
        return project, project.collections
    paths = list(dict.fromkeys(_path_in(tree, folder) for folder in folders))
    for path in paths:
        if project.config.excludes(path):
            raise UsageError(f"{path} is under `exclude` in {CONFIG_FILE}, so its docs are not read")
        tree.include(path)
    configured = {collection.path: collection for collection in project.layout.collections}
    policy = CollectionSettings().policy
    named = [
        configured.get(path) or collect(tree, project.config, path, policy, tree.entries) for path in paths
    ]
    refuse_too_many(sum(len(collection.docs) for collection in named))
    return project, named


def find_repo(folder: str) -> Repo | None:
    try:
        return Repo(folder)
    except NotARepositoryError:
        return None


def relative_to(root: str, path: str) -> str | None:
    """`path` from `root`, or None if it lies elsewhere. Symlinks below the root are not followed."""
    folder, parts = os.path.abspath(path), list[str]()
    while not (os.path.exists(folder) and os.path.samefile(folder, root)):
        folder, name = os.path.split(folder)
        if not name:
            return None
        parts.insert(0, name)
    return "/".join(parts)


def _tree_for(folders: Sequence[str]) -> WorkTree:
    repo = find_repo(".")
    # A folder that is symlinked into this repo cites this repo's code; one in another repo cites its own.
    if folders and (repo is None or relative_to(repo.root, folders[0]) is None):
        repo = find_repo(folders[0]) or repo
    return WorkTree(repo) if repo else PlainFolder(os.getcwd())


def _path_in(tree: WorkTree, folder: str) -> str:
    relative = relative_to(tree.root, folder)
    inside = None if relative is None else tree.resolve(relative)
    return os.path.realpath(folder).replace(os.sep, "/") if inside is None else inside
