"""Runs the checks, then applies severities, ignore comments, the baseline and fixes to what they yield."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import NamedTuple

from lorelint.catalogue import CHECK_NAMES
from lorelint.config.settings import CONFIG_FILE
from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run, ScopeName
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, EXIT_PROBLEMS, IncompleteError, LorelintError
from lorelint.git.blobs import NOT_IN_CLONE
from lorelint.text import printable

# Each module has `check(run) -> Iterable[Diagnostic]`, and imports nothing costly until it has work to do.
CHECKS = {name: f"lorelint.{name}.check" for name in CHECK_NAMES}
BASELINE_FILE = ".lorelint-baseline.json"
MANY_DOCS = 10


class Result(NamedTuple):
    # Sorted by place, each with its severity set.
    diagnostics: list[Diagnostic]
    notes: list[str]
    rewritten: list[str]
    # The notes that say what could not be finished.
    failures: list[str]
    scope: ScopeName
    base: str

    @property
    def is_incomplete(self) -> bool:
        return bool(self.failures)

    def count_of(self, severity: str) -> int:
        return sum(diagnostic.severity == severity for diagnostic in self.diagnostics)

    def exit_code(self, strict: bool = False) -> int:
        if self.is_incomplete:
            return EXIT_INCOMPLETE
        failed = self.rewritten or self.count_of("error") or (strict and self.diagnostics)
        return EXIT_PROBLEMS if failed else EXIT_OK


def run_checks(run: Run, names: Sequence[str] = (), use_baseline: bool = True) -> Result:
    """No names means all. A change is judged against its parent, so only `--all` has use for a baseline."""
    _note_unread_files(run)
    found: list[Diagnostic] = []
    reported_unreadable: set[str] = set()
    chosen = [name for name in CHECKS if name in names or not names]
    for name in chosen:
        # The two longest checks run side by side.
        with _caching_duplicates(run) if name == "refs" and "duplicates" in chosen else nullcontext():
            found += _guarded(run, name)
        found += _unreadable(run, name, reported_unreadable)
    if run.project.repo.passed_rename_limit:
        run.note(
            "So many files moved that git's diff.renameLimit was passed. Edited ones may count as deleted."
        )
    selected = _with_severity(run, (each for each in found if run.selects(each.path)))
    diagnostics = sorted(selected, key=lambda each: (each.path, each.line or 0, each.rule))
    if use_baseline and run.scope == "all" and BASELINE_FILE in run.project.snapshot.entries:
        from lorelint.engine.baseline import without_accepted

        diagnostics = without_accepted(run, diagnostics, names)
    if run.fix and any(diagnostic.edits for diagnostic in diagnostics):
        from lorelint.engine.fixes import apply_fixes

        diagnostics = apply_fixes(run, diagnostics)
    return Result(diagnostics, run.notes, run.rewritten, run.failures, run.scope, run.base)


@contextmanager
def _caching_duplicates(run: Run) -> Iterator[None]:
    """A second process runs that check meanwhile, so that its own turn finds all in the cache."""
    if not _has_long_search_for_duplicates(run):
        yield
        return
    from lorelint.git.side_job import SideJob

    with SideJob(run.project.repo, lambda: list(import_module(CHECKS["duplicates"]).check(run))) as job:
        yield
        job.finish()


def _has_long_search_for_duplicates(run: Run) -> bool:
    if run.scope != "all" or len(run.project.layout.found) < MANY_DOCS:
        return False
    from lorelint.engine.remembered import is_remembered

    return not is_remembered(run.project, "duplicates")


def _guarded(run: Run, name: str) -> Iterator[Diagnostic]:
    """A check that fails leaves the others to run, and can never leave the run green."""
    try:
        yield from import_module(CHECKS[name]).check(run)
    except IncompleteError as error:
        run.give_up(f"{name} could not finish: {error}")
    except LorelintError:
        raise
    except Exception as error:
        import traceback

        reason = f"{name} crashed, which is a bug in lorelint: {error!r}"
        print(f"lorelint: {printable(reason)}", file=sys.stderr)
        traceback.print_exc()
        run.give_up(reason)


def _unreadable(run: Run, check: str, reported: set[str]) -> Iterator[Diagnostic]:
    for path, reason in run.project.reader.unreadable.items():
        if path not in reported and run.concerns(path):
            reported.add(path)
            if reason in NOT_IN_CLONE:
                run.note(f"{path} was not checked: it {reason}.")
                continue
            hint = f"It was not checked. Mend it, or list it under `exclude` in {CONFIG_FILE}."
            yield Diagnostic(f"{check}/unreadable", path, None, f"This file {reason}.", hint)


def _with_severity(run: Run, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    for diagnostic in diagnostics:
        # The immutable check has set its own, from the sealed side: a change cannot lift its guard.
        if diagnostic.rule.startswith("immutable/") and diagnostic.severity:
            yield diagnostic
            continue
        from lorelint.engine.ignore_comments import is_ignored

        severity = run.project.config.severity_of(diagnostic)
        if severity != "off" and not is_ignored(run.project, diagnostic):
            yield diagnostic._replace(severity=severity)


def _note_unread_files(run: Run) -> None:
    project = run.project
    for path in project.layout.outside:
        if run.concerns(path):
            run.note(f"{path} was not read: it is behind a tracked symlink that leaves the repo.")
    for path, reason in project.layout.refused.items():
        if run.concerns(path) or run.concerns(CONFIG_FILE):
            run.note(f"{path} was not read: it {reason}.")
    if CONFIG_FILE not in project.snapshot.entries and os.path.exists(
        os.path.join(project.root, CONFIG_FILE)
    ):
        run.note(f"{CONFIG_FILE} was not applied: git does not have it yet.")
