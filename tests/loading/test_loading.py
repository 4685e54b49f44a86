import pytest

SUB_AGENT = ".claude/agents/review.md"
SKILL = ".claude/skills/ship/SKILL.md"
RULE = ".claude/rules/db.md"
CURSOR = ".cursor/rules/style.mdc"
NAMED = "---\nname: review\ndescription: Reviews.\n---\nBody.\n"


@pytest.mark.parametrize(
    ("path", "text", "line", "words"),
    [
        (SUB_AGENT, "\n" + NAMED, 2, "does not start the file"),
        (SUB_AGENT, "<!-- Generated.\nDo not edit. -->\n" + NAMED, 3, "does not start the file"),
        (SKILL, "# Ship\n\n" + NAMED, 3, "does not start the file"),
        ("skills/ship/SKILL.md", " " + NAMED, 1, "does not start the file"),
        (CURSOR, "\n---\nalwaysApply: true\n---\n", 2, "does not start the file"),
        (RULE, "---\npaths: [db/**]\n\n# Database\n", 1, "never closed"),
        (RULE, "---\npaths:\n  - **/*.sql\n---\n", 3, "not valid YAML"),
        (RULE, '---\npaths: ["db/**"\n---\n', 2, "not valid YAML"),
        (SKILL, '---\nname: ship\ndescription: "Ships\n---\n', 3, "not valid YAML"),
        (SKILL, "---\ndescription:\n  Ships it. Use\n  when: asked\n---\n", 4, "not valid YAML"),
        (SUB_AGENT, "You review code.\n", None, "no `name` and no `description`"),
        (SUB_AGENT, "---\nname: review\n---\n", None, "no `description`"),
        (".gemini/skills/ship/SKILL.md", "# Ship\n", None, "Gemini CLI does not load this skill"),
        (CURSOR, "- Be brief.\n", None, "never loads it unasked"),
        (".github/instructions/a.instructions.md", "- Be brief.\n", None, "never loads it unasked"),
    ],
)
def test_frontmatter_that_the_agent_does_not_get(repo, path, text, line, words):
    repo.stage({path: text})
    for scope in ("--staged", "--all"):
        [found] = repo.check("loading", scope)["diagnostics"]
        assert (found["rule"], found["path"], found["line"]) == ("loading/frontmatter", path, line)
        assert words in found["message"] and found["severity"] == "warning"


@pytest.mark.parametrize(
    "files",
    [
        {SUB_AGENT: NAMED},
        {SUB_AGENT: b"\xef\xbb\xbf" + NAMED.replace("\n", "\r\n").encode()},
        {SUB_AGENT: "---\nname: review\ndescription: Use when: asked. Example: <b>x</b>\nmodle: 7\n---\n"},
        {SUB_AGENT: '---\nname: review\ndescription: "Two\n  lines"\ntools: [Read,\n  Grep]\n---\n'},
        {".claude/commands/pr.md": "---\nargument-hint: [number] [priority]\ndescription: |\n  a: b\n---\n"},
        {".claude/commands/pr.md": "Open a pull request.\n", SKILL: "# Ship\n", RULE: "- Be brief.\n"},
        {SKILL: "# Ship\n\nWrite this:\n\n---\nname: example\n---\n"},
        {RULE: "---\n\nA rule between two lines.\n\n---\n"},
        {CURSOR: "---\ndescription: `x` is: odd\nglobs: **/*\nalwaysApply: false\n---\n"},
        {CURSOR: "---\nalwaysApply: false\n---\nAttached by hand.\n"},
        {
            ".claude/agents/README.md": "Ours.\n",
            ".claude/agents/_base.md": "x\n",
            ".cursor/rules/README.md": "x\n",
        },
        {SUB_AGENT: NAMED + "Follow checklist.md.\n", ".claude/agents/checklist.md": "- One\n"},
        {".cursor/rules/notes.md": "---\nalwaysApply: true\n---\n", "CLAUDE.md": "@.cursor/rules/notes.md\n"},
        {".claude-plugin/plugin.json": "{}", "agents/review.md": "You review code.\n"},
        {"CLAUDE.md": "\n---\ndescription: Ours\n---\n", ".amazonq/rules/a.md": "\n---\nname: a\n---\n"},
    ],
    ids=range(15),
)
def test_what_loads_or_was_never_meant_to(repo, files):
    repo.stage(files)
    assert repo.problems("loading", "--all") == []


