"""A snapshot, its configuration and the knowledge in it. Checks and workflows start here."""

import os
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from lorelint import files
from lorelint.config.load import load_config
from lorelint.config.settings import CONFIG_FILE, Config
from lorelint.errors import UsageError
from lorelint.git.repo import Repo
from lorelint.git.snapshot import Snapshot
from lorelint.git.worktree import PlainFolder, WorkTree
from lorelint.knowledge.agents import CALLED_KINDS
from lorelint.knowledge.collection import INDEX_FILE, LOG_FILE, Collection
from lorelint.knowledge.imports import IMPORTING_KINDS, has_no_imports, imported_files, possible_imports
from lorelint.knowledge.layout import Found, Layout, include_ignored_knowledge
from lorelint.knowledge.living import LivingDoc, find_imports, find_living_docs
from lorelint.knowledge.reader import Reader
from lorelint.markdown.document import Document

if TYPE_CHECKING:
    from lorelint.git.cache import Cache


class AbsentFileError(UsageError):
    """git has a file that the disk lacks. Writing it would replace text that nobody has seen."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"will not write {path}: {reason}")
        self.reason = reason


class Project:
    """Everything is worked out on first use, so a commit pays only for what its checks ask."""

    def __init__(self, snapshot: Snapshot, config: Config, sibling: "Project | None" = None) -> None:
        """A file that is the same in `sibling` is parsed once for both."""
        self.snapshot = snapshot
        self.config = config
        self.root = snapshot.root
        self.reader: Reader = Reader(snapshot, sibling.reader if sibling else None)

    @classmethod
    def on_disk(cls, tree: WorkTree) -> "Project":
        """The working tree, with untracked knowledge, and ignored knowledge at its usual places."""
        tree.include(CONFIG_FILE)
        config = load_config(tree)
        include_ignored_knowledge(tree, config)
        return cls(tree, config)

    def with_config(self, config: Config) -> "Project":
        """The same files, still read once, under other settings."""
        project = Project(self.snapshot, config)
        project.reader = self.reader
        return project

    @property
    def repo(self) -> Repo:
        return self.snapshot.repo

    @property
    def in_repo(self) -> bool:
        return not isinstance(self.snapshot, PlainFolder)

    @cached_property
    def cache(self) -> "Cache":
        from lorelint.git.cache import Cache

        return self.repo.cache if self.in_repo else Cache(None)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.snapshot, self.config)

    @property
    def collections(self) -> list[Collection]:
        return [collection for collection in self.layout.collections if collection.docs]

    @cached_property
    def imports(self) -> dict[Found, dict[str, str]]:
        return find_imports(self.reader, self.layout, self._may_import, imported_files)

    @cached_property
    def living_docs(self) -> dict[str, LivingDoc]:
        return find_living_docs(self.reader, self.layout, self.imports, self.config)

    @cached_property
    def loaded_paths(self) -> frozenset[str]:
        """Living docs under all their names, and all that they may import. Cheap enough for every commit."""
        names = {path for found in self.layout.found for path in (found.name, found.path)}
        imports = find_imports(self.reader, self.layout, self._may_import, possible_imports)
        return frozenset(names.union(*imports.values()))

    @cached_property
    def _may_import(self) -> list[Found]:
        """Most docs have no sign of an import, and a commit to a large repo does not read those again."""
        found = [each for each in self.layout.found if each.kind in IMPORTING_KINDS]
        if not self.layout.is_kept:
            return found
        table = self.cache.table("layout")
        ids = {each.path: self.reader.content_id(each.path) for each in found}
        known = set(table.get("without imports") or ())
        plain = {oid for path, oid in ids.items() if oid in known or has_no_imports(self.reader, path)}
        if plain != known:
            table.put("without imports", sorted(plain))
            self.cache.save()
        return [each for each in found if ids[each.path] not in plain]

    @cached_property
    def loading_id(self) -> str:
        """For a cache's key: the same while agents load the same files unasked, by the same rules."""
        from lorelint.git.cache import fingerprint

        layout = self.layout
        uses = [
            (found, [(use.agent.name, use.files.glob, use.folder, use.plugin) for use in layout.uses(found)])
            for found in layout.found
            if found.kind not in CALLED_KINDS
        ]
        in_use = [agent.name for agent in layout.agents_in_use]
        return fingerprint(self.config, uses, in_use, sorted(layout.plugins), layout.chain_limits)

    def document(self, path: str) -> Document | None:
        return self.reader.document(path)

    def documents(self, paths: tuple[str, ...] | list[str]) -> list[Document]:
        """Those that can be read."""
        return [document for path in paths if (document := self.document(path))]

    def is_generated(self, path: str) -> bool:
        """Whether it is where lorelint writes an index or a log of contradictions."""
        folder, _, name = path.rpartition("/")
        is_index = name == INDEX_FILE and folder in self.config.collections
        return is_index or name == LOG_FILE or path == self.config.contradictions.living_log

    def exists(self, path: str) -> bool:
        """Whether git or the disk has something at `path`. Ask this before you take a name for free."""
        return os.path.lexists(os.path.join(self.root, path)) or self._only_git_has(path)

    def writable_path(self, path: str) -> str:
        """Where on disk to write `path`. Refuses source docs, absent files, and ways out of the repo.

        An absolute path stands for a place that the user named on the command line.
        """
        parts = path.replace("\\", "/").lower().split("/")
        real = self._disk.resolve(path)
        if real is None or (not os.path.isabs(path) and ".." in parts):
            raise UsageError(f"will not write {path}: it leads outside the repo")
        if ".git" in real.lower().split("/"):
            raise UsageError(f"will not write {path}: it leads into git's own folder")
        if real in self.layout.source_docs:
            raise UsageError(f"will not write {path}: {real} is a source doc")
        if self._disk.is_sparse(real) and self._disk.is_absent(real):
            raise AbsentFileError(path, self._disk.how_to_bring(real))
        return os.path.join(self.root, real)

    def write(self, path: str, text: str) -> bool:
        """Replace a file on disk. True if anything changed."""
        changed = files.write_text(self.writable_path(path), text)
        self._saw_write(path)
        return changed

    def append(self, path: str, text: str) -> None:
        files.append_text(self._extendable_path(path), text)
        self._saw_write(path)

    def locked(self) -> AbstractContextManager[None]:
        """Keeps other lorelint runs from writing. Read what you will rewrite afresh, inside it."""
        if self.in_repo:
            return files.locked(os.path.join(self.repo.git_dir, "lorelint.lock"))
        return files.locked(os.path.join(self.root, ".lorelint.lock"))

    def read_from_disk(self, path: str) -> str | None:
        """What is at a path that will be written, right now. Raises UnreadableError."""
        on_disk = self._extendable_path(path)
        return files.decode(files.read_bytes(on_disk)) if os.path.exists(on_disk) else None

    @cached_property
    def _disk(self) -> WorkTree:
        return self.snapshot if isinstance(self.snapshot, WorkTree) else WorkTree(self.repo)

    def _extendable_path(self, path: str) -> str:
        """A file that only the disk has lost is not empty, so what builds on it would drop its text."""
        on_disk = self.writable_path(path)
        if self._only_git_has(path):
            raise AbsentFileError(path, self._disk.how_to_bring(self._disk.resolve(path) or path))
        return on_disk

    def _only_git_has(self, path: str) -> bool:
        real = self._disk.resolve(path) or path
        # Deleting an index or a file of settings is how one asks for a new one.
        is_made_afresh = os.path.basename(real) == INDEX_FILE or real.endswith((".yaml", ".yml"))
        return self._disk.is_absent(real) and (self._disk.is_sparse(real) or not is_made_afresh)

    def _saw_write(self, path: str) -> None:
        files.remove_drafts(self.writable_path(path))
        if self.snapshot is self._disk:
            self._disk.include(path)
            self.reader.forget(path)
