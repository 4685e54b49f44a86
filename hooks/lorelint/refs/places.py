"""Where a written path leads in one snapshot."""

import os
import posixpath
from collections.abc import Iterable
from functools import cache, cached_property

from lorelint.git.snapshot import SUBMODULE, Snapshot
from lorelint.knowledge.citations import PathFinder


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


class Places:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.seen_on_disk: dict[str, bool] = {}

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
        return next((path for path in readings(written, doc) if self.exists(path)), None)

    def by_suffix(self, written: str, doc: str) -> list[str]:
        return self._finder.find(written, doc)

    @cached_property
    def _finder(self) -> PathFinder:
        return PathFinder([*self.snapshot.entries, *self.snapshot.folders])

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        return tuple(path + "/" for path, (mode, _) in self.snapshot.entries.items() if mode == SUBMODULE)
