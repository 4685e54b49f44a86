"""A commit or a pull request hears of what it broke, and of nothing else."""

import sys

import pytest

from tests.refs.helpers import DOC, diagnostics, files, found, gone, messages, move

RESEARCH = "thoughts/shared/research"


@pytest.fixture
def base(repo):
    repo.commit(
        {
            **files("src/a.py", "src/b.py", "src/old.py"),
            DOC: "See `src/a.py`.\n\n`src/old.py` and [x](none.md).\n",
        }
    )
    repo.commit(gone("src/old.py"))
    repo.git("switch", "-qc", "work")
    return repo


def test_old_debt_is_left_to_all(base):
    base.stage({DOC: "# Title\n\n" + base.read(DOC), **gone("src/b.py")})
    assert found(base, "--staged") == []
    base.commit()
    assert found(base, "--base", "main") == []
    assert found(base) == ["error link CLAUDE.md:5", "error path CLAUDE.md:5"]


def test_a_renamed_doc_keeps_its_old_debt(base):
    move(base, DOC, "AGENTS.md")
    assert found(base, "--staged") == []


def test_a_second_copy_of_a_dead_link_is_new(base):
    base.stage({DOC: "Also [y](none.md).\n\n" + base.read(DOC)})
    assert found(base, "--staged") == ["error link CLAUDE.md:1"]


def test_mending_the_doc_in_the_same_commit_passes(base):
    base.stage({**gone("src/a.py"), DOC: base.read(DOC).replace("src/a.py", "src/b.py")})
    assert found(base, "--staged") == []


def test_an_unstaged_mend_does_not(base):
    base.stage(gone("src/a.py"))
    base.write({DOC: ""})
    assert found(base, "--staged") == ["error path CLAUDE.md:1"]


def test_a_branch_is_told_which_of_its_commits_did_it(base):
    removal = base.commit(gone("src/a.py"))
    base.commit(files("src/c.py"))
    assert found(base, "--base", "main") == ["error path CLAUDE.md:1"]
    assert removal[:7] in messages(base, "--base", "main")[0]


def test_a_branch_that_breaks_its_own_new_line(base):
    base.commit({**files("src/c.py"), "AGENTS.md": "See `src/c.py`.\n"})
    move(base, "src/c.py", "src/d.py")
    base.commit()
    assert found(base, "--base", "main") == ["error path AGENTS.md:1"]


def test_a_merge_is_told_only_what_neither_side_had(base):
    base.commit({"AGENTS.md": "See `src/b.py`.\n"})
    base.git("switch", "-q", "main")
    base.commit(gone("src/a.py", "src/b.py"))
    base.git("switch", "-q", "work")
    base.git("merge", "--no-commit", "main")
    assert found(base, "--staged") == ["error path AGENTS.md:1"]


def test_a_shallow_clone_still_proves_what_the_change_removes(base, tmp_path):
    clone = base.clone(tmp_path / "clone", "--depth=1")
    clone.stage(gone("src/a.py"))
    assert found(clone, "--staged") == ["error path CLAUDE.md:1"]


def test_a_pull_requests_merge_commit_at_depth_two(base, tmp_path):
    base.commit(gone("src/a.py"))
    base.commit({"AGENTS.md": "Other branches have `src/a.py`.\n"})
    base.git("switch", "-q", "main")
    base.git("merge", "-q", "--no-ff", "work", "-m", "Merge")
    assert found(base.clone(tmp_path / "clone", "--depth=2"), "--base", "HEAD^1") == [
        "error path CLAUDE.md:1"
    ]


def test_source_docs_give_one_short_warning_and_only_to_the_change(repo):
    texts = [
        "See `src/a.py:3`.\n",
        "See [it](../../../src/a.py) and b.py.\n",
        "See `src/kept.py`, [x](none.md).\n",
    ]
    docs = {f"{RESEARCH}/{number}.md": text for number, text in enumerate(texts)}
    repo.commit({**files("src/a.py", "src/b.py", "src/kept.py"), **docs})
    repo.stage(gone("src/a.py", "src/b.py"))
    (warning,) = diagnostics(repo, "--staged", "--fix")
    assert (warning["rule"], warning["severity"]) == ("refs/sealed", "warning")
    assert warning["message"] == "This change takes away `src/a.py` and 1 other path, cited in 2 source docs."
    assert repo.git("diff") == ""
    repo.commit()
    assert found(repo) == []


