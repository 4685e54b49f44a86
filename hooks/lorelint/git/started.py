"""A query that git works on while lorelint does something else."""

import subprocess
import weakref
from typing import IO

from lorelint.git.blobs import git_command


class StartedQuery:
    def __init__(self, args: tuple[str, ...], root: str, env: dict[str, str], is_long: bool) -> None:
        """A long answer goes to a file, since git would stop at a full pipe."""
        self._file: IO[bytes] | None = None
        if is_long:
            import tempfile

            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._process = subprocess.Popen(
            git_command(*args),
            cwd=root,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=self._file or subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        weakref.finalize(self, self._process.__exit__, None, None, None)

    def answer(self) -> subprocess.CompletedProcess[bytes]:
        output, errors = self._process.communicate()
        if self._file:
            self._file.seek(0)
            output = self._file.read()
        return subprocess.CompletedProcess(self._process.args, self._process.returncode, output, errors)
