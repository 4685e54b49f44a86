"""What a written path meant when it was written, if that has since left its place."""

from functools import cached_property
from typing import NamedTuple

from lorelint.git.contents import existed
from lorelint.git.repo import Repo
from lorelint.knowledge.citations import PathFinder
from lorelint.refs.fates import Fate, Fates
from lorelint.refs.origins import Origin
from lorelint.refs.places import readings
from lorelint.refs.timeline import Timeline


class PastPath(NamedTuple):
    path: str
    fate: Fate
    # The folder that it was written from; None if it was found only by its ending.
    base: str | None


class PastPaths:
    def __init__(self, repo: Repo, timeline: Timeline) -> None:
        self._repo = repo
        self._timeline = timeline
        self._fates = Fates(timeline)

    def find(self, written: str, origin: Origin) -> list[PastPath]:
        """One path, or the several that ended that way."""
        fates = self._fates
        spelled = readings(written, origin.doc).items()
        exact = [each for each in spelled if each[0] in fates.departures or each[0] in fates.left_folders]
        for candidates in (exact, [(path, None) for path in self._finder.find(written, origin.doc)]):
            found = [
                PastPath(path, fate, base)
                for path, base in candidates
                if existed(self._repo, origin.commit, path) and (fate := fates.of(path, origin.commit))
            ]
            if found:
                return found[:1] if candidates is exact else found
        return []

    def find_from(self, doc: str, written: str, origin: Origin) -> list[PastPath]:
        """As `find`, but a doc that has moved with its package means the files where it is now."""
        if doc != origin.doc and any(
            existed(self._repo, origin.commit, path) for path in readings(written, origin.doc)
        ):
            for path, base in readings(written, doc).items():
                fate = self._fates.of(path, origin.commit)
                if fate and self._timeline.is_after(fate.step, origin.commit):
                    return [PastPath(path, fate, base)]
        return self.find(written, origin)

    @cached_property
    def _finder(self) -> PathFinder:
        return PathFinder([*self._fates.departures, *self._fates.left_folders])
