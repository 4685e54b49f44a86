import pytest

CURSOR = ".cursor/rules/base.mdc"
NPM, PNPM = "Install packages with `npm` only.", "Install packages with `pnpm` only."
REST = "\n\n- Tag each release\n- Keep functions short\n- Write the changelog first\n"


def mirrors(repo, scope):
    found = repo.check("duplicates", scope)["diagnostics"]
    return [
        (each["path"], each["line"], *(f"{place['path']}:{place['line']}" for place in each["related"]))
        for each in found
        if each["rule"] == "duplicates/mirror"
    ]


def in_every_scope(repo, before, change):
    """Staged, on disk, as a branch and from history. All four must agree."""
    base = repo.commit(before)
    repo.stage(change)
    found = [mirrors(repo, "--staged"), mirrors(repo, "--all")]
    repo.commit({})
    found += [mirrors(repo, f"--base={base}"), mirrors(repo, "--all")]
    assert found[1:] == found[:-1]
    return found[0]


EDITS = {
    "one word": (NPM, NPM, PNPM),
    "other wrapping and markup": (f"- {NPM}", "* Install packages\n  with **npm** only", f"- {PNPM}"),
    "a negation": (
        "Always squash when you merge.",
        "Always squash when you merge.",
        "Never squash when you merge.",
    ),
    "a sentence added": (NPM, NPM, f"{NPM} The lock file is frozen in CI, so commit it too."),
    "rewritten in place": (NPM, NPM, "We moved to bun, so install packages with that and commit its lock."),
    "one sentence of two": (f"You are Claude. {NPM}", f"You are Codex. {NPM}", f"You are Claude. {PNPM}"),
    "a link's target": ("See [the guide](a.md) first.",) * 2 + ("See [the guide](b.md) first.",),
    "a short bullet among others": (f"- Use npm{REST}", f"- Use npm{REST}", f"- Use pnpm{REST}"),
}


@pytest.mark.parametrize(("claude", "agents", "edited"), EDITS.values(), ids=EDITS)
def test_reported(repo, claude, agents, edited):
    before = {"CLAUDE.md": claude, "AGENTS.md": agents}
    assert in_every_scope(repo, before, {"CLAUDE.md": edited}) == [("CLAUDE.md", 1, "AGENTS.md:1")]


@pytest.mark.parametrize(
    ("text", "line"),
    [("```sh\ncd web\nnpm run test --watch\n```", 3), ("| a | b |\n|-|-|\n| Test | npm run test |", 3)],
)
def test_code_and_tables(repo, text, line):
    before = {"AGENTS.md": text, "CLAUDE.md": text, CURSOR: f"---\nalwaysApply: true\n---\n{text}"}
    found = in_every_scope(repo, before, {"AGENTS.md": text.replace("npm", "pnpm")})
    assert found == [("AGENTS.md", line, f"{CURSOR}:{line + 3}", f"CLAUDE.md:{line}")]


def test_commands_of_one_name(repo):
    claude, cursor = ".claude/commands/ship.md", ".cursor/commands/ship.md"
    before = {claude: NPM, cursor: NPM, ".cursor/commands/other.md": NPM}
    assert in_every_scope(repo, before, {claude: PNPM}) == [(claude, 1, f"{cursor}:1")]


BOTH = {"CLAUDE.md": NPM + REST, "AGENTS.md": NPM + REST}
NAMED = "This file guides Claude Code in this repo."
SILENT = {
    "both edited": (BOTH, dict.fromkeys(BOTH, PNPM + REST)),
    "each edited in its own way": (BOTH, {"CLAUDE.md": PNPM, "AGENTS.md": NPM.replace("npm", "bun")}),
    "deleted": (BOTH, {"CLAUDE.md": REST}),
    "moved": (BOTH, {"CLAUDE.md": f"{REST}\n{NPM}"}),
    "replaced by an import": (BOTH, {"CLAUDE.md": "@AGENTS.md"}),
    "replaced by a pointer": (BOTH, {"CLAUDE.md": "Install packages as AGENTS.md says."}),
    "replaced by something else": (BOTH, {"CLAUDE.md": f"Deploys go out on Mondays.{REST}"}),
    "only markup": (BOTH, {"CLAUDE.md": f"Install packages\nwith **npm** only{REST}"}),
    "only style": (BOTH, {"CLAUDE.md": f"install the packages with `npm`, only{REST}"}),
    "code told in prose": (
        dict.fromkeys(BOTH, "```\nnpm run lint now\n```"),
        {"CLAUDE.md": "Do npm run lint now."},
    ),
    "the copy deleted": (BOTH, {"CLAUDE.md": PNPM, "AGENTS.md": None}),
    "the agent's name": (dict.fromkeys(BOTH, NAMED), {"AGENTS.md": NAMED.replace("Claude Code", "Codex")}),
    "the name cut short": (dict.fromkeys(BOTH, NAMED), {"CLAUDE.md": NAMED.replace("Claude Code", "Claude")}),
    "the name taken out": (dict.fromkeys(BOTH, NAMED), {"AGENTS.md": NAMED.replace("Claude Code", "agents")}),
    "never the same": ({"CLAUDE.md": NPM, "AGENTS.md": NPM.replace("only", "first")}, {"CLAUDE.md": PNPM}),
    "copied in the same change": ({"CLAUDE.md": NPM}, {"CLAUDE.md": PNPM, "AGENTS.md": NPM}),
    "catching up": ({"CLAUDE.md": NPM, "AGENTS.md": PNPM}, {"CLAUDE.md": PNPM}),
    "one agent's two files": ({"CLAUDE.md": NPM, ".claude/rules/a.md": NPM}, {"CLAUDE.md": PNPM}),
    "separate folders": ({"web/CLAUDE.md": NPM, "api/AGENTS.md": NPM}, {"web/CLAUDE.md": PNPM}),
    "a short line by chance": ({"CLAUDE.md": "Use npm", "AGENTS.md": "Use npm"}, {"CLAUDE.md": "Use pnpm"}),
}


