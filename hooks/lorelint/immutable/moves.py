"""What has become of each sealed doc in a later snapshot."""

import posixpath
from collections.abc import Iterable

from lorelint.globs import is_inside
from lorelint.immutable.policies import fingerprint
from lorelint.immutable.seal import Guarded
from lorelint.immutable.settings import Policy
from lorelint.knowledge.project import Project
from lorelint.markdown.document import SAME_DOC_SHARE, Document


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
    twins: dict[tuple[Policy, str], list[str]] = {}
    for policy in {doc.policy for doc in departed}:
        for path, document in arrivals.items():
            twins.setdefault((policy, fingerprint(document, policy)), []).append(path)

    def claim(doc: Guarded, paths: Iterable[str]) -> None:
        place = next((path for path in paths if path in arrivals and _may_move_to(doc, path)), None)
        if place:
            places[doc.path] = arrivals.pop(place).path

    for doc, old in departed.items():
        claim(doc, _namesake_first(doc, twins.get((doc.policy, fingerprint(old, doc.policy)), [])))
    for doc, old in departed.items():
        if not places[doc.path]:
            claim(doc, _similar(old, arrivals.values()))
    return places


def _may_move_to(doc: Guarded, path: str) -> bool:
    return doc.collection is not None and is_inside(path, doc.collection)


def _namesake_first(doc: Guarded, paths: list[str]) -> list[str]:
    return sorted(paths, key=lambda path: posixpath.basename(path) != posixpath.basename(doc.path))


def _similar(old: Document, arrivals: Iterable[Document]) -> list[str]:
    kept = {new.path: new.share_of(old) for new in arrivals}
    return sorted((path for path in kept if kept[path] >= SAME_DOC_SHARE), key=lambda path: -kept[path])
