import pytest

from tests.sandbox import numbered_lines as lines


def loaded(repo):
    agents = repo.lorelint("budget", "--format", "json").json["agents"]
    return {each["agent"]: {file["path"]: file["lines"] for file in each["files"]} for each in agents}


def test_imports_count_and_the_largest_comes_first(repo):
    repo.write({"CLAUDE.md": "# App\n\n@docs/big.md\n", "docs/big.md": lines(900)})
    first, _, big, small = repo.lorelint("budget").out.splitlines()
    assert first.startswith("Claude Code: 903 of 1,000 lines")
    assert big.endswith("█" * 20 + "  docs/big.md (imported by CLAUDE.md)") and small.count("█") == 1


@pytest.mark.parametrize(
    "text",
    ["`@a.md`", "```\n@a.md\n```", "<!-- @a.md -->", "mail me@a.md", "@~/a.md", "@../a.md", "@someone"],
)
def test_what_is_no_import(repo, text):
    repo.write({"CLAUDE.md": text, "a.md": "x\n"})
    assert list(loaded(repo)["claude"]) == ["CLAUDE.md"]


def test_imports_resolve_from_their_file_and_stop_after_four_hops(repo):
    repo.write(
        {"CLAUDE.md": "See @docs/1.md for more.\n", **{f"docs/{n}.md": f"@{n + 1}.md\n" for n in range(1, 7)}}
    )
    assert list(loaded(repo)["claude"]) == ["CLAUDE.md", *(f"docs/{n}.md" for n in range(1, 5))]


def test_import_cycle_counts_each_file_once(repo):
    repo.write({"CLAUDE.md": "@a.md\n", "a.md": "@b.md\n", "b.md": "@a.md @CLAUDE.md\n"})
    assert loaded(repo) == {"claude": {"CLAUDE.md": 1, "a.md": 1, "b.md": 1}}


def test_each_agent_loads_its_own_files(repo):
    repo.write(
        {
            "CLAUDE.md": lines(1),
            "AGENTS.md": lines(2),
            "pkg/AGENTS.md": lines(9),
            ".claude/rules/always.md": lines(3),
            ".claude/rules/scoped.md": "---\npaths: src/**\n---\n",
            ".cursor/rules/always.mdc": "---\nglobs: **/*\nalwaysApply: true\n---\n",
            ".cursor/rules/scoped.mdc": "---\nglobs: *.sql, db/**\n---\n",
        }
    )
    assert loaded(repo) == {
        "claude": {".claude/rules/always.md": 3, "CLAUDE.md": 1},
        "codex": {"AGENTS.md": 2},
        "cursor": {".cursor/rules/always.mdc": 4, "AGENTS.md": 2, "CLAUDE.md": 1},
    }


def test_claude_reads_agents_md_only_when_there_is_no_claude_md(repo):
    repo.write({"AGENTS.md": lines(2), ".claude/settings.json": "{}"})
    assert loaded(repo)["claude"] == {"AGENTS.md": 2}


def test_empty_repo_says_so(repo):
    assert repo.lorelint("budget")[:2] == (0, "No agent loads anything from this repo.\n")


def test_unreadable_file_is_not_a_small_budget(repo):
    repo.write({"CLAUDE.md": "café\n".encode("cp1252")})
    outcome = repo.lorelint("budget")
    assert outcome.code == 3 and "CLAUDE.md was not read: it is not UTF-8" in outcome.err


def test_images_and_excluded_imports_need_not_be_text(repo):
    files = {"CLAUDE.md": "@logo.PNG @data.bin\n", "logo.PNG": b"\x89PNG", "data.bin": b"\xff"}
    repo.write({**files, ".lorelint.yaml": "exclude: data.bin"})
    assert repo.problems("caps") == [] and loaded(repo) == {"claude": {"CLAUDE.md": 1}}


def test_the_override_for_a_budget_of_rules_outlasts_a_new_rule(repo):
    always = "---\nalwaysApply: true\n---\n"
    sizes = {"b": 100, "c": 480, "d": 470}
    repo.write({f".cursor/rules/{name}.mdc": always + lines(size) for name, size in sizes.items()})
    [diagnostic] = repo.check("caps")["diagnostics"]
    assert diagnostic["path"] == ".cursor/rules/c.mdc"
    repo.write({".lorelint.yaml": diagnostic["hint"].partition(".lorelint.yaml:\n")[2]})
    repo.write({".cursor/rules/b.mdc": None, ".cursor/rules/a.mdc": always, "AGENTS.md": lines(100)})
    assert repo.problems("caps") == []
