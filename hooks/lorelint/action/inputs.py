"""The Action's inputs, which action.yml passes as INPUT_* variables, and the model that they choose."""

import os
import re
from typing import NamedTuple

from lorelint.action.event import Event
from lorelint.contradictions.options import DEFAULT_MAX_TOKENS
from lorelint.errors import UsageError
from lorelint.llm.choice import Choice, choose, seconds
from lorelint.llm.model import Model, ModelError, Reply, Request
from lorelint.llm.providers import DeferredModel

_FAIL_ON = ("error", "warning", "contradiction", "false-statement", "never")


class Inputs(NamedTuple):
    provider: str
    model: str
    api_key: str
    base_url: str
    llm_cmd: str
    llm_timeout: str
    max_tokens: int
    max_call_tokens: int | None
    verify: bool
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
        max_tokens=_tokens("max-tokens", _take("MAX_TOKENS")) or DEFAULT_MAX_TOKENS,
        max_call_tokens=_tokens("max-call-tokens", _take("MAX_CALL_TOKENS")),
        verify=_switch("verify", _take("VERIFY"), default=False),
        fail_on=_fail_on(_take("FAIL_ON")),
        comment=_switch("comment", _take("COMMENT"), default=True),
        github_token=_take("GITHUB_TOKEN"),
    )


def _take(name: str) -> str:
    return os.environ.pop(f"INPUT_{name}", "").strip()


def _tokens(name: str, text: str) -> int | None:
    if text and not re.fullmatch(r"[1-9][0-9]{0,8}([,_][0-9]{3}){0,3}", text):
        raise UsageError(f"the input `{name}` must be a whole number above 0, not `{text}`")
    return int(text.replace(",", "")) if text else None


def _fail_on(text: str) -> frozenset[str]:
    words = {word.removesuffix("s") for word in text.lower().replace(",", " ").split()} or {"error"}
    if words - set(_FAIL_ON) or ("never" in words and len(words) > 1):
        choices = "`never`, or any of `error`, `warning`, `contradiction` and `false-statement`"
        raise UsageError(f"the input `fail-on` must be {choices}, not `{text}`")
    return frozenset(words | {"error"} if "warning" in words else words)


def _switch(name: str, text: str, default: bool) -> bool:
    if text.lower() not in ("", "true", "false"):
        raise UsageError(f"the input `{name}` must be true or false, not `{text}`")
    return text.lower() == "true" if text else default


def model_or_reason(inputs: Inputs, event: Event) -> Model | str:
    """The string is the note that says why no model is asked."""
    choice = _choice(inputs)
    if event.is_untrusted and not (inputs.api_key or choice.api_key):
        return "No model was asked: a pull request from a fork or from Dependabot gets no key."
    needs_key = choice.provider == "anthropic" or (choice.provider == "openai" and not choice.base_url)
    if needs_key and not choice.api_key:
        return "No model was asked: the input `api-key` is empty."
    if inputs.api_key and not choice.api_key:
        # A program takes its key from the environment.
        os.environ["LORELINT_API_KEY" if choice.command else "ANTHROPIC_API_KEY"] = inputs.api_key
    is_assumed = inputs.base_url and not inputs.provider and choice.provider == "anthropic"
    return _AssumedAnthropic(choice) if is_assumed else DeferredModel(choice)


class _AssumedAnthropic(DeferredModel):
    """Given a key and a server but no provider, the command line would assume OpenAI's protocol instead."""

    def ask(self, request: Request) -> Reply:
        try:
            return super().ask(request)
        except ModelError as error:
            advice = (
                "With `api-key` and no `provider`, the Action speaks Anthropic's protocol to `base-url`. "
                "If that server speaks OpenAI's, set `provider: openai`."
            )
            error.args = (f"{error}\n{advice}",)
            raise


def _choice(inputs: Inputs) -> Choice:
    provider = inputs.provider
    # A runner has no Claude Code login, so the command line's default is of no use here.
    if not provider and not inputs.llm_cmd and (inputs.api_key or not inputs.base_url):
        provider = "anthropic"
    try:
        timeout = seconds(inputs.llm_timeout)
        return choose(provider, inputs.model, inputs.base_url, inputs.llm_cmd, inputs.api_key, timeout)
    except UsageError as error:
        raise UsageError(f"{error}\nIn a workflow, each flag is an input of the same name.") from None
