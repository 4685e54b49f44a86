import pytest

LEARNINGS = "memory/agents/api/learnings.md"
RULE = ".claude/rules/git.md"
SAID = "- Run the database migrations before the integration tests\n"
ALWAYS, NEVER = "- Always squash commits when merging\n", "- Never squash commits when merging\n"


def scoped(glob, text):
    return f'---\npaths: ["{glob}"]\n---\n{text}'


def pairs(repo, scope="--all"):
    found = repo.check("duplicates", scope)["diagnostics"]
    assert all(each["severity"] == "warning" for each in found)
    return [
        (each["rule"].partition("/")[2], each["path"], each["line"], *each["related"][0].values())
        for each in found
    ]


REPORTED = {
    "entry twice": (
        {LEARNINGS: f"## A\n{SAID[:-1]} (added: 2026-01-01)\n## B\n{SAID}"},
        ("repeat", LEARNINGS, 4, LEARNINGS, 2),
    ),
    "entry and CLAUDE.md": ({LEARNINGS: SAID, "CLAUDE.md": SAID}, ("repeat", LEARNINGS, 1, "CLAUDE.md", 1)),
    "entry and AGENTS.md alone": (
        {LEARNINGS: SAID, "AGENTS.md": SAID},
        ("repeat", LEARNINGS, 1, "AGENTS.md", 1),
    ),
    "entry and rule": ({LEARNINGS: SAID, RULE: f"# Git\n\n{SAID[2:]}"}, ("repeat", LEARNINGS, 1, RULE, 3)),
    "rule and CLAUDE.md": ({RULE: SAID, "CLAUDE.md": SAID}, ("repeat", RULE, 1, "CLAUDE.md", 1)),
    "scoped rule and wider rule": (
        {RULE: scoped("src/**", SAID), ".claude/rules/a.md": scoped("src/db/*.py", SAID)},
        ("repeat", ".claude/rules/a.md", 4, RULE, 4),
    ),
    "nested and root": (
        {"CLAUDE.md": SAID, "a/CLAUDE.md": SAID},
        ("repeat", "a/CLAUDE.md", 1, "CLAUDE.md", 1),
    ),
    "importer and imported": (
        {"CLAUDE.md": f"@AGENTS.md\n\n{SAID}", "AGENTS.md": SAID},
        ("repeat", "CLAUDE.md", 3, "AGENTS.md", 1),
    ),
    "bullet twice": (
        {"CLAUDE.md": f"## Rules\n{SAID}## Notes\n{SAID}"},
        ("repeat", "CLAUDE.md", 4, "CLAUDE.md", 2),
    ),
    "negation by heading": (
        {LEARNINGS: NEVER, RULE: "## Never\n- Squash commits when merging\n"},
        ("repeat", LEARNINGS, 1, RULE, 2),
    ),
    "entry against rule": ({LEARNINGS: NEVER, RULE: ALWAYS}, ("conflict", LEARNINGS, 1, RULE, 1)),
    "entry against heading": (
        {LEARNINGS: ALWAYS, RULE: "Don't:\n- Squash commits when merging\n"},
        ("conflict", LEARNINGS, 1, RULE, 2),
    ),
    "two entries": (
        {LEARNINGS: "- The API timeout is 30 s\n- The API timeout is 60 s\n"},
        ("conflict", LEARNINGS, 2, LEARNINGS, 1),
    ),
    "entries in two sections": (
        {LEARNINGS: f"## Core\n{ALWAYS}## Testing\n{NEVER}"},
        ("conflict", LEARNINGS, 4, LEARNINGS, 2),
    ),
    "bullets of a skill": (
        {"skills/a/SKILL.md": f"## Plan\n- Read it\n- Tag it\n## Merge\n{ALWAYS}{NEVER}"},
        ("conflict", "skills/a/SKILL.md", 6, "skills/a/SKILL.md", 5),
    ),
    "twins that drifted": (
        {"CLAUDE.md": ALWAYS, "AGENTS.md": NEVER},
        ("conflict", "CLAUDE.md", 1, "AGENTS.md", 1),
    ),
    "overlapping globs": (
        {RULE: scoped("src/**", ALWAYS), ".claude/rules/z.md": scoped("src/db/**", NEVER)},
        ("conflict", ".claude/rules/z.md", 4, RULE, 4),
    ),
}
SILENT = {
    "a cross and a negation": {"CLAUDE.md": f"- ❌ Do NOT {ALWAYS[9:]}", "AGENTS.md": NEVER},
    "sample inputs": {
        ".claude/commands/a.md": '- "5 needs 3" → task 5 waits for 3\n- "5 3" → task 5 waits for 3'
    },
    "twins": {"CLAUDE.md": SAID, "AGENTS.md": SAID, "GEMINI.md": SAID},
    "rules for different agents": {RULE: SAID, ".cursor/rules/a.mdc": f"---\nalwaysApply: true\n---\n{SAID}"},
    "two agents": {LEARNINGS: SAID + ALWAYS, "memory/agents/ui/learnings.md": SAID + NEVER},
    "entry and scoped rule": {LEARNINGS: SAID, RULE: scoped("src/**", SAID)},
    "entry and skill": {LEARNINGS: SAID + ALWAYS, "skills/a/SKILL.md": SAID + NEVER},
    "entry and archive": {LEARNINGS: SAID, "memory/agents/api/archive.md": SAID},
    "entry that says more": {LEARNINGS: f"{SAID}  - Seed the tenants table by hand first\n", RULE: SAID},
    "apart globs": {
        RULE: scoped("web/**", SAID + ALWAYS),
        ".claude/rules/a.md": scoped("db/**", SAID + NEVER),
    },
    "sibling folders": {"a/CLAUDE.md": SAID + ALWAYS, "b/CLAUDE.md": SAID + NEVER},
    "two cases": {"CLAUDE.md": f"## Feature branches\n{ALWAYS}\n## Release branches\n{NEVER}"},
    "two cases in two files": {"CLAUDE.md": f"## Production\n{ALWAYS}", RULE: f"## Staging\n{NEVER}"},
    "two topics of learnings": {LEARNINGS: "## API\n- Runs on port 3000\n## Worker\n- Runs on port 4000\n"},
    "two cases of learnings": {LEARNINGS: f"## On staging\n{SAID}## In production\n{SAID}"},
    "an entry that failed": {LEARNINGS: "## What failed\n- Squash commits when merging\n", RULE: NEVER},
    "two languages": {
        "CLAUDE.md": "## Python\n- Indent by 4 spaces\n",
        RULE: "# Ruby\n- Indent by 2 spaces\n",
    },
    "two openings": {"CLAUDE.md": "The API.\n\n- Runs on port 3000\n\nThe worker.\n\n- Runs on port 4000\n"},
    "a long negating lead-in": {
        "CLAUDE.md": "Do NOT do any of the following things:\n- Squash commits when merging\n",
        RULE: NEVER,
    },
    "two lead-ins": {"CLAUDE.md": f"For hotfixes:\n{ALWAYS}\nFor epics:\n{NEVER}"},
    "two checklists": {
        "CLAUDE.md": "## Bug\n- [ ] The type check passes\n## Feature\n- [ ] The type check passes\n"
    },
    "a step taken twice": {
        "CLAUDE.md": "1. Run the whole test suite\n2. Fix it\n3. Run the whole test suite\n"
    },
    "branches of a skill": {"skills/a/SKILL.md": f"## Mode A\n{SAID}## Mode B\n{SAID}"},
    "labels": {"CLAUDE.md": "**If found:**\n- Go\n\n**If not found:**\n- Stop\n"},
    "examples": {"CLAUDE.md": f"{ALWAYS}\n```\n{NEVER}```\n\n> {NEVER}\nBad example:\n{NEVER}"},
    "links": {RULE: "- [Git flow](docs/git/flow.md)\n", "CLAUDE.md": "- [Git flow](docs/git/flow.md)\n"},
    "placeholders": {LEARNINGS: "## A\n- (none yet)\n## B\n- (none yet)\n"},
    "a series": {"CLAUDE.md": "".join(f"- Support Python 3.{minor}\n" for minor in (11, 12, 13))},
    "ignored": {LEARNINGS: f"<!-- lorelint-ignore duplicates/repeat -->\n{SAID}", RULE: SAID},
}


