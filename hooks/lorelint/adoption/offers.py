"""Folders of records that lie outside the configured collections."""

import posixpath
import re
from collections import defaultdict

from lorelint.globs import is_inside
from lorelint.immutable.settings import Policy
from lorelint.knowledge import source_doc
from lorelint.knowledge.collection import Collection, collect
from lorelint.knowledge.layout import is_left_out
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown

_ADR_FOLDER = re.compile(r"adrs?|(?:\w+[-_ ])?(?:decisions|decision[-_ ]?(?:records?|logs?))", re.IGNORECASE)
_ADR_NAME = re.compile(r"adr[-_ ]?\d", re.IGNORECASE)
_NUMBERED_NAME = re.compile(r"\d{3,}[-_ .]")
_DATED_NAME = re.compile(r"\d{4}-\d\d-\d\d")
_DATED_FOLDERS: dict[str, Policy] = {"research": "frozen", "plans": "checklist"}
_SAMPLES = re.compile(r"(?:^|[-_/])(?:tests?|examples?|samples?|templates?)_*/", re.IGNORECASE)


def offered_collections(project: Project) -> list[Collection]:
    """Outermost folders only, and none that overlaps a collection."""
    taken = [collection.path for collection in project.layout.collections]
    offers = []
    for folder, paths in sorted(_markdown_below(project).items()):
        policy = _likely_policy(folder, paths)
        if policy and not any(is_inside(folder, each) or is_inside(each, folder) for each in taken):
            offer = collect(project.snapshot, project.config, folder, policy, paths)
            records = [doc for doc in offer.docs if _is_record(project, doc, policy)]
            if len(records) > len(offer.docs) / 2:
                offers.append(offer)
                taken.append(folder)
    return offers


def _markdown_below(project: Project) -> dict[str, list[str]]:
    below = defaultdict(list)
    for path in filter(is_markdown, project.snapshot.entries):
        if not _SAMPLES.search(path) and not is_left_out(path, project.config):
            folder = path
            while folder := posixpath.dirname(folder):
                below[folder].append(path)
    return below


def _likely_policy(folder: str, paths: list[str]) -> Policy | None:
    name = posixpath.basename(folder)
    # In a folder such as docs/architecture, only the files' names tell.
    named_as_adrs = [path for path in paths if _ADR_NAME.match(path, len(folder) + 1)]
    if _ADR_FOLDER.fullmatch(name) or len(named_as_adrs) >= max(len(paths) - 1, 2):
        return "decision"
    return _DATED_FOLDERS.get(name.lower())


def _is_record(project: Project, doc: str, policy: Policy) -> bool:
    name = posixpath.basename(doc)
    if policy != "decision":
        return bool(_DATED_NAME.match(name))
    if _ADR_NAME.match(name) or _NUMBERED_NAME.match(name):
        return True
    document = project.document(doc)
    return bool(document and source_doc.status(document))
