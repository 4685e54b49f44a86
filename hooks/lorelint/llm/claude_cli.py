"""`claude -p`, with the user's own login, no tools, and nothing of the repo in reach."""

import json
import os
from tempfile import TemporaryDirectory
from typing import Any

from lorelint.files import find_program
from lorelint.llm.choice import HOW_TO_CHOOSE, Choice, billing_notes
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.programs import ProgramResult, run_program
from lorelint.llm.replies import charged, excerpt, is_account_spent, is_logged_out, json_object, usage

# Plain `-p` would run a project's hooks and MCP servers without asking, and load its CLAUDE.md.
_ISOLATION = ("--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# Claude Code has used up its own retries by the time it reports a 429.
_LASTING_STATUSES = (402, 403, 404, 429)


class ClaudeCliModel:
    def __init__(self, choice: Choice) -> None:
        program = find_program("claude")
        if program is None:
            raise UnavailableError(f"no model is at hand: `claude` is not on PATH.\n{HOW_TO_CHOOSE}")
        self.name = choice.name
        self._choice = choice
        self._program = program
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
            said = _explanation(result)
            has_output = isinstance(result.get("structured_output"), dict)
            # A spent limit can come as a success that cost nothing, with one sentence for its result.
            is_limited = not has_output and not result.get("total_cost_usd") and is_account_spent(said)
            if finished.code or result.get("is_error") or is_limited:
                reason = said or result.get("subtype") or f"exit code {finished.code}"
                raise _failure("claude failed", str(reason), result.get("api_error_status"))
            if not has_output:
                raise ModelError(f"claude gave no structured output: {excerpt(said or 'no reason given')}")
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
        said = finished.err.strip() or out or "no output"
        raise _failure(f"claude exited with {finished.code} and no result", said) from None


def _explanation(result: dict[str, Any]) -> str:
    """A result whose subtype is an error has `errors` in place of `result`."""
    errors = result.get("errors")
    parts = [result.get("result"), *(errors if isinstance(errors, list) else [errors])]
    if result.get("stop_reason") == "refusal":
        parts.insert(0, "the model refused")
    return "; ".join(str(part) for part in parts if part)


def _failure(lead: str, said: str, status: object = None) -> ModelError:
    message = f"{lead}: {excerpt(said)}"
    if status == 401 or is_logged_out(said):
        return UnavailableError(
            "\n".join([message, *billing_notes(), "Run `claude` and log in.", HOW_TO_CHOOSE])
        )
    if "unknown option" in said:
        return UnavailableError(f"{message}\nRun `claude update`.\n{HOW_TO_CHOOSE}")
    if status in _LASTING_STATUSES or is_account_spent(said):
        return UnavailableError("\n".join([message, *billing_notes()]))
    return ModelError(message)


def _usage(request: Request, result: dict[str, Any]) -> Reply:
    counts = result["usage"] if isinstance(result.get("usage"), dict) else {}
    read = sum(counts.get(key) or 0 for key in _INPUT_COUNTS)
    received = json.dumps(result.get("structured_output"))
    return usage(request.system + request.prompt, received, read, counts.get("output_tokens"))
