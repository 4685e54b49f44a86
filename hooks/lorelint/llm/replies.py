"""What a model's text, and its provider's errors, mean."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lorelint.llm.model import ModelError, Reply, Request
from lorelint.markdown.escape import truncated
from lorelint.text import one_line, printable

_CHARACTERS_PER_TOKEN = 4
_EXCERPT_CHARACTERS = 200
_ACCOUNT_LIMITS = (
    r"credit balance (?:is )?too low",  # Your credit balance is too low to access the Anthropic API.
    r"insufficient[ _](?:quota|credits?|balance|funds)",  # "code": "insufficient_quota"
    r"(?<!not your )(?:spend(?:ing)?|usage|hard)[ _]limit",  # You have reached your API usage limits.
    r"\b(?:hit|reached) your (?!rate )(?:[\w.-]+ ){0,3}limit",  # You've hit your session limit · resets 3pm
    r"(?:hour|session|weekly|monthly) limit reached",  # 5-hour limit reached
    r"\bout of (?:extra usage|(?:usage )?credits)",  # You're out of extra usage
    r"\bno credits (?:left|remaining)|credits are (?:depleted|exhausted)",  # Your credits are depleted.
    r"budget (?:has been |is )?exceeded",  # Budget has been exceeded! Current cost: 10
    r"billing_not_active|organization has been disabled",  # This organization has been disabled.
)
# "OAuth token has expired", "Not logged in · Please run /login", "Invalid API key"
_NO_LOGIN = (
    r"log ?in again|sign in again|(?:oauth|login)\b.{0,30}\b(?:expired|revoked)|run /login\b"
    r"|not logged in|invalid api key|failed to authenticate|authentication_error"
)


def instructions(request: Request) -> str:
    """The system text with the schema spelled out, for models that are never shown it otherwise."""
    schema = json.dumps(request.schema, separators=(",", ":"))
    return f"{request.system}\n\nReply with one JSON object and nothing else. Its JSON Schema: {schema}"


def json_object(text: str) -> dict[str, Any]:
    """The whole text, or its only fenced block. An object amid prose may be an example, so it is refused."""
    text = text.removeprefix("\ufeff").strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2]
    parts = re.split(r"(?im)^[ \t]*```(?:json)?[ \t\r]*$", text)
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(parts[1] if len(parts) == 3 else text), dict):
            return data
    raise ModelError(f"the reply is not a JSON object: {excerpt(text)}" if text else "the reply is empty")


def usage(sent: str, received: str, input_tokens: object = None, output_tokens: object = None) -> Reply:
    """A Reply without its data yet: the provider's counts, else estimates."""
    if isinstance(input_tokens, int) and isinstance(output_tokens, int):
        return Reply({}, input_tokens, output_tokens)
    return Reply({}, len(sent) // _CHARACTERS_PER_TOKEN, len(received) // _CHARACTERS_PER_TOKEN, True)


@contextmanager
def charged(spent: Reply) -> Iterator[None]:
    """A reply that is refused inside this block still counts towards the tokens used."""
    try:
        yield
    except ModelError as error:
        error.spent = spent
        raise


def cut_short(request: Request) -> ModelError:
    return ModelError(
        f"the reply was cut off by the context window or at {request.max_output_tokens:,} tokens"
    )


def is_account_spent(said: str) -> bool:
    """Whether an error tells of an empty balance or a spent limit. Its status is often a plain 400 or 429."""
    return any(re.search(sign, said, re.IGNORECASE) for sign in _ACCOUNT_LIMITS)


def is_logged_out(said: str) -> bool:
    return bool(re.search(_NO_LOGIN, said, re.IGNORECASE))


def excerpt(text: str) -> str:
    return printable(truncated(one_line(text), _EXCERPT_CHARACTERS))
