"""References in living docs stay true. A change hears of the docs that it breaks, touched or not."""

from collections.abc import Iterator

from lorelint.checks.run import Run
from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.reader import is_markdown


def check(run: Run) -> Iterator[Diagnostic]:
    layout = run.project.layout
    if run.scope == "all":
        from lorelint.checks.refs_report import everything

        yield from everything(run)
    elif (layout.found or layout.source_docs) and _may_break_something(run):
        from lorelint.checks.refs_change import broken_by_change

        yield from broken_by_change(run)


def _may_break_something(run: Run) -> bool:
    """Adding code breaks nothing."""
    changes = (change for parent in run.parents for change in parent.changes)
    return any(old or is_markdown(new or "") for old, new, _, _ in changes)
