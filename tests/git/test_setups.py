"""The same verdict, and no lost text, however git is set up."""

import os
import shlex
import shutil

import pytest

from lorelint import files
from lorelint.errors import UsageError
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.ids import make_id
from lorelint.knowledge.project import Project
from tests.sandbox import Sandbox, numbered_lines

RESEARCH = "thoughts/shared/research"
DOC = f"{RESEARCH}/2026-01-02-cache.md"
LOG = ".claude/CONTRADICTIONS.md"
DEFINITION = "def load_plan():\n    pass\n"
CITING = "Plans are read by `load_plan()`. See [the guide](docs/guide.md).\n"


def rules(repo, *args, **options):
    return [rule for rule, _, _ in repo.problems(*args, **options)]


@pytest.fixture
def cited(repo):
    repo.commit(
        {"CLAUDE.md": CITING, "src/a.py": DEFINITION, "docs/guide.md": "# Guide\n", "app/b.py": "b = 1\n"}
    )
    return repo


@pytest.mark.parametrize("mode", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_a_pathspec_mode_changes_nothing(cited, mode):
    cited.stage({"src/a.py": "x = 1\n", "docs/guide.md": None})
    found = rules(cited, "refs", "--staged", env={f"GIT_{mode}_PATHSPECS": "1"})
    assert found == ["refs/link", "refs/symbol"]


@pytest.mark.parametrize("is_inside_another", [False, True])
@pytest.mark.parametrize("cwd", [".", "app"])
def test_git_dir_with_core_worktree(cited, tmp_path, cwd, is_inside_another):
    cited.stage({"docs/guide.md": None})
    cited.git("config", "core.worktree", str(cited.path))
    (cited.path / ".git").rename(tmp_path / "store.git")
    if is_inside_another:
        Sandbox(tmp_path).git("init", "--quiet")
    env = {"GIT_DIR": "../store.git" if cwd == "." else "../../store.git"}
    assert rules(cited, "refs", "--staged", env=env, cwd=cwd) == ["refs/link"]


@pytest.mark.parametrize("variant", ["plain", "deleted", "split"])
def test_a_file_that_is_only_intended_is_not_in_the_commit(cited, variant):
    cited.write({"new.py": "x = 1\n", "empty.py": "", "CLAUDE.md": "See [a](new.py).\nSee [b](empty.py).\n"})
    cited.git("add", "CLAUDE.md", "empty.py")
    cited.git("add", "--intent-to-add", "new.py")
    if variant == "deleted":
        cited.write({"new.py": None})
    elif variant == "split":
        cited.git("update-index", "--split-index")
    assert cited.problems("refs", "--staged") == [("refs/link", "CLAUDE.md", 1)]


@pytest.mark.parametrize(
    ("attribute", "clean", "smudge"),
    [("filter=f", "gzip -n", "gzip -d"), ("ident", "cat", "cat")],
)
def test_filtered_docs_are_judged_by_their_text(repo, attribute, clean, smudge):
    repo.git("config", "filter.f.clean", clean)
    repo.git("config", "filter.f.smudge", smudge)
    text = "---\nstatus: complete\n---\n# Cache\n\n$Id$\n"
    repo.commit(
        {".gitattributes": f"*.md {attribute}\n", DOC: text, "CLAUDE.md": "See [a](a.py).\n", "a.py": ""}
    )
    if attribute == "ident":
        repo.write({DOC: None})
        repo.git("restore", DOC)
    assert rules(repo, "immutable", "refs", "--all") == []
    repo.stage({DOC: repo.read(DOC).replace("complete", "superseded")})
    assert rules(repo, "immutable", "--staged") == rules(repo, "immutable", "--all") == []
    repo.stage({DOC: repo.read(DOC).replace("Cache", "Queue"), "a.py": None})
    expected = ["refs/link", "immutable/edited"]
    assert (
        rules(repo, "immutable", "refs", "--staged") == rules(repo, "immutable", "refs", "--all") == expected
    )


def test_a_filter_that_drops_text_has_not_edited_the_doc(repo):
    repo.git("config", "filter.f.clean", "grep -v Private")
    repo.commit({".gitattributes": "*.md filter=f\n", DOC: "# Cache\n\nPrivate\n"})
    assert rules(repo, "immutable", "--all") == []


def leave_out(repo, way):
    """Takes LOG off the disk, and leaves it in git."""
    if way == "cone":
        repo.git("sparse-checkout", "set", "--sparse-index", "app")
    elif way == "no-cone":
        repo.git("sparse-checkout", "set", "--no-cone", "/app/", "/CLAUDE.md")
    else:
        if way == "skip-worktree":
            repo.git("update-index", "--skip-worktree", LOG)
        repo.write({LOG: None})


@pytest.mark.parametrize("way", ["cone", "no-cone", "skip-worktree", "deleted"])
def test_a_file_that_only_git_has_is_refused_with_the_command_that_brings_it(cited, way):
    cited.commit({LOG: "- Old entry\n"})
    leave_out(cited, way)
    project = Project.on_disk(WorkTree(Repo(cited.path)))
    assert project.exists(LOG)
    with pytest.raises(UsageError, match="git has it") as refusal:
        project.append(LOG, "- New entry\n")
    assert not (cited.path / LOG).exists()
    for command in str(refusal.value).split("`")[1].split(" && "):
        cited.git(*shlex.split(command)[1:])
    Project.on_disk(WorkTree(Repo(cited.path))).append(LOG, "- New entry\n")
    assert cited.read(LOG) == "- Old entry\n- New entry\n"


def test_init_keeps_what_a_sparse_checkout_leaves_out(cited):
    kept = {".lorelint.yaml": "exclude: [old]\n", ".github/workflows/lorelint.yml": "# Ours\n"}
    cited.commit(kept)
    leave_out(cited, "no-cone")
    cited.lorelint("init", "--yes", "--github", "--repo-url", "https://example.invalid/a/b", "--rev", "v1")
    assert [path for path in kept if (cited.path / path).exists()] == []


@pytest.mark.parametrize("way", ["cone", "no-cone"])
def test_a_sparse_checkout_gets_the_same_verdict(cited, way):
    dead = "See [it](gone.md).\n"
    cited.commit(
        {".lorelint.yaml": "exclude: [old]\n", "old/CLAUDE.md": dead, "src/CLAUDE.md": dead, DOC: "# A\n"}
    )
    cited.commit({"src/a.py": None, "src/plans.py": f"{numbered_lines(9)}{DEFINITION}"})
    whole = cited.problems("--all")
    assert ("refs/link", "src/CLAUDE.md", 1) in whole
    leave_out(cited, way)
    assert cited.problems("--all") == whole


def test_a_fix_is_not_written_outside_the_checkout(cited):
    cited.commit({"src/CLAUDE.md": "See [it](../docs/guide.md).\n"})
    cited.git("mv", "docs/guide.md", "docs/manual.md")
    cited.commit()
    leave_out(cited, "cone")
    assert any(
        "git sparse-checkout add src" in note for note in cited.check("refs", "--all", "--fix")["notes"]
    )
    assert "manual.md" in cited.read("CLAUDE.md")
    assert not (cited.path / "src").exists()


@pytest.mark.parametrize("scope", ["--staged", "--all"])
def test_a_sparse_partial_clone_works_offline(cited, tmp_path, scope):
    cited.git("config", "uploadpack.allowFilter", "true")
    cited.symlink("src/CLAUDE.md", "AGENTS.md")
    cited.commit(
        {"src/AGENTS.md": "# Source\n", "top.py": DEFINITION.replace("load", "save"), "gone.md": "# A\n"}
    )
    cited.commit({"CLAUDE.md": CITING + "See [it](gone.md), and call `save_plan()`.\n"})
    clone = cited.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    clone.stage({"top.py": "", "gone.md": None})
    found = clone.check("refs", "immutable", scope)["diagnostics"]
    assert [(each["rule"], each["line"]) for each in found if each["severity"] == "error"] == [
        ("refs/link", 2)
    ]


def test_a_path_on_another_drive_stays_absolute(monkeypatch, tmp_path):
    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr("os.path.relpath", across_drives)
    assert files.relative_path(str(tmp_path / "a.md")) == (tmp_path / "a.md").as_posix()


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@pytest.fixture(params=[pytest.param(name, marks=needs(name)) for name in ("git-lfs", "git-crypt")])
def stored_elsewhere(repo, request):
    """Every doc goes through the real filter."""
    is_lfs = request.param == "git-lfs"
    repo.git(*(["lfs", "install", "--local", "--skip-repo"] if is_lfs else ["crypt", "init"]))
    repo.stage(
        {
            ".gitattributes": f"*.md filter={'lfs' if is_lfs else 'git-crypt'}\n",
            "CLAUDE.md": "See [the guide](guide.md).\n",
            "guide.md": "# Guide\n",
            DOC: "---\nstatus: complete\n---\n# Cache\n",
            LOG: "- Old entry\n",
        }
    )
    repo.lorelint("index")
    repo.commit()
    return repo


def test_the_hook_reads_the_text_behind_a_real_filter(stored_elsewhere):
    repo = stored_elsewhere
    repo.stage({DOC: repo.read(DOC).replace("complete", "superseded")})
    assert rules(repo, "immutable", "--staged") == []
    repo.stage({DOC: repo.read(DOC).replace("Cache", "Queue"), "guide.md": None})
    assert rules(repo, "immutable", "refs", "--staged") == ["refs/link", "immutable/edited"]


def test_a_clone_without_the_text_skips_it_and_adds_nothing_to_it(stored_elsewhere, tmp_path):
    clone = stored_elsewhere.clone(tmp_path / "clone")
    result = clone.check("--all")
    assert result["diagnostics"] == []
    assert any(note.startswith("CLAUDE.md was not checked") for note in result["notes"])
    outcome = clone.lorelint("contradictions", "--dismiss", make_id("a"), "--reason", "Both hold.")
    assert "in this clone; run `git" in outcome.err
    assert clone.git("status", "--short") == ""


def test_a_doc_is_read_once_its_filter_works(repo):
    repo.git("config", "filter.f.clean", "gzip -n")
    repo.commit({".gitattributes": "*.md filter=f\n"})
    repo.stage({"CLAUDE.md": numbered_lines(300)})
    assert rules(repo, "caps", "--staged") == ["caps/unreadable"]
    repo.git("config", "filter.f.smudge", "gzip -d")
    assert rules(repo, "caps", "--staged") == ["caps/always-loaded"]


def offline_clone(repo, path, kind):
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(path, f"--filter={kind}")
    clone.git("remote", "set-url", "origin", str(path / "gone"))
    return clone


def test_a_treeless_clone_loses_only_what_needs_history(cited, tmp_path):
    cited.commit({"src/a.py": None, DOC: "# Cache\n"})
    cited.commit({"app/b.py": "b = 2\n"})
    clone = offline_clone(cited, tmp_path / "clone", "tree:0")
    clone.stage({"docs/guide.md": None, DOC: "# Queue\n"})
    for scope in ("--staged", "--all"):
        assert rules(clone, "refs", "immutable", scope) == ["refs/link", "immutable/edited"]
    assert any("git cannot read" in note for note in clone.check("--all")["notes"])
    assert clone.lorelint("report", "--output", "-").code == 0


def test_a_treeless_clone_that_lacks_the_seal_point_can_commit(cited, tmp_path):
    cited.commit({DOC: "# Cache\n"})
    cited.git("switch", "--quiet", "--create", "feature")
    cited.commit({"app/b.py": "b = 2\n"})
    clone = offline_clone(cited, tmp_path / "clone", "tree:0")
    clone.git("remote", "set-head", "origin", "main")
    clone.stage({"docs/guide.md": "# A guide\n"})
    result = clone.check("--staged")
    assert result["diagnostics"] == []
    assert any("Sealed docs were not compared" in note for note in result["notes"])
    assert clone.lorelint("check", "--all").code == 3


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
@pytest.mark.parametrize("flags", [[], ["--prune"]])
def test_a_partial_clone_keeps_the_baseline_entries_that_it_cannot_prove(cited, tmp_path, kind, flags):
    cited.commit({"src/a.py": "x = 1\n"})
    cited.lorelint("baseline")
    assert "load_plan" in cited.read(".lorelint-baseline.json")
    cited.commit()
    clone = offline_clone(cited, tmp_path / "clone", kind)
    assert "no entry was removed" in clone.lorelint("baseline", *flags).err
    assert clone.git("status", "--short") == ""


def test_an_index_outside_the_checkout_does_not_stop_the_other_checks(cited):
    cited.stage({DOC: "# Cache\n"})
    cited.lorelint("index")
    cited.commit({f"{RESEARCH}/2026-01-03-queue.md": "# Queue\n", "docs/guide.md": None})
    leave_out(cited, "cone")
    link, index = cited.check("--all", "--fix")["diagnostics"]
    assert (link["rule"], index["rule"]) == ("refs/link", "index/outdated")
    assert f"git sparse-checkout add {RESEARCH}" in index["hint"]


@pytest.mark.parametrize(
    "command",
    [
        ("split", "docs/guide.md"),
        ("split", "CLAUDE.md", "--section", "Tests", "--to", "docs/guide.md", "--apply", "--yes"),
        ("verify", "--dismiss", make_id("a"), "--reason", "It holds."),
        ("baseline",),
        ("index", "--force"),
        ("report", "--output", "docs/health.html"),
        ("curate", "dev", "--apply", "--yes"),
    ],
    ids=lambda command: command[0],
)
def test_no_writer_replaces_what_a_sparse_checkout_leaves_out(cited, command):
    kept = dict.fromkeys([LOG, DOC, f"{RESEARCH}/INDEX.md", "docs/health.html"], "# Ours\n")
    kept[".lorelint-baseline.json"] = '{"version": 1, "problems": []}'
    kept[".claude/agent-memory/dev/MEMORY.md"] = "- Always run the tests first.\n" * 2
    cited.commit({**kept, "CLAUDE.md": "# Project\n\n## Tests\n\nRun them.\n\n## Style\n\nBe brief.\n"})
    leave_out(cited, "no-cone")
    outcome = cited.lorelint(*command)
    assert (outcome.code, "git sparse-checkout add" in outcome.err) == (2, True), outcome
    assert cited.git("status", "--short") == ""


def test_a_git_that_lies_in_the_repo_is_not_run(cited):
    cited.write({"git": "#!/bin/sh\nexit 1\n"})
    (cited.path / "git").chmod(0o755)
    assert rules(cited, "refs", "--all", env={"PATH": f".{os.pathsep}{os.environ['PATH']}"}) == []
