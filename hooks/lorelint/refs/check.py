"""References in living docs stay true. A change hears of the docs that it breaks, touched or not."""

import re
from collections.abc import Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run


def check(run: Run) -> Iterator[Diagnostic]:
    layout = run.project.layout
    already = set(run.project.reader.unreadable)
    if run.scope == "all":
        from lorelint.refs.report import everything

        yield from everything(run)
    elif layout.found or layout.source_docs:
        yield from _broken_by_change(run)
    yield from _unreadable_extras(run, already)


def _broken_by_change(run: Run) -> Iterator[Diagnostic]:
    from lorelint.refs.diff import Diff
    from lorelint.refs.rules.sealed import broken_source_docs
    from lorelint.refs.watched import Watched

    diff = Diff(run.project.snapshot, (change for parent in run.parents for change in parent.changes))
    watched = Watched(run.project)
    if diff.gone_paths or not _is_unrelated(run, diff.events, watched.all):
        from lorelint.refs.report import in_change

        yield from in_change(run, diff, watched)
    yield from broken_source_docs(run, diff)


def _is_unrelated(run: Run, events: set[str], docs: set[str]) -> bool:
    """Whether only source code changed, and no doc has a word of it."""
    from lorelint.refs.extract.definitions import SOURCE_ENDINGS

    if not all(path.endswith(SOURCE_ENDINGS) for path in run.touched):
        return False
    text = "\n".join(run.project.reader.text(doc) or "" for doc in docs)
    words = set(re.findall(r"\w+", text))
    for kind, _, name in (event.partition(" ") for event in events):
        if kind == "edited":
            if f"{name}:" in text or f"{name}#" in text:
                return False
        elif name and words.issuperset(re.findall(r"\w+", name) or [name]):
            return False
    return True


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
