"""Programs that stand for a model, such as `--llm-cmd`. None of their processes is left behind."""

import atexit
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from lorelint.llm.choice import Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged, excerpt, instructions, json_object, usage

# What a POSIX shell answers for a command that is not executable, or not found.
_NOT_RUN = (126, 127)


class ProgramResult(NamedTuple):
    code: int
    out: str
    err: str


def run_program(
    command: str | list[str],
    stdin: str,
    timeout: float,
    cwd: str | None = None,
    env: dict[str, str] | None = None,
) -> ProgramResult:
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
        return ProgramResult(_wait(process, timeout), _text(out), _text(err))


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


class CommandModel:
    def __init__(self, choice: Choice) -> None:
        self.name = choice.name
        self._choice = choice

    def ask(self, request: Request) -> Reply:
        prompt = f"{instructions(request)}\n\n{request.prompt}\n"
        code, out, err = run_program(self._choice.command, prompt, self._choice.timeout)
        if code:
            last_words = (err.strip() or out.strip() or "no output").splitlines()[-1]
            failure = UnavailableError if code in _NOT_RUN else ModelError
            raise failure(f"--llm-cmd exited with {code}: {excerpt(last_words)}")
        spent = usage(prompt, out)
        with charged(spent):
            return spent._replace(data=json_object(out))
