"""`lorelint baseline`: which of today's problems to accept, and what it writes and says."""

from typing import NamedTuple

from lorelint.diagnostic import Diagnostic
from lorelint.engine.baseline import BaselineEntry, Comparison, can_record, entries_for
from lorelint.engine.checks import BASELINE_FILE, run_checks
from lorelint.engine.run import Run
from lorelint.errors import IncompleteError, UsageError
from lorelint.formats.json_format import dumps
from lorelint.formats.text import diagnostic_lines, render_lines
from lorelint.text import plural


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
    try:
        comparison = Comparison(run, diagnostics)
        entries = comparison.pruned() if prune else sorted([*entries, *comparison.unjudged()])
        before = set(comparison.accepted)
    except UsageError:
        # Recording afresh is the way out of a broken file.
        if prune:
            raise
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
    repo = run.project.repo
    kind = "shallow" if repo.is_shallow else "partial"
    note = f"The clone is {kind}: no entry was removed, and a full clone may find more problems."
    return [note] if repo.lacks_history else []


def render_file(recording: Recording) -> str:
    return dumps({"problems": [entry._asdict() for entry in recording.entries]})


def render_text(recording: Recording, has_file: bool, has_changed: bool) -> str:
    lines = [line for diagnostic in recording.remaining for line in diagnostic_lines(diagnostic)]
    if recording.remaining:
        lines += [f"{plural(len(recording.remaining), 'problem')} above cannot go in a baseline.", ""]
    size = f"{BASELINE_FILE} has {plural(len(recording.entries), 'entry', 'entries')}"
    if has_changed:
        lines.append(f"{size} ({recording.added:,} added, {recording.removed:,} removed). Commit it.")
    elif has_file:
        lines.append(f"{size}, as before.")
    elif recording.remaining:
        lines.append("There is nothing else to record.")
    else:
        lines.append("There is nothing to record.")
    return render_lines(lines)
