"""What a change did, as the events that rules watch for. Every commit runs this, so it parses nothing."""

import re
from collections.abc import Iterable
from functools import cached_property

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_blob
from lorelint.git.log import FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.extract.definitions import is_code, words_in

# In place of a name, for `gone` and `added`: any file at all.
ANY = "*"


def gone(name: str) -> str:
    """A file or folder whose path ends in this part was deleted or renamed."""
    return f"gone {name}"


def added(name: str) -> str:
    """A file or folder whose path ends in this part is new, or was renamed to it."""
    return f"added {name}"


def added_to(name: str) -> str:
    """A folder whose path ends in this part gained a file or folder. The root's name is empty."""
    return f"added-to {name}"


def edited(name: str) -> str:
    """The text of a file whose path ends in this part changed."""
    return f"edited {name}"


def lost(text: str) -> str:
    """Code or configuration lost a line that held this text. Only its longest word is looked for."""
    return f"lost {max(re.findall(r'[A-Za-z0-9_]+', text), key=len, default='')}"


class Diff:
    """From one or more parents to `snapshot`."""

    def __init__(self, snapshot: Snapshot, changes: Iterable[FileChange]) -> None:
        self.snapshot = snapshot
        self.changes = list(changes)

    @cached_property
    def events(self) -> set[str]:
        events = {gone(_name(path)) for path in self.gone_paths}
        for path in self.added_paths:
            events |= {added(_name(path)), added_to(_name(path.rpartition("/")[0]))}
        events |= {edited(_name(each.path)) for each in self.changes if each.old_path == each.new_path}
        events |= {f"lost {word}" for word in self.lost_words}
        if self.gone_paths:
            events.add(gone(ANY))
        if self.added_paths:
            events.add(added(ANY))
        return events

    @cached_property
    def gone_paths(self) -> set[str]:
        """Files, and the folders that went with them."""
        paths: set[str] = set()
        for change in self.changes:
            path = change.old_path if change.old_path != change.new_path else None
            while path and path not in paths and not self._exists(path):
                paths.add(path)
                path = path.rpartition("/")[0]
        return paths

    @cached_property
    def added_paths(self) -> set[str]:
        """Files, and the folders that hold nothing else."""
        files = {each.new_path for each in self.changes if each.new_path and each.new_path != each.old_path}
        folders = folders_of(files)
        if folders:
            folders -= folders_of(self.snapshot.entries.keys() - files)
        return files | folders

    @cached_property
    def lost_words(self) -> set[str]:
        lines = (line for _, old, new in self.versions for line in lines_lost(old, new))
        return {word.decode() for word in words_in(b"\n".join(lines))}

    @cached_property
    def versions(self) -> list[tuple[str, bytes, bytes]]:
        """Each file of code or configuration that was edited or deleted: its old path, old text and new."""
        versions = []
        for change in self.changes:
            path = change.old_path
            if path and is_code(path) and not is_markdown(path) and change.new_oid not in change.old_oids:
                old, new = text_before(self.snapshot, change), text_after(self.snapshot, change)
                if old is not None and new is not None:
                    versions.append((path, old, new))
        return versions

    def _exists(self, path: str) -> bool:
        return path in self.snapshot.entries or path in self.snapshot.folders


def text_before(snapshot: Snapshot, change: FileChange) -> bytes | None:
    """Empty if there was no file. None if git cannot read it, and then nothing is proved."""
    return (
        read_blob(snapshot.repo, change.old_oids[0]) if change.old_oids and not change.is_submodule else b""
    )


def text_after(snapshot: Snapshot, change: FileChange) -> bytes | None:
    if not change.new_path or change.is_submodule:
        return b""
    if change.new_oid.strip("0"):
        return read_blob(snapshot.repo, change.new_oid)
    try:
        return snapshot.read(change.new_path)
    except UnreadableError:
        return None


def lines_lost(old: bytes, new: bytes) -> set[bytes]:
    return set(old.removeprefix(b"\xef\xbb\xbf").splitlines()).difference(new.splitlines())


def folders_of(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


def _name(path: str) -> str:
    return path.rpartition("/")[2]
