"""A folder of source docs."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.git.snapshot import Snapshot
from lorelint.globs import is_inside
from lorelint.immutable.settings import Policy
from lorelint.knowledge.agents import instruction_stems
from lorelint.knowledge.reader import is_markdown

INDEX_FILE = "INDEX.md"
LOG_FILE = "CONTRADICTIONS.md"
# What ADR tools keep beside the records, and what teams go on editing.
_NOT_A_DECISION = (
    rf"(?:readme|(?:0+[-_])?index|_index|toc|{'|'.join(instruction_stems())}"
    r"|(?:adr[-_]?)?(?:[0x]+[-_])?(?:adr[-_])?template)\."
)


class Collection(NamedTuple):
    # Relative to the root; absolute for a folder outside it that was named on the command line.
    path: str
    policy: Policy
    docs: tuple[str, ...]

    @property
    def index_path(self) -> str:
        return posixpath.join(self.path, INDEX_FILE)

    @property
    def log_path(self) -> str:
        return posixpath.join(self.path, LOG_FILE)

    def relative(self, path: str) -> str:
        return path[len(self.path) :].lstrip("/")


def configured_collections(snapshot: Snapshot, config: Config, markdown: list[str]) -> list[Collection]:
    """Empty ones too. A doc in nested collections belongs to the innermost."""
    folders = {snapshot.resolve(path): each.policy for path, each in config.collections.items()}
    policies = {path: policy for path, policy in folders.items() if path and not config.excludes(path)}
    collections = []
    for path, policy in policies.items():
        inner = tuple(other + "/" for other in policies if other != path and is_inside(other, path))
        candidates = (doc for doc in markdown if not doc.startswith(inner))
        collections.append(collect(snapshot, config, path, policy, candidates))
    return collections


def collect(
    snapshot: Snapshot, config: Config, path: str, policy: Policy, among: Iterable[str]
) -> Collection:
    prefix = path + "/" if path else ""
    vendored = set(config.locations.vendored)
    docs = []
    for doc in among:
        if not doc.startswith(prefix) or not is_markdown(doc):
            continue
        relative = "/" + doc[len(prefix) :]
        parts = relative.split("/")
        left_out = parts[-1] in (INDEX_FILE, LOG_FILE) or "/." in relative or not vendored.isdisjoint(parts)
        if policy == "decision" and re.match(_NOT_A_DECISION, parts[-1].lower()):
            continue
        if not left_out and not config.excludes(doc) and _counts_once(snapshot, doc, path):
            docs.append(doc)
    return Collection(path, policy, tuple(sorted(docs)))


def _counts_once(snapshot: Snapshot, doc: str, folder: str) -> bool:
    return doc not in snapshot.symlinks or (
        snapshot.is_file(doc) and not is_inside(snapshot.resolve(doc) or "", folder)
    )
