"""Real `git commit`s, through the real pre-commit."""

import hashlib

import pytest

from tests.hook_repo import PRE_COMMIT
from tests.sandbox import Sandbox, numbered_lines

DOC = "thoughts/shared/research/2026-01-05-cache.md"
NEW_DOC = "thoughts/shared/research/2026-02-01-queue.md"
INDEX = "thoughts/shared/research/INDEX.md"
TEXT = "# Cache\n\nEntries expire after a minute.\n"
REWRITTEN = TEXT.replace("a minute", "an hour")


@pytest.fixture
def project(repo, hook_repo):
    hook_repo.install(repo, "lorelint")
    repo.write({DOC: TEXT, "app.py": "x = 1\n", "CLAUDE.md": "# App\n"})
    repo.lorelint("index")
    repo.commit()
    return repo


def git_commit(repo, *args, env=None):
    """The exit code and all that the user sees."""
    outcome = repo.run("git", "commit", "--message", "Work", *args, env=env)
    return outcome.code, outcome.out + outcome.err


def assert_refused(repo, rule, *args):
    head = repo.git("rev-parse", "HEAD")
    code, output = git_commit(repo, *args)
    assert (code, repo.git("rev-parse", "HEAD")) == (1, head), output
    assert f"error {rule}" in output
    return output


def assert_accepted(repo, *args, env=None):
    code, output = git_commit(repo, *args, env=env)
    assert code == 0 and "Passed" in output, output
    return output


def source_doc_hashes(repo):
    docs = (path for path in (repo.path / "thoughts").rglob("*.md") if path.name != "INDEX.md")
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in docs}


def test_code_only_commit_passes_without_a_word(project):
    project.stage({"app.py": "x = 2\n"})
    output = assert_accepted(project)
    assert "note:" not in output and "warning" not in output


def test_cap_refuses_then_accepts(project):
    project.stage({"CLAUDE.md": numbered_lines(201)})
    assert "201 lines; the cap is 200" in assert_refused(project, "caps/always-loaded")
    project.stage({"CLAUDE.md": numbered_lines(200)})
    assert_accepted(project)


def test_warning_is_shown_though_the_commit_passes(project):
    project.stage({"pkg/CLAUDE.md": numbered_lines(501)})
    assert "warning caps/on-demand" in assert_accepted(project)


def test_new_doc_regenerates_the_index_and_changes_no_source_doc(project):
    project.stage({NEW_DOC: "# Queue\r\n"})
    project.write({"thoughts/shared/research/scratch.md": "# Scratch\n"})
    hashes = source_doc_hashes(project)

    assert f"git add {INDEX}" in assert_refused(project, "index/outdated")
    assert_refused(project, "index/outdated")
    project.git("add", INDEX)
    assert_accepted(project)

    assert "[Queue]" in project.git("show", f"HEAD:{INDEX}") and "Scratch" not in project.read(INDEX)
    assert project.run(*PRE_COMMIT, "run", "--all-files").code == 0
    assert source_doc_hashes(project) == hashes


def test_commit_all_sees_unstaged_edits(project):
    project.write({DOC: REWRITTEN})
    assert_refused(project, "immutable/edited", "--all")


def test_commit_path_judges_only_that_path(project):
    project.stage({DOC: REWRITTEN})
    project.write({"app.py": "x = 2\n"})
    assert_accepted(project, "app.py")
    assert_refused(project, "immutable/edited", DOC)


def test_commit_path_is_told_to_name_the_index(project):
    project.stage({NEW_DOC: "# Queue\n"})
    assert "add it to the paths of your `git commit`" in assert_refused(project, "index/outdated", NEW_DOC)
    project.git("add", INDEX)
    assert_accepted(project, NEW_DOC, INDEX)


def test_amend_may_edit_a_doc_born_on_the_branch_but_not_a_sealed_one(project):
    project.git("switch", "--quiet", "--create", "feature")
    project.write({NEW_DOC: "# Queue\n\nFirst try.\n"})
    project.lorelint("index")
    project.commit()
    project.stage({NEW_DOC: "# Queue\n\nSecond try.\n"})
    assert_accepted(project, "--amend")
    project.stage({DOC: REWRITTEN})
    assert_refused(project, "immutable/edited", "--amend")


