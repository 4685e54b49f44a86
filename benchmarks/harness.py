"""Times whole processes against `python -c pass`, turn by turn, so that the machine's speed cancels out."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.repos import git, move_to

LORELINT = str(Path(sys.executable).with_name("lorelint"))
_BARE_PYTHON = (sys.executable, "-c", "pass")
# A child's peak memory starts at its parent's, so the parent has to be a small one.
_LAUNCHER = """
import json, os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(json.dumps([os.waitstatus_to_exitcode(status), wall, cpu, usage.ru_maxrss]))
"""
_MAXRSS_PER_MEGABYTE = 1024 * 1024 if sys.platform == "darwin" else 1024
# Slow commands vary less, and need fewer runs.
_SECONDS_PER_CASE = 25


class Row(NamedTuple):
    case: str
    measured: str
    target: str = ""
    is_met: bool = True


class Measurement(NamedTuple):
    # As a multiple of `python -c pass`.
    time: float
    megabytes: float

    def row(self, case: str, time: float | None = None, megabytes: float | None = None) -> Row:
        """`time` and `megabytes` are the most that the case may take."""
        targets = [f"{most:,}{unit}" for most, unit in ((time, "×"), (megabytes, " MB")) if most]
        is_met = self.time <= (time or self.time) and self.megabytes <= (megabytes or self.megabytes)
        return Row(case, f"{self.time:,.1f}×, {self.megabytes:,.0f} MB", ", ".join(targets), is_met)


class Bench:
    def __init__(self, scratch: Path, clones: Sequence[Path], runs: int, cpu: bool) -> None:
        self._scratch = scratch
        self._runs = runs
        self._cpu = cpu
        # The real repos given on the command line, by folder name.
        self.clones = {path.resolve().name: path.resolve() for path in clones}

    def folder(self) -> Path:
        """A new, empty one."""
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def copy_of(self, name: str, commit: str = "HEAD") -> Path:
        """A clone of a real repo that the caller may change, whose default branch ends at `commit`."""
        path = self.folder()
        git(path, "clone", "--quiet", "--shared", "--no-checkout", str(self.clones[name]), ".")
        move_to(path, commit)
        return path

    def measure(
        self,
        command: Sequence[str],
        cwd: Path,
        expect: tuple[int, ...] = (0,),
        env: Mapping[str, str] | None = None,
        reset: Callable[[], object] = lambda: None,
    ) -> Measurement:
        """Any exit code but those expected is an error: a crash is fast. `reset` runs before each run."""
        return self.measure_in_turn([command], cwd, expect, env, reset)[0]

    def measure_in_turn(
        self,
        commands: Sequence[Sequence[str]],
        cwd: Path,
        expect: tuple[int, ...] = (0,),
        env: Mapping[str, str] | None = None,
        reset: Callable[[], object] = lambda: None,
    ) -> list[Measurement]:
        """For commands that are compared with each other, since a machine's speed drifts within a minute."""
        bare, rounds, spent = [], [], 0.0
        while len(rounds) < self._runs and (len(rounds) < 2 or spent < _SECONDS_PER_CASE):
            reset()
            bare += [self._launch(_BARE_PYTHON, cwd, (0,), env)[0] for _ in range(2)]
            rounds.append([self._launch(command, cwd, expect, env) for command in commands])
            spent += rounds[-1][0][0]
        best = (min(runs) for runs in zip(*rounds, strict=True))
        return [Measurement(seconds / min(bare), megabytes) for seconds, megabytes in best]

    def run(self, command: Sequence[str], cwd: Path) -> None:
        """A step of preparation, which must succeed."""
        self._launch(command, cwd, (0,), None)

    def _launch(
        self, command: Sequence[str], cwd: Path, expect: tuple[int, ...], env: Mapping[str, str] | None
    ) -> tuple[float, float]:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _LAUNCHER, *command],
            cwd=cwd,
            env={**os.environ, "TMPDIR": str(self._scratch), **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
        )
        code, wall, cpu, peak = json.loads(done.stdout)
        if code not in expect:
            raise RuntimeError(f"{' '.join(command)} exited {code} in {cwd}:\n{done.stderr}")
        return cpu if self._cpu else wall, peak / _MAXRSS_PER_MEGABYTE