@pytest.mark.parametrize(("before", "change"), SILENT.values(), ids=SILENT)
def test_silent(repo, before, change):
    assert in_every_scope(repo, before, change) == []


def test_a_symlink_cannot_drift(repo):
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert in_every_scope(repo, {"AGENTS.md": NPM}, {"AGENTS.md": PNPM}) == []


def test_history_follows_later_edits_until_the_copy_is_mended(repo):
    repo.commit(BOTH)
    edit = repo.commit({"CLAUDE.md": PNPM + REST})
    latest = f"# Title\n\n{PNPM.replace('only', 'always')}{REST}"
    repo.stage({"CLAUDE.md": latest})
    assert mirrors(repo, "--staged") == []
    repo.commit({})
    [found] = repo.check("duplicates", "--all")["diagnostics"]
    assert (found["line"], found["message"], found["hint"]) == (
        3,
        f"This was edited in {edit[:7]} and says “Install packages with `pnpm` always.”, "
        f"but its copy at AGENTS.md:1 still says “{NPM}”",
        "Make the same edit there, or keep one copy: import it with `@AGENTS.md` in CLAUDE.md, "
        "or make one file a symlink to the other.",
    )
    repo.commit({"AGENTS.md": latest})
    assert mirrors(repo, "--all") == []


def test_a_revert_on_one_side_is_that_sides_edit(repo):
    repo.commit(BOTH)
    repo.commit(dict.fromkeys(BOTH, PNPM + REST))
    repo.commit({"AGENTS.md": NPM + REST})
    assert mirrors(repo, "--all") == [("AGENTS.md", 1, "CLAUDE.md:1")]


def test_a_merge_does_not_repeat_its_branchs_warning(repo):
    repo.commit(BOTH)
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit({"CLAUDE.md": PNPM + REST})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", "topic")
    assert mirrors(repo, "--staged") == []


def test_a_long_passage_is_shown_where_it_differs(repo):
    text = "Before you push, " + "and only after the build has passed, " * 6 + "wait {} minutes"
    repo.commit(dict.fromkeys(BOTH, text.format(5)))
    repo.stage({"CLAUDE.md": text.format(9)})
    found = repo.check("duplicates", "--staged")["diagnostics"]
    [message] = [each["message"] for each in found if each["rule"] == "duplicates/mirror"]
    assert "wait 9 minutes" in message and "wait 5 minutes" in message and "Before" not in message


def test_an_ignore_comment_marks_a_difference_as_meant(repo):
    assert (
        in_every_scope(repo, BOTH, {"CLAUDE.md": f"{PNPM} <!-- lorelint-ignore duplicates/mirror -->"}) == []
    )


def test_a_shallow_clone_says_what_it_could_not_see(repo, tmp_path):
    repo.commit(BOTH)
    repo.commit({"CLAUDE.md": PNPM + REST})
    found = repo.clone(tmp_path / "clone", "--depth=1").check("duplicates", "--all")
    assert found["diagnostics"] == [] and "lacks part of the history" in found["notes"][0]


@pytest.mark.parametrize(
    "others",
    [{}, {"CLAUDE.md": "@AGENTS.md\n"}],
)
def test_no_way_to_share_is_advised_by_which_an_agent_would_lose_the_text(repo, others):
    repo.commit({"AGENTS.md": NPM, CURSOR: f"---\nalwaysApply: true\n---\n{NPM}", **others})
    repo.stage({"AGENTS.md": PNPM})
    [found] = repo.check("duplicates", "--staged")["diagnostics"]
    assert found["hint"] == "Make the same edit there."
