"""What a change did, as the events that rules watch for. Every commit runs this, so it parses nothing."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_blob
from lorelint.git.log import FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.extract.definitions import is_code, words_in

# In place of a name: any file at all, for `gone` and `added`, and any Markdown file, for `gone`.
ANY = "*"
ANY_DOC = "*.md"
LOST = "lost "
# What follows `--`, a quote, `|` or `def`; or starts a line, as in `sync)`, `dry_run:` and `SyncAll {`.
_DECLARED = (
    rb"""(?m)(?:--|["'`|]|def |^[ \t]*(?:pub )?(?=[\w.-]+ ?(?:[:=|){,]|\r?$)|[A-Z]\w*\())([A-Za-z][\w.-]*)"""
)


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


def numbered(number: str) -> str:
    """A Markdown file with this number in front, as a decision record has, came, went or changed."""
    return f"numbered {number}"


def record_number(path: str) -> str:
    """That of `0007-queue.md` or `ADR-7`, without zeros before it. Empty if it has none, or has a date."""
    match = re.match(r"(?i)(?!\d{4}-\d\d-\d\d)(?:adr[-_ #]*)?0*(\d+)(?!\d)", last_part(path))
    return match[1] if match else ""


def _record_events(changes: Iterable[FileChange]) -> set[str]:
    paths = (path for change in changes for path in (change.old_path, change.new_path) if path)
    return {numbered(record_number(path)) for path in paths if is_markdown(path)}


def lost(text: str) -> str:
    """Code or configuration lost a line that held this text. Only its longest word is looked for."""
    return LOST + _longest_word(text)


def undeclared(name: str) -> str:
    """Code or configuration lost this flag, subcommand or key, in any spelling.

    Such a name is often a common word, for which `lost` would fire on most commits.
    """
    return LOST + "=" + name.lower().replace("-", "").replace("_", "")


def _undeclared_in(text: bytes) -> set[str]:
    """The event for each word of the text, and for each run of words that is joined by dots or dashes."""
    runs = set(re.findall(rb"[\w.-]+", text))
    parts = b" ".join(runs).replace(b".", b" ")
    return {
        undeclared(each.decode()) for each in runs.union(parts.split(), parts.replace(b"-", b" ").split())
    }


def _declared_in(lines: Iterable[bytes]) -> Counter[bytes]:
    return Counter(re.findall(_DECLARED, b"\n".join(lines)))


class EditedCode(NamedTuple):
    """A file of code or configuration that was edited or deleted."""

    old_path: str
    old: bytes
    new: bytes
    lost_lines: set[bytes]


class Diff:
    """From one or more parents to `snapshot`."""

    def __init__(self, snapshot: Snapshot, changes: Iterable[FileChange]) -> None:
        self.snapshot = snapshot
        self.changes = list(changes)

    @cached_property
    def events(self) -> set[str]:
        events = {gone(last_part(path)) for path in self.gone_paths}
        for path in self.added_paths:
            events |= {added(last_part(path)), added_to(last_part(path.rpartition("/")[0]))}
        events |= {edited(last_part(each.path)) for each in self.changes if each.old_path == each.new_path}
        events |= {LOST + word for word in self.lost_words} | _record_events(self.changes)
        events |= self._undeclared
        if self.gone_paths:
            events.add(gone(ANY))
        if any(map(is_markdown, self.gone_paths)):
            events.add(gone(ANY_DOC))
        if self.added_paths:
            events.add(added(ANY))
        return events

    def fires(self, watched: Iterable[str]) -> bool:
        return self.may_move_anything or not self.events.isdisjoint(watched)

    def among(self, watched: Iterable[str]) -> set[str]:
        """Those of the watched events that happened."""
        return set(watched) if self.may_move_anything else self.events.intersection(watched)

    def may_concern(self, text: str) -> bool:
        """Whether a doc with this text may watch an event of a change that only edits or adds code."""
        # A list of the root's folders does not name the root.
        if any("/" not in path for path in self.added_paths - self.snapshot.entries.keys()):
            return True
        added_names = {name for path in self.added_paths for name in path.split("/")}
        # A table headed "Job" may list the folder `jobs`.
        lower = text.lower()
        if any(_longest_word(name).lower().removesuffix("s") in lower for name in added_names):
            return True
        # The plain words of a path, such as `src` and `py`, name nothing that code defines.
        outside_paths = re.sub(r"\b[a-z]+(?:[/.][a-z]+)*/[a-z./]*\b", " ", text) if self.lost_words else ""
        cited = (last_part(change.path) + mark for change in self.changes for mark in ":#")
        data = outside_paths.encode(errors="replace")
        if any(word.decode() in self.lost_words for word in words_in(data)) or any(
            each in text for each in cited
        ):
            return True
        return bool(self._undeclared) and not self._undeclared.isdisjoint(_undeclared_in(data))

    @cached_property
    def may_move_anything(self) -> bool:
        """git lists none of the files that go with a submodule."""
        return any(each.is_submodule and each.old_path not in (None, each.new_path) for each in self.changes)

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
    def _undeclared(self) -> set[str]:
        """A commit can break only what it leaves on fewer of the lines that may declare it."""
        names: set[bytes] = set()
        for _, old, new, lines in self.versions:
            if lines:
                names.update(_declared_in(lines) - _declared_in(lines_lost(new, old)))
        return {undeclared(name.decode()) for name in names}

    @cached_property
    def lost_words(self) -> set[str]:
        lines = (line for version in self.versions for line in version.lost_lines)
        return {word.decode() for word in words_in(b"\n".join(lines))}

    @cached_property
    def versions(self) -> list[EditedCode]:
        versions = []
        for change in self.changes:
            path = change.old_path
            if path and _holds_code(path) and change.new_oid not in change.old_oids:
                old, new = text_before(self.snapshot, change), text_after(self.snapshot, change)
                if old is not None and new is not None:
                    versions.append(EditedCode(path, old, new, lines_lost(old, new)))
        return versions

    def _exists(self, path: str) -> bool:
        return path in self.snapshot.entries or path in self.snapshot.folders


def events_either_way(snapshot: Snapshot, changes: list[FileChange], lasting: Collection[str]) -> set[str]:
    """The events of the changes and of their reverse, and some more."""
    events = {edited(last_part(change.path)) for change in changes} | _record_events(changes)
    for change in changes:
        if change.old_path != change.new_path:
            events.update(
                *(path_events(path, lasting) for path in (change.old_path, change.new_path) if path)
            )
        if _holds_code(change.path):
            old, new = text_before(snapshot, change) or b"", text_after(snapshot, change) or b""
            lines = b"\n".join(lines_lost(old, new) | lines_lost(new, old))
            events.update(LOST + word.decode() for word in words_in(lines))
            events |= _undeclared_in(lines)
    return events


def path_events(path: str, lasting: Collection[str] = ()) -> set[str]:
    """All that may follow when a file comes, goes or changes. The `lasting` folders were there throughout."""
    folders = folders_of([path])
    names = [
        ANY,
        *([ANY_DOC] if is_markdown(path) else []),
        *map(last_part, {path} | {each for each in folders if each not in lasting}),
    ]
    events = {edited(last_part(path)), numbered(record_number(path)), added_to("")}
    events.update(added_to(last_part(each)) for each in (path, *folders))
    return events | {event(name) for name in names for event in (gone, added)}


def _holds_code(path: str) -> bool:
    return is_code(path) and not is_markdown(path)


def _longest_word(text: str) -> str:
    return max(re.findall(r"[A-Za-z0-9_]+", text), key=len, default="")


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


def last_part(path: str) -> str:
    return path.rpartition("/")[2]
