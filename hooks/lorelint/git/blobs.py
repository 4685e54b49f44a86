"""Reads any number of git's objects through one process."""

import subprocess
import sys
import weakref
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import IO

from lorelint.errors import IncompleteError, UnreadableError
from lorelint.files import MAX_FILE_BYTES, STAND_INS, TOO_LARGE, find_program

MISSING = "is missing from this clone's objects"
# Reasons for not reading a file that are no fault of the file's.
NOT_IN_CLONE = (MISSING, *STAND_INS.values())
# The second is for a git that is too old to know the first. LFS has a downloader of its own.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LFS_SKIP_SMUDGE": "1"}


class MissingObjectError(UnreadableError):
    """git lacks an object and cannot fetch it, as in a partial clone that is offline."""


def git_command(*args: str) -> list[str]:
    """With git's full path, since for a bare name Windows would run a git.exe that lies in the repo."""
    program = find_program("git")
    if program is None:
        raise IncompleteError("git is not on PATH")
    return [program, *args]


def _widen(pipe: IO[bytes]) -> None:
    """The usual pipe is smaller than many a file, so git would wait for its reader all the time."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1024 * 1024)


class BlobReader:
    """Not for use from several threads."""

    def __init__(self, root: str, env: dict[str, str]) -> None:
        """`env` is shared with the repo's other git processes."""
        self._root = root
        self._env = env
        self._process: subprocess.Popen[bytes] | None = None
        # Every object's id, once git has died of a missing one. Dying is slow, so it is not asked again.
        self._present: set[bytes] | None = None
        # Whether git has failed to read an object, so that some answer of this run is incomplete.
        self.found_missing = False

    def stay_offline(self) -> None:
        """From now on, a partial clone does not fetch what it lacks."""
        if not _NO_FETCHING.items() <= self._env.items():
            self._env.update(_NO_FETCHING)
            self.forget_process()

    def forget_process(self) -> None:
        """The next read starts another."""
        self._process = None

    def saw_missing(self) -> None:
        """One failed fetch is enough: each could wait for the network's timeout."""
        self.found_missing = True
        self._env.update(_NO_FETCHING)

    def start(self) -> subprocess.Popen[bytes]:
        """The first read does this too, but then has to wait for git to get ready."""
        if self._process is None:
            self._process = self._start(subprocess.PIPE)
            weakref.finalize(self, self._process.__exit__, None, None, None)
        return self._process

    def read(self, oid: str) -> bytes:
        """Raises MissingObjectError, or UnreadableError if it is too large. The reader stays usable."""
        if self._present is not None and oid.encode() not in self._present:
            raise MissingObjectError(MISSING)
        git = self.start()
        requests, replies = git.stdin, git.stdout
        assert requests and replies
        requests.write(oid.encode() + b"\n")
        requests.flush()
        return self._next_object(replies)

    def read_each(self, oids: Sequence[str]) -> Iterator[bytes | None]:
        """git unpacks the next while the caller works on one. None for what is missing or too large."""
        with self._start_on(oids) or nullcontext() as git:
            for oid in oids:
                try:
                    if git and git.stdout and self._present is None:
                        yield self._next_object(git.stdout)
                    else:
                        # That process never started, or has died of a missing object.
                        yield self.read(oid)
                except UnreadableError:
                    yield None

    def _start_on(self, oids: Sequence[str]) -> subprocess.Popen[bytes] | None:
        """None if there is no room for a temporary file."""
        import tempfile

        try:
            with tempfile.TemporaryFile() as requests:
                requests.write("".join(f"{oid}\n" for oid in oids).encode())
                requests.seek(0)
                git = self._start(requests)
        except OSError:
            return None
        assert git.stdout
        _widen(git.stdout)
        return git

    def _start(self, stdin: int | IO[bytes]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            git_command("cat-file", "--batch"),
            cwd=self._root,
            env=self._env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def _next_object(self, replies: IO[bytes]) -> bytes:
        header = replies.readline()
        size = header.rstrip().rpartition(b" ")[2]
        if not size.isdigit():
            self.saw_missing()
            if not header:
                self._recover()
            raise MissingObjectError(MISSING)
        remaining = int(size) + 1
        if int(size) <= MAX_FILE_BYTES or b" tree " in header:
            data = replies.read(remaining)
            if len(data) < remaining:
                self.saw_missing()
                self._recover()
                raise MissingObjectError(MISSING)
            return data[:-1]
        while chunk := replies.read(min(remaining, MAX_FILE_BYTES)):
            remaining -= len(chunk)
        raise UnreadableError(TOO_LARGE)

    def _recover(self) -> None:
        self._process = None
        if self._present is None:
            query = ("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
            listing = subprocess.run(git_command(*query), cwd=self._root, env=self._env, capture_output=True)
            self._present = set(listing.stdout.split())
