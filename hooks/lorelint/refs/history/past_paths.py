"""What a written path meant when it was written, if that has since left its place."""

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
        departures = self._departures
        spelled = readings(written, origin.doc).items()
        exact = [each for each in spelled if each[0] in departures.files or each[0] in departures.folders]
        for candidates in (exact, [(path, None) for path in self._finder.find(written, origin.doc)]):
            found = [
                PastPath(path, departure, base)
                for path, base in candidates
                if existed(self._repo, origin.commit, path)
                and (departure := departures.of(path, origin.commit))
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
