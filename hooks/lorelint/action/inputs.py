"""The Action's inputs, which action.yml passes as INPUT_* variables."""

import os
import re
from typing import NamedTuple

from lorelint.contradictions.options import DEFAULT_MAX_TOKENS
from lorelint.errors import UsageError

_FAIL_ON = ("error", "warning", "contradiction", "never")


class Inputs(NamedTuple):
    provider: str
    model: str
    api_key: str
    base_url: str
    llm_cmd: str
    llm_timeout: str
    max_tokens: int
    fail_on: frozenset[str]
    comment: bool
    github_token: str


def take_inputs() -> Inputs:
    """Removes them from the environment, so that no child process inherits the token."""
    return Inputs(
        provider=_take("PROVIDER").lower(),
        model=_take("MODEL"),
        api_key=_take("API_KEY"),
        base_url=_take("BASE_URL"),
        llm_cmd=_take("LLM_CMD"),
        llm_timeout=_take("LLM_TIMEOUT"),
        max_tokens=_budget(_take("MAX_TOKENS")),
        fail_on=_fail_on(_take("FAIL_ON")),
        comment=_comment(_take("COMMENT")),
        github_token=_take("GITHUB_TOKEN"),
    )


def _take(name: str) -> str:
    return os.environ.pop(f"INPUT_{name}", "").strip()


def _budget(text: str) -> int:
    if text and not re.fullmatch(r"[1-9][0-9]{0,8}([,_][0-9]{3}){0,3}", text):
        raise UsageError(f"the input `max-tokens` must be a whole number above 0, not `{text}`")
    return int(text.replace(",", "") or DEFAULT_MAX_TOKENS)


def _fail_on(text: str) -> frozenset[str]:
    words = {word.removesuffix("s") for word in text.lower().replace(",", " ").split()} or {"error"}
    if words - set(_FAIL_ON) or ("never" in words and len(words) > 1):
        choices = "`never`, or any of `error`, `warning` and `contradiction`"
        raise UsageError(f"the input `fail-on` must be {choices}, not `{text}`")
    return frozenset(words | {"error"} if "warning" in words else words)


def _comment(text: str) -> bool:
    if text.lower() not in ("", "true", "false"):
        raise UsageError(f"the input `comment` must be true or false, not `{text}`")
    return text.lower() != "false"
