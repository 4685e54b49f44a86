"""When one commit moves identical files, as a monorepo's packages have, git pairs old and new at random."""

from collections import defaultdict
from collections.abc import Iterator

from lorelint.git.log import FileChange
from lorelint.refs.places import folders_above

# Each is compared with all the others.
_MAX_NAMESAKES = 200


class IdenticalFiles:
    def __init__(self, steps: list[FileChange]) -> None:
        """The steps of one commit."""
        self._sources: dict[str, set[str]] = defaultdict(set)
        self._targets: dict[str, set[str]] = defaultdict(set)
        moves = [step for step in steps if step.old_path != step.new_path]
        for old, new, old_oids, new_oid, *_ in moves:
            if old:
                self._sources[old_oids[0]].add(old)
            if new:
                self._targets[old_oids[0] if old else new_oid].add(new)
        self._folders: dict[str, set[str]] = defaultdict(set)
        for step in moves:
            if step.old_path and step.new_path and not step.was_empty and not self._has_copy(step):
                for old_folder, new_folder in _moved_folders(step.old_path, step.new_path):
                    self._folders[old_folder].add(new_folder)

    def paired(self, step: FileChange) -> FileChange:
        """A copy goes where its neighbours went, else to its only namesake. Otherwise nothing is proved."""
        if not step.old_path or step.was_empty or not self._has_copy(step):
            return step
        path, oid = step.old_path, step.old_oids[0]
        known = next((folder for folder in folders_above(path) if folder and folder in self._folders), "")
        beside = {f"{new}{path[len(known) :]}".lstrip("/") for new in self._folders[known] if known}
        places = beside & self._targets[oid] or self._namesakes(path, oid)
        return step._replace(new_path=places.pop() if len(places) == 1 else None)

    def _namesakes(self, path: str, oid: str) -> set[str]:
        """Those with the shortest ending that tells `path` from its copies."""
        parts = path.split("/") if len(self._sources[oid]) <= _MAX_NAMESAKES else []
        for ending in ("/" + "/".join(parts[start:]) for start in reversed(range(len(parts)))):
            if sum(f"/{each}".endswith(ending) for each in self._sources[oid]) == 1:
                return {each for each in self._targets[oid] if f"/{each}".endswith(ending)}
        return set()

    def _has_copy(self, step: FileChange) -> bool:
        return len(self._sources[step.old_oids[0]]) > 1 or len(self._targets[step.old_oids[0]]) > 1


def _moved_folders(old: str, new: str) -> Iterator[tuple[str, str]]:
    """`a/x/f` to `b/x/f` moves `a/x` to `b/x`, and `a` to `b`."""
    while old and new:
        (old, _, old_name), (new, _, new_name) = old.rpartition("/"), new.rpartition("/")
        if old_name != new_name:
            break
        yield old, new