def test_deletion_only_commit(project):
    project.git("rm", "--quiet", DOC)
    assert DOC in assert_refused(project, "immutable/removed")


def test_amendment_passes_locally_and_on_the_branch(project):
    project.git("switch", "--quiet", "--create", "feature")
    project.stage({DOC: REWRITTEN})
    assert_accepted(project, "--message", f"Lore-Amend: {DOC}: wrong unit", env={"LORELINT_AMEND": "1"})
    assert project.run(*PRE_COMMIT, "run", "--from-ref", "main", "--to-ref", "HEAD").code == 0
    project.git("commit", "--quiet", "--amend", "--no-verify", "--message", "No record")
    for scope in (["--from-ref", "main", "--to-ref", "HEAD"], ["--all-files"]):
        outcome = project.run(*PRE_COMMIT, "run", *scope)
        assert outcome.code == 1 and "immutable/edited" in outcome.out


def test_merge_brings_in_mains_edit_but_allows_none_of_its_own(project):
    project.git("branch", "feature")
    project.commit({DOC: REWRITTEN, "app.py": "x = 2\n"})
    project.git("switch", "--quiet", "feature")
    project.commit({"app.py": "x = 3\n"})
    assert project.run("git", "merge", "main").code == 1
    project.stage({"app.py": "x = 4\n", DOC: REWRITTEN + "Typed during the merge.\n"})
    assert_refused(project, "immutable/edited")
    project.stage({DOC: REWRITTEN})
    assert_accepted(project)


def test_clean_merge_passes_the_pre_merge_commit_stage(project):
    project.git("branch", "feature")
    project.commit({DOC: REWRITTEN, "CLAUDE.md": numbered_lines(300)})
    project.git("switch", "--quiet", "feature")
    project.commit({"app.py": "x = 3\n"})
    outcome = project.run("git", "merge", "--no-edit", "main")
    assert outcome.code == 0 and "Passed" in outcome.out + outcome.err, outcome


def test_linked_worktree(project, tmp_path):
    project.git("worktree", "add", "--quiet", "-b", "feature", str(tmp_path / "linked"))
    linked = Sandbox(tmp_path / "linked")
    linked.env = project.env
    linked.stage({DOC: REWRITTEN})
    assert_refused(linked, "immutable/edited")
    linked.stage({DOC: TEXT, NEW_DOC: "# Queue\n"})
    assert_refused(linked, "index/outdated")
    assert_accepted(linked, "--all")
    assert "Queue" in linked.read(INDEX) and "Queue" not in project.read(INDEX)


def test_first_commit_fails_until_the_new_index_is_staged(repo, hook_repo):
    hook_repo.install(repo, "lorelint")
    repo.stage({DOC: TEXT})
    code, output = git_commit(repo)
    assert code == 1 and f"git add {INDEX}" in output
    repo.git("add", INDEX)
    assert_accepted(repo)


def test_each_single_hook_runs_only_its_check(project, hook_repo):
    checks = ("caps", "immutable", "index", "refs", "duplicates", "harvest")
    hook_repo.install(project, *(f"lorelint-{check}" for check in checks))
    project.stage({DOC: REWRITTEN, "CLAUDE.md": numbered_lines(201)})
    _, output = git_commit(project)
    verdicts = {line.split(".")[0]: line.rsplit(".")[-1] for line in output.splitlines() if "......" in line}
    assert verdicts == {f"lorelint-{each}": "Failed" if each in checks[:2] else "Passed" for each in checks}


def test_the_loading_hook_refuses_a_commit_that_leaves_a_symlink_dangling(repo, hook_repo):
    hook_repo.install(repo, "lorelint-loading")
    repo.symlink("CLAUDE.md", "AGENTS.md")
    repo.commit({"AGENTS.md": "Ship small.\n"})
    repo.git("mv", "AGENTS.md", "GUIDE.md")
    assert_refused(repo, "loading/symlink")
