"""Which files are living docs, and which agent loads each."""

import re
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lorelint.config.load import load_config
from lorelint.git.repo import Repo
from lorelint.git.snapshot import StagedSnapshot
from lorelint.git.worktree import WorkTree
from lorelint.globs import matches
from lorelint.knowledge.agents import AGENTS, is_match, listed_globs, longest_literal
from lorelint.knowledge.layout import Layout
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown, markdown_among
from tests.caps.test_budget import loaded
from tests.sandbox import PROJECT_ROOT
from tests.sandbox import numbered_lines as lines

DEAD_LINK = "See [the guide](./gone.md).\n"
PLUGIN = "plugins/dev/.claude-plugin/plugin.json"
CONTEXT = {
    PLUGIN: '{"commands": "./verbs", "agents": ["./crew/lead.md"]}',
    ".claude-plugin/marketplace.json": '{"plugins": [{"source": "./listed"}, {"source": {"repo": "a/b"}}]}',
    **dict.fromkeys(("skills/ship/SKILL.md", "pdf/SKILL.md", "cli/SKILL.md", "docs/SKILL.md"), "# Ship\n"),
    "cli/package.json": "{}",
}


def severities(repo):
    return [(each["rule"], each["severity"]) for each in repo.check("caps")["diagnostics"]]


@pytest.mark.parametrize(
    "path",
    [
        ".claude/agents/team/review.md",
        ".claude/commands/go/pr.md",
        ".claude/agent-memory-local/api/MEMORY.md",
        ".cursor/commands/pr.md",
        ".github/prompts/pr.prompt.md",
        ".github/agents/review.agent.md",
        ".gemini/commands/pr.toml",
        ".specify/memory/constitution.md",
        ".roo/rules-code/a.txt",
        ".roorules-code",
        ".kilo/rules/a.md",
        "plugins/dev/agents/review.md",
        "plugins/dev/commands/pr.md",
        "plugins/dev/verbs/pr.md",
        "plugins/dev/crew/lead.md",
        "listed/commands/pr.md",
        "skills/ship/references/api.md",
        "pdf/forms.md",
        "cli/references/api.md",
    ],
)
def test_a_dead_link_is_found_in(repo, path):
    repo.commit(CONTEXT)
    repo.stage({path: DEAD_LINK})
    assert repo.problems("refs", "--staged") == [("refs/link", path, 1)]


@pytest.mark.parametrize(
    "path",
    [
        "agents/review.md",
        "src/commands/pr.md",
        "plugins/dev/agents/docs/design.md",
        ".claude/agents/README.md",
        ".claude/agent-memory/api/archive.md",
        "skills/shipping.md",
        "skills/ship/CHANGELOG.md",
        "cli/notes/design.md",
        "docs/guide.md",
        "skills/ship/node_modules/x/a.md",
        "udev/.rules",
    ],
)
def test_what_is_no_living_doc(repo, path):
    repo.stage({**CONTEXT, path: DEAD_LINK + lines(900)})
    assert repo.problems("refs", "caps") == []


@pytest.mark.parametrize(
    ("agent", "path", "always", "otherwise"),
    [
        ("claude", ".claude/AGENTS.md", "", None),
        ("claude", ".claude/rules/a.md", "paths: ['**']", "paths: ['*.py']"),
        ("cursor", ".cursorrules", "", None),
        ("windsurf", ".windsurfrules", "", None),
        ("windsurf", ".devin/rules/a.md", "trigger: always_on", "trigger: model_decision"),
        ("generic", ".agent/rules/a.md", "trigger: always_on", "trigger: glob\nglobs: a/*"),
        ("cline", ".clinerules", "", None),
        ("cline", ".clinerules/a.txt", "", "paths: [a/*]"),
        ("roo", ".roo/rules/deep/a.md", "", None),
        ("roo", ".roorules", "", None),
        ("kiro", ".kiro/steering/a.md", "", "inclusion: fileMatch\nfileMatchPattern: a/*"),
        ("amazon-q", ".amazonq/rules/a.md", "", None),
        ("junie", ".junie/AGENTS.md", "", None),
        ("junie", ".junie/guidelines.md", "", None),
        ("augment", ".augment/rules/a.md", "type: always_apply", "type: agent_requested"),
        ("qwen", "QWEN.md", "", None),
        ("qwen", ".qwen/rules/a.md", "", "paths: [a/*]"),
        ("zed", ".rules", "", None),
        ("warp", "WARP.md", "", None),
        ("goose", ".goosehints", "", None),
    ],
)
def test_each_agent_has_its_files_and_its_keys(repo, agent, path, always, otherwise):
    repo.write({path: f"---\n{always}\n---\n"})
    assert loaded(repo) == {agent: {path: 3}}
    if otherwise:
        repo.write({path: f"---\n{otherwise}\n---\n"})
        assert loaded(repo) == {agent: {}}