@pytest.mark.parametrize(("files", "expected"), REPORTED.values(), ids=REPORTED)
def test_reported(repo, files, expected):
    repo.stage(files)
    assert pairs(repo) == pairs(repo, "--staged") == [expected]


@pytest.mark.parametrize("files", SILENT.values(), ids=SILENT)
def test_silent(repo, files):
    repo.stage(files)
    assert pairs(repo) == pairs(repo, "--staged") == []


def test_a_symlinked_twin_counts_once(repo):
    repo.write({"AGENTS.md": SAID})
    repo.symlink("CLAUDE.md", "AGENTS.md")
    assert pairs(repo) == []


def test_the_text_names_both_places_and_does_not_fail(repo):
    repo.stage({LEARNINGS: NEVER, RULE: ALWAYS})
    outcome = repo.lorelint("check", "duplicates", "--staged")
    assert outcome.code == 0
    assert outcome.out.startswith(
        f"{LEARNINGS}:1: warning duplicates/conflict This differs in a negation from {RULE}:1: “Always squash"
    )


@pytest.mark.parametrize(
    "change",
    [
        {LEARNINGS: f"- Something else entirely\n{SAID}{NEVER}"},
        {LEARNINGS: SAID.replace("the ", "") + NEVER},
        {"CLAUDE.md": f"# Project\n\n{SAID}{ALWAYS}"},
        {LEARNINGS: None, "memory/agents/web/learnings.md": SAID + NEVER},
        {"code.py": "x = 1\n"},
    ],
)
def test_a_commit_is_not_told_of_what_was_there(repo, change):
    repo.commit({LEARNINGS: SAID + NEVER, "CLAUDE.md": SAID + ALWAYS})
    repo.stage(change)
    assert pairs(repo, "--staged") == []


