import json
import os
from unittest import mock

import pytest

from lorelint.action import main
from lorelint.action.event import Event, read_event
from lorelint.action.inputs import model_or_reason, take_inputs
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import Result
from lorelint.errors import UsageError

LOCAL = "http://127.0.0.1:8080"


@pytest.fixture(autouse=True)
def own_environment():
    with mock.patch.dict(os.environ):
        yield


def inputs(**given):
    os.environ.update({f"INPUT_{name.upper()}": value for name, value in given.items()})
    return take_inputs()


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("max_tokens", "", 75_000),
        ("max_tokens", " 20,000\n", 20_000),
        ("max_tokens", "20_000", 20_000),
        ("max_call_tokens", "", None),
        ("max_call_tokens", "6,000", 6_000),
        ("comment", "False", False),
        ("provider", "OpenAI", "openai"),
        ("fail_on", "", {"error"}),
        ("fail_on", "Warnings\r\ncontradictions\n", {"error", "warning", "contradiction"}),
    ],
)
def test_as_people_type_them(name, text, value):
    assert getattr(inputs(**{name: text}), name) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("max_tokens", text) for text in ("0", "-1", "75k", "75.000", "1,5")),
        *(("fail_on", text) for text in ("eror", "never, error", "true")),
        ("max_call_tokens", "6k"),
        ("comment", "no"),
    ],
)
def test_a_mistake_names_the_input(name, text):
    with pytest.raises(UsageError, match=f"`{name.replace('_', '-')}` must be .*, not `{text}`"):
        inputs(**{name: text})


@pytest.mark.parametrize(
    ("given", "is_untrusted", "expected"),
    [
        ({"api_key": "k"}, False, "anthropic claude-sonnet-5-5"),
        ({"api_key": "k"}, True, "anthropic claude-sonnet-5-5"),
        ({"api_key": "k", "provider": "openai", "model": "m"}, False, "openai m"),
        ({"base_url": LOCAL}, False, "openai default at 127.0.0.1:8080"),
        ({"provider": "claude-cli"}, False, "claude-cli sonnet"),
        ({"llm_cmd": "a"}, False, "llm-cmd"),
        ({}, False, "`api-key` is empty"),
        ({"provider": "anthropic", "base_url": LOCAL}, False, "`api-key` is empty"),
        ({"provider": "openai", "model": "m"}, False, "`api-key` is empty"),
        ({"llm_cmd": "a"}, True, "from a fork"),
    ],
)
def test_which_model_runs(given, is_untrusted, expected):
    model = model_or_reason(inputs(**given), Event("pull_request", "main", is_untrusted=is_untrusted))

    assert expected in getattr(model, "name", model)


def test_a_mistake_in_the_choice_of_model_leads_to_the_inputs():
    with pytest.raises(UsageError, match=r"needs --model NAME\n.* is an input of the same name"):
        model_or_reason(inputs(provider="openai", api_key="k"), Event("research", "main"))


def test_a_key_from_the_step_s_environment():
    os.environ["ANTHROPIC_API_KEY"] = "k"

    assert model_or_reason(inputs(), Event("research", "main")).name.startswith("anthropic")


@pytest.mark.parametrize(
    ("head_repo", "actor", "is_untrusted"),
    [
        ({"full_name": "acme/app", "fork": True}, "someone", False),
        ({"full_name": "acme/app"}, "dependabot[bot]", True),
        ({"full_name": "stranger/app"}, "someone", True),
        (None, "someone", True),
    ],
)
def test_which_pull_requests_get_no_secrets(tmp_path, head_repo, actor, is_untrusted):
    sides = {"head": {"repo": head_repo}, "base": {"repo": {"full_name": "acme/app"}}}
    path = tmp_path / "event.json"
    path.write_text(json.dumps({"pull_request": {"number": 1, **sides}}))
    os.environ.update(GITHUB_EVENT_NAME="pull_request", GITHUB_EVENT_PATH=str(path), GITHUB_ACTOR=actor)

    assert read_event().is_untrusted == is_untrusted


@pytest.fixture
def run_main(monkeypatch):
    """With `work` in place of the real work. Gives the exit code and the job."""

    def run(work, **given):
        published = []
        os.environ.update({f"INPUT_{name.upper()}": value for name, value in given.items()})
        monkeypatch.setattr(main, "read_event", lambda: Event("push", "main"))
        monkeypatch.setattr(main, "work", lambda job, *context: work(job))
        monkeypatch.setattr(main, "publish", published.append)
        return main.main(), *published

    return run


def finding(severity, is_incomplete=False):
    def work(job):
        found = Diagnostic("caps/learnings", "CLAUDE.md", 1, "Long.", severity=severity)
        job.checks = Result([found], [], [], ["Stopped."] if is_incomplete else [], "base", "b")

    return work


@pytest.mark.parametrize(
    ("work", "fail_on", "code"),
    [
        (finding("warning"), "error", 0),
        (finding("warning"), "warning", 1),
        (finding("error"), "warning", 1),
        (finding("error"), "contradiction", 0),
        (finding("error"), "never", 0),
        (finding("warning", is_incomplete=True), "never", 3),
    ],
)
def test_what_fails_the_job(run_main, work, fail_on, code):
    assert run_main(work, fail_on=fail_on)[0] == code


def test_a_crash_is_never_green_and_keeps_what_was_found(run_main):
    def work(job):
        finding("warning")(job)
        raise KeyError

    code, job = run_main(work, fail_on="never")

    assert (code, len(job.diagnostics)) == (3, 1)
    assert "a bug in lorelint (KeyError)" in str(job.failure)
