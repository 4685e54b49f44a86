"""Sorts a collection's docs into current, needs-review and likely-stale."""

import os
import posixpath
from datetime import date
from typing import Literal, NamedTuple

from lorelint.git import history
from lorelint.git.snapshot import SUBMODULE
from lorelint.index.activity import topic_activity
from lorelint.index.settings import Index
from lorelint.knowledge import source_doc
from lorelint.knowledge.citations import Citation, PathFinder, citations_in
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.folders import find_repo, relative_to
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.text import plural

Status = Literal["current", "needs-review", "likely-stale"]


class ScoredDoc(NamedTuple):
    path: str
    date: date
    topic: str
    tags: list[str]
    word_count: int
    age_days: int
    # The distinct citations that resolve nowhere.
    broken: list[Citation]
    activity: int
    status: Status
    is_superseded: bool


class Scores(NamedTuple):
    collection: Collection
    # Newest first.
    docs: list[ScoredDoc]
    notes: list[str]

    def having(self, status: Status) -> list[ScoredDoc]:
        return [doc for doc in self.docs if doc.status == status]


def score(project: Project, collection: Collection, today: date) -> Scores:
    """A doc that cannot be read is still listed, under its file name."""
    documents = [project.document(path) or Document(path, "") for path in collection.docs]
    notes = [f"{each.path}: the date {why}." for each in documents if (why := source_doc.unread_date(each))]
    dates = _dates(project, collection, documents, notes)
    cited, broken = _follow_citations(project, documents)
    tags = {document.path: source_doc.tags(document) for document in documents}
    activity = topic_activity(project, tags, cited, today)
    if not project.in_repo:
        notes.append("References and activity were not checked: there is no git repository here.")
    elif project.repo.is_shallow:
        notes.append("The clone is shallow, so activity may be undercounted. Run `git fetch --unshallow`.")
    docs = []
    for document in documents:
        path = document.path
        day = dates.get(path, today)
        age = max((today - day).days, 0)
        status = _classify(age, bool(broken[path]), activity[path], project.config.index)
        if collection.policy == "decision":
            status = _classify_decision(document, bool(broken[path]))
        facts = (source_doc.topic(document), tags[path], len(document.body.split()), age, broken[path])
        docs.append(ScoredDoc(path, day, *facts, activity[path], status, source_doc.is_superseded(document)))
    return Scores(collection, sorted(docs, key=lambda doc: (-doc.date.toordinal(), doc.path)), notes)


def _classify(age: int, has_broken_refs: bool, activity: int, settings: Index) -> Status:
    if age >= settings.likely_stale_days and not activity:
        return "likely-stale"
    return "needs-review" if age >= settings.needs_review_days or has_broken_refs else "current"


def _classify_decision(document: Document, has_broken_refs: bool) -> Status:
    """A decision stands until it is withdrawn, however old it is."""
    withdrawn = ("deprecated", "rejected", "withdrawn", "obsolete")
    if source_doc.is_superseded(document) or source_doc.has_status(source_doc.status(document), withdrawn):
        return "likely-stale"
    return "needs-review" if has_broken_refs else "current"


def _dates(
    project: Project, collection: Collection, documents: list[Document], notes: list[str]
) -> dict[str, date]:
    stated = {each.path: day for each in documents if (day := source_doc.stated_date(each))}
    if len(stated) == len(documents):
        return stated
    repo, tips, folder = None, project.snapshot.commits, collection.path
    if any(map(project.snapshot.is_tracked, collection.docs)):
        repo = project.repo
    # A folder that is symlinked in has its history in a repo of its own.
    elif repo := find_repo(on_disk := os.path.realpath(os.path.join(project.root, folder))):
        tips, folder = (repo.head,) if repo.head else (), relative_to(repo.root, on_disk) or ""
    added = history.first_commit_days(repo, tips, folder) if repo else {}
    in_history = {doc: added.get(posixpath.join(folder, collection.relative(doc))) for doc in collection.docs}
    dates = {doc: day for doc, day in in_history.items() if day} | stated
    if repo and repo.is_shallow and len(dates) < len(documents):
        undated = plural(len(documents) - len(dates), "doc")
        notes.append(f"{undated} with no date took today's: the first commit is not in this shallow clone.")
    return dates


def _follow_citations(
    project: Project, documents: list[Document]
) -> tuple[dict[str, set[str]], dict[str, list[Citation]]]:
    """For each doc, the files that it cites, and its citations that lead nowhere."""
    finder = PathFinder(project.snapshot.entries)
    cited: dict[str, set[str]] = {document.path: set() for document in documents}
    missing: dict[str, list[Citation]] = {document.path: [] for document in documents}
    if not project.in_repo:
        return cited, missing
    # Their files are another repo's, and not on every machine.
    submodules = tuple(
        f"{path}/" for path, (mode, _) in project.snapshot.entries.items() if mode == SUBMODULE
    )
    for document in documents:
        citations = citations_in(document.text, document.body_start)
        distinct = {each[:2]: each for each in citations if not each.path.startswith(submodules)}
        targets = {path: finder.find(path, document.path) for path in {path for path, _ in distinct}}
        cited[document.path].update(*targets.values())
        missing[document.path] = [
            each
            for each in distinct.values()
            if not targets[each.path] and finder.could_be_file(each.path) and not each.is_placeholder
        ]
    ignored = project.repo.ignored({each.path for citations in missing.values() for each in citations})
    return cited, {
        doc: [each for each in found if each.path not in ignored] for doc, found in missing.items()
    }
