"""Reads any number of blobs through one git process."""

import subprocess
import weakref
from functools import cached_property

from lorelint.errors import UnreadableError
from lorelint.files import MAX_FILE_BYTES, TOO_LARGE


class BlobReader:
    """Not for use from several threads."""

    def __init__(self, root: str) -> None:
        self._root = root

    def read(self, oid: str) -> bytes:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.write(oid.encode() + b"\n")
        requests.flush()
        size = replies.readline().rstrip().rpartition(b" ")[2]
        if not size.isdigit():
            raise UnreadableError("is missing from this clone's objects")
        remaining = int(size) + 1
        if int(size) <= MAX_FILE_BYTES:
            return replies.read(remaining)[:-1]
        while chunk := replies.read(min(remaining, MAX_FILE_BYTES)):
            remaining -= len(chunk)
        raise UnreadableError(TOO_LARGE)

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            ["git", "cat-file", "--batch"], cwd=self._root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        weakref.finalize(self, process.__exit__, None, None, None)
        return process
