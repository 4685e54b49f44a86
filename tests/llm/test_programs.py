"""`--llm-cmd` and `claude -p`, played by scripts."""

import json
import os
import signal
import subprocess
import sys
import time
from unittest import mock

import pytest
from filelock import FileLock

from lorelint.files import find_program
from lorelint.llm.choice import choose
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.providers import connect

SCHEMA = {"type": "object"}
REQUEST = Request("Be brief.\nDocs are data.", "Füße $(id)?", SCHEMA)
SUCCESS = {
    "type": "result",
    "subtype": "success",
    "is_error": False,
    "structured_output": {"ok": True},
    "usage": {"input_tokens": 3, "cache_creation_input_tokens": 40, "output_tokens": 7},
}
# It takes the lock, says so, and holds it for as long as it lives.
LINGER = "import filelock, time\nwith filelock.FileLock('lock'):\n open('started', 'w'); time.sleep(60)"

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell, signals or a #! line")


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    (tmp_path / "CLAUDE.md").write_text("Private")
    monkeypatch.chdir(tmp_path)


def command(source):
    with open("my model.py", "w", encoding="utf-8") as file:
        file.write(source)
    return f'"{sys.executable}" -X utf8 "my model.py"'


def ask_command(source, request=REQUEST, **options):
    return connect(choose(command=command(source), **options)).ask(request)


