"""Anthropic's Messages API."""

import anthropic

from lorelint.llm.choice import HOW_TO_CHOOSE, Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged, cut_short, excerpt, instructions, json_object, usage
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
                # Ollama's version of this endpoint drops `output_config`.
                system=instructions(request),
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
    spent = usage(instructions(request) + request.prompt, text, *counts)
    with charged(spent):
        if message.stop_reason == "max_tokens":
            raise cut_short(request)
        if message.stop_reason == "refusal":
            raise ModelError(
                f"the model refused: {excerpt(_why_refused(message) or text or 'no reason given')}"
            )
        if message.stop_reason != "end_turn":
            raise ModelError(f"the model stopped early: {excerpt(str(message.stop_reason))}")
        return spent._replace(data=json_object(text))


def _why_refused(message: anthropic.types.Message) -> str:
    details = message.stop_details
    return ": ".join(filter(None, [details.category, details.explanation])) if details else ""
