"""Anthropic's Messages API."""

import anthropic

from lorelint.llm.choice import HOW_TO_CHOOSE, Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged, cut_short, excerpt, json_object, usage
from lorelint.llm.sdk import client_options, translated_errors


class AnthropicModel:
    def __init__(self, choice: Choice) -> None:
        self.name = choice.name
        self._choice = choice
        try:
            client = anthropic.Anthropic(api_key=choice.api_key or None, **client_options(anthropic, choice))
        except anthropic.AnthropicError as error:
            raise UnavailableError(f"Anthropic's SDK could not start: {excerpt(str(error))}") from None
        if not (client.api_key or client.auth_token or client.credentials):
            raise UnavailableError(f"no model is at hand: ANTHROPIC_API_KEY is not set.\n{HOW_TO_CHOOSE}")
        self._client = client

    def ask(self, request: Request) -> Reply:
        with translated_errors(anthropic, self._choice):
            # No temperature: current models refuse one.
            message = self._client.messages.create(
                model=self._choice.model,
                max_tokens=request.max_output_tokens,
                system=request.system,
                messages=[{"role": "user", "content": request.prompt}],
                output_config={"format": {"type": "json_schema", "schema": request.schema}},
            )
        try:
            return _reply(request, message)
        except (AttributeError, TypeError):
            raise ModelError(f"the server's answer is not a message: {excerpt(str(message))}") from None


def _reply(request: Request, message: anthropic.types.Message) -> Reply:
    text = "".join(block.text for block in message.content if block.type == "text")
    counts = (message.usage.input_tokens, message.usage.output_tokens) if message.usage else ()
    spent = usage(request.system + request.prompt, text, *counts)
    with charged(spent):
        if message.stop_reason == "max_tokens":
            raise cut_short(request)
        if message.stop_reason != "end_turn":
            raise ModelError(f"the model stopped early: {excerpt(str(message.stop_reason))}")
        return spent._replace(data=json_object(text))