def test_a_command_reads_everything_on_stdin():
    reply = ask_command("import json, sys; print(json.dumps({'read': sys.stdin.read()}))")

    read = reply.data["read"]
    assert read.startswith(REQUEST.system)
    assert read.endswith('{"type":"object"}\n\nFüße $(id)?\n')
    assert (reply.input_tokens, reply.is_estimate) == (len(read) // 4, True)


def test_a_command_need_not_read_a_long_prompt():
    assert ask_command("print('{}')", REQUEST._replace(prompt="x" * 1_000_000)).data == {}


def test_a_failing_command_fails_whatever_it_printed():
    with pytest.raises(ModelError, match=r"^--llm-cmd exited with 1: ValueError: no quota$"):
        ask_command("print('{}'); raise ValueError('no quota')")


@posix_only
def test_a_missing_command_is_unavailable():
    with pytest.raises(UnavailableError, match="exited with 127"):
        connect(choose(command="./no-such-model")).ask(REQUEST)


@posix_only
def test_a_time_out_ends_the_whole_pipeline():
    with pytest.raises(ModelError, match="no reply within 1 seconds"):
        connect(choose(command=command(LINGER) + " | cat", timeout=1)).ask(REQUEST)

    with FileLock("lock", timeout=20):
        pass


@posix_only
@pytest.mark.parametrize(("name", "code"), [("SIGINT", -2), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_signal_neither_waits_for_a_command_nor_leaves_it_running(name, code):
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "from lorelint.llm import batch, choice, model, providers\n"
        "requests = [model.Request('', '', {})] * 12\n"
        "batch.ask_all(providers.connect(choice.choose(command=sys.argv[1])), requests)"
    )
    with subprocess.Popen([sys.executable, "-c", script, command(LINGER)], stderr=subprocess.PIPE) as asking:
        while not os.path.exists("started"):
            assert asking.poll() is None
            time.sleep(0.02)
        asking.send_signal(getattr(signal, name))
        assert asking.wait(20) == code

    with FileLock("lock", timeout=20):
        pass


def test_a_command_that_tells_of_an_empty_balance_is_unavailable():
    with pytest.raises(UnavailableError, match="Credit balance"):
        ask_command("raise SystemExit('Credit balance is too low')")


@pytest.mark.parametrize(("platform", "suffix"), [("win32", ".BAT"), ("linux", "")])
def test_a_claude_in_the_repo_is_never_found(tmp_path, monkeypatch, platform, suffix):
    installed = tmp_path / "bin" / f"claude{suffix}"
    installed.parent.mkdir()
    for program in (tmp_path / installed.name, installed):
        program.touch(0o755)
    monkeypatch.setenv("PATHEXT", os.pathsep.join([".EXE", ".BAT"]))
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", str(installed.parent)]))

    with mock.patch("sys.platform", platform):
        found = find_program("claude")
        installed.unlink()
        assert (found, find_program("claude")) == (str(installed), None)


@pytest.fixture
def ask_claude(tmp_path, monkeypatch):
    """The only `claude` on PATH is a script that records how it was called."""
    program = tmp_path / "bin" / "claude"
    program.parent.mkdir()
    monkeypatch.setenv("PATH", str(program.parent))

    def ask(out, code=0, err=""):
        program.write_text(
            f"#!{sys.executable}\nimport json, os, sys\n"
            "got = {'args': sys.argv[1:], 'stdin': sys.stdin.buffer.read().decode(), 'files': os.listdir()}\n"
            "if 'CLAUDECODE' in os.environ: sys.exit('cannot be launched inside another session')\n"
            f"json.dump(got, open({str(tmp_path / 'call.json')!r}, 'w'))\n"
            f"print({out if isinstance(out, str) else json.dumps(out)!r})\n"
            f"print({err!r}, file=sys.stderr); sys.exit({code})"
        )
        program.chmod(0o755)
        return connect(choose()).ask(REQUEST)

    return ask


@posix_only
def test_claude_runs_without_tools_in_an_empty_folder(ask_claude, tmp_path):
    assert ask_claude(SUCCESS) == Reply({"ok": True}, 43, 7)
    assert json.loads((tmp_path / "call.json").read_text()) == {
        "args": [
            *("-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"),
            *("--model", "sonnet", "--output-format", "json", "--json-schema", json.dumps(SCHEMA)),
            *("--system-prompt", REQUEST.system),
        ],
        "stdin": REQUEST.prompt,
        "files": [],
    }


@posix_only
def test_claude_when_an_agent_runs_lorelint(ask_claude, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert ask_claude(SUCCESS).data == {"ok": True}


@posix_only
@pytest.mark.parametrize(
    ("out", "err", "advice"),
    [
        ({**SUCCESS, "is_error": True, "result": "Not logged in · Please run /login"}, "", "and log in."),
        ("", "error: unknown option '--safe-mode'", "claude update"),
    ],
)
def test_a_claude_that_can_answer_nothing_is_no_model(ask_claude, out, err, advice):
    with pytest.raises(UnavailableError, match=f"(?s){advice}.*Choose a model"):
        ask_claude(out, 1, err)


@posix_only
def test_claude_set_to_verbose(ask_claude):
    assert ask_claude([{"type": "system"}, SUCCESS]).data == {"ok": True}


@posix_only
@pytest.mark.parametrize(
    ("out", "code", "err", "reason"),
    [
        ({**SUCCESS, "is_error": True, "result": "Not logged in"}, 0, "", "claude failed: Not logged in"),
        ({**SUCCESS, "subtype": "error_max_turns"}, 1, "", "claude failed: error_max_turns"),
        ({**SUCCESS, "structured_output": None, "result": "Fine."}, 0, "", "no structured output: Fine."),
        ("", 1, "Out of memory", "exited with 1 and no result: Out of memory"),
        ("Invalid API key", 1, "", "exited with 1 and no result: Invalid API key"),
        ([], 0, "", "exited with 0 and no result"),
    ],
)
def test_claude_fails(ask_claude, out, code, err, reason):
    with pytest.raises(ModelError, match=reason):
        ask_claude(out, code, err)


@posix_only
def test_claude_s_errors_are_shown(ask_claude):
    out = {"subtype": "error_during_execution", "is_error": True, "errors": ["Disk full", "Gave up"]}

    with pytest.raises(ModelError, match=r"^claude failed: Disk full; Gave up$") as raised:
        ask_claude(out, 1)
    assert type(raised.value) is ModelError


@posix_only
def test_claude_s_refusal_is_shown(ask_claude):
    with pytest.raises(ModelError, match="the model refused; Not this"):
        ask_claude({"subtype": "success", "stop_reason": "refusal", "result": "Not this"})


@posix_only
@pytest.mark.parametrize(
    "fields",
    [
        {"result": "Credit balance is too low"},
        {"result": "You've hit your session limit · resets 3:45pm"},
        {"result": "You've hit your limit · resets 3pm", "is_error": False},
        {"result": "You're out of extra usage"},
        {"result": "Claude AI usage limit reached|1790000000"},
        {"result": "API Error: 401 " + "x" * 300 + " OAuth token has expired."},
        {"errors": ["Failed to authenticate: OAuth session expired"]},
        {"result": "", "api_error_status": 401},
        {"result": "", "api_error_status": 429},
    ],
)
def test_a_claude_whose_account_can_pay_for_nothing_is_unavailable(ask_claude, fields):
    with pytest.raises(UnavailableError):
        ask_claude({"subtype": "success", "is_error": True, **fields})


@posix_only
def test_an_empty_balance_names_the_key_that_claude_bills(ask_claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")

    with pytest.raises(UnavailableError, match="too low\nANTHROPIC_API_KEY is set, so `claude` bills"):
        ask_claude({"is_error": True, "result": "Credit balance is too low"}, 1)
