import json
import re
import sys

import pytest

from tests.sandbox import Sandbox, numbered_lines

DOC = "thoughts/shared/research/2026-01-05-cache.md"
LEARNINGS = "memory/agents/backend/learnings.md"
SILENT = (0, "", "")


def event(repo, path):
    tool_input = {"file_path": str(repo.path / path), "old_string": "a", "new_string": "b"}
    fields = {"hook_event_name": "PostToolUse", "cwd": str(repo.path), "tool_name": "Edit"}
    return json.dumps({**fields, "tool_input": tool_input, "tool_response": {}}, ensure_ascii=False)


def edit(repo, path, text, *args):
    repo.write({path: text})
    return repo.lorelint("check", "--agent-hook", *args, stdin=event(repo, path))


def heard(outcome):
    assert (outcome.code, outcome.out) == (2, ""), outcome
    return re.findall(r"^(\S.*?): (?:error|warning) (\S+)", outcome.err, re.MULTILINE)


@pytest.fixture
def project(repo):
    repo.commit({"CLAUDE.md": "# App\n", DOC: "# Cache\n\nOne minute.\n", "app.py": "x = 1\n"})
    return repo


def test_a_broken_cap_is_heard_at_once(project):
    outcome = edit(project, "CLAUDE.md", numbered_lines(201))
    assert heard(outcome) == [("CLAUDE.md", "caps/always-loaded")]
    assert outcome.err.endswith("only if the user says so.\n")


def test_a_rewritten_doc_is_heard_at_once(project):
    assert heard(edit(project, DOC, "# Cache\n\nOne hour.\n")) == [(f"{DOC}:3", "immutable/edited")]


def test_writes_nothing(project):
    edit(project, "thoughts/shared/research/2026-02-01-new.md", "# New\n")
    assert project.git("status", "--porcelain") == "?? thoughts/shared/research/2026-02-01-new.md"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", numbered_lines(200)),
        ("app.py", numbered_lines(900)),
        ("README.md", numbered_lines(900)),
        (DOC, "---\nstatus: superseded\n---\n# Cache\n\nOne minute.\n"),
        ("thoughts/shared/research/2026-02-01-new.md", "# New\n"),
    ],
    ids=lambda value: value[:20],
)
def test_harmless_edits_are_silent(project, path, text):
    assert edit(project, path, text) == SILENT


def test_old_debt_may_shrink_but_not_grow(project):
    project.commit({"CLAUDE.md": numbered_lines(250)})
    assert edit(project, "CLAUDE.md", numbered_lines(240)) == SILENT
    assert edit(project, "CLAUDE.md", numbered_lines(251)).code == 2


def test_old_debt_follows_a_file_that_was_moved(project):
    project.commit({".claude/rules/a.md": numbered_lines(250)})
    project.git("mv", ".claude/rules/a.md", ".claude/rules/b.md")
    assert edit(project, ".claude/rules/b.md", numbered_lines(249)) == SILENT
    assert edit(project, ".claude/rules/b.md", numbered_lines(251)).code == 2


def test_a_sealed_doc_that_was_moved_is_still_sealed(project):
    moved = DOC.replace("cache", "caching")
    project.git("mv", DOC, moved)
    assert heard(edit(project, moved, "# Cache\n\nOne hour.\n")) == [(f"{moved}:3", "immutable/edited")]


def test_the_baseline_stands_for_the_past_of_an_ignored_file(repo):
    repo.commit({".gitignore": "memory/\n", LEARNINGS: numbered_lines(80)})
    repo.lorelint("baseline")
    assert edit(repo, LEARNINGS, numbered_lines(79)) == SILENT
    assert heard(edit(repo, LEARNINGS, numbered_lines(81))) == [(LEARNINGS, "caps/learnings")]


def test_other_uncommitted_problems_are_not_blamed_on_this_edit(project):
    project.write({"CLAUDE.md": numbered_lines(1200), DOC: "# Gone\n"})
    assert edit(project, ".claude/skills/a/SKILL.md", "# A skill\n") == SILENT


