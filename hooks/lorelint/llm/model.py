"""The one interface through which lorelint talks to a model."""

from typing import Any, NamedTuple, Protocol

from lorelint.errors import IncompleteError


class Request(NamedTuple):
    # Ours. The users' text goes in `prompt`, as data.
    system: str
    prompt: str
    # A JSON Schema of the reply. Not every server enforces it, so callers validate what comes back.
    schema: dict[str, Any]
    max_output_tokens: int = 4096


class Reply(NamedTuple):
    data: dict[str, Any]
    input_tokens: int
    output_tokens: int
    # The provider did not count, so the counts come from the length of the text.
    is_estimate: bool = False


class ModelError(IncompleteError):
    """A call gave no usable answer. That is never the same as an empty one."""

    # An unusable reply is paid for all the same.
    spent = Reply({}, 0, 0)


class UnavailableError(ModelError):
    """No call can succeed as things stand: no program, no SDK, no key, no server or no such model."""


class Model(Protocol):
    @property
    def name(self) -> str:
        """Provider and model, for messages and cache keys."""

    def ask(self, request: Request) -> Reply:
        """Safe to call from several threads. Raises ModelError once its retries are spent."""
