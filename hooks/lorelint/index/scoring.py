"""Sorts a collection's docs into current, needs-review and likely-stale."""

import os
import posixpath
import re
from datetime import date
from typing import Literal, NamedTuple

from lorelint.config.settings import Config
from lorelint.git import history
from lorelint.git.snapshot import SUBMODULE
from lorelint.index.activity import topic_activity
from lorelint.index.facts import DocFacts, facts_in, facts_of
from lorelint.index.settings import Index
from lorelint.knowledge import source_doc
from lorelint.knowledge.citations import Citation, PathFinder
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.folders import find_repo, relative_to
from lorelint.knowledge.project import Project
from lorelint.knowledge.source_doc import Standing
from lorelint.markdown.document import Document
from lorelint.refs.evidence import BrokenReference, gone_references, unproved
from lorelint.text import plural

Status = Literal["current", "needs-review", "likely-stale"]
_WITHDRAWN = ("deprecated", "rejected", "withdrawn", "obsolete")
SUPERSEDED = "superseded"
_SHALLOW = (
    "The clone is shallow, so activity may be undercounted, and every citation that leads nowhere counts as "
    "broken. Run `git fetch --unshallow`."
)


class ScoredDoc(NamedTuple):
    path: str
    date: date
    topic: str
    tags: list[str]
    word_count: int
    age_days: int
    # The distinct citations that resolve nowhere, though some may never have been in the repo.
    unresolved: list[Citation]
    # The references that count against the doc.
    broken: list[BrokenReference]
    activity: int
    status: Status
    # Why it is not simply current.
    reasons: list[str]
    is_decision: bool
    standing: Standing
    # A plan's ticked boxes, and all its boxes.
    progress: tuple[int, int] | None


class Scores(NamedTuple):
    collection: Collection
    # Newest first.
    docs: list[ScoredDoc]
    notes: list[str]

    def having(self, status: Status) -> list[ScoredDoc]:
        return [doc for doc in self.docs if doc.status == status]


def score(project: Project, collection: Collection, today: date, with_history: bool = True) -> Scores:
    """A doc that cannot be read is still listed, under its file name."""
    documents = [facts_of(project, path) or facts_in(Document(path, "")) for path in collection.docs]
    project.cache.save()
    notes = [f"{each.path}: the date {each.date_problem}." for each in documents if each.date_problem]
    dates = _dates(project, collection, documents, notes)
    cited, unresolved = _follow_citations(project, documents)
    if with_history and project.in_repo and project.snapshot.commits and not project.repo.is_shallow:
        broken, unproved_notes = gone_references(project, list(collection.docs))
        notes += unproved_notes
    else:
        broken = {
            path: [unproved(doc, each) for doc in project.documents([path]) for each in citations]
            if citations
            else []
            for path, citations in unresolved.items()
        }
    tags = {document.path: document.tags for document in documents}
    activity = topic_activity(project, tags, cited, today)
    if not project.in_repo:
        notes.append("References and activity were not checked: there is no git repository here.")
    elif project.repo.is_shallow:
        notes.append(_SHALLOW)
    docs = []
    for document in documents:
        path = document.path
        day = dates.get(path, today)
        doc = ScoredDoc(
            path=path,
            date=day,
            topic=document.topic,
            tags=tags[path],
            word_count=document.word_count,
            age_days=max((today - day).days, 0),
            unresolved=unresolved[path],
            broken=broken[path],
            activity=activity[path],
            status="current",
            reasons=[],
            is_decision=collection.policy == "decision",
            standing=document.standing,
            progress=document.boxes if _holds_plans(collection) else None,
        )
        docs.append(_classified(doc, project.config))
    return Scores(collection, sorted(docs, key=lambda doc: (-doc.date.toordinal(), doc.path)), notes)


def _classified(doc: ScoredDoc, config: Config) -> ScoredDoc:
    status, reasons = _by_standing(doc.standing, config) if doc.is_decision else by_age(doc, config.index)
    if doc.broken:
        status = "needs-review" if status == "current" else status
        reasons = [*reasons, plural(len(doc.broken), "broken reference")]
    return doc._replace(status=status, reasons=reasons)


def by_age(doc: ScoredDoc, settings: Index) -> tuple[Status, list[str]]:
    reasons = [SUPERSEDED] if doc.standing.is_superseded else []
    if doc.age_days >= settings.likely_stale_days and not doc.activity:
        return "likely-stale", [*reasons, "old, with no recent commits on its topic"]
    if doc.age_days >= settings.needs_review_days:
        return "needs-review", [*reasons, "old enough to review"]
    return "current", reasons


def _by_standing(standing: Standing, config: Config) -> tuple[Status, list[str]]:
    """A decision stands until it is withdrawn, however old it is."""
    if standing.is_superseded:
        return "likely-stale", [SUPERSEDED]
    if source_doc.has_status(standing.status, _WITHDRAWN):
        return "likely-stale", ["not in force"]
    if source_doc.has_status(standing.status, config.immutable.open_statuses):
        return "needs-review", ["not yet accepted"]
    if standing.successors or re.search(r"(?<!not-)superseded", standing.status):
        return "needs-review", ["changed in part by a later record"]
    return "current", []


def _holds_plans(collection: Collection) -> bool:
    """Elsewhere, boxes are more often criteria or options than work done."""
    return collection.policy == "checklist" or "plan" in posixpath.basename(collection.path).lower()


def _dates(
    project: Project, collection: Collection, documents: list[DocFacts], notes: list[str]
) -> dict[str, date]:
    stated = {each.path: each.stated_date for each in documents if each.stated_date}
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
    project: Project, documents: list[DocFacts]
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
        citations = [each for each in document.citations if not each.path.startswith(submodules)]
        targets = {path: finder.find(path, document.path) for path in {each.path for each in citations}}
        cited[document.path].update(*targets.values())
        missing[document.path] = [
            each
            for each in citations
            if not targets[each.path] and finder.could_be_file(each.path) and not each.is_placeholder
        ]
    ignored = project.repo.ignored({each.path for citations in missing.values() for each in citations})
    return cited, {
        doc: [each for each in found if each.path not in ignored] for doc, found in missing.items()
    }
