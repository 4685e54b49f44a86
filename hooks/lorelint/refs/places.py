"""Where a written path leads in one snapshot."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from lorelint.git.snapshot import SUBMODULE, Snapshot
from lorelint.knowledge.agents import SKILL_FILE
from lorelint.knowledge.citations import PathFinder
from lorelint.knowledge.project import Project
from lorelint.refs.extract.paths import HOME, VARIABLES
from lorelint.refs.reference import Mention

if TYPE_CHECKING:
    from lorelint.git.hosts import HostedRepo


@cache
def folders_above(doc: str) -> tuple[str, ...]:
    """The doc's own folder first, and the root last."""
    folders = []
    while doc not in ("", "/"):
        folders.append(doc := posixpath.dirname(doc))
    return tuple(folders) if doc == "" else ("",)


@cache
def join(folder: str, written: str) -> str | None:
    """From the root; None if that leaves the repo. A leading slash means the root."""
    path = posixpath.normpath(posixpath.join(folder, written).lstrip("/") or ".")
    return None if path.split("/")[0] == ".." else path.removeprefix("." if path == "." else "")


def readings(written: str, doc: str) -> dict[str, str]:
    """Each path that `written` spells from the doc's folder or one above, with that folder."""
    joined = ((join(folder, written), folder) for folder in reversed(folders_above(doc)))
    return dict(reversed([(path, folder) for path, folder in joined if path is not None]))


def folder_name(written: str, doc: str) -> str:
    """The last part of a folder's path, also where that is written as `.`. The root's is empty."""
    return posixpath.basename(posixpath.normpath(posixpath.join("/", posixpath.dirname(doc), written)))


def variable_folder(project: Project, variable: str, doc: str) -> str | None:
    """What `${CLAUDE_PLUGIN_ROOT}/` or its like stands for in a doc. None if it is no known folder here."""
    meaning, plugin = VARIABLES.get(variable.strip('${}"/')), project.layout.plugin_root(doc)
    if meaning == "skill":
        folders = folders_above(doc)
        return next(
            (each for each in folders if project.snapshot.is_file(join(each, SKILL_FILE) or "")), None
        )
    if meaning == "project":
        # A plugin runs in the project that installs it.
        return "" if plugin is None or doc.startswith(".") else None
    return plugin if meaning == "plugin" else None


class Rooted(NamedTuple):
    """A path that says where it starts, by a variable or by the name of a checkout."""

    base: str
    path: str


def rooted(project: Project, places: "Places", mention: Mention) -> Rooted | None:
    reference = mention.reference
    if reference.folder:
        base = variable_folder(project, reference.folder, mention.doc)
        path = None if base is None else join(base, reference.target)
        return None if base is None or path is None else Rooted(base, path)
    return Rooted("", path) if (path := places.in_checkout(reference.target)) else None


def meanings(project: Project, places: "Places", mention: Mention) -> list[str]:
    """The paths from the root that a mention may spell."""
    start = rooted(project, places, mention)
    return [start.path] if start else list(readings(mention.reference.target, mention.doc))


class Places:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.seen_on_disk: dict[str, bool] = {}
        self._exact: dict[tuple[str, str], str | None] = {}

    def exists(self, path: str) -> bool:
        """What lies in a submodule or behind a symlink out of the repo cannot be called missing."""
        real = self.snapshot.resolve(path)
        if not real or real == "." or real in self.snapshot.entries or real in self.snapshot.folders:
            return True
        return real.startswith(self._submodules)

    def is_on_disk(self, path: str) -> bool:
        """For a path that git ignores. No event tells of those, so the answer is kept with the verdicts."""
        self.seen_on_disk[path] = os.path.exists(os.path.join(self.snapshot.root, path))
        return self.seen_on_disk[path]

    def generated(self, paths: Iterable[str]) -> set[str]:
        """Those that left git for `.gitignore`: they are built on each machine, and hold what they did."""
        return self.snapshot.repo.ignored({path for path in paths if path not in self.snapshot.entries})

    def exact(self, written: str, doc: str) -> str | None:
        key = (written, doc.rpartition("/")[0])
        if key not in self._exact:
            self._exact[key] = next(filter(self.exists, readings(written, doc)), None)
        return self._exact[key]

    def by_suffix(self, written: str, doc: str) -> list[str]:
        return self._finder.find(written, doc)

    def folders(self, written: str, doc: str) -> Iterator[str]:
        """Each that it may mean, the likeliest first. `.` is the doc's own."""
        if written == ".":
            yield posixpath.dirname(doc)
        else:
            yield from filter(self.snapshot.folders.__contains__, readings(written, doc))
            yield from filter(self.snapshot.folders.__contains__, self.by_suffix(written, doc))

    def children(self, folder: str) -> list[str]:
        """The paths of the files and folders that lie directly in it."""
        return self._children.get(folder, [])

    def namesakes(self, path: str) -> list[str]:
        """The files and folders whose last part is that of `path`."""
        name = posixpath.basename(path.rstrip("/"))
        return self._finder.named(name)

    def in_checkout(self, written: str) -> str | None:
        """`src/a.py` for `/home/ann/code/app/src/a.py`, if this repo is called `app`."""
        if not HOME.match(written):
            return None
        parts = written.split("/")
        folders = takewhile(lambda each: not each[1].startswith("."), enumerate(parts[:-1]))
        roots = (number for number, part in folders if part.lower() in self.repo_names)
        paths = [path for root in roots if (path := join("", "/".join(parts[root + 1 :])))]
        return next(filter(self.exists, paths), paths[-1]) if paths else None

    @cached_property
    def origin(self) -> "HostedRepo | None":
        from lorelint.git.hosts import hosted_origin

        return hosted_origin(self.snapshot.repo)

    @cached_property
    def repo_names(self) -> set[str]:
        """What a checkout's folder is likely to be called, in lower case."""
        names = [os.path.basename(self.snapshot.root), *([self.origin.name] if self.origin else [])]
        return {posixpath.basename(name).lower() for name in names}

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for path in (*self.snapshot.entries, *self.snapshot.folders):
            children[path.rpartition("/")[0]].append(path)
        return children

    @cached_property
    def _finder(self) -> PathFinder:
        return PathFinder([*self.snapshot.entries, *self.snapshot.folders])

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        return tuple(path + "/" for path, (mode, _) in self.snapshot.entries.items() if mode == SUBMODULE)
