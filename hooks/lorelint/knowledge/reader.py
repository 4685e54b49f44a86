"""Reads each file of a snapshot once, and remembers the ones it could not read."""

from collections.abc import Iterable

from lorelint import files
from lorelint.errors import UnreadableError
from lorelint.git.snapshot import Snapshot
from lorelint.globs import matches
from lorelint.knowledge.agents import listed_globs
from lorelint.markdown.document import Document

MARKDOWN_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown")
# Agents' files at the root with no such suffix, like `.clinerules/*.txt`, and how their paths start.
_PLAIN_FILES = tuple(
    f"{glob}.txt" if glob.endswith("/*") else glob
    for glob in listed_globs()
    if not glob.startswith("**/") and not glob.endswith(MARKDOWN_SUFFIXES)
)
_PLAIN_STARTS = tuple(glob.partition("*")[0] for glob in _PLAIN_FILES)


def is_markdown(path: str) -> bool:
    """Also true of the files that an agent takes as its instructions under another suffix, or none."""
    if path.lower().endswith(MARKDOWN_SUFFIXES):
        return True
    return path.startswith(_PLAIN_STARTS) and matches(path, _PLAIN_FILES)


def is_prose(path: str) -> bool:
    """Markdown throughout. A command in TOML only holds some, so its lines cannot be moved about."""
    return is_markdown(path) and not path.endswith(".toml")


def markdown_among(paths: Iterable[str]) -> list[str]:
    """It spares most files of a large repo a call."""
    return [
        path
        for path in paths
        if path.lower().endswith(MARKDOWN_SUFFIXES) or (path.startswith(".") and is_markdown(path))
    ]


class Reader:
    def __init__(self, snapshot: Snapshot, shared_with: "Reader | None" = None) -> None:
        self.snapshot = snapshot
        self.unreadable: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._texts: dict[str, str | None] = {}
        self._documents: dict[tuple[str, str], Document] = shared_with._documents if shared_with else {}

    def text(self, path: str) -> str | None:
        """None if the file does not exist, or cannot be read; `unreadable` then says why."""
        if path not in self._texts:
            self._texts[path] = self._read(path)
        return self._texts[path]

    def document(self, path: str) -> Document | None:
        """None under the same conditions as `text`."""
        text = self.text(path)
        if text is None or path in self.unreadable:
            return None
        if (path, text) not in self._documents:
            try:
                self._documents[path, text] = Document(path, text, is_markdown(path))
            except UnreadableError as error:
                self.unreadable[path] = str(error)
                return None
        return self._documents[path, text]

    def content_id(self, path: str) -> str:
        """For a cache's key: the id of the file's blob, or of one that held its bytes."""
        if path not in self._ids:
            try:
                real = self.snapshot.resolve(path) or ""
                # One blob reads otherwise once its filter has a key, or has fetched the text.
                known = None if real in self.snapshot.filtered_docs else self.snapshot.content_id(real)
                self._ids[path] = known or _blob_id(self.snapshot.read(path))
            except UnreadableError as error:
                self._ids[path] = str(error)
        return self._ids[path]

    def forget(self, path: str) -> None:
        self._ids.pop(path, None)
        self._texts.pop(path, None)
        self.unreadable.pop(path, None)

    def _read(self, path: str) -> str | None:
        try:
            return files.decode(self.snapshot.read(path)) if self.snapshot.is_file(path) else None
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return None


def _blob_id(data: bytes) -> str:
    import hashlib

    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()
