"""The cache changes speed, and nothing else."""

import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelint.git import cache
from lorelint.git.blobs import BlobReader
from lorelint.refs.extract.definitions import FEW_NAMES, NameFinder, occurrences, word_pieces
from lorelint.refs.recheck import MANY_FILES
from tests.refs.helpers import DOC, code, files, found, gone, move
from tests.refs.random_repo import RandomRepo

COLD = {cache.SWITCH: "1"}
STALE = ["error path CLAUDE.md:1"]


def tables(repo):
    return sorted(path for path in (repo.path / ".git/lorelint/cache").glob("*/*"))


def git_commands(repo, tmp_path, *args):
    trace = tmp_path / "trace"
    trace.write_text("")
    repo.check(*args, env={"GIT_TRACE": str(trace)})
    return [line.partition("built-in: git ")[2].split(" ")[0] for line in trace.read_text().splitlines()]


def modules_loaded(repo, *args):
    outcome = repo.run(sys.executable, "-X", "importtime", "-m", "lorelint", "check", *args)
    return {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}


@pytest.fixture
def stale(repo):
    repo.commit({**files("src/a.py", "src/b.py"), DOC: "See `src/a.py`, `src/b.py` and `load_plan()`.\n"})
    repo.commit(gone("src/a.py"))
    assert found(repo) == STALE
    return repo


@pytest.mark.parametrize("seed", range(int(os.environ.get("LORELINT_TEST_SEEDS", "6"))))
def test_warm_is_equal_to_cold(repo, seed):
    """With no cache, a commit to code also takes the shortcut of searching a few docs as plain text."""
    changing = RandomRepo(repo, random.Random(seed))
    verdicts = set()
    for _ in range(12):
        changing.change()
        for args in changing.commands():
            warm, cold = repo.lorelint(*args), repo.lorelint(*args, env=COLD)
            assert warm == cold, (args, changing.story)
            assert warm.code in (0, 1), warm
            verdicts.add(warm.out)
    assert len(verdicts) > 3


