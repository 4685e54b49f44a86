"""Questions about what files hold, now or in a past commit."""

from collections.abc import Iterable, Sequence

from lorelint.errors import UnreadableError
from lorelint.files import TOO_LARGE
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot, Snapshot
from lorelint.git.worktree import WorkTree

_GREP = ("grep", "-z", "--text", "--fixed-strings", "--no-color", "--no-recurse-submodules")
_LARGE_REPO = 1000


def read_object(repo: Repo, name: str) -> bytes:
    """`name` is a blob id or `commit:path`. What is missing or too large reads as empty."""
    try:
        return repo.blobs.read(name) if "\n" not in name else b""
    except (UnreadableError, UnicodeEncodeError):
        return b""


def existed(repo: Repo, commit: str, path: str) -> bool:
    """Whether a commit had a file or folder."""
    try:
        return path.isprintable() and repo.blobs.read(f"{commit}:{path}") is not None
    except UnreadableError as error:
        return str(error) == TOO_LARGE


def words_in_files(snapshot: Snapshot, words: Iterable[str]) -> set[tuple[str, str]]:
    """Each (path, word) where the file holds the whole word. git searches once for each word."""
    options = ("--word-regexp", "--only-matching", "--no-line-number", "--no-column")
    hits = (line.rpartition("\0") for line in _grep(snapshot, words, options, ()).split("\n")[:-1])
    return {(_path_in(snapshot, name), word) for name, _, word in hits}


def files_with_text(snapshot: Snapshot, texts: Iterable[str], pathspecs: Sequence[str]) -> set[str]:
    names = _grep(snapshot, texts, ("--files-with-matches",), pathspecs).split("\0")[:-1]
    return {_path_in(snapshot, name) for name in names}


def files_that_held(
    repo: Repo, commits: Iterable[str], words: Iterable[str], globs: Iterable[str]
) -> list[str]:
    """As `commit:path`."""
    return repo.records(*_GREP, "--files-with-matches", *_patterns(words), *commits, "--", *globs, ok=(0, 1))


def _grep(snapshot: Snapshot, texts: Iterable[str], options: Sequence[str], pathspecs: Sequence[str]) -> str:
    where = _where(snapshot, pathspecs)
    return snapshot.repo.run(*_GREP, *options, *_patterns(texts), *where, "--", *pathspecs, ok=(0, 1))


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


def _patterns(words: Iterable[str]) -> list[str]:
    return [part for word in sorted(words) for part in ("-e", word)]
