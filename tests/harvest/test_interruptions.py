"""Kills, full disks and runs at the same time lose nothing."""

import errno
import os
import subprocess
import sys
from itertools import count
from unittest import mock

import pytest

from tests.harvest.harvesting import (
    FINDINGS,
    TOOLKIT,
    approved,
    card,
    files_of,
    findings_json,
    rule,
    step,
    toolkit,
)
from tests.sandbox import Sandbox


def proposal(entry, path):
    return {"entry": entry, "path": path, "reason": "alike", "decision": "merge"}


def prepare(path, collision=False):
    repo = Sandbox.init(path)
    findings = [
        approved("Saga", "Each step has an undo."),
        rule(),
        approved("Audit", "Read it all.", "skills"),
        approved("Relay", "A worker sends.", merge_proposal=proposal("Transactional outbox", TOOLKIT)),
        rule("Zones", "Keep zones.", merge_proposal=proposal("Time", ".claude/rules/time.md")),
        approved("Events", status="blocked", duplicate_of="Lease", duplicate_in=TOOLKIT),
        approved("Weak", status="blocked", gate_results={"G8": False}),
        *[rule("time", "Another text."), approved("Saga", "Again.")] * collision,
    ]
    repo.write(
        {
            FINDINGS: findings_json(*findings),
            TOOLKIT: toolkit(card(), card("Lease", "Hold it.", Used_in="mill")),
        }
    )
    repo.write({".claude/rules/time.md": "# Time\n\nUse UTC.\n"})
    return repo


class Killed(BaseException):
    pass


def integrate_until(repo, last_call):
    """Stops at the nth change to the disk. After a kill nothing more is changed, so drafts stay behind."""
    calls = count(1)
    stopped = []

    def stopping(real):
        def call(*args, **options):
            if next(calls) == last_call or stopped:
                stopped.append(True)
                raise Killed
            return real(*args, **options)

        return call

    with mock.patch.multiple(os, replace=stopping(os.replace), unlink=stopping(os.unlink)):
        try:
            repo.lorelint("harvest", "integrate", "--reference-date", "2026-01-02")
        except Killed:
            assert stopped
    return bool(stopped)


@pytest.mark.parametrize("collision", [False, True])
def test_a_kill_at_any_point_then_a_second_run_equals_one_clean_run(tmp_path, collision):
    clean = prepare(tmp_path / "clean", collision)
    step(clean, "integrate", expect=int(collision))
    for point in count(1):
        repo = prepare(tmp_path / str(point), collision)
        if not integrate_until(repo, point):
            break
        if (repo.path / FINDINGS).exists():
            # Once the run has begun, even the next day gives the same files.
            day = "2026-01-03" if "integration" in repo.read(FINDINGS) else "2026-01-02"
            step(repo, "integrate", "--reference-date", day, expect=int(collision))
        assert files_of(repo) == files_of(clean), point
    assert point > 16


def test_a_full_disk_keeps_the_findings(tmp_path):
    clean, repo = prepare(tmp_path / "clean"), prepare(tmp_path / "full")
    step(clean, "integrate")
    real = os.replace

    def replace(draft, target):
        if "report" in target:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(draft, target)

    with mock.patch("os.replace", replace):
        assert "No space left" in step(repo, "integrate", expect=3).err
    step(repo, "integrate")
    assert files_of(repo) == files_of(clean)


def test_two_runs_at_once(repo):
    titles = {"a.json": "Saga", "b.json": "Lease"}
    repo.write({name: findings_json(approved(title, title * 5)) for name, title in titles.items()})
    command = [sys.executable, "-m", "lorelint", "harvest", "integrate", "--file"]
    runs = [subprocess.Popen([*command, name], cwd=repo.path, stdout=subprocess.DEVNULL) for name in titles]
    assert [run.wait() for run in runs] == [0, 0]
    assert [repo.read(TOOLKIT).count(text) for text in ("### Saga\n", "### Lease\n", "| shop |")] == [1, 1, 2]
