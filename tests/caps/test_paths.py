"""What loads for one path, and what `budget` shows beside the sizes."""

from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.sandbox import numbered_lines as lines

CAP = {".lorelint.yaml": "caps: {path_budget_tokens: 1000}"}


def rule(glob, tokens=1):
    head = f"---\npaths: {glob}\n---\n"
    return head + "x" * (tokens * 4 - len(head) - 1) + "\n"


def first_agent(repo, *paths, **options):
    return repo.lorelint("budget", *paths, "--format", "json", **options).json["agents"][0]


def matched(repo, *paths, **options):
    return {file["path"]: file["matched"] for file in first_agent(repo, *paths, **options)["files"]}


def test_a_path_adds_the_instructions_above_it_and_the_rules_that_match(repo):
    rules = {".claude/rules/py.md": rule("['*.ts', '*.py']"), ".claude/rules/web.md": rule("web/**")}
    nested = {"src/CLAUDE.md": "@notes.md\n", "src/notes.md": "x\n", "src2/CLAUDE.md": "x\n"}
    repo.write({"CLAUDE.md": "x\n", **rules, **nested, "src/db/a.py": "", "web/a.css": ""})
    expected = {
        "CLAUDE.md": None,
        ".claude/rules/py.md": "*.py",
        "src/CLAUDE.md": "src/",
        "src/notes.md": None,
    }
    assert matched(repo, "src/db/a.py") == matched(repo, "a.py", cwd="src/db") == expected
    assert matched(repo, "src/db/") == matched(repo, "src/new/b.py") == expected
    assert matched(repo, "src/db/a.py", "web/a.css") == {**expected, ".claude/rules/web.md": "web/**"}
    assert ".claude/rules/py.md (for *.py)" in repo.lorelint("budget", "src/db/a.py").out
    assert "does not exist" in repo.lorelint("budget", "src/typo.py").err
    assert repo.lorelint("budget", "../elsewhere").code == 2


@pytest.mark.parametrize(
    ("globs", "is_loaded"),
    [
        ("src/db", True),
        ("src/", True),
        ("'src/**/*.{py,go}'", True),
        ("'./*.py'", False),
        ("src/*.py", False),
        ("['src/**', '!src/db/**']", False),
    ],
)
def test_globs(repo, globs, is_loaded):
    repo.write({".claude/rules/a.md": rule(globs), "src/db/a.py": ""})
    assert bool(matched(repo, "src/db/a.py")) == is_loaded


def test_plain_budget_names_the_costliest_path(repo):
    rules = {"a": rule("a/**", 300), "b": rule("b/**", 200), "sql": rule("'*.sql'", 200)}
    repo.write({f".claude/rules/{name}.md": text for name, text in rules.items()})
    repo.write({"a/x.py": "", "b/x.py": "", "b/x.sql": ""})
    costliest = first_agent(repo)["costliest_path"]
    assert (costliest["path"], costliest["estimated_tokens"]) == ("b/x.sql", 400)
    assert "lorelint budget b/x.sql" in repo.lorelint("budget").out


def test_a_change_hears_of_the_path_that_it_pushes_over_and_not_of_a_costlier_one(repo):
    old = {".claude/rules/a.md": rule("a/**", 5000), ".claude/rules/b.md": rule("b/**", 600)}
    repo.commit({**CAP, **old, "a/x.py": "", "b/x.sql": ""})
    repo.stage({".claude/rules/sql.md": rule("'*.sql'", 400)})
    assert repo.problems("caps", "--staged") == []
    repo.stage({".claude/rules/sql.md": rule("'*.sql'", 401)})
    [found] = repo.check("caps", "--staged")["diagnostics"]
    assert (found["rule"], found["severity"]) == ("caps/path-budget", "warning")
    assert "b/x.sql, Claude Code loads about 1,001 tokens from 2 files" in found["message"]
    assert "a/x.py" in repo.check("caps", "--all")["diagnostics"][0]["message"]


@pytest.mark.parametrize(("tokens", "count"), [(2199, 0), (2200, 1)])
def test_a_path_that_is_over_is_mentioned_again_when_it_grows_by_a_tenth(repo, tokens, count):
    repo.commit({**CAP, ".claude/rules/a.md": rule("a/**", 2000), "a/x.py": ""})
    repo.stage({".claude/rules/a.md": rule("a/**", tokens)})
    assert len(repo.problems("caps", "--staged")) == count


def test_a_path_is_not_blamed_for_what_always_loads(repo):
    repo.write({**CAP, "CLAUDE.md": "x" * 8000, ".claude/rules/a.md": rule("a/**", 50), "a/x.py": ""})
    assert repo.problems("caps") == []


@pytest.mark.parametrize(("before", "after", "count"), [(500, 501, 1), (600, 659, 0), (600, 660, 1)])
def test_a_size_warning_comes_on_crossing_the_cap_or_growing_by_a_tenth(repo, before, after, count):
    for path in ("a/SKILL.md", "a/CLAUDE.md"):
        repo.commit({path: lines(before)})
        repo.stage({path: lines(after)})
        assert repo.problems("caps", "--staged") == [("caps/on-demand", path, None)] * count


