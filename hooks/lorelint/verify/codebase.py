"""The repo's files as a model may see them. All that it is shown of the code passes through here."""

import codecs
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import cached_property

from lorelint.errors import UnreadableError
from lorelint.files import STAND_INS
from lorelint.git.snapshot import SUBMODULE, SYMLINK
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside, matches
from lorelint.knowledge.collection import LOG_FILE
from lorelint.knowledge.privacy import is_named_like_secret
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.extract.definitions import is_code, is_source, words_in
from lorelint.text import printable

# tests/a.py, src/__mocks__/a.ts, a_test.go, a.spec.ts, test_a.py, ATest.java
_TEST = re.compile(
    r"(?:^|/)(?:(?:tests?|specs?|e2e|__tests__|__mocks__)/|test[_-])|[._-](?:test|spec)\.|[a-z]Tests?\.\w+$"
)
# CHANGELOG.md, NEWS, .changeset/blue-cats.md
_HISTORY = re.compile(
    r"(?i)(?:^|/)(?:(?:change_?log|changes|history|news)(?:\.md|\.rst|\.txt)?$|\.changeset/)"
)
# package-lock.json, Cargo.lock, app.min.js
_GENERATED = re.compile(r"[.-]lock(?:\.json|\.ya?ml)?$|(?:^|/)go\.sum$|\.min\.\w+$|\.map$")
# Images, sound, video, fonts, archives and compiled code. They hold no text to search, whatever their size.
_NO_TEXT = re.compile(
    r"(?i)\.(?:png|jpe?g|gif|webp|avif|ico|icns|psd|pdf|mp[34]|wav|ogg|mov|webm|[ot]tf|woff2?"
    r"|zip|t?gz|bz2|xz|jar|whl|wasm|exe|dll|so|dylib)$"
)


class Role(IntEnum):
    """What a file is. Search results come in this order."""

    SOURCE = 0
    CONFIGURATION = 1
    LIVING_DOC = 2
    TEST = 3
    OTHER = 4
    # It tells of the past, so it is no sign that a thing still exists.
    HISTORY = 5