@pytest.mark.parametrize(
    ("file", "text", "agent", "expected"),
    [
        (".gemini/settings.json", '{"context": {"fileName": "TEAM.md"}}', "gemini", ["TEAM.md"]),
        (
            ".gemini/settings.json",
            '\ufeff{\r\n// Ours\r\n"context": {"fileName": ["AGENTS.md", "GEMINI.md",],},}',
            "gemini",
            ["AGENTS.md", "GEMINI.md"],
        ),
        (".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]', "codex", ["AGENTS.md"]),
        (
            "opencode.jsonc",
            '{"instructions": ["docs/*.md", "https://a.invalid/b"]}',
            "opencode",
            ["AGENTS.md", "docs/a.md"],
        ),
        ("kilo.jsonc", '{"instructions": ["./docs/*.md"]}', "kilo", ["docs/a.md"]),
        (".aider.conf.yml", "model: x\nread: TEAM.md # ours\n", "aider", ["TEAM.md"]),
        (".aider.conf.yml", "read: [TEAM.md, 'api.py']\n", "aider", ["TEAM.md", "api.py"]),
        (
            ".aider.conf.yml",
            "read:\n  - TEAM.md\n\n  # - api.py\n  - docs/a.md\nfile: api.py\n",
            "aider",
            ["TEAM.md", "docs/a.md"],
        ),
        (".claude/settings.json", '{"claudeMdExcludes": ["**/rules/**"]}', "claude", ["CLAUDE.md"]),
    ],
)
def test_an_agents_settings_say_what_it_reads(repo, file, text, agent, expected):
    names = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "TEAM.md", "docs/a.md", "api.py", ".claude/rules/a.md")
    repo.write({**dict.fromkeys(names, "x\n"), file: text})
    assert sorted(loaded(repo)[agent]) == expected


