import pytest

from tests.refs.helpers import DOC, code, found, gone, messages, move

WARNING = ["warning skill CLAUDE.md:1"]
COMMAND, SKILL, AGENT = ".claude/commands/ship.md", ".claude/skills/ship/SKILL.md", ".claude/agents/a.md"
TEXT = "---\nname: ship\ndescription: Ships.\n---\n" + code("ship")
PLUGINS = {f"{name}/.claude-plugin/plugin.json": f'{{"name": "team-{name}"}}' for name in ("dev", "ops")}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Run `/ship now`.", COMMAND),
        ("Run `/ship`.", SKILL),
        ("Use the `ship` skill.", SKILL),
        ("Run /ship to release.", COMMAND),
        ("Ask the code-reviewer agent.", ".claude/agents/code-reviewer.md"),
        ("Then run /git:ship.", ".claude/commands/git/ship.md"),
        ("Ask the **ship** agent.", AGENT),
        ("Ask the sub-agent `ship`.", AGENT),
        ('Call `Task(subagent_type="ship")`.', AGENT),
        ("Run `/team-dev:ship`.", "dev/skills/ship/SKILL.md"),
    ],
)
def test_one_that_is_gone(repo, text, path):
    repo.commit({**PLUGINS, path: TEXT, DOC: text + "\n"})
    assert found(repo) == []
    repo.stage(gone(path))
    assert found(repo, "--staged") == WARNING
    removal = repo.commit()
    assert found(repo) == WARNING
    assert removal[:7] in messages(repo)[0]


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Run `/ship`.", {SKILL: TEXT}),
        ("Run `/ship`.", {".claude/skills/release/SKILL.md": TEXT}),
        ("Run `/deploy`.", {}),
        ("The form is at /ship now.", {}),
        ("Pick the best-suited skill.", {}),
        ("Call `POST /ship` or `/ship/status`.", {}),
        ("The bot answers `/ship`.", {"bot.py": 'on("/ship", ship)\n'}),
        ("`/ship` was removed.", {}),
        ("Ask the `ship` agent.", {}),
        ("Run `/other:ship`.", {}),
        ("See the bundled `ship` skill.", {}),
    ],
)
def test_silent(repo, text, after):
    repo.commit({COMMAND: TEXT, DOC: text + "\n"})
    repo.commit({**gone(COMMAND), **after})
    assert found(repo) == []


def test_a_skill_that_gave_way_to_an_installed_one(repo):
    repo.commit({SKILL: TEXT, DOC: "Run `/ship`.\n"})
    repo.commit(gone(SKILL), "Drop our copy\n\nThe company's plugin has this skill.")
    assert found(repo) == []
    # The cached log has only the subject.
    repo.write({DOC: "First run `/ship`.\n"})
    assert found(repo) == []


def test_a_skill_that_moved_to_another_plugin(repo):
    repo.commit({**PLUGINS, "dev/skills/ship/SKILL.md": TEXT, DOC: "Run `/team-dev:ship`.\n\nRun `/ship`.\n"})
    move(repo, "dev/skills/ship/SKILL.md", "ops/skills/ship/SKILL.md")
    assert found(repo, "--staged") == WARNING
    assert "ops/skills/ship/SKILL.md" in messages(repo, "--staged")[0]


def test_a_name_that_the_plugin_never_had(repo):
    repo.commit({**PLUGINS, DOC: "\n"})
    repo.stage(
        {DOC: "Run `/team-dev:ship`.\n\nAny is `/team-dev:skill-name`, with the label `team-dev:bug`.\n"}
    )
    assert found(repo, "--staged") == WARNING


def test_a_workflow_of_a_plugin_is_called_like_a_command(repo):
    workflow = "dev/workflows/release.js"
    source = "export const meta = {\n  description: 'Ships',\n  name: 'ship',\n}\n"
    repo.commit({**PLUGINS, workflow: source, DOC: "Run `/team-dev:ship`.\n"})
    assert found(repo) == []
    repo.stage(gone(workflow))
    assert found(repo, "--staged") == found(repo) == WARNING


def test_a_copy_that_was_dropped_for_an_installed_one(repo):
    repo.commit({SKILL: TEXT, DOC: "Run `/ship`.\n"})
    repo.commit(gone(SKILL), "Drop our copies of the skills that everyone has installed")
    assert found(repo) == []


@pytest.mark.parametrize(
    "naming",
    [
        {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'},
        {".claude-plugin/marketplace.json": '{"plugins": [{"name": "kit", "source": "./kit"}]}'},
    ],
)
def test_a_plugin_that_is_there_once_for_each_agent(repo, naming):
    for_codex = {"other/.codex-plugin/plugin.json": '{"name": "kit"}'}
    repo.commit({**naming, **for_codex, "kit/commands/ship.md": TEXT, DOC: "Run `/kit:ship`.\n"})
    assert found(repo) == []
    repo.stage(gone("kit/commands/ship.md"))
    assert found(repo, "--staged") == WARNING
