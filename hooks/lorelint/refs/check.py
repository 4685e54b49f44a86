"""References in living docs stay true. A change hears of the docs that it breaks, touched or not."""

from collections.abc import Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.knowledge.reader import is_markdown


def check(run: Run) -> Iterator[Diagnostic]:
    layout = run.project.layout
    already = set(run.project.reader.unreadable)
    if run.scope == "all":
        from lorelint.refs.report import everything

        yield from everything(run)
    elif (layout.found or layout.source_docs) and _may_break_something(run):
        from lorelint.refs.change import broken_by_change

        yield from broken_by_change(run)
    yield from _unreadable_extras(run, already)


def _unreadable_extras(run: Run, already: set[str]) -> Iterator[Diagnostic]:
    """A doc that is only linked to gets warnings, this one included."""
    project = run.project
    for path in project.reader.unreadable.keys() - already - project.layout.source_docs:
        if path not in project.loaded_paths:
            message = f"This file {project.reader.unreadable.pop(path)}."
            if run.concerns(path):
                yield Diagnostic(
                    "refs/unreadable", path, None, message, "It was not checked.", severity="warning"
                )


def _may_break_something(run: Run) -> bool:
    """Adding code breaks nothing."""
    changes = (change for parent in run.parents for change in parent.changes)
    return any(old or is_markdown(new or "") for old, new, *_ in changes)