class Codebase:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._snapshot = project.snapshot
        self._roles: dict[str, Role] = {}

    @cached_property
    def paths(self) -> list[str]:
        """Every tracked file. Their names may be shown, though not every file may be read."""
        return sorted(filter(self._snapshot.is_tracked, self._snapshot.entries))

    @cached_property
    def folders(self) -> set[str]:
        return {path[: slash.start()] for path in self.paths for slash in re.finditer("/", path)}

    def role(self, path: str) -> Role:
        if path not in self._roles:
            self._roles[path] = self._role(path)
        return self._roles[path]

    def exists(self, path: str) -> bool:
        real = self._snapshot.resolve(path)
        return real is not None and (self._snapshot.is_tracked(real) or real in self.folders or not real)

    def place(self, written: str) -> str:
        """A path from a model, with symlinks followed. Raises UnreadableError if it may not be looked at."""
        path = posixpath.normpath(written.strip().replace("\\", "/").removeprefix("./") or ".")
        path = "" if path in (".", "/") else path
        is_outside = path.startswith(("/", "~/")) or path[1:2] == ":" or path.split("/")[0] == ".."
        if printable(path) != path:
            raise UnreadableError("holds a control character")
        real = None if is_outside else self._snapshot.resolve(path)
        if real is None:
            raise UnreadableError("is outside the repo")
        is_folder = real in self.folders
        if reason := self.why_withheld(path, is_folder) or self.why_withheld(real, is_folder):
            raise UnreadableError(reason)
        if not self.exists(real) and (reason := self._why_unknown(real)):
            raise UnreadableError(reason)
        return real

    def why_withheld(self, path: str, is_folder: bool = False) -> str:
        """Empty if the name alone is no reason to keep the file from a model."""
        if is_named_like_secret(path) and not is_folder:
            return "is named like a secret"
        return "is excluded by the configuration" if self.project.config.excludes(path) else ""

    def text(self, path: str) -> str:
        """Of a file that `place` or a search gave. Raises UnreadableError."""
        if not self._snapshot.is_tracked(path):
            raise UnreadableError("is a folder" if self.exists(path) else "does not exist")
        return as_text(self._read(path))

    def below(self, place: str, paths: Iterable[str]) -> list[str]:
        """`place` is a file, a folder or a glob. A glob without a slash applies in every folder."""
        if self.exists(place) or not is_glob(place):
            return [path for path in paths if is_inside(path, place)]
        pattern = place if "/" in place else f"**/{place}"
        return [path for path in paths if matches(path, (pattern, f"{pattern}/**/*"))]

    def holders(self, text: str, place: str) -> dict[str, int]:
        """The files that hold `text` in any letter case, best first, and how often each does."""
        counts = (
            (path, _count(text, self._searchable[path])) for path in self.below(place, self._searchable)
        )
        return {path: count for path, count in counts if count}

    def holders_of_name(self, name: str) -> Iterator[str]:
        """The same for whole words, which an index answers without a search."""
        wanted = _folded(name)
        words = words_in(wanted)
        return (
            path for path, held in self._words.items() if words <= held and wanted in self._searchable[path]
        )

    def unsearched(self, place: str) -> list[str]:
        """The files and submodules there that a search passes over, though they may hold text."""
        return self.below(place, self._withheld + self._submodules + self._skipped)

    def may_hold_unseen(self, text: str, place: str) -> bool:
        """Whether a skipped file, or code that a model may not search, holds `text` or cannot be read."""
        contents = (self._unseen[path] for path in self.below(place, self._unseen))
        return any(data is None or _count(text, data) for data in contents)

    def withheld_file_may_hold(self, text: str, place: str) -> bool:
        """Never ask this of text that a model chose freely, or it could guess a secret piece by piece."""
        paths = [path for path in self.below(place, self._withheld) if not _NO_TEXT.search(path)]
        counts = [_count(text, _unpadded(data)) for _, data in self._read_all(paths)]
        return any(counts) or len(counts) < len(self._plain_files(paths))

    @cached_property
    def _withheld(self) -> list[str]:
        return list(filter(self.why_withheld, self.paths))

    @cached_property
    def _submodules(self) -> list[str]:
        return [path for path in self.paths if self._snapshot.entries[path][0] == SUBMODULE]

    @cached_property
    def _searchable(self) -> dict[str, bytes]:
        withheld = set(self._withheld)
        paths = sorted((path for path in self.paths if path not in withheld), key=self.role)
        return {path: data.lower() for path, data in self._read_all(paths) if b"\0" not in data}

    @cached_property
    def _skipped(self) -> list[str]:
        """Files that may be shown but cannot be searched, such as those in UTF-16 or over the size limit."""
        return [
            path
            for path in self._plain_files(self.paths)
            if path not in self._searchable and not _NO_TEXT.search(path) and not self.why_withheld(path)
        ]

    @cached_property
    def _words(self) -> dict[str, set[bytes]]:
        return {
            path: words_in(data) for path, data in self._searchable.items() if self.role(path) < Role.OTHER
        }

    @cached_property
    def _unseen(self) -> dict[str, bytes | None]:
        code = [
            path
            for path in self._plain_files(self._snapshot.entries)
            if path not in self._searchable
            and self.role(path) is Role.SOURCE
            and not is_named_like_secret(path)
        ]
        paths = sorted({*code, *(path for path in self._skipped if self.role(path) is not Role.HISTORY)})
        read = {path: _unpadded(data) for path, data in self._read_all(paths)}
        return {path: read.get(path) for path in paths + self._submodules}

    def _role(self, path: str) -> Role:
        project, name = self.project, posixpath.basename(path)
        is_ours = name == LOG_FILE or name.startswith((".lorelint-", "lorelint-report"))
        if is_ours or path in project.layout.source_docs or _HISTORY.search(path):
            return Role.HISTORY
        if is_markdown(path):
            return Role.LIVING_DOC if path in project.living_docs else Role.OTHER
        if _GENERATED.search(path) or not is_code(path):
            return Role.OTHER
        if _TEST.search(path):
            return Role.TEST
        vendored = project.config.locations.vendored
        if is_source(path, vendored):
            return Role.SOURCE
        return Role.CONFIGURATION if set(vendored).isdisjoint(path.split("/")[:-1]) else Role.OTHER

    def _why_unknown(self, path: str) -> str:
        """Why a path that git does not have may exist all the same."""
        entries = self._snapshot.entries
        parents = (path[: slash.start()] for slash in re.finditer("/", path))
        if any(entries[each][0] == SUBMODULE for each in parents if each in entries):
            return "is inside a submodule"
        if path.split("/")[0].lower() == ".git":
            return "is git's own"
        if self.project.repo.ignored([path, path + "/"]):
            return "is ignored by git"
        return "is not tracked by git" if path in entries or path in self._snapshot.folders else ""

    def _plain_files(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if self._snapshot.entries[path][0] not in (SYMLINK, SUBMODULE)]

    def _read_all(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        """Leaves out what cannot be read, and what only stands in for a file's text."""
        return (each for each in self._read_each(paths) if not each[1].startswith(tuple(STAND_INS)))

    def _read_each(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        files = self._plain_files(paths)
        if isinstance(self._snapshot, WorkTree):
            for path in files:
                with suppress(UnreadableError):
                    yield path, self._read(path)
        else:
            blobs = self.project.repo.blobs.read_each([self._snapshot.entries[path][1] for path in files])
            yield from ((path, data) for path, data in zip(files, blobs, strict=True) if data is not None)

    def _read(self, path: str) -> bytes:
        if self._snapshot.entries[path][0] == SUBMODULE:
            raise UnreadableError("is a submodule")
        if isinstance(self._snapshot, WorkTree):
            on_disk = os.path.join(self._real_root, os.path.normpath(path))
            # git has it as a file, but someone has put a link in its place, or in that of its folder.
            if os.path.realpath(on_disk) != on_disk:
                raise UnreadableError("is behind an untracked symlink")
        return self._snapshot.read(path)

    @cached_property
    def _real_root(self) -> str:
        return os.path.realpath(self._snapshot.root)


def is_glob(place: str) -> bool:
    return any(sign in place for sign in "*?{")


def as_text(data: bytes) -> str:
    """Code in another encoding is still mostly readable, so it is shown, where a doc would be refused."""
    if b"\0" in data:
        raise UnreadableError("is binary")
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _unpadded(data: bytes) -> bytes:
    """Lowered, so that UTF-16 can be searched too. With no byte-order mark, only its ASCII can."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    return data.replace(b"\0", b"").lower()


def _count(text: str, lowered: bytes) -> int:
    """`bytes.lower` knows only ASCII, so other text is looked for the slower way."""
    if text.isascii():
        return lowered.count(_folded(text))
    return lowered.decode(errors="replace").lower().count(text.lower())


def _folded(text: str) -> bytes:
    return text.encode(errors="replace").lower()
