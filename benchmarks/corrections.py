"""How many of the statements that maintainers went on to correct `check --all` flags beforehand."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import git, move_to

_DATA = Path(__file__).parent / "data" / "corrected-statements.jsonl"
_TARGET = 25


class Case(NamedTuple):
    """A statement that was false at commit `parent`, and that commit `fix` corrected."""

    repo: str
    parent: str
    fix: str
    path: str
    line: int
    kind: str
    why: str
    origin: str
    catchable: str
    # The commit that made it false, if it was once true.
    broke: str | None = None

    @property
    def clone(self) -> str:
        return self.repo.partition("/")[2]


CASES = [Case(**json.loads(line)) for line in _DATA.read_text(encoding="utf-8").splitlines()]
_copies: dict[str, Path] = {}


def checked_out(bench: Bench, repo: str, commit: str) -> Path:
    """The one scratch clone of `repo`, which is given as `owner/name`, moved to `commit`."""
    if repo in _copies:
        move_to(_copies[repo], commit)
    else:
        _copies[repo] = bench.copy_of(repo.partition("/")[2], commit)
        git(_copies[repo], "remote", "set-url", "origin", f"https://github.com/{repo}.git")
    return _copies[repo]


def run(bench: Bench) -> Iterator[Row]:
    cases = sorted(case for case in CASES if case.clone in bench.clones)
    found: list[Case] = []
    for (repo, commit), group in groupby(cases, lambda case: (case.repo, case.parent)):
        at_commit = list(group)
        flagged = _flagged(checked_out(bench, repo, commit), {case.path for case in at_commit})
        for case in at_commit:
            rules = flagged.get((case.path, case.line), [])
            found += [case] if rules else []
            verdict = ", ".join(rules) or "missed"
            print(f"{repo}@{commit[:7]} {case.path}:{case.line} ({case.why}): {verdict}", file=sys.stderr)
    found_by_kind = Counter(case.kind for case in found)
    for kind, count in Counter(case.kind for case in cases).most_common():
        yield Row(f"Corrected statements flagged: {kind}", f"{found_by_kind[kind]} of {count}")
    name = "Corrected statements flagged by `check --all`"
    if len(cases) == len(CASES):
        yield Row(name, f"{len(found)} of {len(cases)}", str(_TARGET), len(found) >= _TARGET)
    else:
        yield Row(name, f"{len(found)} of {len(cases)}; {len(CASES) - len(cases)} more need clones")


def _flagged(repo: Path, paths: set[str]) -> dict[tuple[str, int], list[str]]:
    """The rules that report on each line. Only a diagnostic on the statement's own line counts."""
    command = [LORELINT, "check", "refs", *sorted(paths), "--all", "--format", "json"]
    done = subprocess.run(command, cwd=repo, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        print(f"{repo}: exit {done.returncode}. {done.stderr}", file=sys.stderr)
    flagged: dict[tuple[str, int], list[str]] = {}
    for each in json.loads(done.stdout)["diagnostics"]:
        flagged.setdefault((each["path"], each["line"]), []).append(each["rule"])
    return flagged
