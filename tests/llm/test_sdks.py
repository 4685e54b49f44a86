"""The real SDKs, against a server on 127.0.0.1."""

import json
import threading

import pytest

from lorelint.llm.batch import CONCURRENCY, ask_all
from lorelint.llm.choice import choose
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.providers import connect
from tests.local_server import Response
from tests.models import ModelServer, completion, failure, message

SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
REQUEST = Request("Be brief.", "Füße?", SCHEMA, 77)
OK = {"ok": True}
KEY = "sk-secret-123"

both = pytest.mark.parametrize("provider", ["anthropic", "openai"])


def open_at(server, provider, **options):
    url = server.url + "/v1" * (provider == "openai")
    return connect(choose(provider, "some-model", url, **{"api_key": KEY, **options}))


def ask(provider, *answers, **options):
    """The reply or error, and what the server received. The last answer repeats."""
    queue = list(answers)
    with ModelServer(lambda prompt: queue.pop(0) if len(queue) > 1 else queue[0]) as server:
        return ask_all(open_at(server, provider, **options), [REQUEST]).results[0], server.received


def test_what_anthropic_is_sent():
    reply, [sent] = ask("anthropic", OK)

    assert reply == Reply(OK, 100, 10)
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    system = sent.body.pop("system")
    assert system.startswith("Be brief.")
    assert json.loads(system.partition("Schema: ")[2]) == SCHEMA
    assert sent.body == {
        "model": "some-model",
        "max_tokens": 77,
        "messages": [{"role": "user", "content": "Füße?"}],
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
    }


def test_what_openai_is_sent():
    reply, [sent] = ask("openai", OK)

    system, user = sent.body.pop("messages")
    assert reply == Reply(OK, 100, 10)
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert system["content"].startswith("Be brief.")
    assert json.loads(system["content"].partition("Schema: ")[2]) == SCHEMA
    assert user == {"role": "user", "content": "Füße?"}
    assert sent.body == {
        "model": "some-model",
        "max_tokens": 77,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA},
        },
    }


def test_a_local_server_needs_no_key():
    assert ask("openai", OK, api_key="")[0].data == OK


@both
def test_prose_with_status_200_is_a_failed_call_that_was_paid_for(provider):
    error, received = ask(provider, "I found no contradictions.")

    assert str(error) == "the reply is not a JSON object: I found no contradictions."
    assert (error.spent.input_tokens, len(received)) == (100, 1)


@both
def test_one_of_three_calls_fails(provider):
    with ModelServer(lambda prompt: failure(500, "boom") if prompt == "b" else OK) as server:
        answers = ask_all(open_at(server, provider), [REQUEST._replace(prompt=each) for each in "abc"])

    assert [getattr(each, "data", None) or str(each) for each in answers.results] == [
        OK,
        "HTTP 500: boom",
        OK,
    ]
    assert sorted(server.prompts) == ["a", "b", "b", "b", "c"]


@both
@pytest.mark.parametrize("status", [408, 429, 500, 504, 529, 0])
def test_a_passing_fault_is_retried(provider, status):
    reply, received = ask(provider, failure(status, "later"), OK)

    assert (reply.data, len(received)) == (OK, 2)


@both
@pytest.mark.parametrize(
    ("status", "kind"),
    [(400, ModelError), (413, ModelError), *((status, UnavailableError) for status in (401, 402, 403, 404))],
)
def test_a_lasting_fault_is_not(provider, status, kind):
    error, received = ask(provider, failure(status, "no"), OK)

    assert (type(error), len(received)) == (kind, 1)
    assert str(error).startswith(f"HTTP {status}: no")


@both
def test_an_hour_is_not_waited_for(provider):
    error, received = ask(provider, failure(429, "slow down", {"retry-after": 3600}), OK)

    assert (str(error), len(received)) == ("HTTP 429: slow down", 1)


@both
@pytest.mark.parametrize(
    "refusal",
    [
        failure(429, "cap reached", details={"error_code": "enforced_spend_limit_reached"}),
        failure(429, "You exceeded your current quota.", code="insufficient_quota"),
        failure(400, "Your credit balance is too low to access the Anthropic API."),
        failure(400, "You have reached your specified workspace API usage limits."),
        failure(400, "Billing hard limit has been reached", code="billing_hard_limit_reached"),
        failure(401, "OAuth token has expired."),
    ],
)
def test_an_account_that_can_pay_for_nothing_stops_the_batch_without_retries(provider, refusal):
    with ModelServer(lambda prompt: refusal) as server:
        answers = ask_all(open_at(server, provider), [REQUEST._replace(prompt=str(n)) for n in range(12)])

    assert [type(error) for error in answers.failures] == [UnavailableError] * 12
    assert len(server.prompts) == len(set(server.prompts)) <= CONCURRENCY


@both
def test_a_rate_limit_is_no_spent_account(provider):
    error, received = ask(provider, failure(429, "You have hit your rate limit of 50 requests a minute."))

    assert (type(error), len(received)) == (ModelError, 3)


def test_a_refusal_s_details_are_shown():
    response = message("", "refusal")
    response.body["stop_details"] = {
        "type": "refusal",
        "category": "cyber",
        "explanation": "It is an exploit.",
    }

    assert str(ask("anthropic", response)[0]) == "the model refused: cyber: It is an exploit."