def test_a_size_that_is_configured_as_an_error_may_not_grow_at_all(repo):
    repo.commit({"a/SKILL.md": lines(600), ".lorelint.yaml": "severity: {caps/on-demand: error}"})
    repo.stage({"a/SKILL.md": lines(601)})
    assert repo.problems("caps", "--staged") == [("caps/on-demand", "a/SKILL.md", None)]


def test_the_cut_is_named_by_its_line_and_marked_for_that_agent_only(repo):
    text = ("x" * 999 + "\n") * 40
    repo.write({"AGENTS.md": text, ".claude/settings.json": "{}"})
    [found] = repo.check("caps")["diagnostics"]
    assert found["line"] == 33 and found["message"].endswith("Codex stops reading at line 33.")
    claude, codex = repo.lorelint("budget").out.split("\n\n")
    assert "cut off" not in claude and "cut off at line 33" in codex
    repo.write({"AGENTS.md": "<!-- lorelint-ignore caps/cut-off -->\n" + text})
    assert repo.problems("caps") == []


def test_a_file_over_its_cap_is_marked(repo):
    repo.write({"CLAUDE.md": lines(201), ".claude/rules/a.md": lines(200)})
    assert [file["over_caps"] for file in first_agent(repo)["files"]] == [["always_loaded_lines"], []]
    assert repo.lorelint("budget").out.count("over 200 lines") == 1


def test_descriptions_are_shown_in_tokens_and_one_that_is_cut_off_warns(repo):
    long = ".claude/skills/long/SKILL.md"
    repo.stage(
        {
            long: f"---\nname: long\ndescription: {'x' * 1000}\nwhen_to_use: {'y' * 536}\n---\n",
            ".claude/skills/hidden/SKILL.md": "---\ndescription: x\ndisable-model-invocation: true\n---\n",
            ".claude/agents/a.md": f"---\nname: a\ndescription: {'x' * 2000}\n---\n",
            "kit/.claude-plugin/plugin.json": "{}",
            "kit/commands/pr.md": "---\ndescription: Opens it\n---\n",
        }
    )
    claude = first_agent(repo)
    assert [
        (each["estimated_tokens"], each["plugin"], each["is_cut_off"]) for each in claude["descriptions"]
    ] == [
        (500, None, False),
        (384, None, True),
        (2, "kit", False),
    ]
    assert claude["estimated_tokens"] == 0 and "about 884 tokens" in repo.lorelint("budget").out
    assert repo.problems("caps", "--staged") == [("caps/cut-off", long, 3)]
    assert repo.lorelint("check", "caps", "--staged").code == 0


def test_a_costly_folder_that_moves_is_no_news(repo):
    repo.commit({**CAP, "a/CLAUDE.md": "x" * 8000, "a/x.py": "x = 1\n"})
    repo.git("mv", "a", "b")
    assert repo.problems("caps", "--staged") == []


def test_of_many_rules_the_largest_and_the_edited_one_are_named(repo):
    rules = {f".claude/rules/{size}.md": rule("a/**", size) for size in range(95, 105)}
    repo.commit({**CAP, **rules, "a/x.py": ""})
    repo.stage({".claude/rules/new.md": rule("a/**", 20)})
    [found] = repo.check("caps", "--staged")["diagnostics"]
    names = [each["path"].removeprefix(".claude/rules/") for each in (found, *found["related"])]
    assert names == ["104.md", "103.md", "102.md", "new.md"]


_FILES = {
    "CLAUDE.md": [None, "x" * 2000, "@notes.md\n"],
    "notes.md": [None, "x", "x" * 3000],
    "a/AGENTS.md": [None, "x" * 3000],
    "a/AGENTS.override.md": [None, "x"],
    ".claude/rules/one.md": [
        None,
        rule("a/**", 600),
        rule("'*.py'", 600),
        rule("b/**") + "@../../notes.md\n",
    ],
    ".claude/rules/two.md": [None, rule("a/**", 600), rule("b/**", 1100), "x" * 2000],
    "a/x.py": [None, "x = 1\n"],
    "b/x.py": [None, "x = 1\n"],
}
_CHOICES = {path: st.sampled_from(texts) for path, texts in _FILES.items()}


@settings(max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.fixed_dictionaries(_CHOICES), st.fixed_dictionaries({}, optional=_CHOICES))
def test_measuring_only_the_paths_that_a_change_concerns_finds_the_same(repo, before, edits):
    repo.write({**CAP, **dict.fromkeys(_FILES, ""), "a/y.go": "", "b/y.go": ""})
    repo.stage(before)
    repo.git("commit", "--allow-empty", "-m", "Before")
    repo.stage({path: text for path, text in edits.items() if text != before[path]})
    with mock.patch("lorelint.caps.change._may_cost_more", lambda run, context, paths: paths):
        expected = repo.check("caps", "--staged")["diagnostics"]
    assert repo.check("caps", "--staged")["diagnostics"] == expected
