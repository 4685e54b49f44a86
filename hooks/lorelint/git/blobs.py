"""Reads any number of blobs through one git process."""

import subprocess
import weakref
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import IO

from lorelint.errors import UnreadableError
from lorelint.files import MAX_FILE_BYTES, TOO_LARGE

_CAT_FILE = ("git", "cat-file", "--batch")


class BlobReader:
    """Not for use from several threads."""

    def __init__(self, root: str) -> None:
        self._root = root

    def read(self, oid: str) -> bytes:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.write(oid.encode() + b"\n")
        requests.flush()
        return _next_blob(replies)

    def read_each(self, oids: Sequence[str]) -> Iterator[bytes]:
        """git unpacks the next while the caller works on one. What is missing or too large reads as empty."""
        import tempfile

        with tempfile.TemporaryFile() as requests:
            requests.write("".join(f"{oid}\n" for oid in oids).encode())
            requests.seek(0)
            with subprocess.Popen(_CAT_FILE, cwd=self._root, stdin=requests, stdout=subprocess.PIPE) as git:
                assert git.stdout
                for _ in oids:
                    try:
                        yield _next_blob(git.stdout)
                    except UnreadableError:
                        yield b""

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(_CAT_FILE, cwd=self._root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        weakref.finalize(self, process.__exit__, None, None, None)
        return process


def _next_blob(replies: IO[bytes]) -> bytes:
    size = replies.readline().rstrip().rpartition(b" ")[2]
    if not size.isdigit():
        raise UnreadableError("is missing from this clone's objects")
    remaining = int(size) + 1
    if int(size) <= MAX_FILE_BYTES:
        return replies.read(remaining)[:-1]
    while chunk := replies.read(min(remaining, MAX_FILE_BYTES)):
        remaining -= len(chunk)
    raise UnreadableError(TOO_LARGE)
