import argparse
import shlex
import subprocess
import sys

import pytest

from lorelint.cli.model_options import add_model_options, chosen_model, deferred_model, open_model
from lorelint.errors import UsageError
from lorelint.llm.model import Request, UnavailableError
from tests.models import ModelServer
from tests.sandbox import PROJECT_ROOT

LOCAL = "http://127.0.0.1:8080/v1"
OLLAMA = {"LORELINT_PROVIDER": "openai", "LORELINT_MODEL": "qwen", "LORELINT_BASE_URL": LOCAL}


@pytest.fixture
def parse(monkeypatch, tmp_path):
    """On a machine with no `claude` and no saved login."""
    for name in ("PATH", "HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))

    def parse(flags, **env):
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        parser = argparse.ArgumentParser()
        add_model_options(parser)
        return parser.parse_args(shlex.split(flags))

    return parse


@pytest.mark.parametrize(
    ("flags", "env", "name"),
    [
        ("", {}, "claude-cli sonnet"),
        ("", {"ANTHROPIC_API_KEY": "k", "LORELINT_PROVIDER": ""}, "claude-cli sonnet"),
        ("--model opus", {}, "claude-cli opus"),
        ("--provider anthropic", {}, "anthropic claude-sonnet-5-5"),
        ("--provider anthropic", {"LORELINT_MODEL": "m"}, "anthropic m"),
        (
            "--provider anthropic",
            {"ANTHROPIC_BASE_URL": LOCAL},
            "anthropic claude-sonnet-5-5 at 127.0.0.1:8080/v1",
        ),
        (f"--base-url {LOCAL}/", {}, "openai default at 127.0.0.1:8080/v1"),
        ("--base-url http://me:secret@127.0.0.1/a?key=secret --model m", {}, "openai m at 127.0.0.1/a"),
        ("", OLLAMA, "openai qwen at 127.0.0.1:8080/v1"),
        ("--provider openai --model m", OLLAMA, "openai m at 127.0.0.1:8080/v1"),
        ("--provider anthropic", OLLAMA, "anthropic claude-sonnet-5-5"),
        ("--llm-cmd a", OLLAMA, "llm-cmd ca978112"),
        ("", {"LORELINT_LLM_CMD": "b"}, "llm-cmd 3e23e816"),
        ("--provider claude-cli", {"LORELINT_LLM_CMD": "b"}, "claude-cli sonnet"),
        (f"--base-url {LOCAL}", {"LORELINT_LLM_CMD": "b"}, "openai default at 127.0.0.1:8080/v1"),
    ],
)
def test_which_model_is_chosen(parse, flags, env, name):
    assert chosen_model(parse(flags, **env)).name == name


@pytest.mark.parametrize(
    ("flags", "env", "message"),
    [
        ("--provider openai", {}, "needs --model"),
        ("--provider openai --llm-cmd a", {}, "no --provider or --base-url"),
        (f"--provider claude-cli --base-url {LOCAL}", {}, "--base-url needs"),
        ("--base-url localhost:11434", {}, "must look like"),
        ("--base-url http://127.0.0.1:port", {}, "must look like"),
        ("--base-url http://[", {}, "must look like"),
        ("", {"LORELINT_PROVIDER": "antropic"}, "Did you mean `anthropic`"),
        ("--provider anthropic", {"ANTHROPIC_API_KEY": "a\nb"}, "line break"),
        ("--llm-timeout 0", {}, "takes seconds"),
        ("--llm-timeout nan", {}, "takes seconds"),
        ("", {"LORELINT_LLM_TIMEOUT": "5m"}, "takes seconds"),
    ],
)
def test_mistakes(parse, flags, env, message):
    with pytest.raises(UsageError, match=message):
        chosen_model(parse(flags, **env))


def test_a_key_pasted_with_its_line_break(parse):
    assert chosen_model(parse("--provider anthropic", ANTHROPIC_API_KEY="key\r\n")).api_key == "key"


@pytest.mark.parametrize(
    ("flags", "lack"),
    [
        ("", "`claude` is not on PATH"),
        (f"--provider anthropic --base-url {LOCAL}", "ANTHROPIC_API_KEY is not set"),
        ("--provider openai --model m", "OPENAI_API_KEY is not set"),
    ],
)
def test_with_no_model_at_hand_the_choices_are_listed(parse, flags, lack):
    with pytest.raises(UnavailableError, match=rf"(?s){lack}.*--provider anthropic.*--llm-cmd"):
        open_model(parse(flags))


def test_a_missing_sdk_says_how_to_get_it(parse, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(sys.modules, "lorelint.llm.openai_api", raising=False)

    with pytest.raises(UnavailableError, match=r"pip install openai.*additional_dependencies: \[openai\]"):
        open_model(parse(f"--base-url {LOCAL}"))


def test_a_deferred_model_is_missed_only_when_asked(parse):
    model = deferred_model(parse(""))

    assert model.name == "claude-cli sonnet"
    with pytest.raises(UnavailableError):
        model.ask(Request("", "", {}))


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_the_environment_alone_reaches_a_server(parse, provider):
    with ModelServer(lambda prompt: {"said": prompt}) as server:
        args = parse("", **server.env(provider))
        assert deferred_model(args).ask(Request("s", "p", {})).data == {"said": "p"}
    assert open_model(args).name == chosen_model(args).name


def test_choosing_imports_no_sdk():
    script = (
        "import sys, lorelint.cli.model_options, lorelint.llm.providers\n"
        "print({'anthropic', 'openai', 'httpx2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_docs_name_every_flag_and_its_variable(parse):
    page = (PROJECT_ROOT / "docs/reference/models.md").read_text(encoding="utf-8")

    for name in vars(parse("")):
        assert f"`--{name.replace('_', '-')}" in page
        assert f"`LORELINT_{name.upper()}`" in page


@pytest.mark.parametrize(
    ("flags", "key", "is_said"), [("", "k", True), ("", "", False), ("--provider anthropic", "k", False)]
)
def test_it_is_said_when_claude_bills_a_key(parse, capsys, flags, key, is_said):
    deferred_model(parse(flags, ANTHROPIC_API_KEY=key))

    assert ("`claude` bills that key" in capsys.readouterr().err) == is_said
