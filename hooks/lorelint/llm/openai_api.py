"""OpenAI's Chat Completions API, which Ollama and llama.cpp serve too."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletion

from lorelint.llm.choice import HOW_TO_CHOOSE, Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged, cut_short, excerpt, instructions, json_object, usage
from lorelint.llm.sdk import client_options, translated_errors


class _Dialect(NamedTuple):
    """Where the servers that speak this protocol differ."""

    # Ollama silently ignores `max_completion_tokens`, and OpenAI's newer models refuse `max_tokens`.
    limit_key: str
    takes_schema: bool = True

    def options(self, request: Request) -> dict[str, Any]:
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        form = (
            {"type": "json_schema", "json_schema": schema} if self.takes_schema else {"type": "json_object"}
        )
        return {self.limit_key: request.max_output_tokens, "response_format": form}

    def without(self, complaint: str) -> "_Dialect":
        """The dialect that avoids what a server has complained of. The same one, if there is none."""
        if self.takes_schema and re.search(r"response[_ ]format|json[_ ]schema", complaint, re.IGNORECASE):
            return self._replace(takes_schema=False)
        if "max_tokens" in complaint and re.search(
            r"max_completion_tokens|(?i:unsupported|not supported)", complaint
        ):
            return self._replace(limit_key="max_completion_tokens")
        return self


class OpenAIModel:
    def __init__(self, choice: Choice) -> None:
        if not (choice.api_key or choice.base_url):
            raise UnavailableError(f"no model is at hand: OPENAI_API_KEY is not set.\n{HOW_TO_CHOOSE}")
        self.name = choice.name
        self._choice = choice
        # The SDK insists on a key, and a local server has none.
        self._client = openai.OpenAI(api_key=choice.api_key or "none", **client_options(openai, choice))
        is_openai = urlsplit(choice.base_url).hostname in (None, "api.openai.com")
        self._dialect = _Dialect("max_completion_tokens" if is_openai else "max_tokens")

    def ask(self, request: Request) -> Reply:
        with translated_errors(openai, self._choice):
            completion = self._complete(request, self._dialect)
        try:
            return _reply(request, completion)
        except (AttributeError, LookupError, TypeError):
            raise ModelError(f"the server's answer is not a completion: {excerpt(str(completion))}") from None

    def _complete(self, request: Request, dialect: _Dialect) -> Any:
        try:
            completion = self._client.chat.completions.create(
                model=self._choice.model,
                messages=[
                    {"role": "system", "content": instructions(request)},
                    {"role": "user", "content": request.prompt},
                ],
                **dialect.options(request),
            )
        except openai.APIStatusError as error:
            other = dialect.without(str(error.body))
            if other == dialect:
                raise
            return self._complete(request, other)
        self._dialect = dialect
        return completion


def _reply(request: Request, completion: ChatCompletion) -> Reply:
    choice = completion.choices[0]
    text = choice.message.content or ""
    counts = (completion.usage.prompt_tokens, completion.usage.completion_tokens) if completion.usage else ()
    spent = usage(instructions(request) + request.prompt, text, *counts)
    with charged(spent):
        if choice.message.refusal:
            raise ModelError(f"the model refused: {excerpt(choice.message.refusal)}")
        if choice.finish_reason == "length":
            raise cut_short(request)
        if choice.finish_reason != "stop":
            raise ModelError(f"the model stopped early: {excerpt(str(choice.finish_reason))}")
        return spent._replace(data=json_object(text))
