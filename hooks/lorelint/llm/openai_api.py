"""OpenAI's Chat Completions API, which Ollama and llama.cpp serve too."""

import openai
from openai.types.chat import ChatCompletion

from lorelint.llm.choice import HOW_TO_CHOOSE, Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged, cut_short, excerpt, instructions, json_object, usage
from lorelint.llm.sdk import client_options, translated_errors


class OpenAIModel:
    def __init__(self, choice: Choice) -> None:
        if not (choice.api_key or choice.base_url):
            raise UnavailableError(f"no model is at hand: OPENAI_API_KEY is not set.\n{HOW_TO_CHOOSE}")
        self.name = choice.name
        self._choice = choice
        # The SDK insists on a key, and a local server has none.
        self._client = openai.OpenAI(api_key=choice.api_key or "none", **client_options(openai, choice))

    def ask(self, request: Request) -> Reply:
        with translated_errors(openai, self._choice):
            completion = self._client.chat.completions.create(
                model=self._choice.model,
                max_completion_tokens=request.max_output_tokens,
                messages=[
                    {"role": "system", "content": instructions(request)},
                    {"role": "user", "content": request.prompt},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
                },
            )
        try:
            return _reply(request, completion)
        except (AttributeError, LookupError, TypeError):
            raise ModelError(f"the server's answer is not a completion: {excerpt(str(completion))}") from None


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
