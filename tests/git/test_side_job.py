"""A second process hands back its result and what it cached, or nothing at all."""

import os
import signal
import time

import pytest

from lorelint.git import side_job
from lorelint.git.repo import Repo
from lorelint.git.side_job import SideJob

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@pytest.fixture
def git(repo, monkeypatch):
    monkeypatch.setattr(side_job, "can_fork", lambda: True)
    repo.commit({"a.txt": "a\n", "b.txt": "b\n"})
    return Repo(str(repo.path))


def test_the_result_and_the_cached_rows_come_back(git):
    table = git.cache.table("notes")

    def work():
        table.put("theirs", 1)
        table.put("both", 1)
        git.cache.save()
        git.blobs.saw_missing()
        return [os.getpid()]

    with SideJob(git, work) as job:
        table.put("both", 2)
        assert job.finish() not in (None, [os.getpid()])
    assert (table.get("theirs"), table.get("both"), git.blobs.found_missing) == (1, 2, True)
    assert "theirs" not in Repo(git.root).cache.table("notes")


def test_each_process_reads_its_own_blobs(repo, git):
    a, b = (repo.git("rev-parse", f"HEAD:{name}.txt") for name in "ab")
    git.blobs.read(a)
    with SideJob(git, lambda: list({git.blobs.read(b).decode() for _ in range(500)})) as job:
        assert {git.blobs.read(a) for _ in range(500)} == {b"a\n"}
        assert job.finish() == ["b\n"]


@pytest.mark.parametrize("failure", [lambda: 1 / 0, lambda: os.kill(os.getpid(), signal.SIGKILL)])
def test_a_job_that_fails_leaves_nothing(git, capfd, failure):
    with SideJob(git, lambda: [git.cache.table("notes").put("half", 1), failure()]) as job:
        assert job.finish() is None
    assert "half" not in git.cache.table("notes")
    assert capfd.readouterr() == ("", "")


def test_a_system_that_refuses_a_process_leaves_the_work_to_the_caller(git, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    with SideJob(git, lambda: 1) as job:
        assert job.finish() is None


def test_a_job_ends_with_the_run_that_started_it(git, tmp_path):
    started = tmp_path / "pid"
    os.mkfifo(started)
    with SideJob(git, lambda: [started.write_text(str(os.getpid())), time.sleep(600)]):
        pid = int(started.read_text())
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
