"""Finds, reads and rewrites the findings file."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from lorelint.errors import IncompleteError, UnreadableError, UsageError
from lorelint.files import MAX_FILE_BYTES, TOO_LARGE
from lorelint.git.worktree import PlainFolder, WorkTree
from lorelint.harvest.findings import Session, as_json
from lorelint.harvest.findings_format import parse_session
from lorelint.harvest.places import TARGETS, findings_folder, is_findings_file
from lorelint.knowledge.folders import find_repo, relative_to
from lorelint.knowledge.project import Project


def open_project() -> Project:
    """The working tree, with the toolkit and what is placed, even if git ignores them."""
    repo = find_repo(".")
    tree = WorkTree(repo) if repo else PlainFolder(os.getcwd())
    project = Project.on_disk(tree)
    tree.include(project.config.harvest.toolkit)
    for target in TARGETS.values():
        tree.include(target.partition("/{}")[0])
    return project


@contextmanager
def locked_project() -> Iterator[Project]:
    """Opened again under the lock, since the run that held it before may have placed files."""
    with open_project().locked():
        yield open_project()


def findings_files(project: Project) -> list[str]:
    folder = findings_folder(project.config.harvest)
    on_disk = project.writable_path(folder)
    paths = (f"{folder}/{name}" for name in os.listdir(on_disk)) if os.path.isdir(on_disk) else ()
    return sorted(path for path in paths if is_findings_file(path, project.config.harvest))


def locate(project: Project, named: str | None) -> str:
    if named:
        if not os.path.isfile(named):
            raise UsageError(f"{named} is not a file")
        return relative_to(project.root, named) or os.path.realpath(named)
    paths = findings_files(project)
    if not paths:
        folder = findings_folder(project.config.harvest)
        raise UsageError(
            f"there is no findings file in {folder}. Start with `lorelint harvest extract PATH`."
        )
    if len(paths) > 1:
        raise UsageError("\n".join(["there are several findings files. Name one with --file:", *paths]))
    return paths[0]


def ignored_among(project: Project, paths: set[str]) -> set[str]:
    """Those that git ignores or that lie behind a link. Nothing of them may reach a model."""
    real = {path: os.path.realpath(os.path.join(project.root, path)) for path in paths}
    outside = {path for path in paths if relative_to(project.root, real[path]) != path}
    return outside.union(project.repo.ignored(paths - outside) if project.in_repo else ())


def read_text(project: Project, path: str) -> str | None:
    try:
        return project.read_from_disk(path)
    except UnreadableError as error:
        raise UsageError(f"{path} {error}") from None


def write_text(project: Project, path: str, text: str) -> None:
    """Never a file that we could not read again."""
    if len(text.encode(errors="backslashreplace")) > MAX_FILE_BYTES:
        raise IncompleteError(f"{path} is unchanged: with this step's additions it {TOO_LARGE}")
    project.write(path, text)


def load(project: Project, path: str) -> Session:
    text = read_text(project, path)
    if text is None:
        raise UsageError(f"{path} is gone: another run has finished it")
    return parse_session(path, text)


def save(project: Project, session: Session) -> None:
    write_text(project, session.path, as_json(session.data))


@contextmanager
def editing(project: Project, path: str) -> Iterator[Session]:
    """The file is written only if the block changed something and did not raise."""
    with project.locked():
        session = load(project, path)
        # Without indentation, which takes several times as long.
        before = json.dumps(session.data)
        yield session
        if json.dumps(session.data) != before:
            save(project, session)
