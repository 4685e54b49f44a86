"""A pull request's files are a stranger's input."""

import pytest

from tests.sandbox import numbered_lines as lines

FOLDER = "thoughts/shared/research"


@pytest.mark.parametrize("scope", ["--staged", "--all"])
def test_tracked_symlink_out_of_the_repo_is_not_read(repo, tmp_path, scope):
    (tmp_path / "private.md").write_text(lines(300))
    repo.symlink("CLAUDE.md", "../private.md")
    repo.stage()
    result = repo.check(scope)
    assert result["diagnostics"] == [] and "leaves the repo" in result["notes"][0]


def test_untracked_symlink_is_the_users_own_choice(repo, tmp_path):
    (tmp_path / "private.md").write_text(lines(300))
    repo.symlink("CLAUDE.md", "../private.md")
    assert repo.problems("caps") == [("caps/always-loaded", "CLAUDE.md", None)]


@pytest.mark.parametrize("target", ["../../../../private.md", "a.md", "../../../.git/config"])
def test_index_is_never_written_through_a_symlink(repo, tmp_path, target):
    (tmp_path / "private.md").write_text("")
    repo.symlink(f"{FOLDER}/INDEX.md", target)
    repo.commit({f"{FOLDER}/a.md": "# A\n"})
    before = repo.read(f"{FOLDER}/INDEX.md")
    for command in (["check", "--all", "--fix"], ["index"], ["index", "--force"]):
        repo.lorelint(*command)
    assert repo.read(f"{FOLDER}/INDEX.md") == before


def test_collection_behind_a_tracked_symlink_is_left_alone(repo, tmp_path):
    outside = tmp_path / "notes/shared/research"
    outside.mkdir(parents=True)
    (outside / "a.md").write_text("# A\n")
    repo.symlink("thoughts", tmp_path / "notes")
    repo.commit()
    assert "leaves the repo" in repo.lorelint("index").err
    assert [path.name for path in outside.iterdir()] == ["a.md"]


@pytest.mark.parametrize("output_format", ["text", "github"])
def test_a_file_name_is_no_terminal_or_workflow_command(repo, output_format):
    repo.write({".claude/rules/a\n::error::x\x1b[2J.md": lines(201)})
    out = repo.lorelint("check", "caps", "--format", output_format).out
    assert "always-loaded" in out and "\x1b" not in out
    assert not any(line.lstrip().startswith("::error::") for line in out.splitlines())


@pytest.mark.parametrize("command", ["check", "index", "contradictions --dry-run"])
def test_a_repo_that_git_refuses_is_no_plain_folder(repo, command):
    repo.commit({".gitignore": "thoughts/\n", f"{FOLDER}/a.md": "# A\n"})
    outcome = repo.lorelint(*command.split(), env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (outcome.code, outcome.out) == (3, "") and "safe.directory" in outcome.err
