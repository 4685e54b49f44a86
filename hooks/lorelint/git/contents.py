"""Questions about what files hold, now or in a past commit."""

from collections.abc import Iterable

from lorelint.errors import UnreadableError
from lorelint.files import TOO_LARGE
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot, Snapshot
from lorelint.git.worktree import WorkTree

_GREP = ("grep", "-z", "-I", "--fixed-strings", "--word-regexp", "--no-color", "--no-recurse-submodules")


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
    is_commit = isinstance(snapshot, CommitSnapshot)
    where = (
        snapshot.commits if is_commit else ["--untracked" if isinstance(snapshot, WorkTree) else "--cached"]
    )
    query = (*_GREP, "--only-matching", "--no-line-number", "--no-column", *_patterns(words), *where, "--")
    hits = (line.rpartition("\0") for line in snapshot.repo.run(*query, ok=(0, 1)).split("\n")[:-1])
    return {(path.partition(":")[2] if is_commit else path, word) for path, _, word in hits}


def files_that_held(
    repo: Repo, commits: Iterable[str], words: Iterable[str], globs: Iterable[str]
) -> list[str]:
    """As `commit:path`."""
    return repo.records(*_GREP, "--files-with-matches", *_patterns(words), *commits, "--", *globs, ok=(0, 1))


def _patterns(words: Iterable[str]) -> list[str]:
    return [f"-e{word}" for word in sorted(words)]