def test_a_small_rule_that_tips_the_budget(project):
    project.commit({f".claude/rules/{name}.md": numbered_lines(199) for name in "abcde"})
    outcome = edit(project, ".claude/rules/z.md", numbered_lines(9), "caps")
    assert heard(outcome) == [("CLAUDE.md", "caps/budget")]


def test_warnings_alone_need_strict(project):
    skill = ".claude/skills/a/SKILL.md"
    assert edit(project, skill, numbered_lines(501)) == SILENT
    assert heard(edit(project, skill, numbered_lines(501), "--strict")) == [(skill, "caps/on-demand")]


def test_an_error_brings_no_warnings_with_it(project):
    heavy = numbered_lines(61).replace("\n", "x" * 200 + "\n")
    assert len(heard(edit(project, LEARNINGS, heavy, "caps", "--strict"))) == 2
    assert heard(edit(project, LEARNINGS, heavy, "caps")) == [(LEARNINGS, "caps/learnings")]


def test_only_the_named_checks_run(project):
    assert edit(project, "CLAUDE.md", numbered_lines(201), "immutable") == SILENT


def test_ignored_learnings_before_the_first_commit(repo):
    repo.write({".gitignore": "memory/\n"})
    assert heard(edit(repo, LEARNINGS, numbered_lines(61))) == [(LEARNINGS, "caps/learnings")]


