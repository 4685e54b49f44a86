"""Whether `verify --base` shows a model the statements that a commit broke, and what it costs."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.corrections import CASES, Case, checked_out
from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import git

_SELECT = (LORELINT, "verify", "--dry-run", "--base", "HEAD~")
_LEAST_RECALL = 0.8
_MOST_TOKENS = 30_000
_COMMITS_A_REPO = 8
_EVERY_NTH_COMMIT = 7


def run(bench: Bench) -> Iterator[Row]:
    cases = [case for case in CASES if case.broke and case.clone in bench.clones]
    if cases:
        yield _recall(bench, cases)
        yield from _cost(bench, sorted({case.repo for case in cases}))


def _recall(bench: Bench, cases: list[Case]) -> Row:
    shown = 0
    by_commit = sorted(cases, key=lambda case: (case.repo, case.broke))
    for (repo, commit), group in groupby(by_commit, lambda case: (case.repo, case.broke or "")):
        clone = checked_out(bench, repo, commit)
        sections = _dry_run(clone)["plan"]["sections"]
        for case in group:
            places = places_at_head(clone, case)
            is_shown = any(
                each["path"] == path and each["line"] <= line <= each["last_line"]
                for each in sections
                for path, line in places
            )
            shown += 1 if is_shown else 0
            verdict = "shown" if is_shown else "missed" if places else "worded otherwise then, so missed"
            print(f"{repo}@{commit[:7]} {case.path}:{case.line}: {verdict}", file=sys.stderr)
    share = shown / len(cases)
    name = "Broken statements that `verify --base` shows the model"
    return Row(name, f"{shown} of {len(cases)} ({share:.0%})", "80%", share >= _LEAST_RECALL)


def places_at_head(clone: Path, case: Case) -> list[tuple[str, int]]:
    """Where the statement stood when it broke. Its doc may have been renamed since."""
    statement = git(clone, "show", f"{case.parent}:{case.path}").split("\n")[case.line - 1].strip()
    query = ("git", "grep", "--line-number", "-z", "--fixed-strings", "-e", statement, "--", "*.md", "*.mdc")
    hits = subprocess.run(query, cwd=clone, capture_output=True, text=True).stdout.split("\n")[:-1]
    places = [(path, int(line)) for path, line, _ in (hit.split("\0", 2) for hit in hits)]
    return [place for place in places if place[0] == case.path] or places


def _cost(bench: Bench, repos: list[str]) -> Iterator[Row]:
    """Ordinary commits are every seventh on the main line, back from the clone's head."""
    tokens = []
    for repo in repos:
        name = repo.partition("/")[2]
        count = str(_COMMITS_A_REPO * _EVERY_NTH_COMMIT)
        commits = git(bench.clones[name], "rev-list", "--first-parent", "-n", count, "HEAD").split()
        for commit in reversed(commits[::_EVERY_NTH_COMMIT]):
            clone = checked_out(bench, repo, commit)
            tokens.append(_dry_run(clone)["tokens"])
        yield bench.measure(_SELECT, clone).row(f"Choosing what `verify --base` sends, {name}", time=200)
    for key, rounds in (("estimated", "first round"), ("with_lookups", "three rounds, estimated")):
        median = statistics.median(each[key] for each in tokens)
        case = f"Tokens for the median of {len(tokens)} ordinary commits, {rounds}"
        yield Row(case, f"{median:,.0f}", f"{_MOST_TOKENS:,}", median <= _MOST_TOKENS)


def _dry_run(clone: Path) -> dict[str, Any]:
    done = subprocess.run([*_SELECT, "--format", "json"], cwd=clone, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"verify exited {done.returncode} in {clone}:\n{done.stdout}{done.stderr}")
    return dict(json.loads(done.stdout))
