"""Finds the sealed docs that a snapshot has changed beyond their policy."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lorelint.git.snapshot import CommitSnapshot
from lorelint.globs import is_inside
from lorelint.immutable.moves import follow
from lorelint.immutable.policies import Breach, find_breach, is_open, lost_entries
from lorelint.immutable.seal import Amendment, Guarded, amendments_since, guarded_docs, guarded_logs
from lorelint.knowledge import source_doc
from lorelint.knowledge.project import Project

_REMOVED = Breach("removed", None)


class Violation(NamedTuple):
    doc: Guarded
    # Where the doc is now; None if it has left its collection.
    path: str | None
    breach: Breach
    # The commit whose version should have stayed.
    commit: str


class Audit:
    """Every snapshot is read with the sealed side's configuration."""

    def __init__(self, sealed: Project, current: Project, parents: Sequence[str]) -> None:
        self.sealed = sealed
        self.docs = list(guarded_docs(sealed))
        self.current = current.with_config(sealed.config)
        self._seal_point = sealed.snapshot.commits[0]
        self._parents = parents
        self._projects: dict[str | None, Project] = {self._seal_point: sealed}
        self._places: dict[Project, dict[str, str | None]] = {}

    def violations(self) -> Iterator[Violation]:
        reported = set()
        for doc in self.docs:
            breach = self._breach_since(self.sealed, doc)
            if breach and not self._is_exempt(doc) and not self._is_accounted_for(doc):
                reported.add(doc.path)
                yield Violation(doc, self._place(self.current, doc), breach, self._seal_point)
        for violation in self._entries_lost_in_merge() if len(self._parents) > 1 else ():
            if violation.doc.path not in reported:
                reported.add(violation.doc.path)
                yield violation

    def is_open(self, doc: Guarded) -> bool:
        old = self.sealed.document(doc.path)
        return bool(old and doc.collection and is_open(old, doc.policy, self.sealed.config.immutable))

    def _is_exempt(self, doc: Guarded) -> bool:
        old = self.sealed.document(doc.path)
        is_gone = self._place(self.current, doc) is None
        return self.is_open(doc) or bool(is_gone and old and doc.collection and source_doc.is_superseded(old))

    def _is_accounted_for(self, doc: Guarded) -> bool:
        """Whether an earlier commit made the change: a parent, or one that amended the doc on the record."""
        agree = [self._breach_since(self._at(commit), doc) is None for commit in self._parents]
        # A merge that goes back to the version at the fork has itself undone what the other side did.
        if any(agree) and (all(agree) or self._breach_since(self._fork, doc)):
            return True
        names = {doc.path, self._place(self.current, doc) or doc.path}
        commits = (each.commit for each in self._amendments if any(is_inside(n, each.path) for n in names))
        return any(self._breach_since(self._at(commit), doc) is None for commit in commits)

    def _entries_lost_in_merge(self) -> Iterator[Violation]:
        """What is append-only keeps what both sides wrote, whether or not that text is sealed yet."""
        docs = [doc for doc in self.docs if doc.collection and doc.policy == "append-only"]
        for commit in self._parents:
            parent = self._at(commit)
            for doc in [*docs, *guarded_logs(parent)]:
                exists = doc.path in self.current.snapshot.entries
                breach = exists and self._compare(parent, doc.path, doc.path, doc)
                if breach and not self.is_open(doc) and self._dropped_by_merge(parent, doc.path):
                    yield Violation(doc, doc.path, breach, commit)

    def _dropped_by_merge(self, parent: Project, path: str) -> set[str]:
        """The parent's entries that are gone, less those that another side had taken out before."""
        at_fork = self._fork.document(path)
        earlier = (lost_entries(at_fork, self._at(commit).document(path)) for commit in self._parents)
        return lost_entries(parent.document(path), self.current.document(path)).difference(*earlier)

    def _breach_since(self, earlier: Project, doc: Guarded) -> Breach | None:
        old_path, new_path = self._place(earlier, doc), self._place(self.current, doc)
        if old_path is None or new_path is None:
            return None if old_path == new_path else _REMOVED
        return self._compare(earlier, old_path, new_path, doc)

    def _compare(self, earlier: Project, old_path: str, new_path: str, doc: Guarded) -> Breach | None:
        before, now = earlier.snapshot, self.current.snapshot
        if now.content_id(new_path) == before.content_id(old_path):
            return None
        if now.is_symlink(new_path):
            return None if before.is_symlink(old_path) else _REMOVED
        old, new = earlier.document(old_path), self.current.document(new_path)
        if old is None:
            return None
        if new is None:
            return Breach("edited", None)
        merged = (
            old.text != new.text and doc.policy == "append-only" and (not doc.collection or self._has_merge)
        )
        return find_breach(old, new, doc.policy, self.sealed.config.immutable, merged)

    def _place(self, project: Project, doc: Guarded) -> str | None:
        if project not in self._places:
            self._places[project] = follow(self.docs, self.sealed, project)
        return self._places[project][doc.path]

    def _at(self, commit: str | None) -> Project:
        if commit not in self._projects:
            snapshot = CommitSnapshot(self.sealed.repo, commit)
            self._projects[commit] = Project(snapshot, self.sealed.config, sibling=self.sealed)
        return self._projects[commit]

    @cached_property
    def _fork(self) -> Project:
        """Where the parents of a merge parted."""
        return self._at(self.sealed.repo.merge_base(*self._parents))

    @cached_property
    def _amendments(self) -> list[Amendment]:
        return amendments_since(self.sealed.repo, self._seal_point, self.current.snapshot.commits)

    @cached_property
    def _has_merge(self) -> bool:
        tips = self.current.snapshot.commits
        return len(tips) > 1 or self.sealed.repo.has_merge_since(self._seal_point, tips[0])
