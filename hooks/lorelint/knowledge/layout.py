"""Which files are knowledge, told from their paths alone."""

from typing import Literal, NamedTuple

from lorelint.config.settings import Config
from lorelint.errors import IncompleteError
from lorelint.git.snapshot import Snapshot
from lorelint.globs import compile_globs
from lorelint.knowledge.collection import Collection, configured_collections
from lorelint.knowledge.reader import MARKDOWN_SUFFIXES

MAX_DOCS = 50_000
Kind = Literal["instructions", "rule", "learnings"]


class Found(NamedTuple):
    kind: Kind
    # The name that an agent opens, and the file behind any symlinks.
    name: str
    path: str


class Layout(NamedTuple):
    found: list[Found]
    collections: list[Collection]
    source_docs: frozenset[str]
    # Knowledge behind a tracked symlink that leaves the repo, which is never read.
    outside: list[str]


def find_layout(snapshot: Snapshot, config: Config) -> Layout:
    markdown = [path for path in snapshot.entries if path.lower().endswith(MARKDOWN_SUFFIXES)]
    collections = configured_collections(snapshot, config, markdown)
    source_docs = frozenset(doc for collection in collections for doc in collection.docs)
    names = [
        name for name in markdown + _through_linked_folders(snapshot, markdown) if name not in source_docs
    ]
    found, outside = [], [path for path in config.collections if snapshot.resolve(path) is None]
    for name, kind in sorted(_classify(names, snapshot, config).items()):
        path = snapshot.resolve(name)
        if path is None:
            outside.append(name)
        elif snapshot.is_file(path) and not config.excludes(path):
            found.append(Found(kind, name, path))
    refuse_too_many(len(found) + len(source_docs))
    return Layout(found, collections, source_docs, outside)


def refuse_too_many(docs: int) -> None:
    if docs > MAX_DOCS:
        raise IncompleteError(
            f"{docs:,} docs is over the limit of {MAX_DOCS:,}. Leave some out with `exclude`."
        )


def is_left_out(path: str, config: Config) -> bool:
    is_vendored = not set(config.locations.vendored).isdisjoint(path.split("/")[:-1])
    return is_vendored or config.excludes(path)


def uses_claude(snapshot: Snapshot) -> bool:
    markers = (".claude/", ".claude-plugin/")
    return "CLAUDE.md" in snapshot.entries or any(path.startswith(markers) for path in snapshot.entries)


def _classify(names: list[str], snapshot: Snapshot, config: Config) -> dict[str, Kind]:
    locations = config.locations
    kinds: dict[str, Kind] = {}
    patterns: list[tuple[Kind, tuple[str, ...]]] = [
        ("rule", locations.rules + (locations.plugin_rules if uses_claude(snapshot) else ())),
        ("instructions", locations.instructions),
        ("learnings", locations.learnings),
    ]
    for kind, globs in patterns:
        matching = filter(compile_globs(globs).fullmatch, names)
        kinds.update((name, kind) for name in matching if not is_left_out(name, config))
    return kinds


def _through_linked_folders(snapshot: Snapshot, markdown: list[str]) -> list[str]:
    """The second names of files, as when `.claude/rules` is a symlink to a shared folder."""
    names = []
    for link in snapshot.symlinks:
        target = snapshot.resolve(link)
        if target and target not in snapshot.entries:
            names += [link + path[len(target) :] for path in markdown if path.startswith(target + "/")]
    return names