def test_learnings_that_are_symlinked_in(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    project.symlink("memory", tmp_path / "elsewhere")
    assert heard(edit(project, LEARNINGS, numbered_lines(61))) == [(LEARNINGS, "caps/learnings")]


def test_an_edit_through_a_symlink(repo):
    repo.symlink("CLAUDE.md", "AGENTS.md")
    repo.commit({"AGENTS.md": "# App\n"})
    assert heard(edit(repo, "CLAUDE.md", numbered_lines(201))) == [("AGENTS.md", "caps/always-loaded")]


def test_a_worktree_inside_the_project(project):
    project.git("worktree", "add", "--quiet", ".claude/worktrees/work")
    outcome = edit(project, ".claude/worktrees/work/CLAUDE.md", numbered_lines(201))
    assert heard(outcome) == [("CLAUDE.md", "caps/always-loaded")]


def test_a_relative_path_counts_from_the_agents_folder(project):
    project.write({"CLAUDE.md": numbered_lines(201)})
    stdin = json.dumps({"cwd": str(project.path / "thoughts"), "tool_input": {"file_path": "../CLAUDE.md"}})
    assert project.lorelint("check", "--agent-hook", stdin=stdin).code == 2


def test_files_outside_any_repo_and_tools_without_a_file_are_silent(project, tmp_path):
    assert edit(project, "../CLAUDE.md", numbered_lines(201)) == SILENT
    assert edit(Sandbox(tmp_path), "CLAUDE.md", numbered_lines(201)) == SILENT
    assert project.lorelint("check", "--agent-hook", stdin=event(project, "gone/a.md")) == SILENT
    assert project.lorelint("check", "--agent-hook", stdin='{"tool_input": {"command": "ls"}}') == SILENT


@pytest.mark.parametrize("stdin", ["", "not json", "[]", "{}", pytest.param("[" * 100_000, id="deep")])
def test_a_bad_event_exits_1(project, stdin):
    outcome = project.lorelint("check", "--agent-hook", stdin=stdin)
    assert (outcome.code, "tool_input.file_path" in outcome.err) == (1, True)


@pytest.mark.parametrize("args", [["--nope"], ["nope"], ["--all"], ["--fix"], ["--format", "json"]])
def test_bad_usage_exits_1(project, args):
    assert edit(project, "CLAUDE.md", numbered_lines(201), *args).code == 1


def test_bad_configuration_exits_1(project):
    project.write({".lorelint.yaml": "cap: 1\n"})
    outcome = edit(project, "CLAUDE.md", numbered_lines(201))
    assert (outcome.code, "unknown key" in outcome.err) == (1, True)


def test_a_crashed_check_exits_1(project, monkeypatch):
    monkeypatch.setattr("lorelint.caps.check.check", lambda run: 1 / 0)
    outcome = edit(project, "CLAUDE.md", "# App\n\nMore.\n")
    assert (outcome.code, "caps crashed" in outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("broken", "args", "cause"),
    [
        ("lorelint.caps.check.check", [], "caps crashed"),
        ("lorelint.engine.agent_hook.run_checks", [], "ZeroDivisionError"),
        ("lorelint.engine.agent_hook.run_checks", ["--nope"], "--nope"),
    ],
)
def test_the_first_line_names_the_cause(project, monkeypatch, broken, args, cause):
    """Claude Code shows no other."""
    monkeypatch.setattr(broken, lambda *_: 1 / 0)
    outcome = edit(project, "CLAUDE.md", "# App\n\nMore.\n", *args)
    assert outcome.code == 1 and cause in outcome.err.split("\n")[0]


def test_what_could_not_finish_comes_before_other_notes(project, monkeypatch):
    def check(run):
        run.note("Something was skipped.")
        run.give_up("git failed.")
        return []

    monkeypatch.setattr("lorelint.caps.check.check", check)
    assert edit(project, "CLAUDE.md", "# App\n\nMore.\n").err.startswith("lorelint: git failed.\n")


def test_the_event_is_utf8_whatever_the_locale(project):
    rule = ".claude/rules/café au lait.md"
    project.write({rule: numbered_lines(201)})
    command = (sys.executable, "-m", "lorelint", "check", "--agent-hook")
    outcome = project.run(*command, stdin=event(project, rule), env={"PYTHONIOENCODING": "cp1252"})
    assert heard(outcome) == [(rule, "caps/always-loaded")]


def test_a_dead_link_is_heard_but_not_one_to_a_file_just_created(project):
    project.write({"docs/new.md": "# New\n"})
    assert edit(project, "CLAUDE.md", "See [new](docs/new.md).\n") == SILENT
    assert heard(edit(project, "CLAUDE.md", "See [new](docs/nwe.md).\n")) == [("CLAUDE.md:1", "refs/link")]


def test_a_renamed_heading_breaks_another_docs_link(project):
    project.commit({"CLAUDE.md": "See [it](guide.md#setup).\n", "guide.md": "# Setup\n"})
    assert edit(project, "guide.md", "# Setup\n\nMore.\n") == SILENT
    assert heard(edit(project, "guide.md", "# Install\n")) == [("CLAUDE.md:1", "refs/link")]


def test_an_agent_cannot_lift_the_seal_first(project):
    project.commit({".lorelint.yaml": "# Defaults.\n"})
    project.write({".lorelint.yaml": "severity: {immutable: off}\n"})
    assert heard(edit(project, DOC, "# Cache\n\nOne hour.\n")) == [(f"{DOC}:3", "immutable/edited")]


def test_a_learning_that_repeats_a_rule(project):
    entry = "- Store every amount as an integer number of cents, never as a float.\n"
    project.commit({"CLAUDE.md": entry, LEARNINGS: "- Pickup bookings close at noon.\n"})
    outcome = edit(project, LEARNINGS, project.read(LEARNINGS) + entry, "--strict")
    assert heard(outcome) == [(f"{LEARNINGS}:2", "duplicates/repeat")]


@pytest.mark.parametrize("path", [".cursorrules", ".clinerules/style.txt"])
def test_instructions_without_a_markdown_suffix_are_heard(project, path):
    assert edit(project, path, "See [the guide](gone.md).\n").code == 2


def test_a_hook_whose_script_is_gone_is_heard(project):
    project.commit({"scripts/stop.sh": "exit 0\n"})
    project.commit({"scripts/stop.sh": None})
    settings = json.dumps({"hooks": {"Stop": [{"hooks": [{"command": "sh scripts/stop.sh"}]}]}})
    assert "refs/hook" in edit(project, ".claude/settings.json", settings).err
    assert edit(project, ".claude/settings.json", '{"model": "sonnet"}').code == 0
