"""Runs a program that stands for a model, and leaves none of its processes behind."""

import atexit
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from lorelint.llm.model import ModelError, UnavailableError


class Finished(NamedTuple):
    code: int
    out: str
    err: str


def run(
    command: str | list[str],
    stdin: str,
    timeout: float,
    cwd: str | None = None,
    env: dict[str, str] | None = None,
) -> Finished:
    """A string goes through the shell."""
    # Files, because a pipe stays open for as long as any grandchild lives.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                stdin=given,
                stdout=out,
                stderr=err,
                cwd=cwd,
                env=env,
                start_new_session=True,
            )
        except OSError as error:
            raise UnavailableError(f"the program could not be started: {error.strerror}") from None
        return Finished(_wait(process, timeout), _text(out), _text(err))


def _wait(process: "subprocess.Popen[bytes]", timeout: float) -> int:
    # Ctrl-C does not reach another session, so the program is ended when lorelint exits.
    stop = atexit.register(partial(_stop, process))
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        raise ModelError(f"no reply within {timeout:g} seconds; see --llm-timeout") from None
    finally:
        stop()
        atexit.unregister(stop)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")