LARGE_FROM = (
    "engine.checks.MANY_DOCS",
    "refs.recheck.MANY_FILES",
    "knowledge.layout.MANY_FILES",
    "refs.judging.MANY_NEW_DOCS",
    "refs.history.lost_definitions.MANY_TO_READ",
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LORELINT_TEST_SEEDS", "4"))))
def test_what_a_large_repo_does_for_speed_changes_no_result(repo, seed):
    """It uses a second process, keeps its layout, and looks for many names at once."""
    changing = RandomRepo(repo, random.Random(f"large {seed}"))
    for _ in range(10):
        changing.change()
        for args in changing.commands():
            with pytest.MonkeyPatch.context() as patch:
                for name in (*LARGE_FROM, "refs.extract.definitions.FEW_NAMES"):
                    patch.setattr(f"lorelint.{name}", 0)
                patch.setattr("lorelint.git.side_job.can_fork", lambda: hasattr(os, "fork"))
                large = repo.lorelint(*args)
            assert large == repo.lorelint(*args, env=COLD), (args, changing.story)


def test_old_versions_are_read_again_only_for_a_name_that_they_held(repo, monkeypatch):
    repo.commit({"src/a.py": "def load_plan():\n    pass\n", "src/b.py": "def park_job():\n    pass\n"})
    held = repo.git("rev-parse", "HEAD:src/a.py")
    repo.commit({"src/a.py": "a = 1\n", "src/b.py": "b = 1\n", DOC: "Call `from_a_library()`.\n"})
    assert found(repo) == []
    # A clone's first run keeps no words.
    repo.commit({DOC: "Call `from_a_library()`.\n\nThen rest.\n"})
    assert found(repo) == []

    read, read_each = [], BlobReader.read_each
    monkeypatch.setattr(
        BlobReader, "read_each", lambda self, oids: read.extend(oids) or read_each(self, oids)
    )
    repo.stage({DOC: "Call `from_a_library()`.\n\nThen `load_plan()`.\n"})
    assert found(repo, "--staged") == ["warning symbol CLAUDE.md:3"]
    assert set(read) == {held}


WORDS = st.lists(st.sampled_from(["get", "user", "a_b", "__", "-", "--", ".", ":", " ", "\n", "é"]))


@given(WORDS.map("".join))
def test_many_names_are_found_wherever_one_alone_is(text):
    names = ["user", "a_b", "get-user", "get.user", "get:user", "--get", "user-get.a_b"]
    finder, data = NameFinder([*names, *(f"other{number}" for number in range(FEW_NAMES))]), text.encode()
    there = {name for name in names if any(occurrences(data, name))}
    assert there <= set(finder.in_text(data))
    for each in (finder, NameFinder(names)):
        assert there <= set(each.in_pieces(b" ".join(sorted(word_pieces(data)))))


def test_a_commit_that_concerns_no_reference_is_not_judged_again(stale):
    stale.commit({"src/b.py": code("src/b.py") + "more = 1\n"})
    loaded = modules_loaded(stale, "refs", "--all")
    assert "lorelint.refs.recheck" in loaded
    assert loaded.isdisjoint({"pyromark", "lorelint.refs.history.history"})
    assert found(stale) == STALE


def test_git_is_asked_about_a_commit_once(stale, tmp_path):
    stale.write({DOC: "Look: `src/a.py`.\n\n" + stale.read(DOC)})
    assert "log" not in git_commands(stale, tmp_path, "refs", "--all")


def test_a_code_only_commit_is_checked_against_skills_without_reading_them(repo):
    skills = {f".claude/skills/s{number}/SKILL.md": "Read `src/a.py:3`.\n" for number in range(30)}
    repo.commit({**files("src/a.py", "src/b.py"), **skills})
    repo.stage({"src/a.py": "first = 1\n" + code("src/a.py")})
    assert len(found(repo, "--staged")) == len(skills)
    repo.stage({"src/a.py": code("src/a.py"), "src/b.py": "other = 1\n"})
    loaded = modules_loaded(repo, "refs", "--staged")
    assert loaded.isdisjoint({"pyromark", "lorelint.refs.extract.parts", "lorelint.refs.reference"})


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "one letter changed": lambda data: data.replace(b"src/a.py", b"src/b.py"),
    "noise": lambda data: random.Random(0).randbytes(len(data)),
    "only a checksum": lambda data: b"0\n",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_is_mended(stale, damage):
    whole = {path: path.read_bytes() for path in tables(stale)}
    assert whole
    for path, data in whole.items():
        path.write_bytes(damage(data))
    assert found(stale) == STALE
    assert {path: path.read_bytes() for path in tables(stale)} == whole


def test_a_cache_that_cannot_be_written_is_done_without(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`.\n"})
    repo.commit(gone("src/a.py"))
    # Permissions would not stop root.
    (repo.path / ".git/lorelint").write_text("")
    outcome = repo.lorelint("check", "refs", "--all")
    assert outcome == repo.lorelint("check", "refs", "--all", env=COLD)
    assert (outcome.code, found(repo)) == (1, STALE)


def test_the_switch_writes_nothing(repo):
    repo.commit({DOC: "See `src/a.py`.\n"})
    repo.check("--all", env=COLD)
    assert tables(repo) == []


def test_rewritten_history_is_read_again(stale):
    stale.git("commit", "--quiet", "--amend", "--message", "Another subject")
    stale.git("reflog", "expire", "--expire=now", "--all")
    stale.git("gc", "--quiet", "--prune=now")
    report = stale.check("refs", "--all")
    assert "Another subject" in report["diagnostics"][0]["message"]
    assert report["notes"] == []
    stale.git("replace", "--graft", "HEAD")
    assert stale.check("refs", "--all") == stale.check("refs", "--all", env=COLD) != report


def test_a_deepened_clone_proves_more(stale, tmp_path):
    clone = stale.clone(tmp_path / "clone", "--depth=1")
    assert found(clone) == []
    assert clone.check("refs", "--all") == clone.check("refs", "--all", env=COLD)
    clone.git("fetch", "--quiet", "--unshallow")
    assert found(clone) == STALE


def test_a_linked_worktree_has_verdicts_of_its_own(stale, tmp_path):
    stale.git("worktree", "add", "--quiet", str(tmp_path / "other"), "HEAD~")
    assert found(type(stale)(tmp_path / "other")) == []
    assert found(stale) == STALE


def test_runs_at_once_agree(stale):
    move(stale, "src/b.py", "src/c.py")
    command = [sys.executable, "-m", "lorelint", "check", "refs", "--all"]
    runs = [subprocess.Popen(command, cwd=stale.path, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    outputs = {run.communicate()[0] for run in runs} | {stale.lorelint(*command[3:]).out}
    assert outputs == {stale.lorelint(*command[3:], env=COLD).out}


def test_a_table_forgets_what_was_used_least_lately(tmp_path):
    path = str(tmp_path / "table")
    for number in range(40):
        table = cache.Table(path)
        table.put(f"key {number}", "x" * 50_000)
        assert table.remember("always", lambda: number) == 0  # noqa: B023
        table.save()
    table = cache.Table(path)
    assert "key 39" in table and "key 0" not in table
    assert os.path.getsize(path) < 600_000


def test_only_the_latest_installations_are_kept(stale):
    top = stale.path / ".git/lorelint/cache"
    for number in range(5):
        (top / f"old{number}").mkdir()
        os.utime(top / f"old{number}", (number, number))
    stale.commit(gone("src/b.py"))
    found(stale)
    assert sorted(path.name for path in top.glob("old*")) == ["old3", "old4"]


@pytest.mark.parametrize(
    ("lifetime", "expected"),
    [(range(1, 2), True), (range(5, 9), True), (range(5, 6), False)],
    ids=["among the first versions", "in the sample", "between two of the sample"],
)
def test_a_file_with_many_versions_is_sampled(repo, monkeypatch, lifetime, expected):
    for name, value in (("_SHORT_HISTORY", 0), ("_STRIDE", 4), ("_MANY_VERSIONS", 3)):
        monkeypatch.setattr(f"lorelint.refs.history.lost_definitions.{name}", value)
    for version in range(11):
        text = "def load_plan():\n    pass\n" if version in lifetime else ""
        cited = {DOC: "Call `load_plan()`.\n"} if version == lifetime.start else {}
        repo.commit({"src/a.py": f"{text}version = {version}\n", **cited})
    assert found(repo) == (["warning symbol CLAUDE.md:1"] if expected else [])


def test_a_link_with_an_escaped_nul_is_watched_like_any_other(stale):
    stale.commit({DOC: stale.read(DOC) + "\nSee [the plan](a%00b.md).\n"})
    cold = stale.check("refs", "--all", env=COLD)
    assert [stale.check("refs", "--all") for _ in range(2)] == [cold, cold]
    stale.stage(gone("src/b.py"))
    assert found(stale, "--staged") == STALE


def test_a_fetch_that_brings_the_target_of_an_address_ends_its_warning(repo):
    repo.git("remote", "add", "origin", "https://github.com/team/app")
    start = repo.commit({DOC: "See https://github.com/team/app/blob/main/src/new.py\n"})
    ahead = repo.commit(files("src/new.py"))
    repo.git("reset", "--quiet", "--hard", start)
    repo.git("update-ref", "refs/remotes/origin/main", start)
    assert found(repo) == ["warning link CLAUDE.md:1"]
    repo.git("update-ref", "refs/remotes/origin/main", ahead)
    assert found(repo) == []


@pytest.fixture
def many_docs(repo):
    """Enough for git's log to be read ahead, and for a second process."""
    rules = {f".claude/rules/r{number}.md": "Call `load_plan()`.\n" for number in range(MANY_FILES)}
    repo.commit({"src/a.py": "def load_plan():\n    pass\n", **rules})
    repo.commit({"src/a.py": "a = 1\n"})
    assert len(repo.problems("refs", "--all", env=COLD)) == len(rules)
    return repo


def test_no_temporary_folder_is_needed(many_docs, tmp_path, monkeypatch):
    usual = many_docs.check("--all", env=COLD)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    assert many_docs.check("--all") == usual


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
@pytest.mark.parametrize("setup", ["ulimit -f 0", "trap '' CHLD"], ids=["full disk", "SIGCHLD ignored"])
def test_what_the_caller_passes_on_changes_no_result(many_docs, setup):
    command = ("check", "--all")
    outcome = many_docs.run(
        "bash", "-c", f'{setup}; exec "$@"', "-", sys.executable, "-m", "lorelint", *command
    )
    assert outcome == many_docs.lorelint(*command, env=COLD)
