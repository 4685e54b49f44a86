import json

import pytest

from tests.refs.helpers import DOC, files, fix, found, gone, move

SETTINGS, SCRIPT = ".claude/settings.json", ".claude/hooks/stop.sh"


def hooks(command):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})


@pytest.mark.parametrize(
    ("settings", "command", "script"),
    [
        (SETTINGS, SCRIPT, SCRIPT),
        (SETTINGS, f"CI=1 bash -e ./{SCRIPT} --fix", SCRIPT),
        (SETTINGS, f'"$CLAUDE_PROJECT_DIR"/{SCRIPT}', SCRIPT),
        (SETTINGS, f'date && sh "${{CLAUDE_PROJECT_DIR}}/{SCRIPT}"', SCRIPT),
        ("kit/hooks/hooks.json", "${CLAUDE_PLUGIN_ROOT}/bin/stop", "kit/bin/stop"),
        (".gemini/settings.json", "$GEMINI_PROJECT_DIR/tools/stop.sh", "tools/stop.sh"),
        (".cursor/hooks.json", "./tools/stop.sh", "tools/stop.sh"),
    ],
)
def test_a_script_that_is_gone(repo, settings, command, script):
    plugin = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
    repo.commit({**plugin, **files(script), settings: hooks(command), DOC: "# Guide\n"})
    assert found(repo) == []
    repo.stage(gone(script))
    assert found(repo, "--staged") == [f"error hook {settings}:1"]
    repo.commit()
    assert found(repo) == [f"error hook {settings}:1"]


def test_a_renamed_script_is_fixed(repo):
    repo.commit({**files(SCRIPT), SETTINGS: hooks(f'"$CLAUDE_PROJECT_DIR"/{SCRIPT} -q'), DOC: "# Guide\n"})
    move(repo, SCRIPT, "tools/stop.sh")
    repo.commit()
    fix(repo)
    assert repo.read(SETTINGS) == hooks('"$CLAUDE_PROJECT_DIR"/tools/stop.sh -q')


def test_a_script_that_never_was_is_a_warning_even_with_no_docs(repo):
    repo.commit(files("a.py"))
    repo.stage({SETTINGS: hooks(f"sh {SCRIPT}")})
    assert found(repo, "--staged") == [f"warning hook {SETTINGS}:1"]


@pytest.mark.parametrize(
    "command",
    [
        f"[ -f {SCRIPT} ] && sh {SCRIPT}",
        "cd web && node tools/lint.js",
        "node dist/hook.js",
        "~/.claude/stop.sh",
        "$HOME/bin/stop.sh",
        "/usr/local/bin/stop.sh",
        "npx prettier --write src/a.js",
        "python -m tools.stop",
        "jq -r '.tool_input | .a/.b' >> logs/hook.log",
        'sh "$CLAUDE_PROJECT_DIR/my hooks/stop.sh"',
    ],
)
def test_silent(repo, command):
    repo.commit({SETTINGS: hooks(command), ".gitignore": "dist/\n", DOC: "# Guide\n"})
    assert found(repo) == []


def test_a_server_is_no_hook_and_a_script_may_lie_beside_its_hooks_file(repo):
    server = json.dumps({"mcpServers": {"jobs": {"command": "./bin/serve", "cwd": "server"}}})
    cursor = {".cursor/hooks.json": hooks("./hooks/stop.sh"), **files(".cursor/hooks/stop.sh")}
    repo.commit({".gemini/settings.json": server, **cursor, DOC: "# Guide\n"})
    assert found(repo) == []