@pytest.mark.parametrize("path", [".cursor/rules/a.md", ".claude/rules/a.mdc", ".github/instructions/a.md"])
def test_a_rule_with_the_wrong_suffix_warns_and_is_in_no_budget(repo, path):
    repo.stage({path: "---\nalwaysApply: true\napplyTo: '**'\n---\n- Be brief.\n"})
    assert repo.problems("loading", "--staged") == [("loading/suffix", path, None)]
    assert [each["files"] for each in repo.lorelint("budget", "--format", "json").json["agents"]] == [[]]


def test_one_name_that_loads_is_enough(repo):
    repo.symlink(".claude/rules", "../.cursor/rules")
    repo.stage({".cursor/rules/a.md": "- Be brief.\n"})
    assert repo.problems("loading", "--all") == []


def test_an_old_fault_is_not_reported_when_its_file_is_edited_or_moved(repo):
    repo.commit({SUB_AGENT: "\n" + NAMED * 5})
    repo.stage({SUB_AGENT: None, ".claude/agents/critic.md": "\n" + NAMED * 5 + "More.\n"})
    assert repo.problems("loading", "--staged") == []


def test_the_commit_that_moves_a_symlinks_target_is_refused_and_later_ones_are_not(repo):
    repo.symlink("CLAUDE.md", "AGENTS.md")
    repo.commit({"AGENTS.md": "Ship small.\n"})
    repo.stage({"AGENTS.md": None, "docs/guide.md": "Ship small.\n"})
    assert repo.problems("loading", "--staged") == [("loading/symlink", "CLAUDE.md", None)]
    assert repo.lorelint("check", "loading", "--staged").code == 1
    repo.commit()
    repo.stage({"a.py": "x = 1\n"})
    assert repo.problems("loading", "--staged") == []
    assert repo.problems("loading", "--all") == [("loading/symlink", "CLAUDE.md", None)]


@pytest.mark.parametrize(
    ("link", "target", "hint"),
    [
        (".claude/CLAUDE.md", "AGENTS.md", "Point it at `../AGENTS.md`"),
        ("CLAUDE.md", "AGENTS.md\n", "white space"),
        ("CLAUDE.md", "CLAUDE.md", "remove it"),
        (".cursorrules", "gone.md", "remove it"),
        (".claude/skills", "../.agents/skills", "remove it"),
        (".claude/skills/ship", "../../skills/ship", "remove it"),
    ],
)
def test_dangling_symlink(repo, link, target, hint):
    repo.symlink(link, target)
    repo.stage({"AGENTS.md": "x\n"})
    [found] = repo.check("loading", "--staged")["diagnostics"]
    assert (found["rule"], found["path"]) == ("loading/symlink", link) and hint in found["hint"]


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("CLAUDE.md", "build/CLAUDE.md"),
        (".claude/skills/ship", "../../build/ship"),
        ("CLAUDE.md", "../shared/CLAUDE.md"),
        (".claude/skills", "../skills"),
        (".claude/cache", "gone"),
        ("docs/latest.md", "gone.md"),
        ("testdata/CLAUDE.md", "gone.md"),
    ],
)
def test_symlinks_that_are_sound_or_no_agents_business(repo, link, target):
    repo.symlink(link, target)
    repo.stage({".gitignore": "build/\n", "skills/a/SKILL.md": NAMED})
    assert repo.problems("loading", "--all") == []
