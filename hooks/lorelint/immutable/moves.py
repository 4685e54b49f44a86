"""What has become of each sealed doc in a later snapshot."""

import posixpath
from collections import Counter, defaultdict

from lorelint.globs import is_inside
from lorelint.immutable.policies import fingerprint
from lorelint.immutable.seal import Guarded
from lorelint.immutable.settings import Policy
from lorelint.knowledge.project import Project
from lorelint.markdown.document import SAME_DOC_SHARE, Document

# A line that more of the new docs have says nothing about where one doc went.
_MAX_HOLDERS = 20


def follow(docs: list[Guarded], sealed: Project, later: Project) -> dict[str, str | None]:
    """Each doc's path in `later`, or None if it has left its collection.

    Moves are told by content, since git sees none in a working tree, nor when only white space changed a lot.
    One new file stands for one doc, so that a deletion cannot hide behind the move of its twin.
    """
    places = {doc.path: doc.path if doc.path in later.snapshot.entries else None for doc in docs}
    departed = {doc: old for doc in docs if not places[doc.path] and (old := sealed.document(doc.path))}
    if not departed:
        return places
    new_paths = sorted(
        later.layout.source_docs - sealed.snapshot.entries.keys() - later.snapshot.symlinks.keys()
    )
    arrivals = {document.path: document for document in later.documents(new_paths)}
    unclaimed = _Arrivals(arrivals, {(doc.collection, doc.policy) for doc in departed})
    for find in (unclaimed.namesake_copy, unclaimed.copy, unclaimed.similar):
        for doc, old in departed.items():
            if not places[doc.path] and (place := find(doc, old)):
                places[doc.path] = unclaimed.documents.pop(place).path
    return places


class _Arrivals:
    """The new docs, indexed so that a mass move costs about as much as reading it."""

    def __init__(self, documents: dict[str, Document], kinds: set[tuple[str | None, Policy]]) -> None:
        self.documents = documents
        # By collection, fingerprint, and file name or none. The first path is last, to be popped.
        self._copies: dict[tuple[str | None, str, str], list[str]] = defaultdict(list)
        self._having_line: dict[str, list[str]] = defaultdict(list)
        for path, document in reversed(documents.items()):
            for collection, policy in kinds:
                if _may_move_to(collection, path):
                    text = fingerprint(document, policy)
                    self._copies[collection, text, posixpath.basename(path)].append(path)
                    self._copies[collection, text, ""].append(path)
            for line in {posixpath.basename(path), *document.lines}:
                self._having_line[line].append(path)

    def namesake_copy(self, doc: Guarded, old: Document) -> str | None:
        return self._copy(doc, old, posixpath.basename(doc.path))

    def copy(self, doc: Guarded, old: Document) -> str | None:
        return self._copy(doc, old, "")

    def similar(self, doc: Guarded, old: Document) -> str | None:
        """Candidates come from the name and from rare lines. A template's lines would bring in every doc."""
        holders = (self._having_line.get(line, []) for line in {posixpath.basename(doc.path), *old.lines})
        votes = Counter(path for paths in holders if len(paths) <= _MAX_HOLDERS for path in paths)
        possible = [path for path in votes if path in self.documents and _may_move_to(doc.collection, path)]
        likely = sorted(possible, key=lambda path: (-votes[path], path))[:_MAX_HOLDERS]
        shares = {path: self.documents[path].share_of(old) for path in sorted(likely)}
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= SAME_DOC_SHARE else None

    def _copy(self, doc: Guarded, old: Document, name: str) -> str | None:
        paths = self._copies.get((doc.collection, fingerprint(old, doc.policy), name), [])
        while paths and paths[-1] not in self.documents:
            paths.pop()
        return paths[-1] if paths else None


def _may_move_to(collection: str | None, path: str) -> bool:
    return collection is not None and is_inside(path, collection)
