"""Everything that one pass may show a model, and the part of it that the pass is about."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from lorelint.contradictions.options import Options
from lorelint.contradictions.sources import (
    DocStatement,
    Source,
    homes,
    line_as_statement,
    read_sources,
    statements_of,
)
from lorelint.contradictions.splitting import statements_by_path
from lorelint.globs import is_inside
from lorelint.knowledge.collection import Collection, collect
from lorelint.knowledge.privacy import is_private
from lorelint.knowledge.project import Project


class Change(NamedTuple):
    before: Project
    after: Project


class Corpus:
    def __init__(
        self, project: Project, sources: Iterable[Source], folders: Sequence[str], private: Sequence[str]
    ) -> None:
        self.sources = {source.path: source for source in sources}
        self.passages = statements_by_path(project, list(self.sources.values()))
        # Ignored and untracked docs that were left out.
        self.private = private
        # Docs that could not be read, and why.
        self.unread: dict[str, str] = {}
        # Those that a change left as they were.
        self.unchanged: set[str] = set()
        # For a change, the statements that it added, and in living docs also its lines that are not prose.
        self.added: set[DocStatement] | None = None
        # By living doc, the lines that those are on.
        self.new_lines: dict[str, set[int]] = {}
        self._folders = folders

    @cached_property
    def focus(self) -> set[DocStatement]:
        """Every pair that is checked or reported has one side here."""
        passages = (
            self.added if self.added is not None else (each for doc in self.passages.values() for each in doc)
        )
        return {each for each in passages if self.is_named(each.source.path)}

    def is_named(self, path: str) -> bool:
        return not self._folders or _is_in_any(path, self._folders)

    def is_in_focus(self, passage: DocStatement) -> bool:
        return self.is_named(passage.source.path) and (self.added is None or passage in self.added)


def gather(disk: Project, collections: list[Collection], options: Options, change: Change | None) -> Corpus:
    """`collections` are the named folders or, if none is named, the configured ones."""
    named = collections if options.folders else []
    folders = [collection.path for collection in named]
    on_disk = homes(disk, _with_nested(disk, named))
    private = {path: home for path, home in on_disk.items() if is_private(disk.snapshot, path)}
    allowed = {
        path: home
        for path, home in private.items()
        if options.include_ignored or _is_in_any(disk.snapshot.resolve(path) or path, folders)
    }
    left_out = [path for path in private if path not in allowed]
    if change is None:
        docs = {path: home for path, home in on_disk.items() if path not in private or path in allowed}
        corpus = Corpus(disk, read_sources(disk, docs), folders, left_out)
        corpus.unread = _unread(disk, docs)
        return corpus
    committed = homes(change.after, _with_nested(change.after, named))
    extra = {path: home for path, home in allowed.items() if path not in committed}
    corpus = Corpus(
        disk, [*read_sources(change.after, committed), *read_sources(disk, extra)], folders, left_out
    )
    old = homes(change.before, _with_nested(change.before, named))
    corpus.unchanged = {
        path for path in old.keys() & committed.keys() if _is_same(change, path)
    } | extra.keys()
    replaced = {path: home for path, home in old.items() if path not in corpus.unchanged}
    _mark_added(corpus, list(read_sources(change.before, replaced)))
    corpus.unread = _unread(change.after, committed) | _unread(disk, extra)
    return corpus


def _with_nested(project: Project, named: list[Collection]) -> list[Collection]:
    """The named folders as `project` has them, and the configured collections that lie in them."""
    if not named:
        return project.collections
    snapshot, folders = project.snapshot, [each.path for each in named]
    here = [collect(snapshot, project.config, each.path, each.policy, snapshot.entries) for each in named]
    return here + [each for each in project.collections if _is_in_any(each.path, folders)]


def _is_same(change: Change, path: str) -> bool:
    before, after = (each.snapshot.content_id(each.snapshot.resolve(path) or path) for each in change)
    return before == after


def _mark_added(corpus: Corpus, replaced: list[Source]) -> None:
    """Text that only moved, within a doc or to another of the same scope, is not new."""
    known = {(each.gist, source.scope) for source in replaced for each in statements_of(source)}
    known_lines = {(line.strip(), each.scope) for each in replaced for line in each.document.lines}
    corpus.added = set()
    for path in corpus.sources.keys() - corpus.unchanged:
        source = corpus.sources[path]
        added = {each for each in corpus.passages[path] if (each.gist, source.scope) not in known}
        if source.living:
            lines = enumerate(map(str.strip, source.document.lines), 1)
            written = {number for number, line in lines if line and (line, source.scope) not in known_lines}
            added.update(line_as_statement(source, line) for line in written & _lines_besides_prose(source))
            if added:
                corpus.new_lines[path] = written | {each.line for each in added}
        corpus.added |= added


def _lines_besides_prose(source: Source) -> set[int]:
    """Those of its frontmatter, headings and code blocks."""
    document = source.document
    blocks = (node for node in document.nodes if node.kind in ("CodeBlock", "Heading"))
    spans = (range(document.line_at(each.start), document.line_at(each.end - 1) + 1) for each in blocks)
    return set(range(1, document.line_at(document.body_start))).union(*spans)


def _unread(project: Project, docs: Container[str]) -> dict[str, str]:
    return {path: reason for path, reason in project.reader.unreadable.items() if path in docs}


def _is_in_any(path: str, folders: Iterable[str]) -> bool:
    return any(is_inside(path, folder) for folder in folders)
