"""The one reader of git's log and raw diffs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lorelint.git.blobs import MissingObjectError
from lorelint.git.repo import Repo
from lorelint.git.snapshot import (
    EMPTY_BLOBS,
    LIST_STAGED,
    SUBMODULE,
    CommitSnapshot,
    Snapshot,
    StagedSnapshot,
)
from lorelint.git.worktree import WorkTree

# These overrule settings of the user's that would change what git prints.
_PLAIN_LOG = ("--no-show-signature", "--no-color", "--no-notes", "--no-follow", "--root", "--encoding=UTF-8")
_PLAIN_PATCH = ("--no-ext-diff", "--no-textconv", "--no-renames", "--unified=0", "--text", "--patch")
RAW = ("--raw", "--no-abbrev", "--ignore-submodules=dirty")
# Any two empty files look like a rename.
RENAMES = ("--find-renames", "--no-rename-empty")
# In place of whole messages, which can be most of a log.
SUBJECTS_ONLY = "--format=%H %P;%as;%s"


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    # The author's own calendar day, which is the same on every machine.
    day: date
    message: str

    @property
    def subject(self) -> str:
        """The message's first paragraph, as one line."""
        paragraph = re.split(r"\n\s*\n", self.message.strip(), maxsplit=1)[0]
        return " ".join(line.rstrip() for line in paragraph.split("\n"))


class FileChange(NamedTuple):
    """One file's change. A merge has one only for a file that differs from all of its parents."""

    # None before for an added file, None after for a deleted one. They differ for a rename.
    old_path: str | None
    new_path: str | None
    # One for each parent that had the file.
    old_oids: tuple[str, ...]
    new_oid: str
    # None for a change that is not committed, or that stands for several commits.
    commit: Commit | None = None
    # If so, all that lay below `old_path` moved or went with it, and the ids are no blobs.
    is_submodule: bool = False

    @property
    def path(self) -> str:
        """The file's latest name."""
        return self.new_path or self.old_path or ""

    @property
    def was_empty(self) -> bool:
        return all(oid.startswith(EMPTY_BLOBS) for oid in self.old_oids)


# Newest first. The lists are empty unless `RAW` was among the options.
CommitLog = dict[Commit, list[FileChange]]


def read_log(repo: Repo, revisions: Iterable[str], *options: str, pathspecs: Sequence[str] = ()) -> CommitLog:
    """Empty if git lacks the commits' folders, as a treeless clone does. `found_missing` then says so."""
    try:
        fields = _fields(repo, log_query(*options), stdin=_listing(revisions, pathspecs))
    except MissingObjectError:
        return {}
    log: CommitLog = {}
    commit, changes = None, list[FileChange]()
    for field in fields:
        if field.startswith((":", "\n:")):
            changes.append(_file_change(field.lstrip(), fields, commit))
        elif field.strip():
            commit = _commit(field)
            changes = log[commit] = []
    return log


def log_query(*options: str) -> tuple[str, ...]:
    return ("log", "-z", *_PLAIN_LOG, "--format=%H %P;%as;%B", *options, "--stdin")


def read_added_lines(repo: Repo, tip: str, pathspecs: Sequence[str]) -> dict[Commit, list[str]]:
    """The lines that each commit added, newest first. The commits come without their messages."""
    query = ("log", *_PLAIN_LOG, "--format=%x00%H %P;%as;", *_PLAIN_PATCH, "--stdin")
    output = repo.run(*query, stdin=_listing([tip], pathspecs))
    patches = (record.split("\n") for record in ("\n" + output).split("\n\0")[1:])
    return {_commit(header): [line[1:] for line in lines if line[:1] == "+"] for header, *lines in patches}


def changes_between(old: CommitSnapshot, new: Snapshot) -> list[FileChange]:
    """`new` is another commit, what is staged, or the tracked files on disk."""
    fields = _fields(old.repo, _comparison(old, new))
    return [_file_change(header, fields, None) for header in fields]


def start_reading_staged(repo: Repo) -> None:
    """Starts what every commit needs of git, so that it works while lorelint is imported."""
    repo.blobs.stay_offline()
    repo.start(*LIST_STAGED)
    if repo.head:
        repo.start(*_comparison(CommitSnapshot(repo, repo.head), StagedSnapshot(repo)))
    repo.blobs.start()


def _comparison(old: CommitSnapshot, new: Snapshot) -> list[str]:
    base = old.commits[0] if old.commits else old.repo.empty_tree
    if isinstance(new, CommitSnapshot):
        command = ["diff-tree", "-r", "--find-renames"]
    elif isinstance(new, WorkTree):
        command = ["diff-index", *RENAMES]
    else:
        command = ["diff-index", "--cached", "--ita-invisible-in-index", "--find-renames"]
    commits = [base, *new.commits] if isinstance(new, CommitSnapshot) else [base]
    return [*command, "-z", *RAW, *commits, "--"]


def renames_among(changes: Iterable[FileChange]) -> dict[str, str]:
    """Old name to new."""
    return {old: new for old, new, *_ in changes if old and new and old != new}


def literal_pathspec(path: str) -> str:
    # git reads one pathspec a line, so a line break in a name can only be matched by a wildcard.
    return f":(glob){escape_glob(path)}" if "\n" in path or "\r" in path else f":(literal){path}"


def escape_glob(path: str) -> str:
    return re.sub(r"[\r\n]", "?", re.sub(r"[*?[\\]", r"\\\g<0>", path))


def _listing(revisions: Iterable[str], pathspecs: Sequence[str]) -> bytes:
    """For `--stdin`, which has no limit of length, as a command line has."""
    lines = [*revisions, "--", *pathspecs] if pathspecs else revisions
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


def _fields(repo: Repo, query: Sequence[str], stdin: bytes = b"") -> Iterator[str]:
    try:
        return iter(repo.records(*query, stdin=stdin))
    except MissingObjectError:
        if "--find-renames" not in query:
            raise
    # Only a file that was both moved and edited has to be read to be recognised.
    exact = ("--find-renames=100%" if each == "--find-renames" else each for each in query)
    return iter(repo.records(*exact, stdin=stdin))


def _commit(header: str) -> Commit:
    ids, day, message = header.split(";", 2)
    own, *parents = ids.split()
    return Commit(own, tuple(parents), date.fromisoformat(day or "1970-01-01"), message)


def _file_change(header: str, fields: Iterator[str], commit: Commit | None) -> FileChange:
    """`header` is `:mode mode oid oid status`, with a colon, a mode and an oid more for each other parent."""
    *columns, new_oid, status = header.split(" ")
    old_oids = tuple([oid for oid in columns[len(columns) // 2 + 1 :] if oid.strip("0")])
    is_submodule = f"{SUBMODULE} " in header and any(each.lstrip(":") == SUBMODULE for each in columns)
    path = next(fields)
    if status[0] == "R" and not header.startswith("::"):
        return FileChange(path, next(fields), old_oids, new_oid, commit, is_submodule)
    old_path, new_path = path if old_oids else None, None if status[0] == "D" else path
    return FileChange(old_path, new_path, old_oids, new_oid, commit, is_submodule)
