"""`claude -p`, with the user's own login, no tools, and nothing of the repo in reach."""

import json
import os
import re
import shutil
from tempfile import TemporaryDirectory
from typing import Any

from lorelint.llm.choice import HOW_TO_CHOOSE, Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.programs import ProgramResult, run_program
from lorelint.llm.replies import charged, excerpt, json_object, usage

# Plain `-p` would run a project's hooks and MCP servers without asking, and load its CLAUDE.md.
_ISOLATION = ("--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOT_AT_HAND = {"Run `claude` and log in.": r"/login\b", "Run `claude update`.": r"unknown option"}


class ClaudeCliModel:
    def __init__(self, choice: Choice) -> None:
        program = shutil.which("claude")
        if program is None:
            raise UnavailableError(f"no model is at hand: `claude` is not on PATH.\n{HOW_TO_CHOOSE}")
        self.name = choice.name
        self._choice = choice
        self._program = os.path.abspath(program)
        # When an agent runs lorelint, this would make `claude` refuse to start. Its own SDK drops it too.
        self._env = dict(os.environ)
        self._env.pop("CLAUDECODE", None)

    def ask(self, request: Request) -> Reply:
        with TemporaryDirectory(prefix="lorelint-", ignore_cleanup_errors=True) as empty:
            finished = run_program(
                self._command(request), request.prompt, self._choice.timeout, empty, self._env
            )
        result = _result(finished)
        spent = _usage(request, result)
        with charged(spent):
            if finished.code or result.get("is_error"):
                reason = result.get("result") or result.get("subtype") or f"exit code {finished.code}"
                raise _failure(f"claude failed: {excerpt(str(reason))}")
            if not isinstance(result.get("structured_output"), dict):
                raise ModelError(f"claude gave no structured output: {excerpt(str(result.get('result')))}")
        return spent._replace(data=result["structured_output"])

    def _command(self, request: Request) -> list[str]:
        return [
            *(self._program, "-p", *_ISOLATION),
            *("--model", self._choice.model),
            *("--output-format", "json"),
            *("--json-schema", json.dumps(request.schema)),
            *("--system-prompt", request.system),
        ]


def _result(finished: ProgramResult) -> dict[str, Any]:
    """Failures such as a missing login also come as JSON on stdout."""
    out = finished.out.strip()
    try:
        # With `verbose` in the user's settings, the result is the last of a list of messages.
        return dict(json.loads(out)[-1]) if out.startswith("[") else json_object(out)
    except (ModelError, ValueError, TypeError, IndexError):
        said = excerpt(finished.err.strip() or out or "no output")
        raise _failure(f"claude exited with {finished.code} and no result: {said}") from None


def _failure(message: str) -> ModelError:
    for advice, sign in _NOT_AT_HAND.items():
        if re.search(sign, message):
            return UnavailableError(f"{message}\n{advice}\n{HOW_TO_CHOOSE}")
    return ModelError(message)


def _usage(request: Request, result: dict[str, Any]) -> Reply:
    counts = result["usage"] if isinstance(result.get("usage"), dict) else {}
    read = sum(counts.get(key) or 0 for key in _INPUT_COUNTS)
    received = json.dumps(result.get("structured_output"))
    return usage(request.system + request.prompt, received, read, counts.get("output_tokens"))