@pytest.mark.parametrize(
    ("provider", "given", "path"),
    [
        ("anthropic", "", "/v1/messages"),
        ("openai", "/v1", "/v1/chat/completions"),
        ("openai", "/v1/", "/v1/chat/completions"),
        ("openai", "/v1/chat/completions", "/v1/chat/completions"),
    ],
)
def test_a_query_in_the_base_url_stays_a_query(provider, given, path):
    query = "?api-version=2026-01-01&code=a%2Fb"
    with ModelServer(lambda prompt: OK) as server:
        model = connect(choose(provider, "m", server.url + given + query, api_key=KEY))
        assert model.ask(REQUEST).data == OK

    assert [each.path for each in server.received] == [path + query]
    assert "code" not in model.name


class PickyServer(ModelServer):
    """Refuses a request that holds one of the words, with that word's complaint."""

    def __init__(self, status, complaints):
        super().__init__(lambda prompt: OK)
        self.status, self.complaints = status, complaints

    def respond(self, received):
        for word, complaint in self.complaints.items():
            if f'"{word}"' in json.dumps(received.body):
                return failure(self.status, complaint)
        return super().respond(received)


NO_SCHEMA = {"json_schema": "This response_format type is unavailable now"}
NO_MAX_TOKENS = {"max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize(
    ("complaints", "form", "limit"),
    [
        (NO_SCHEMA, "json_object", "max_tokens"),
        (NO_MAX_TOKENS, "json_schema", "max_completion_tokens"),
        (NO_SCHEMA | NO_MAX_TOKENS, "json_object", "max_completion_tokens"),
    ],
)
def test_what_a_server_refuses_is_replaced_once_for_all_calls(status, complaints, form, limit):
    with PickyServer(status, complaints) as server:
        model = open_at(server, "openai")
        assert [model.ask(REQUEST).data, model.ask(REQUEST).data] == [OK, OK]

    last = server.received[-1].body
    assert (last["response_format"]["type"], last[limit]) == (form, 77)
    assert len(server.received) == len(complaints) + 2


def test_a_server_that_takes_neither_form_fails_the_call():
    error, received = ask("openai", failure(400, "response_format is not supported"))

    assert (str(error), len(received)) == ("HTTP 400: response_format is not supported", 2)


@both
def test_a_key_that_the_server_repeats_is_hidden(provider):
    error, _ = ask(provider, failure(401, f"Wrong key {KEY}\n::error::x"))

    assert str(error) == "HTTP 401: Wrong key *** ::error::x (check the key)"


@pytest.mark.parametrize(
    ("provider", "response", "reason"),
    [
        ("anthropic", message("{}", "max_tokens"), "cut off by the context window or at 77 tokens"),
        ("anthropic", message("No.", "refusal"), "refused: No."),
        ("anthropic", message("{}", "schema_enforcement_failed"), "stopped early: schema_enforcement_failed"),
        ("anthropic", message("{}", "a_future_reason"), "stopped early: a_future_reason"),
        ("openai", completion("{}", "length"), "cut off by the context window or at 77 tokens"),
        ("openai", completion("{}", "content_filter"), "stopped early: content_filter"),
        ("openai", completion(None, refusal="No."), "refused: No."),
        ("openai", completion(None), "the reply is empty"),
    ],
)
def test_an_unfinished_reply_fails_even_if_it_parses(provider, response, reason):
    assert reason in str(ask(provider, response)[0])


@both
@pytest.mark.parametrize(
    "response",
    [
        Response(200, "<html>Sign in to the proxy</html>"),
        Response(200, "{not json", {"content-type": "application/json"}),
        Response(200, {}),
        Response(200, []),
        Response(200, {"choices": [], "content": None}),
        Response(200, {"choices": [{}], "content": [7]}),
        Response(200, {"error": {"message": "upstream failed"}}),
        Response(502, "<html>Bad gateway</html>", {"retry-after-ms": 1}),
    ],
)
def test_an_answer_from_something_else_is_a_failed_call(provider, response):
    assert type(ask(provider, response)[0]) is ModelError


@pytest.mark.parametrize(("provider", "wrap"), [("anthropic", message), ("openai", completion)])
def test_tokens_are_estimated_when_the_server_does_not_count(provider, wrap):
    response = wrap(json.dumps(OK))
    del response.body["usage"]

    reply, _ = ask(provider, response)

    assert (reply.data, reply.is_estimate, reply.output_tokens) == (OK, True, 3)


@both
def test_a_silent_server_times_out(provider, monkeypatch):
    monkeypatch.setattr("lorelint.llm.sdk.RETRIES", 0)
    finished = threading.Event()
    with ModelServer(lambda prompt: finished.wait(30) and OK) as server:
        with pytest.raises(ModelError, match=r"no reply within 0\.2 seconds"):
            open_at(server, provider, timeout=0.2).ask(REQUEST)
        finished.set()


@both
def test_a_server_that_has_stopped(provider, monkeypatch):
    monkeypatch.setattr("lorelint.llm.sdk.RETRIES", 0)
    with ModelServer(lambda prompt: OK) as server:
        model = open_at(server, provider)

    with pytest.raises(UnavailableError, match="the connection failed"):
        model.ask(REQUEST)
