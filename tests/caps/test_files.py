import pytest

from tests.sandbox import numbered_lines as lines

LEARNINGS = "memory/agents/api/learnings.md"
ALWAYS = "---\nalwaysApply: true\n---\n"
SCOPED = "---\npaths:\n  - src/**\n---\n"
MEMORY = ".claude/agent-memory/api/MEMORY.md"


def sections(core, relevant, core_title="Core"):
    return f"## {core_title}\n\n{lines(core)}\n## Task-Relevant\n{lines(relevant)}"


def one_line(size):
    return "x" * (size - 1) + "\n"


# The file at its cap, one step over it, and the rule that the step breaks.
LIMITS = [
    (LEARNINGS, lines(60), lines(61), "learnings"),
    (".firm/" + LEARNINGS, lines(60), lines(61), "learnings"),
    (LEARNINGS, one_line(8192), one_line(8193), "bytes"),
    ("CLAUDE.md", lines(200), lines(201), "always-loaded"),
    ("CLAUDE.md", lines(200).rstrip(), lines(201).rstrip(), "always-loaded"),
    ("AGENTS.md", lines(200), lines(201), "always-loaded"),
    ("GEMINI.md", lines(200), lines(201), "always-loaded"),
    (".github/copilot-instructions.md", lines(200), lines(201), "always-loaded"),
    (".claude/rules/deep/style.md", lines(200), lines(201), "always-loaded"),
    (".cursor/rules/style.mdc", ALWAYS + lines(497), ALWAYS + lines(498), "always-loaded"),
    (".claude/rules/style.md", SCOPED + lines(496), SCOPED + lines(497), "on-demand"),
    ("pkg/CLAUDE.md", lines(500), lines(501), "on-demand"),
    (".claude/skills/ship/SKILL.md", lines(500), lines(501), "on-demand"),
    ("CLAUDE.md", one_line(40960), one_line(40961), "bytes"),
    (MEMORY, lines(200), lines(201), "cut-off"),
    (MEMORY, "---\na: b\n---\n<!--\nnote\n-->\n" + lines(200), lines(201), "cut-off"),
    (MEMORY, one_line(25_000), one_line(25_001), "cut-off"),
    ("AGENTS.md", one_line(32768), one_line(32769), "cut-off"),
    (".windsurf/rules/style.md", "é" * 11_999 + "\n", one_line(12_001), "cut-off"),
]


@pytest.mark.parametrize(("path", "at_cap", "over", "rule"), LIMITS, ids=[f"{c[0]}-{c[3]}" for c in LIMITS])
def test_cap_is_exact(repo, path, at_cap, over, rule):
    repo.stage({path: at_cap})
    assert repo.problems("caps", "--staged") == []
    repo.stage({path: over})
    last_line = over.count("\n")
    assert repo.problems("caps", "--staged") == [
        (f"caps/{rule}", path, last_line if rule == "cut-off" else None)
    ]


@pytest.mark.parametrize(
    ("text", "heading_lines"),
    [
        (sections(30, 26), []),
        (sections(31, 5), [1]),
        (sections(5, 31), [9]),
        (sections(31, 5, "Core — High-Reuse Fundamentals"), [1]),
        (sections(31, 5, "CORE"), [1]),
        (sections(31, 5, "Core modules"), []),
        (f"## Core\n{lines(15)}### More\n{lines(15)}", [1]),
        (f"```\n## Core\n```\n{lines(40)}", []),
    ],
    ids=range(8),
)
def test_sections(repo, text, heading_lines):
    repo.write({LEARNINGS: text})
    assert repo.problems("caps") == [("caps/learnings-section", LEARNINGS, line) for line in heading_lines]


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "node_modules/x/CLAUDE.md",
        "a/testdata/AGENTS.md",
        "rules/a.md",
        "memory/agents/a/archive.md",
    ],
)
def test_what_is_not_knowledge_has_no_cap(repo, path):
    repo.stage({path: lines(900)})
    assert repo.problems("caps") == []


def test_top_level_rules_count_in_a_claude_repo(repo):
    repo.write({"rules/a.md": lines(201), ".claude-plugin/plugin.json": "{}"})
    assert repo.problems("caps") == [("caps/always-loaded", "rules/a.md", None)]


def test_symlinked_file_counts_once(repo):
    repo.symlink("CLAUDE.md", "AGENTS.md")
    repo.stage({"AGENTS.md": lines(201)})
    for scope in ("--staged", "--all"):
        assert repo.problems("caps", scope) == [("caps/always-loaded", "AGENTS.md", None)]


def test_codex_chain_adds_up_from_the_root_and_is_reported_once(repo):
    half = one_line(20_000)
    repo.write({"AGENTS.md": half, "a/AGENTS.md": half, "a/b/AGENTS.md": "x\n", "c/AGENTS.md": "x\n"})
    assert repo.problems("caps") == [("caps/cut-off", "a/AGENTS.md", 1)]


def test_claude_rule_with_globs_is_always_loaded_and_says_why(repo):
    repo.write({".claude/rules/a.md": "---\nglobs: src/**\n---\n" + lines(200)})
    [diagnostic] = repo.check("caps")["diagnostics"]
    assert diagnostic["rule"] == "caps/always-loaded" and "write `paths:`" in diagnostic["hint"]


@pytest.mark.parametrize("path", [LEARNINGS, "memory/agents/[é] {a,b}/learnings.md"])
def test_the_override_in_the_hint_can_be_pasted(repo, path):
    repo.write({path: lines(70)})
    [diagnostic] = repo.check("caps")["diagnostics"]
    assert diagnostic["message"] == "This file is 70 lines; the cap is 60."
    assert "lorelint curate " in diagnostic["hint"]
    repo.write({".lorelint.yaml": diagnostic["hint"].partition(".lorelint.yaml:\n")[2]})
    assert repo.problems("caps") == []
    repo.write({"memory/agents/other/learnings.md": lines(70)})
    assert repo.problems("caps") == [("caps/learnings", "memory/agents/other/learnings.md", None)]


def test_ignored_learnings_warn_at_commit_time_and_are_read_by_all(repo):
    repo.stage({".gitignore": "memory/\n", LEARNINGS: lines(61)})
    assert repo.problems("caps", "--staged") == [("caps/ignored-learnings", LEARNINGS, None)]
    assert repo.lorelint("check", "caps", "--staged").code == 0
    assert repo.problems("caps", "--all") == [("caps/learnings", LEARNINGS, None)]


def test_untracked_learnings_are_no_part_of_the_commit(repo):
    repo.write({LEARNINGS: lines(61)})
    assert repo.problems("caps", "--staged") == []
