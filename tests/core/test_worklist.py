"""`check PATH…`, diagnostics that share a cause, and what programs are told."""

import json

import pytest

from lorelint.diagnostic import Diagnostic
from tests.sandbox import numbered_lines

DEAD = "See [the guide](gone.md).\n"


@pytest.fixture
def three_docs(repo):
    repo.commit({"CLAUDE.md": DEAD, "api/CLAUDE.md": DEAD, "api-v2/AGENTS.md": DEAD, "api/app.py": ""})
    return repo


@pytest.mark.parametrize(
    ("args", "cwd", "paths"),
    [
        (["CLAUDE.md"], ".", ["CLAUDE.md"]),
        (["api/"], ".", ["api/CLAUDE.md"]),
        (["refs", "./api", "CLAUDE.md"], ".", ["CLAUDE.md", "api/CLAUDE.md"]),
        (["caps", "api"], ".", []),
        (["api/app.py"], ".", []),
        (["CLAUDE.md"], "api", ["api/CLAUDE.md"]),
        (["."], "api", ["api/CLAUDE.md"]),
        ([".."], "api", ["CLAUDE.md", "api-v2/AGENTS.md", "api/CLAUDE.md"]),
    ],
)
def test_paths_narrow_the_report(three_docs, args, cwd, paths):
    assert [path for _, path, _ in three_docs.problems(*args, cwd=cwd)] == paths


def test_a_path_may_follow_a_flag(three_docs):
    assert three_docs.problems("refs", "--all", "api") == [("refs/link", "api/CLAUDE.md", 1)]


def test_a_symlink_stands_for_its_file(repo):
    repo.symlink("CLAUDE.md", "AGENTS.md")
    repo.commit({"AGENTS.md": DEAD})
    assert repo.problems("CLAUDE.md") == [("refs/link", "AGENTS.md", 1)]


def test_a_check_outranks_a_folder_of_its_name(repo):
    repo.commit({"refs/CLAUDE.md": numbered_lines(600), "CLAUDE.md": DEAD})
    assert [path for _, path, _ in repo.problems("refs")] == ["CLAUDE.md"]
    assert [path for _, path, _ in repo.problems("./refs")] == ["refs/CLAUDE.md"]


@pytest.mark.parametrize(("typed", "said"), [("docs/none.md", "no such file"), ("../x", "outside the repo")])
def test_a_mistyped_path_never_passes(three_docs, typed, said):
    outcome = three_docs.lorelint("check", typed)
    assert outcome.code == 2 and said in outcome.err


def test_only_the_named_file_is_fixed(repo):
    repo.commit({"CLAUDE.md": "See `src/a.py`.\n", "AGENTS.md": "Read `src/a.py`.\n", "src/a.py": "x = 1\n"})
    repo.git("mv", "src/a.py", "src/b.py")
    repo.lorelint("check", "--staged", "--fix", "AGENTS.md")
    assert (repo.read("CLAUDE.md"), repo.read("AGENTS.md")) == ("See `src/a.py`.\n", "Read `src/b.py`.\n")


def test_the_baseline_of_other_files_is_not_called_needless(three_docs):
    three_docs.lorelint("baseline")
    assert three_docs.check("api")["notes"] == [
        "1 known problem is in .lorelint-baseline.json. `--no-baseline` shows all."
    ]


def test_one_cause_is_one_item(repo, monkeypatch):
    def found(line, cause, hint):
        message = f"Line {line} broke in abc."
        return Diagnostic("refs/path", "CLAUDE.md", line, message, hint, cause=cause, brief=f"Line {line}.")

    diagnostics = [found(1, "a", "Mend."), found(2, "", ""), found(3, "a", "Mend."), found(4, "a", "Fix.")]
    monkeypatch.setattr("lorelint.refs.check.check", lambda run: diagnostics)
    repo.commit({"CLAUDE.md": "Text.\n"})
    assert repo.lorelint("check").out.split("\n")[:7] == [
        "CLAUDE.md:1: error refs/path Line 1 broke in abc.",
        "    Mend.",
        "    2 more places have the same cause:",
        "    CLAUDE.md:3: error refs/path Line 3.",
        "    CLAUDE.md:4: error refs/path Line 4.",
        "        Fix.",
        "CLAUDE.md:2: error refs/path Line 2 broke in abc.",
    ]


def test_a_program_can_apply_the_fix(repo):
    line = "Größe: see `src/a.py` first."
    repo.commit({"CLAUDE.md": f"# Guide\n\n{line}\n", "src/a.py": "x = 1\n"})
    repo.git("mv", "src/a.py", "src/b.py")
    (found,) = repo.check("--staged")["diagnostics"]
    (edit,) = found["fix"]["edits"]
    assert edit["line"] == 3
    mended = line[: edit["column"] - 1] + edit["replacement"] + line[edit["end_column"] - 1 :]
    assert mended == "Größe: see `src/b.py` first."


def test_gitlab_tells_repeats_apart_and_follows_moved_lines(repo):
    def issues():
        return json.loads(repo.lorelint("check", "--format", "gitlab").out)

    repo.commit({"CLAUDE.md": f"{DEAD}\nOr [it](gone.md).\n"})
    first, second = issues()
    assert (first["check_name"], first["severity"]) == ("refs/link", "major")
    assert first["location"] == {"path": "CLAUDE.md", "lines": {"begin": 1}}
    assert "gone.md" in first["description"] and first["fingerprint"] != second["fingerprint"]
    repo.commit({"CLAUDE.md": "# Guide\n\n" + repo.read("CLAUDE.md")})
    assert [each["fingerprint"] for each in issues()] == [first["fingerprint"], second["fingerprint"]]


def test_gitlab_gets_an_empty_list_for_a_clean_repo(repo):
    repo.commit({"CLAUDE.md": "Text.\n"})
    assert repo.lorelint("check", "--format", "gitlab")[:2] == (0, "[]\n")
