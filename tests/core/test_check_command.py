import pytest

from tests.sandbox import Sandbox
from tests.sandbox import numbered_lines as lines


@pytest.fixture
def three_scopes(repo):
    """Each scope has a different file to report."""
    repo.commit()
    repo.commit({"CLAUDE.md": lines(201)})
    repo.stage({"AGENTS.md": lines(202)})
    repo.write({"GEMINI.md": lines(203)})
    return repo


@pytest.mark.parametrize(
    ("env", "paths", "flag"),
    [
        ({"GIT_INDEX_FILE": ".git/index"}, ["AGENTS.md"], "--staged"),
        ({"PRE_COMMIT_FROM_REF": "HEAD~", "PRE_COMMIT_TO_REF": "HEAD"}, ["CLAUDE.md"], "--base 'HEAD~'"),
        ({}, ["AGENTS.md", "CLAUDE.md", "GEMINI.md"], "--all"),
    ],
)
def test_scope_comes_from_the_environment_and_is_named_on_failure(three_scopes, env, paths, flag):
    assert [path for _, path, _ in three_scopes.problems("caps", env=env)] == paths
    outcome = three_scopes.lorelint("check", "caps", env=env)
    assert outcome.code == 1 and outcome.out.endswith(f"To repeat: lorelint check caps {flag}\n")


def test_json_shape_from_a_sub_folder(repo):
    repo.write({"CLAUDE.md": lines(201), "src/app.py": ""})
    result = repo.check("caps", cwd="src")
    [diagnostic] = result.pop("diagnostics")
    assert result == {"version": 1, "notes": []}
    assert " ".join(diagnostic) == "rule severity path line message hint related column end_column cause fix"
    assert diagnostic["path"] == "CLAUDE.md"


def test_warnings_fail_only_under_strict(repo):
    repo.write({"pkg/CLAUDE.md": lines(501)})
    assert [repo.lorelint("check", "caps", *flags).code for flags in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("comment", "is_silenced"),
    [
        ("<!-- lorelint-ignore caps/always-loaded -->", True),
        ("<!-- lorelint-ignore caps -- agreed in review -->", True),
        ("<!-- lorelint-ignore caps/bytes -->", False),
        ("`<!-- lorelint-ignore caps/always-loaded -->`", False),
    ],
)
def test_ignore_comment(repo, comment, is_silenced):
    repo.write({"CLAUDE.md": f"{comment}\n\n{lines(201)}"})
    assert (repo.problems("caps") == []) == is_silenced


def test_unreadable_file_is_one_diagnostic_and_the_rest_are_checked(repo):
    repo.stage({"CLAUDE.md": "ok\ncafé\n".encode("cp1252"), "AGENTS.md": lines(201)})
    expected = [("caps/always-loaded", "AGENTS.md", None), ("caps/unreadable", "CLAUDE.md", None)]
    assert repo.problems("--staged") == repo.problems("--all") == expected
    repo.commit()
    repo.stage({"app.py": "x\n"})
    assert repo.lorelint("check", "--staged") == (0, "", "")


def test_a_crashed_check_is_never_green_and_the_others_still_run(repo, monkeypatch):
    monkeypatch.setattr("lorelint.index.check.check", lambda run: 1 / 0)
    repo.write({"CLAUDE.md": lines(201)})
    outcome = repo.lorelint("check")
    assert outcome.code == 3 and "index crashed" in outcome.out and "caps/always-loaded" in outcome.out


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["check", "imutable"], 2, "Did you mean `immutable`?"),
        (["check", "--all", "--staged"], 2, "not allowed with"),
        (["check", "--reference-date", "soon"], 2, "YYYY-MM-DD"),
        (["check", "--base", "nowhere"], 3, "git fetch origin nowhere:nowhere"),
        (["chek"], 2, "invalid choice"),
    ],
)
def test_bad_usage(repo, args, code, cause):
    repo.commit()
    outcome = repo.lorelint(*args)
    assert outcome.code == code and cause in outcome.err


def test_outside_a_repository(tmp_path):
    outcome = Sandbox(tmp_path).lorelint("check", env={"LC_ALL": "C"})
    assert outcome.code == 2 and "not a git repository" in outcome.err


@pytest.mark.parametrize(
    ("comment", "silences"),
    [
        ("caps/always-loaded -- 250 > 200 is agreed", True),
        ("refs/path, caps/always-loaded--agreed", True),
        ("refs/path as the caps are generated", False),
    ],
)
def test_the_reason_in_an_ignore_comment_is_only_a_reason(repo, comment, silences):
    repo.write({"CLAUDE.md": f"<!-- lorelint-ignore {comment} -->\n\n" + "- Point\n" * 250})
    assert repo.problems("caps") == ([] if silences else [("caps/always-loaded", "CLAUDE.md", None)])
