"""Reading git's log and objects, also where a clone lacks some."""

import pytest

from lorelint.git import contents, history
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot
from tests.sandbox import Sandbox, numbered_lines


@pytest.fixture
def partial(repo, tmp_path):
    """A clone without the blobs of its first commit, in which a file was then moved and edited."""
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"a.py": numbered_lines(20), "b.py": "b = 1\n", "same.py": "same = 1\n"})
    repo.commit({"a.py": None, "c.py": numbered_lines(21), "b.py": "b = 2\n"})
    repo.commit({"same.py": None, "moved.py": "same = 1\n"})
    return repo.clone(tmp_path / "partial", "--filter=blob:none")


def test_a_partial_clone_fetches_an_old_blob(partial):
    clone = Repo(partial.path)
    assert contents.read_at(clone, clone.commit("HEAD~2"), "b.py") == b"b = 1\n"
    assert not clone.blobs.found_missing


@pytest.mark.parametrize("cause", ["unreachable", "hook"])
def test_an_old_blob_that_cannot_be_had_costs_only_itself(partial, tmp_path, cause):
    if cause == "unreachable":
        partial.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    clone = Repo(partial.path)
    if cause == "hook":
        clone.blobs.stay_offline()
    first = clone.commit("HEAD~2")
    oids = [partial.git("rev-parse", name) for name in ("HEAD:b.py", "HEAD~2:b.py", "HEAD:moved.py")]
    assert list(clone.blobs.read_each(oids)) == [b"b = 2\n", None, b"same = 1\n"]
    assert clone.blobs.found_missing
    assert contents.read_at(clone, first, "a.py") is None
    assert contents.read_at(clone, first, "never.py") == b""
    assert contents.read_at(clone, first, "same.py") == b"same = 1\n"
    assert contents.existed(clone, first, "a.py")
    log = history.commits_since(clone, [clone.head], [])
    changes = {change[:2] for changes in log.values() for change in changes}
    assert {("same.py", "moved.py"), ("a.py", None), (None, "c.py")} <= changes


def test_a_lost_object_leaves_the_reader_usable(repo):
    commit = repo.commit({"a.py": "a\n", "b.py": "b\n"})
    oid = repo.git("rev-parse", "HEAD:a.py")
    lost = repo.path / ".git/objects" / oid[:2] / oid[2:]
    lost.chmod(0o600)
    lost.unlink()
    damaged = Repo(repo.path)
    assert [contents.read_at(damaged, commit, path) for path in ("a.py", "b.py")] == [None, b"b\n"]


def test_a_submodule_that_moves_is_marked(repo, tmp_path):
    inner = Sandbox.init(tmp_path / "inner")
    inner.commit({"guide.md": "# Guide\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.path), "ext")
    before = repo.commit()
    repo.git("mv", "ext", "lib")
    repo.git("config", "diff.ignoreSubmodules", "all")
    after = repo.commit()
    outer = Repo(repo.path)
    (changes,) = history.commits_since(outer, [after], [before]).values()
    assert [each[:2] for each in changes if each.is_submodule] == [("ext", "lib")]
    assert contents.existed(outer, before, "ext")
    assert not contents.existed(outer, before, "ext/guide.md")


def test_a_subject_is_what_git_calls_one(repo):
    repo.commit(message="Fix; the\nparser\n\nA body.")
    (commit,) = history.main_line(Repo(repo.path), "HEAD")
    assert commit.subject == repo.git("log", "--format=%s") == "Fix; the parser"


def test_long_lists_stay_off_the_command_line(repo, monkeypatch):
    commit = repo.commit({"a.md": "word7\n"}, date="2026-01-02")
    opened = Repo(repo.path)
    run, lengths = opened.run, []

    def measured(*args, **options):
        lengths.append(len(" ".join(args)))
        return run(*args, **options)

    monkeypatch.setattr(opened, "run", measured)
    words = [f"word{number}" for number in range(5000)]
    assert contents.files_with_text(CommitSnapshot(opened, commit), words, ()) == {"a.md"}
    assert list(history.last_change_days(opened, [*(f"{word}.md" for word in words), "a.md"])) == ["a.md"]
    assert max(lengths) < 32_767