def test_a_new_rule_is_told_of_the_entries_it_repeats_and_denies(repo):
    repo.commit({LEARNINGS: SAID + NEVER})
    repo.stage({RULE: SAID + ALWAYS})
    assert pairs(repo, "--staged") == [("conflict", RULE, 2, LEARNINGS, 2), ("repeat", LEARNINGS, 1, RULE, 1)]


def test_a_new_entry_is_compared_with_untouched_rules(repo):
    repo.commit({LEARNINGS: "- Old\n", RULE: SAID + ALWAYS + "- Requests time out after 1 minute\n"})
    repo.stage({LEARNINGS: f"- Old\n{SAID}{NEVER[:-1]} — too lossy\n- Requests time out after 30s\n"})
    assert [each[:3:2] for each in pairs(repo, "--staged")] == [
        ("repeat", 2),
        ("conflict", 3),
        ("conflict", 4),
    ]


def test_a_new_entry_that_says_more_makes_an_old_one_spare(repo):
    repo.commit({LEARNINGS: SAID})
    repo.stage({LEARNINGS: f"{SAID}{SAID[:-1]}, since stale schemas give baffling errors\n"})
    assert pairs(repo, "--staged") == [("repeat", LEARNINGS, 1, LEARNINGS, 2)]


def test_a_third_copy_is_new(repo):
    repo.commit({LEARNINGS: SAID * 2})
    repo.stage({LEARNINGS: SAID * 3})
    assert [each[2] for each in pairs(repo, "--staged")] == [2, 3]


@pytest.mark.parametrize("change", [{RULE: SAID}, {"CLAUDE.md": "@docs/more.md\n"}])
def test_loading_a_doc_more_widely_is_a_change(repo, change):
    repo.commit({LEARNINGS: SAID, RULE: scoped("src/**", SAID), "CLAUDE.md": "Hi\n", "docs/more.md": SAID})
    repo.stage(change)
    assert ("repeat", LEARNINGS) in [each[:2] for each in pairs(repo, "--staged")]


def test_a_copied_rule_is_one_warning(repo):
    text = "".join(
        f"- Keep the {name} module free of imports\n" for name in ["ant", "bee", "cow", "doe", "eel"]
    )
    repo.write({"CLAUDE.md": text, RULE: text})
    (found,) = repo.check("duplicates", "--all")["diagnostics"]
    assert (found["path"], found["hint"][:41]) == (RULE, "So do 4 more passages (lines 2, 3, 4, 5).")


def test_the_share_can_be_raised(repo):
    repo.write({LEARNINGS: SAID, RULE: SAID.replace("before", "before running")})
    assert len(pairs(repo)) == 1
    repo.write({".lorelint.yaml": "duplicates:\n  repeat_share: 1\n"})
    assert pairs(repo) == []


@pytest.mark.parametrize("filler", ["word ", "(added: ", "`", "1,", "a-", "if x, "])
def test_a_megabyte_on_one_line(repo, filler):
    line = f"- x {filler * (2**20 // len(filler))}\n"
    repo.stage({LEARNINGS: line, "CLAUDE.md": "- y" + line[3:]})
    assert pairs(repo, "--staged") == []