def test_a_fallback_name_is_read_in_a_folder_with_no_other(repo):
    repo.write(
        {".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]', "TEAM.md": "x" * 40_000}
    )
    assert loaded(repo) == {"codex": {"TEAM.md": 1}}
    assert repo.problems("caps") == [("caps/cut-off", "TEAM.md", 1)]


def test_a_change_to_settings_answers_for_what_it_brings_in(repo):
    repo.commit({"CLAUDE.md": lines(201), ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'})
    assert repo.problems("caps") == []
    repo.stage({".claude/settings.json": "{}"})
    assert repo.problems("caps", "--staged") == [("caps/always-loaded", "CLAUDE.md", None)]


def test_settings_that_cannot_be_read_are_named(repo):
    repo.stage({".gemini/settings.json": '{"context": {"fileName": ', "GEMINI.md": "x\n"})
    [note] = repo.check("caps", "--staged")["notes"]
    assert note.startswith(".gemini/settings.json was not read: it cannot be parsed")


def test_a_configured_file_is_read_or_refused_with_the_reason(repo):
    config = "locations: {instructions: [.cursorrules, guide.rst, vendor/a.md], rules: ['docs/**']}"
    names = (".cursorrules", "guide.rst", "vendor/a.md", "docs/logo.svg")
    repo.stage({**dict.fromkeys(names, DEAD_LINK), ".lorelint.yaml": config})
    assert repo.problems("refs", "--staged") == [("refs/link", ".cursorrules", 1)]
    notes = repo.check("refs", "--staged")["notes"]
    assert [note.partition(" was not read: it is ")[0] for note in notes] == ["guide.rst", "vendor/a.md"]


def test_a_rule_in_an_unknown_folder_is_capped_but_booked_to_no_agent(repo):
    repo.write({".lorelint.yaml": "locations: {rules: ['ai/**']}", "ai/a.md": lines(201), "CLAUDE.md": "x\n"})
    assert loaded(repo) == {"claude": {"CLAUDE.md": 1}}
    assert repo.problems("caps") == [("caps/always-loaded", "ai/a.md", None)]


@pytest.mark.parametrize("mode", ["alwaysApply: true", "trigger: always_on"])
def test_a_rule_in_an_unknown_folder_is_scoped_by_its_paths_whatever_its_mode(repo, mode):
    repo.commit({".lorelint.yaml": "locations: {rules: ['ai/**']}"})
    repo.stage({"ai/a.md": f"---\npaths: [src/**]\n{mode}\n---\n{lines(250)}"})
    assert repo.problems("caps", "--staged") == []
    repo.stage({"ai/a.md": f"---\n{mode}\n---\n{lines(250)}"})
    assert repo.problems("caps", "--staged") == [("caps/always-loaded", "ai/a.md", None)]


def test_the_rules_of_chess_are_not_loaded(repo):
    repo.stage({"CLAUDE.md": "x\n", "rules/chess.md": lines(900)})
    assert repo.problems("caps") == [] and loaded(repo) == {"claude": {"CLAUDE.md": 1}}


def test_long_references_beside_a_skill_have_no_cap(repo):
    repo.stage({"a/SKILL.md": "x\n", "a/api.md": lines(9000), ".claude/commands/a.md": lines(501)})
    for scope in ("--staged", "--all"):
        assert repo.problems("caps", scope) == [("caps/on-demand", ".claude/commands/a.md", None)]


def test_only_the_agent_that_removes_block_comments_is_spared_them(repo):
    text = f"<!--\n{lines(50)}-->\n{lines(197)}```\n<!-- shown -->\n```\n"
    repo.write({"CLAUDE.md": text, ".github/copilot-instructions.md": ""})
    assert {agent: files["CLAUDE.md"] for agent, files in loaded(repo).items()} == {
        "claude": 200,
        "copilot": 252,
    }
    assert repo.problems("caps") == []


def test_second_hand_evidence_only_warns(repo):
    repo.write({".kiro/steering/a.md": lines(1001)})
    assert severities(repo) == [("caps/always-loaded", "warning"), ("caps/budget", "warning")]
    rules = {f".cursor/rules/{name}.mdc": "---\nalwaysApply: true\n---\n" + lines(450) for name in "ab"}
    repo.write({".kiro/steering/a.md": None, **rules, "CLAUDE.md": lines(150)})
    assert severities(repo) == [("caps/budget", "warning")]
    repo.write({"AGENTS.md": lines(150)})
    assert severities(repo) == [("caps/budget", "error")]
    repo.commit()
    repo.stage({"CLAUDE.md": lines(151)})
    assert repo.problems("caps", "--staged") == []


def test_every_agent_is_in_the_manual():
    page = (PROJECT_ROOT / "docs/reference/agents.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\(`([a-z-]+)`\)", page)) == AGENTS.keys()


_PARTS = st.sampled_from(["a", "a.md", ".b", "rules", "*", "**", "*.md", "{a,b}", "?", "[ab]"])
_NAMES = st.lists(st.sampled_from(["a", "b", "a.md", "ba.md", ".b", "rules"]), min_size=1, max_size=4).map(
    "/".join
)


@given(_NAMES, st.lists(_PARTS, min_size=1, max_size=4).map("/".join))
def test_the_shortcuts_match_as_globs_do(name, glob):
    assert is_match(name, glob) == matches(name, (glob,))
    assert longest_literal(glob) in name or not matches(name, (glob,))


def test_every_file_in_the_table_is_taken_for_markdown():
    paths = [glob.replace("**/", "").replace("*", "a") for glob in listed_globs() if not glob.endswith("/*")]
    assert markdown_among([*paths, "a.py", ".gitignore"]) == list(filter(is_markdown, paths)) == paths


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("any/ship/SKILL.md", ("skill", "ship")),
        ("app/.claude/commands/go/pr.md", ("command", "go:pr")),
        (".claude/agents/team/review.md", ("sub-agent", "review")),
        (".github/prompts/pr.prompt.md", ("command", "pr")),
        ("plugins/dev/verbs/pr.md", ("command", "pr")),
        ("plugins/dev/crew/lead.md", ("sub-agent", "lead")),
        ("src/commands/pr.md", None),
    ],
)
def test_the_name_to_call_a_file_by_is_told_from_its_path(repo, path, expected):
    repo.write(CONTEXT)
    assert Project.on_disk(WorkTree(Repo(str(repo.path)))).layout.invocable_name(path) == expected


