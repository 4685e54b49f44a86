"""Keeps the dates of mentions, for as long as no commit touches their doc."""

from functools import cached_property

from lorelint.git.history import changes_apart, graft_stamp
from lorelint.git.log import FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.refs.history.origins import Origin
from lorelint.refs.reference import Mention


class KnownOrigins:
    def __init__(self, snapshot: Snapshot, uncommitted: list[FileChange], route: str) -> None:
        """Each `route` through history has dates of its own, since after a merge two may differ."""
        self._snapshot = snapshot
        self._repo = snapshot.repo
        self._table = snapshot.repo.cache.table("refs-origins")
        self._slot = f"{route} {snapshot.root}"
        self._uncommitted = {change.path for change in uncommitted}

    def get(self, mention: Mention) -> Origin | None:
        row = self._by_doc.get(mention.doc, {}).get(_spot(mention)) if self._is_at_head(mention) else None
        return Origin(*row) if row else None

    def add(self, origins: dict[Mention, Origin]) -> None:
        kept = {mention: origin for mention, origin in origins.items() if self._is_at_head(mention)}
        if kept and not self._repo.blobs.found_missing:
            for mention, origin in kept.items():
                self._by_doc.setdefault(mention.doc, {})[_spot(mention)] = origin
            self._table.put(self._slot, (self._repo.head, graft_stamp(self._repo), self._by_doc))

    def _is_at_head(self, mention: Mention) -> bool:
        return self._snapshot.commits == (self._repo.head,) and mention.doc not in self._uncommitted

    @cached_property
    def _by_doc(self) -> dict[str, dict[str, Origin]]:
        commit, grafts, by_doc = self._table.get(self._slot) or (None, None, {})
        if not by_doc or grafts != graft_stamp(self._repo):
            return {}
        changes = changes_apart(self._repo, commit, self._snapshot.commits[0])
        if changes is None:
            return {}
        touched = {change.path for change in changes}
        still = {doc: origins for doc, origins in by_doc.items() if doc not in touched}
        self._table.put(self._slot, (self._repo.head, grafts, still))
        return still


def _spot(mention: Mention) -> str:
    reference = mention.reference
    return f"{reference.start} {reference.in_fence:d} {reference.lines} {reference.text}"
