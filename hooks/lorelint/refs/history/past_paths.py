"""What a written path once meant, if that has since left its place."""

from functools import cached_property
from typing import NamedTuple

from lorelint.git.contents import existed
from lorelint.knowledge.citations import PathFinder
from lorelint.refs.history.departures import Departure, Departures
from lorelint.refs.history.origins import Origin
from lorelint.refs.places import readings


class PastPath(NamedTuple):
    path: str
    departure: Departure
    # The folder that it was written from; None if it was found only by its ending.
    base: str | None


class PastPaths:
    def __init__(self, departures: Departures) -> None:
        self._repo = departures.timeline.snapshot.repo
        self._timeline = departures.timeline
        self._departures = departures

    def may_have_left(self, written: str) -> bool:
        """Whether anything of that name was ever deleted or renamed. It spares most paths their dating."""
        return written.rstrip("/").rpartition("/")[2] in self._names or bool(self._finder.find(written, ""))

    def find(self, written: str, origin: Origin) -> list[PastPath]:
        """One path, or the several that ended that way."""
        return self._find(written, origin.doc, origin.commit)

    def find_at_any_time(self, written: str, doc: str) -> list[PastPath]:
        return self._find(written, doc, None)

    def at(self, path: str, base: str | None, commit: str | None) -> list[PastPath]:
        """That very path, if it has left. With a commit, only if it was there then."""
        if commit and not existed(self._repo, commit, path):
            return []
        departure = self._departures.of(path, commit)
        return [PastPath(path, departure, base)] if departure else []

    def was_ever_merged(self, past: PastPath) -> bool:
        """False for a file that one branch both added and removed, as happens to one committed by mistake."""
        commit = past.departure.step.commit
        fork = self._timeline.fork_point(commit) if commit else None
        return fork is None or existed(self._repo, fork, past.path)

    def has_left(self, path: str) -> bool:
        return path in self._departures.files or path in self._departures.folders

    def _find(self, written: str, doc: str, commit: str | None) -> list[PastPath]:
        for path, base in readings(written, doc).items():
            if self.has_left(path) and (found := self.at(path, base, commit)):
                return found
        return [each for path in self._finder.find(written, doc) for each in self.at(path, None, commit)]

    def find_from(self, doc: str, written: str, origin: Origin) -> list[PastPath]:
        """As `find`, but a doc that has moved with its package means the files where it is now."""
        if doc != origin.doc and any(
            existed(self._repo, origin.commit, path) for path in readings(written, origin.doc)
        ):
            for path, base in readings(written, doc).items():
                departure = self._departures.of(path, origin.commit)
                if departure and self._timeline.is_after(departure.step, origin.commit):
                    return [PastPath(path, departure, base)]
        return self.find(written, origin)

    @cached_property
    def _finder(self) -> PathFinder:
        return PathFinder([*self._departures.files, *self._departures.folders])

    @cached_property
    def _names(self) -> set[str]:
        return {path.rpartition("/")[2] for path in (*self._departures.files, *self._departures.folders)}
