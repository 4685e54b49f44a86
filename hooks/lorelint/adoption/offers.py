"""Folders of records that lie outside the configured collections."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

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
# A feature's folder holds one of these. `spec.md` alone may be a living spec.
_FEATURE_FILES = ("tasks.md", "plan.md", "requirements.md")
_SAMPLES = re.compile(r"(?:^|[-_/])(?:tests?|examples?|samples?|templates?)_*/", re.IGNORECASE)


def offered_collections(project: Project) -> list[Collection]:
    """Outermost folders only, and none that overlaps a collection."""
    taken = [collection.path for collection in project.layout.collections]
    offers = []
    for offer in _candidates(project):
        if not any(is_inside(offer.path, each) or is_inside(each, offer.path) for each in taken):
            offers.append(offer)
            taken.append(offer.path)
    return sorted(offers)


def _candidates(project: Project) -> Iterator[Collection]:
    snapshot, config = project.snapshot, project.config
    for folder in _adr_tools_folders(project):
        offer = collect(snapshot, config, folder, "decision", snapshot.entries)
        if offer.docs:
            yield offer
    for folder, paths in sorted(_markdown_below(project).items()):
        for policy in _likely_policies(folder, paths):
            offer = collect(snapshot, config, folder, policy, paths)
            records = [doc for doc in offer.docs if _is_record(project, offer, doc)]
            if len(records) > len(offer.docs) / 2:
                yield offer


def _adr_tools_folders(project: Project) -> Iterator[str]:
    """adr-tools names its folder in a file `.adr-dir`, relative to that file."""
    for path in sorted(project.snapshot.entries):
        if posixpath.basename(path) == ".adr-dir" and _is_in_use(project, path):
            named = (project.reader.text(path) or "").strip().replace("\\", "/")
            folder = posixpath.normpath(posixpath.join(posixpath.dirname(path), named))
            if named and not posixpath.isabs(folder) and (inside := project.snapshot.resolve(folder)):
                yield inside


def _is_in_use(project: Project, path: str) -> bool:
    return not _SAMPLES.search(path) and not is_left_out(path, project.config)


def _markdown_below(project: Project) -> dict[str, list[str]]:
    below = defaultdict(list)
    for path in filter(is_markdown, project.snapshot.entries):
        if _is_in_use(project, path):
            folder = path
            while folder := posixpath.dirname(folder):
                below[folder].append(path)
    return below


def _likely_policies(folder: str, paths: list[str]) -> list[Policy]:
    name = posixpath.basename(folder).lower()
    # In a folder such as docs/architecture, only the files' names tell.
    named_as_adrs = [path for path in paths if _ADR_NAME.match(path, len(folder) + 1)]
    if _ADR_FOLDER.fullmatch(name) or len(named_as_adrs) >= max(len(paths) - 1, 2):
        return ["decision"]
    if name == "research" or f"/{folder}".endswith("/openspec/changes/archive"):
        return ["frozen"]
    if name == "plans":
        return ["checklist"]
    if name == "specs" and "openspec" not in folder.split("/"):
        return ["frozen", "checklist"]
    return []


def _is_record(project: Project, offer: Collection, doc: str) -> bool:
    name = posixpath.basename(doc)
    if offer.policy == "decision":
        if _ADR_NAME.match(name) or _NUMBERED_NAME.match(name):
            return True
        document = project.document(doc)
        return bool(document and source_doc.status(document))
    if offer.policy == "checklist" and posixpath.basename(offer.path).lower() == "specs":
        return _is_in_feature_folder(project, offer, doc)
    return bool(_DATED_NAME.match(name) or _DATED_NAME.match(offer.relative(doc)))


def _is_in_feature_folder(project: Project, offer: Collection, doc: str) -> bool:
    """Spec-driven tools keep a folder for each feature: `specs/001-login/spec.md`, `specs/login/tasks.md`."""
    feature = offer.relative(doc).partition("/")[0]
    names = (*_FEATURE_FILES, "spec.md") if _NUMBERED_NAME.match(feature) else _FEATURE_FILES
    return any(f"{offer.path}/{feature}/{name}" in project.snapshot.entries for name in names)
