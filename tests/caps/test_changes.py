"""What was already over may stay or shrink, but not grow."""

import pytest

from tests.sandbox import numbered_lines as lines

OVER = [("caps/always-loaded", "CLAUDE.md", None)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"app.py": "x\n"}, []),
        ({"CLAUDE.md": lines(240)}, []),
        ({"CLAUDE.md": lines(249) + "- Reworded\n"}, []),
        ({"CLAUDE.md": None, ".claude/CLAUDE.md": lines(250)}, []),
        ({"CLAUDE.md": lines(251)}, OVER),
    ],
    ids=["untouched", "shrunk", "same-size", "renamed", "grown"],
)
def test_file_over_its_cap(repo, change, expected):
    repo.commit({"CLAUDE.md": lines(250)})
    repo.stage(change)
    assert repo.problems("caps", "--staged") == expected
    repo.commit()
    assert repo.problems("caps", "--base", "HEAD~") == expected


def test_staged_reads_the_index_and_not_the_disk(repo):
    repo.stage({"CLAUDE.md": lines(201)})
    repo.write({"CLAUDE.md": lines(1)})
    assert repo.problems("caps", "--staged") == OVER
    assert repo.problems("caps", "--all") == []


def test_importing_an_untouched_file_makes_it_count(repo):
    repo.commit({"CLAUDE.md": "# App\n", "docs/guide.md": lines(201)})
    repo.stage({"CLAUDE.md": "# App\n@docs/guide.md\n"})
    assert repo.problems("caps", "--staged") == [("caps/always-loaded", "docs/guide.md", None)]


def test_budget_may_trade_lines_but_not_grow(repo):
    repo.commit({f".claude/rules/{name}.md": lines(190) + f"# {name}\n" for name in "abcdef"})
    repo.stage({".claude/rules/a.md": lines(180), "CLAUDE.md": lines(11)})
    assert repo.problems("caps", "--staged") == []
    repo.stage({"CLAUDE.md": lines(12)})
    assert repo.problems("caps", "--staged") == [("caps/budget", "CLAUDE.md", None)]


def test_merge_is_not_blamed_for_either_parent(repo):
    repo.commit({"CLAUDE.md": lines(10)})
    repo.git("branch", "feature")
    repo.commit({"CLAUDE.md": lines(250)})
    repo.git("switch", "--quiet", "feature")
    repo.commit({"app.py": "x\n"})
    repo.git("merge", "--no-commit", "main")
    assert repo.problems("caps", "--staged") == []
    repo.stage({"CLAUDE.md": lines(251)})
    assert repo.problems("caps", "--staged") == OVER


@pytest.mark.parametrize("link", [True, False], ids=["symlink", "import"])
@pytest.mark.parametrize(
    ("moved", "over"),
    [
        ({"AGENTS.md": "# Agents\n" + lines(249)}, []),
        ({"AGENTS.md": lines(251)}, ["AGENTS.md"]),
        ({"AGENTS.md": lines(250).replace("Point", "Other")}, ["AGENTS.md"]),
        ({"AGENTS.md": lines(250), "GEMINI.md": lines(250)}, ["GEMINI.md"]),
    ],
    ids=["moved", "grown", "other-text", "copied-twice"],
)
def test_claude_md_may_become_agents_md(repo, link, moved, over):
    repo.commit({"CLAUDE.md": lines(250)})
    repo.write({**moved, "CLAUDE.md": None if link else "@AGENTS.md\n"})
    if link:
        repo.symlink("CLAUDE.md", "AGENTS.md")
    repo.stage()
    assert repo.problems("caps", "--staged") == [("caps/always-loaded", path, None) for path in over]


def test_a_copy_of_a_file_that_is_over_is_new(repo):
    repo.commit({"CLAUDE.md": lines(250)})
    repo.stage({"AGENTS.md": lines(250), "CLAUDE.md": lines(249)})
    assert repo.problems("caps", "--staged") == [("caps/always-loaded", "AGENTS.md", None)]


@pytest.mark.parametrize(
    ("instructions", "rules"), [("# App\n", []), ("@memory/agents/api/learnings.md\n", ["caps/budget"])]
)
def test_learnings_count_towards_the_budget_only_when_imported(repo, instructions, rules):
    path, config = "memory/agents/api/learnings.md", "caps: {budget_lines: 20}"
    repo.commit({".lorelint.yaml": config, "CLAUDE.md": instructions, path: lines(10)})
    repo.stage({path: lines(61)})
    assert [rule for rule, _, _ in repo.problems("caps", "--staged")] == [*rules, "caps/learnings"]


def test_learnings_over_their_cap_may_move_to_another_agent(repo):
    repo.commit({"memory/agents/api/learnings.md": lines(70)})
    repo.git("mv", "memory/agents/api", "memory/agents/backend")
    assert repo.problems("caps", "--staged") == []
