"""`lorelint baseline`: which of today's problems to accept."""

from contextlib import suppress
from typing import NamedTuple

from lorelint.diagnostic import Diagnostic
from lorelint.engine.baseline import BaselineEntry, Comparison, can_record, entries_for
from lorelint.engine.checks import BASELINE_FILE, run_checks
from lorelint.engine.run import Run
from lorelint.errors import IncompleteError, UsageError


class Recording(NamedTuple):
    entries: list[BaselineEntry]
    added: int
    removed: int
    # What `check --all` will still report.
    remaining: list[Diagnostic]
    notes: list[str]


def record(run: Run, prune: bool) -> Recording:
    diagnostics = _todays_problems(run)
    found = entries_for(run.project, diagnostics)
    entries, before = sorted(found.values()), set()
    if prune and BASELINE_FILE not in run.project.snapshot.entries:
        raise UsageError(f"there is no {BASELINE_FILE} to prune. `lorelint baseline` writes one.")
    # Recording afresh is the way out of a broken file.
    with suppress(*() if prune else (UsageError,)):
        comparison = Comparison(run, diagnostics)
        entries = comparison.pruned() if prune else sorted([*entries, *comparison.unjudged()])
        before = set(comparison.accepted)
    after = {entry.key for entry in entries}
    remaining = [diagnostic for diagnostic in diagnostics if not can_record(diagnostic.rule)]
    return Recording(entries, len(after - before), len(before - after), remaining, _notes(run))


def _todays_problems(run: Run) -> list[Diagnostic]:
    result = run_checks(run, use_baseline=False)
    if result.is_incomplete:
        raise IncompleteError(
            "\n".join(["not everything was checked, so nothing was recorded.", *result.notes])
        )
    return result.diagnostics


def _notes(run: Run) -> list[str]:
    shallow = "The clone is shallow: no entry was removed, and a full clone may find more problems."
    return [shallow] * run.project.repo.is_shallow
