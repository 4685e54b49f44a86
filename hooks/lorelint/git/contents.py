"""Questions about what files hold, now or in a past commit."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from lorelint.errors import UnreadableError
from lorelint.git.blobs import MissingObjectError
from lorelint.git.repo import Repo
from lorelint.git.snapshot import SUBMODULE, CommitSnapshot, Snapshot, TreeEntry
from lorelint.git.worktree import WorkTree

_GREP = ("grep", "-z", "--text", "--fixed-strings", "--no-color", "--no-recurse-submodules", "-f", "-")
_LARGE_REPO = 1000
_FOLDER = "40000"


def read_blob(repo: Repo, oid: str) -> bytes | None:
    """None if git cannot read it, or it is too large. An id of zeros, which stands for no file, is empty."""
    try:
        return repo.blobs.read(oid) if oid.strip("0") else b""
    except UnreadableError:
        return None


def message_of(repo: Repo, commit: str) -> str:
    """All of it, where the cached log has only the subject. It follows the commit's first empty line."""
    return (read_blob(repo, commit) or b"").partition(b"\n\n")[2].decode(errors="replace")


def read_at(repo: Repo, commit: str, path: str) -> bytes | None:
    """As `read_blob`. It is empty if the commit had no such file."""
    try:
        entry = entry_at(repo, commit, path)
    except MissingObjectError:
        return None
    return read_blob(repo, entry[1]) if entry and entry[0] not in (_FOLDER, SUBMODULE) else b""


def existed(repo: Repo, commit: str, path: str) -> bool:
    """Whether a commit is known to have had a file, folder or submodule. No blob is read."""
    try:
        return entry_at(repo, commit, path) is not None
    except MissingObjectError:
        return False


def entry_at(repo: Repo, commit: str, path: str) -> TreeEntry | None:
    """The mode and id of what a commit had at `path`. Raises MissingObjectError if git lacks a folder."""
    entry = (_FOLDER, _root_tree(repo, commit))
    for name in path.removesuffix("/").split("/") if path else ():
        found = (
            _tree(repo, entry[1]).get(name.encode(errors="surrogateescape")) if entry[0] == _FOLDER else None
        )
        if found is None:
            return None
        entry = (found[0].decode(), found[1].hex())
    return None if path.endswith("/") and entry[0] not in (_FOLDER, SUBMODULE) else entry


@lru_cache(maxsize=4096)
def _root_tree(repo: Repo, commit: str) -> str:
    """A commit begins `tree ID`."""
    return repo.blobs.read(commit).split(maxsplit=2)[1].decode()


@lru_cache(maxsize=1024)
def _tree(repo: Repo, oid: str) -> dict[bytes, tuple[bytes, bytes]]:
    """A folder is a row of `MODE NAME`, a NUL, and an id in binary."""
    rows = re.findall(rb"(\d+) ([^\0]+)\0(.{%d})" % (len(oid) // 2), repo.blobs.read(oid), re.DOTALL)
    return {name: (mode, binary_id) for mode, name, binary_id in rows}


def files_with_text(snapshot: Snapshot, texts: Iterable[str], pathspecs: Sequence[str]) -> set[str]:
    needles = list(texts)
    found = set()
    for output, is_wanted in _grep(snapshot, needles, ("--files-with-matches",), pathspecs):
        found |= {_path_in(snapshot, name) for name in output.split("\0")[:-1] if is_wanted(name)}
    # git would search what a filter has made of these.
    if snapshot.filtered_docs:
        for path in snapshot.filtered_docs.intersection(
            snapshot.repo.records("ls-files", "-z", "--", *pathspecs)
        ):
            with suppress(UnreadableError):
                text = snapshot.read(path).decode(errors="surrogateescape")
                if any(needle in text for needle in needles):
                    found.add(path)
    return found


def _grep(
    snapshot: Snapshot, texts: Iterable[str], options: Sequence[str], pathspecs: Sequence[str]
) -> Iterator[tuple[str, Callable[[str], bool]]]:
    """Each search's output, with a test for the files that this search answers for."""
    patterns = _patterns(texts)

    def search(*where: str) -> str:
        return snapshot.repo.run(*_GREP, *options, *where, "--", *pathspecs, stdin=patterns, ok=(0, 1))

    if not patterns:
        return
    try:
        yield search(*_where(snapshot, pathspecs)), lambda _: True
        if isinstance(snapshot, WorkTree) and snapshot.has_sparse_files:
            yield search("--cached"), snapshot.is_sparse
    except MissingObjectError:
        # A partial clone has at least what it has checked out. `found_missing` now says that this is not all.
        if snapshot.commits[:1] == (snapshot.repo.head,):
            yield search(), lambda _: True


def _where(snapshot: Snapshot, pathspecs: Sequence[str]) -> Sequence[str]:
    if isinstance(snapshot, CommitSnapshot):
        return snapshot.commits
    if isinstance(snapshot, WorkTree):
        return ["--untracked"]
    if len(snapshot.entries) < _LARGE_REPO:
        return ["--cached"]
    # The disk is four times faster to search than git's objects, and pre-commit sees that it is the same.
    tags = snapshot.repo.records("ls-files", "-z", "-t", "--cached", "--modified", "--", *pathspecs)
    return [] if all(record[0] == "H" for record in tags) else ["--cached"]


def _path_in(snapshot: Snapshot, name: str) -> str:
    return name.partition(":")[2] if isinstance(snapshot, CommitSnapshot) else name


def _patterns(words: Iterable[str]) -> bytes:
    """One a line, for git's input: a command line would not hold them all."""
    return "\n".join(sorted(words)).encode(errors="surrogateescape")
