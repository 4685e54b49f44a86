"""Stand-ins for a model. `answer(prompt)` returns a dict, or text, or raises ModelError."""

import contextlib
import json
from unittest import mock

from lorelint.llm.model import ModelError, Reply
from lorelint.llm.replies import json_object
from tests.local_server import LocalServer, Response

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10


class FakeModel:
    name = "fake"

    def __init__(self, answer):
        self.answer = answer
        self.requests = []

    @property
    def prompts(self):
        return [request.prompt for request in self.requests]

    def ask(self, request):
        self.requests.append(request)
        return Reply(json_object(_as_text(self.answer(request.prompt))), INPUT_TOKENS, OUTPUT_TOKENS)


@contextlib.contextmanager
def fake_model(answer):
    """Whatever model a command chooses in this process, it gets this one. No SDK is imported."""
    model = FakeModel(answer)

    def connect(choice):
        model.name = choice.name
        return model

    with mock.patch("lorelint.llm.providers.connect", connect):
        yield model


class ModelServer(LocalServer):
    """Speaks Anthropic's and OpenAI's protocols to the real SDKs. `answer` may also return a Response."""

    def __init__(self, answer):
        super().__init__()
        self.answer = answer

    @property
    def prompts(self):
        return [each.body["messages"][-1]["content"] for each in self.received]

    def env(self, provider="openai"):
        return {
            "LORELINT_PROVIDER": provider,
            "LORELINT_BASE_URL": self.url + "/v1" * (provider == "openai"),
            f"{provider.upper()}_API_KEY": "test-key",
        }

    def respond(self, received):
        wrap = {"/v1/messages": message, "/v1/chat/completions": completion}.get(
            received.path.partition("?")[0]
        )
        if wrap is None:
            return failure(404, "no such path")
        try:
            answer = self.answer(received.body["messages"][-1]["content"])
        except ModelError as error:
            return failure(500, str(error))
        return answer if isinstance(answer, Response) else wrap(_as_text(answer))


def message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "Hm.", "signature": "s"}, {"type": "text", "text": text}]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    fields = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    return Response(200, {**fields, "content": content, "stop_reason": stop_reason, "usage": usage})


def completion(text, finish_reason="stop", refusal=None):
    said = {"role": "assistant", "content": text, "refusal": refusal}
    choices = [{"index": 0, "finish_reason": finish_reason, "message": said}]
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    fields = {"id": "c1", "object": "chat.completion", "created": 0, "model": "m"}
    return Response(200, {**fields, "choices": choices, "usage": usage})


def failure(status, text, headers=None, **details):
    """Unless given other headers, it asks the SDK to retry at once."""
    body = {"type": "error", "error": {"type": "api_error", "message": text, **details}}
    return Response(status, body, headers or {"retry-after-ms": 1})


def _as_text(answer):
    return answer if isinstance(answer, str) else json.dumps(answer)