_CHANGES = [
    {"a.py": "x = 2\n"},
    {PLUGIN: "{}"},
    {PLUGIN: CONTEXT[PLUGIN]},
    {"plugins/dev/agents/deep/a.md": "---\nname: a\n---\n"},
    {"plugins/dev/agents/deep/a.md": "Notes.\n"},
    {".aider.conf.yml": "read: a.py\n"},
    {".aider.conf.yml": "read: notes.md\n"},
    {".lorelint.yaml": "locations: {instructions: notes.md}"},
    {".lorelint.yaml": ""},
    {"pdf/package.json": "{}"},
    {"b.py": "x = 1\n"},
    {".aider.conf.yml": "read: b.py\n"},
]


@settings(max_examples=10, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(_CHANGES))
def test_a_kept_layout_is_equal_to_a_fresh_one(repo, monkeypatch, changes):
    def found(many_files):
        monkeypatch.setattr("lorelint.knowledge.layout.MANY_FILES", many_files)
        snapshot = StagedSnapshot(Repo(str(repo.path)))
        return Layout(snapshot, load_config(snapshot)).found

    repo.write({**CONTEXT, "notes.md": "", "a.py": "", "plugins/dev/verbs/pr.md": "", "pdf/forms.md": ""})
    for change in changes:
        repo.stage(change)
        assert found(0) == found(10**6)
    with mock.patch.object(Layout, "_find", side_effect=AssertionError):
        assert found(0)


def test_plugin_rules_that_are_set_to_the_usual_glob_are_always_loaded(repo):
    repo.write({"CLAUDE.md": "x\n", "rules/a.md": "x\n" * 201})
    assert repo.problems("caps") == []
    repo.write({".lorelint.yaml": "locations: {plugin_rules: ['rules/*.md']}"})
    assert repo.problems("caps") == [("caps/always-loaded", "rules/a.md", None)]


def test_a_readme_among_sub_agents_is_read_if_it_is_configured_as_instructions(repo):
    readme = ".claude/agents/README.md"
    repo.write({readme: "[a](gone.md)\n"})
    assert repo.problems() == []
    repo.write({".lorelint.yaml": "locations: {instructions: ['.claude/agents/*.md']}"})
    assert repo.problems() == [("refs/link", readme, 1)]


def test_codex_stops_where_its_own_settings_say(repo):
    repo.write({"AGENTS.md": ("x" * 999 + "\n") * 40})
    for size, expected in ((65536, []), (10_000, [("caps/cut-off", "AGENTS.md", 11)])):
        repo.write({".codex/config.toml": f"project_doc_max_bytes = {size}\n"})
        assert repo.problems("caps") == expected
    repo.write({".lorelint.yaml": "caps: {codex_chain_bytes: 40000}"})
    assert repo.problems("caps") == []


def test_a_kiro_pattern_without_its_mode_scopes_nothing(repo):
    repo.write({".kiro/steering/a.md": "---\nfileMatchPattern: web/**\n---\n"})
    [kiro] = repo.lorelint("budget", "--format", "json").json["agents"]
    assert kiro["lines"] == 3
