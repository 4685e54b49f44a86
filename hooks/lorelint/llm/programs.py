"""Programs that stand for a model, such as `--llm-cmd`. None of their processes is left behind."""

import atexit
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from lorelint.llm.choice import Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import (
    charged,
    excerpt,
    instructions,
    is_account_spent,
    is_logged_out,
    json_object,
    usage,
)

# What a POSIX shell answers for a command that is not executable, or not found.
_NOT_RUN = (126, 127)
_running: set["subprocess.Popen[bytes]"] = set()
_starting = threading.Lock()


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
            with _starting:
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
                _running.add(process)
        except OSError as error:
            raise UnavailableError(f"the program could not be started: {error.strerror}") from None
        return ProgramResult(_wait(process, timeout), _text(out), _text(err))


def _wait(process: "subprocess.Popen[bytes]", timeout: float) -> int:
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        raise ModelError(f"no reply within {timeout:g} seconds; see --llm-timeout") from None
    finally:
        _stop(process)
        _running.discard(process)


@atexit.register
def _stop_all() -> None:
    """A signal to lorelint does not reach another session, so the programs are ended when lorelint exits."""
    # Never released, so that a thread that is still at work starts no other.
    _starting.acquire()
    for process in _running.copy():
        _stop(process)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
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
            is_lasting = code in _NOT_RUN or is_account_spent(last_words) or is_logged_out(last_words)
            failure = UnavailableError if is_lasting else ModelError
            raise failure(f"--llm-cmd exited with {code}: {excerpt(last_words)}")
        spent = usage(prompt, out)
        with charged(spent):
            return spent._replace(data=json_object(out))
