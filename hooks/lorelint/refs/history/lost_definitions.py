"""Where names that are now gone were defined when they were cited, and which step removed each."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lorelint.git.contents import files_that_held, read_at
from lorelint.git.log import Commit, FileChange
from lorelint.knowledge.project import Project
from lorelint.refs.extract.definitions import defines, is_source, words_among
from lorelint.refs.history.timeline import Timeline

# A name, and the commit in which it was cited.
Cited = tuple[str, str]


class LostDefinitions:
    def __init__(self, project: Project, timeline: Timeline, cited: set[Cited]) -> None:
        self._repo = project.repo
        self._vendored = project.config.locations.vendored
        self._timeline = timeline
        self._names = {name.encode() for name, _ in cited}
        self._origins: dict[str, list[str]] = defaultdict(list)
        for name, origin in cited:
            self._origins[name].append(origin)
        self._arrivals: dict[Commit | None, dict[str, list[str]]] = {}

    def removals(self) -> dict[Cited, FileChange | None]:
        homes = dict(self._homes())
        unsure = {key: path for key, path in homes.items() if not defines(self._read(key[1], path), key[0])}
        unproved = unsure.keys() - self._defined_elsewhere(unsure)
        return {key: self._removal(*key, path) for key, path in homes.items() if key not in unproved}

    def _homes(self) -> Iterator[tuple[Cited, str]]:
        """Whatever defined a lost name has changed since, so only versions that an origin had are read."""
        timeline = self._timeline
        made = {
            (step.new_path, step.new_oid): timeline.seen_by(step) for step in timeline.steps if step.commit
        }
        bits = {name: sum(timeline.bit(each) for each in origins) for name, origins in self._origins.items()}
        is_own = cache(lambda path: is_source(path, self._vendored))
        names_cited_at: dict[int, set[bytes]] = {}
        versions: list[tuple[str, str, int]] = []
        for step in timeline.steps:
            if not step.old_path or not step.old_oids or step.is_submodule or not is_own(step.old_path):
                continue
            # -1 has every bit: a version from before the timeline was there for all.
            had_version = made.get((step.old_path, step.old_oids[0]), -1) if step.commit else -1
            mask = had_version & ~timeline.seen_by(step)
            if mask not in names_cited_at:
                names_cited_at[mask] = {name.encode() for name in bits if bits[name] & mask}
            if names_cited_at[mask]:
                versions.append((step.old_oids[0], step.old_path, mask))
        texts = self._repo.blobs.read_each([oid for oid, _, _ in versions])
        for (_, path, mask), text in zip(versions, texts, strict=True):
            for name in _defined(names_cited_at[mask], text or b""):
                yield from (((name, each), path) for each in self._origins[name] if timeline.bit(each) & mask)

    def _defined_elsewhere(self, homes: dict[Cited, str]) -> set[Cited]:
        """A definition may have been in another file when it was cited, before the timeline starts."""
        if not homes:
            return set()
        names, origins = map(set, zip(*homes, strict=True))
        globs = {f"*{posixpath.splitext(path)[1]}" for path in homes.values()}
        files = (each.split(":", 1) for each in files_that_held(self._repo, origins, names, globs))
        sources = ((origin, path) for origin, path in files if is_source(path, self._vendored))
        return {
            (name, origin)
            for origin, path in sources
            for name in _defined(self._names, self._read(origin, path))
        }

    def _removal(self, name: str, origin: str, path: str) -> FileChange | None:
        """The last step that lost the definition, following it from file to file."""
        removal, homes = None, [path]
        for home in homes:
            for removal in self._timeline.losses(home, origin, lambda data: defines(data, name)):
                homes += [
                    each for each in self._defined_by(removal.commit).get(name, ()) if each not in homes
                ]
        return removal

    def _defined_by(self, commit: Commit | None) -> dict[str, list[str]]:
        """For each name, the files that a commit changed and left with its definition."""
        if commit not in self._arrivals:
            found = self._arrivals[commit] = defaultdict(list)
            for step in self._timeline.by_commit[commit] if commit else ():
                if step.new_path and is_source(step.new_path, self._vendored):
                    for name in _defined(self._names, self._timeline.after(step) or b""):
                        found[name].append(step.new_path)
        return self._arrivals[commit]

    def _read(self, commit: str, path: str) -> bytes:
        return read_at(self._repo, commit, path) or b""


def _defined(names: set[bytes], data: bytes) -> list[str]:
    return [name for name in map(bytes.decode, words_among(names, data)) if defines(data, name)]
