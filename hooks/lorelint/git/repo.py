"""A git repository, as a few named queries. It keeps the environment, which names the index to commit."""

import os
import subprocess
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from lorelint import files
from lorelint.errors import IncompleteError, LorelintError, UnreadableError, UsageError
from lorelint.git.blobs import BlobReader, MissingObjectError, git_command
from lorelint.git.started import StartedQuery

if TYPE_CHECKING:
    from lorelint.git.cache import Cache

# So many commit ids fit on a command line, which on Windows holds 32,767 characters.
MAX_COMMIT_ARGUMENTS = 300
# `git --literal-pathspecs commit` and its like pass these on to hooks, where they would change our queries.
_PATHSPEC_MODES = tuple(f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))
# No system has longer paths, and git would look for ignore rules in each folder of one.
MAX_PATH_LENGTH = 4096
_PLACE_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_MISSING_OBJECT_SIGNS = ("promisor remote", "lazy fetching disabled", "unable to read", "bad object")


class NotARepositoryError(UsageError):
    pass


def run_git(
    args: Iterable[str], cwd: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """In any folder, and whatever its exit code. Inside a repository, use `Repo.run`."""
    env = env or _git_environment()
    return subprocess.run(git_command(*args), cwd=cwd, input=stdin, env=env, capture_output=True)


def _lacked_an_object(answer: subprocess.CompletedProcess[bytes]) -> bool:
    """`git grep` goes on after such an error, so the exit code does not tell."""
    return any(sign.encode() in answer.stderr for sign in _MISSING_OBJECT_SIGNS)


def _git_environment() -> dict[str, str]:
    """Ours, with git's messages in English, since some are recognised by their words."""
    kept = {name: value for name, value in os.environ.items() if name not in _PATHSPEC_MODES}
    return {**kept, "LC_ALL": "C"}


class _Location(NamedTuple):
    root: str
    git_dir: str
    is_shallow: bool
    head: str | None
    env: dict[str, str]


def _ask_location(folder: str, env: dict[str, str]) -> _Location:
    query = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--is-shallow-repository"]
    answer = run_git([*query, "--quiet", "--verify", "HEAD"], folder, env=env)
    lines = os.fsdecode(answer.stdout).splitlines()
    if len(lines) < 3:
        reason = os.fsdecode(answer.stderr).strip().removeprefix("fatal: ")
        # A repo that git refuses, such as another user's, is no plain folder: it has private files.
        is_plain = "not a git repository (or any" in reason
        raise NotARepositoryError(reason) if is_plain else IncompleteError(reason)
    return _Location(lines[0], lines[1], lines[2] == "true", lines[3] if len(lines) > 3 else None, env)


def _locate(folder: str) -> _Location:
    """The repo that the environment names if `folder` belongs to it, and else the one around `folder`."""
    env = _git_environment()
    if not env.get("GIT_DIR"):
        return _ask_location(folder, env)
    plain = {name: value for name, value in env.items() if name not in _PLACE_VARIABLES}
    try:
        found = _ask_location(folder, plain)
    except LorelintError:
        found = None
    if (
        found
        and "GIT_WORK_TREE" not in env
        and os.path.realpath(found.git_dir) == os.path.realpath(env["GIT_DIR"])
    ):
        # Hooks in a linked worktree get GIT_DIR alone, with which git takes any folder for the root.
        named = found
    else:
        named = _ask_location(".", env)
    is_nested = found is not None and not _holds(found.root, named.root)
    if folder == "." or (_holds(named.root, folder) and not is_nested):
        # Both may be relative, and our queries run in the root.
        return named._replace(env={**env, "GIT_DIR": named.git_dir, "GIT_WORK_TREE": named.root})
    return found or _ask_location(folder, plain)


def _holds(folder: str, path: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


class Repo:
    def __init__(self, folder: str = ".") -> None:
        self.root, self.git_dir, self.is_shallow, self.head, self._env = _locate(folder)
        self.blobs = BlobReader(self.root, self._env)
        # Whether git has given up on finding the moves in a change, for its size.
        self.passed_rename_limit = False
        self._has_filter: dict[str, bool] = {}
        self._started: dict[tuple[str, ...], StartedQuery] = {}

    def start(self, *args: str, is_long: bool = False) -> None:
        """Lets git work on a query with no input, until `run` is called with the same arguments.

        If that fails, as it does with no room for a temporary file, `run` asks again.
        """
        with suppress(OSError):
            self._started[args] = StartedQuery(args, self.root, self._env, is_long)

    def forget_processes(self) -> None:
        """For a copy of this process, which must leave their answers to the original."""
        self._started = {}
        self.blobs.forget_process()

    def run(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> str:
        started = None if stdin else self._started.pop(args, None)
        answer = started.answer() if started else None
        if answer is None or (answer.returncode not in ok and not _lacked_an_object(answer)):
            answer = run_git(args, self.root, stdin, self._env)
        reason = os.fsdecode(answer.stderr).strip()
        is_missing = _lacked_an_object(answer)
        if is_missing:
            self.blobs.saw_missing()
        if "rename detection was skipped" in reason:
            self.passed_rename_limit = True
        if answer.returncode not in ok:
            raise (MissingObjectError if is_missing else IncompleteError)(f"git {args[0]} failed: {reason}")
        return answer.stdout.decode(errors="surrogateescape")

    def records(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> list[str]:
        """The fields of NUL-terminated output."""
        return self.run(*args, stdin=stdin, ok=ok).split("\0")[:-1]

    @property
    def lacks_history(self) -> bool:
        """Whether a full clone might know more than has been found so far."""
        return self.is_shallow or self.blobs.found_missing

    def commit(self, revision: str) -> str | None:
        query = ("rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}")
        return self.run(*query, ok=(0, 1, 128)).strip() or None

    def merge_base(self, commit: str, *others: str) -> str | None:
        """The best common ancestor of `commit` and a merge of the others."""
        return self.run("merge-base", commit, *others, ok=(0, 1)).strip() or None

    def has_merge_since(self, ancestor: str, commit: str) -> bool:
        return bool(self.run("rev-list", "--merges", "--max-count=1", commit, f"^{ancestor}", "--"))

    def default_branch(self, configured: str | None = None) -> str | None:
        """The full ref of the configured branch, else origin's default, else local main or master."""
        if configured:
            wanted = [f"refs/{kind}/{configured}" for kind in ("remotes/origin", "remotes", "heads")]
        else:
            wanted = [f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")]
            wanted += ["refs/heads/main", "refs/heads/master"]
        listing = self.run("for-each-ref", "--format=%(refname) %(symref)", *wanted)
        targets = dict(line.split(" ") for line in listing.splitlines())
        return next((targets[ref] or ref for ref in wanted if ref in targets), None)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that the repo's ignore rules match, whether or not they exist."""
        askable = [path for path in paths if self._can_ask_about(path)]
        if not askable:
            return set()
        # The `./` keeps a leading colon from being read as pathspec magic.
        listing = "".join(f"./{path}\0" for path in askable).encode(errors="surrogateescape")
        query = ("-c", "core.excludesFile=", "check-ignore", "--no-index", "--stdin", "-z")
        return {path[2:] for path in self.records(*query, stdin=listing, ok=(0, 1))}

    def filtered(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that have a `filter` attribute, as under LFS or git-crypt."""
        if unknown := [path for path in paths if path not in self._has_filter]:
            listing = "".join(f"{path}\0" for path in unknown).encode(errors="surrogateescape")
            values = self.records("check-attr", "--stdin", "-z", "filter", stdin=listing)[2::3]
            for path, value in zip(unknown, values, strict=True):
                self._has_filter[path] = value not in ("unspecified", "unset", "set")
        return {path for path in paths if self._has_filter[path]}

    def smudged(self, path: str, oid: str) -> bytes:
        """A blob as a checkout would write it to `path`, or as it is stored if the filter fails."""
        stored = self.blobs.read(oid)
        # Told not to download, LFS does not give even what it has here, so its store is read directly.
        if stored.startswith(files.LFS_POINTER):
            name = stored.partition(b"\noid sha256:")[2][:64].decode(errors="replace")
            kept = os.path.join(self.common_dir, "lfs", "objects", name[:2], name[2:4], name)
            if name.isalnum() and os.path.isfile(kept):
                return files.read_bytes(kept)
        answer = run_git(["cat-file", "--filters", f"--path={path}", oid], self.root, env=self._env)
        if len(answer.stdout) > files.MAX_FILE_BYTES:
            raise UnreadableError(files.TOO_LARGE)
        return stored if answer.returncode else answer.stdout

    def prepared_message(self) -> str:
        """What git will offer as the commit's message, after a cherry-pick, a squash or a conflict."""
        message = b""
        for name in ("SQUASH_MSG", "MERGE_MSG"):
            with suppress(UnreadableError):
                message += files.read_bytes(os.path.join(self.git_dir, name)) + b"\n"
        return message.decode(errors="replace")

    @cached_property
    def merge_heads(self) -> tuple[str, ...]:
        """The other parents of the merge being committed."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                return tuple(file.read().split())
        except FileNotFoundError:
            # The pre-merge-commit hook runs before that file exists.
            names = (name.lower() for name in os.environ if name.startswith("GITHEAD_"))
            return tuple(name.removeprefix("githead_") for name in names)

    @cached_property
    def common_dir(self) -> str:
        """The git folder that all linked worktrees share."""
        if not os.path.exists(os.path.join(self.git_dir, "commondir")):
            return self.git_dir
        return os.path.join(self.root, self.run("rev-parse", "--git-common-dir").rstrip("\n"))

    @cached_property
    def cache(self) -> "Cache":
        from lorelint.git.cache import Cache

        return Cache(self.common_dir)

    @cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").strip()

    def _can_ask_about(self, path: str) -> bool:
        """git gives up on the whole list over one path outside the repo or beyond a symlink."""
        parts = path.split("/")
        if (
            len(path) > MAX_PATH_LENGTH
            or not parts[0]
            or ".." in parts
            or "\0" in path
            or os.path.splitdrive(path)[0]
        ):
            return False
        folders = accumulate(parts[:-1], os.path.join, initial=self.root)
        return not any(map(os.path.islink, takewhile(os.path.lexists, islice(folders, 1, None))))