def test_a_code_only_commit_loads_no_parser(base):
    base.stage({"src/a.py": "def other():\n    pass\n"})
    outcome = base.run(sys.executable, "-X", "importtime", "-m", "lorelint", "check", "refs", "--staged")
    loaded = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert "lorelint.diagnostic" in loaded
    assert loaded.isdisjoint({"pyromark", "yaml", "git", "bracex", "dataclasses"})


@pytest.mark.parametrize("scope", ["--all", "--staged"])
def test_git_processes_do_not_grow_with_the_docs(repo, tmp_path, scope):
    def processes(count):
        names = [f"src/m{count}_{number}.py" for number in range(count)]
        for name in names[:3]:
            repo.commit({**files(name), f".claude/rules/{name}.md": f"See `{name}`.\n"})
        repo.commit({**files(*names), **{f".claude/rules/{name}.md": f"See `{name}`.\n" for name in names}})
        repo.stage(gone(*names))
        (traces := tmp_path / f"traces{count}").mkdir()
        problems = repo.problems(
            "refs", scope, env={"GIT_TRACE2_EVENT": str(traces), "LORELINT_NO_CACHE": "1"}
        )
        assert len(problems) >= count
        repo.commit()
        return len(list(traces.iterdir()))

    assert processes(12) >= processes(80)


def test_a_doc_that_git_takes_for_binary_is_still_searched(base):
    base.commit({".gitattributes": "*.md binary\n"})
    base.stage(gone("src/a.py"))
    assert found(base, "--staged") == ["error path CLAUDE.md:1"]


def test_a_false_line_that_a_change_copies_is_its_own_doing(base):
    base.stage({".claude/rules/more.md": "Also [x](none.md).\n"})
    assert found(base, "--staged") == ["error link .claude/rules/more.md:1"]


def test_links_into_a_submodule_move_and_go_with_it(repo, tmp_path):
    inner = type(repo).init(tmp_path / "inner")
    inner.commit({"guide.md": "# Guide\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", str(inner.path), "ext")
    repo.commit({DOC: "Read [the guide](ext/guide.md).\n\n@ext/guide.md\n"})
    broken = ["error link CLAUDE.md:1", "error import CLAUDE.md:3"]
    repo.git("mv", "ext", "lib")
    assert found(repo, "--staged") == broken
    repo.lorelint("check", "refs", "--staged", "--fix")
    assert repo.read(DOC) == "Read [the guide](lib/guide.md).\n\n@lib/guide.md\n"
    repo.commit()
    repo.git("rm", "--quiet", "lib")
    assert found(repo, "--staged") == broken
    repo.commit()
    assert found(repo, "--base", "HEAD~") == found(repo) == broken


def test_an_old_file_that_git_cannot_read_loses_only_its_own_proof(repo):
    repo.commit({**files("src/a.py", "src/b.py"), DOC: "See `src/a.py` and `src/b.py:3`.\n"})
    oid = repo.git("rev-parse", "HEAD:src/b.py")
    repo.commit({**gone("src/a.py"), "src/b.py": "first = 1\n" + repo.read("src/b.py")})
    blob = repo.path / ".git/objects" / oid[:2] / oid[2:]
    hidden = blob.rename(repo.path / ".git/hidden")
    for _ in range(2):
        report = repo.check("refs", "--all")
        assert [each["rule"] for each in report["diagnostics"]] == ["refs/path"]
        assert [note[:30] for note in report["notes"]] == ["git cannot read some old files"]
    assert repo.lorelint("baseline").code == 0
    (repo.path / ".lorelint-baseline.json").unlink()
    hidden.rename(blob)
    assert found(repo) == ["warning line CLAUDE.md:1", "error path CLAUDE.md:1"]
