"""Gives part of a long run to a second process. Like the cache, that changes speed only."""

import json
import marshal
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from lorelint.git.cache import to_json
from lorelint.git.repo import Repo


class SideJob:
    """Starts `work` in a copy of this process. What it returns and what it caches come back, and no more."""

    def __init__(self, repo: Repo, work: Callable[[], object]) -> None:
        self._repo = repo
        self._pid = 0
        if can_fork():
            self._start(work)

    def __enter__(self) -> "SideJob":
        return self

    def __exit__(self, *_: object) -> None:
        if self._pid:
            os.kill(self._pid, signal.SIGTERM)
            self._end()

    def finish(self) -> Any:
        """The result as JSON. None if the job never started or failed: the work is then the caller's."""
        if not self._pid:
            return None
        reply = self._replies.read()
        if self._end() != 0:
            return None
        result, rows, found_missing, passed_rename_limit = marshal.loads(reply)
        self._repo.cache.adopt(rows)
        self._repo.passed_rename_limit |= passed_rename_limit
        if found_missing:
            self._repo.blobs.saw_missing()
        return json.loads(result)

    def _start(self, work: Callable[[], object]) -> None:
        reading, writing = os.pipe()
        try:
            self._pid = os.fork()
        except OSError:
            os.close(reading)
        else:
            if self._pid == 0:
                os.close(reading)
                self._serve(work, writing)
            self._replies = open(reading, "rb")  # noqa: SIM115
        os.close(writing)

    def _serve(self, work: Callable[[], object], writing: int) -> NoReturn:
        """It says nothing of an error, which the caller meets again when it does the work."""
        repo, code = self._repo, 1
        try:
            repo.forget_processes()
            repo.cache.stop_saving()
            result = to_json(work())
            reply = (result, repo.cache.new_rows(), repo.blobs.found_missing, repo.passed_rename_limit)
            with open(writing, "wb") as replies:
                marshal.dump(reply, replies)
            code = 0
        finally:
            os._exit(code)

    def _end(self) -> int:
        self._replies.close()
        pid, self._pid = self._pid, 0
        return os.waitpid(pid, 0)[1]


def can_fork() -> bool:
    """A copy of a process with threads may find a lock that nobody will release."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return hasattr(os, "fork") and cores > 1 and threading.active_count() == 1
