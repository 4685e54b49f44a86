"""Stale references as diagnostics."""

from collections.abc import Callable, Iterator
from functools import partial

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.git.history import Span
from lorelint.knowledge.project import Project
from lorelint.refs.inherited import merged_in, without_old_links
from lorelint.refs.mention import Mention
from lorelint.refs.rule_globs import dead_rules, scoped_rules
from lorelint.refs.stale import Findings, find_stale, judge_mentions, mentions_in
from lorelint.refs.traces import Traces, finder
from lorelint.refs.verdict import HINT_GONE, HINT_MOVED, Stale
from lorelint.refs.watched import Watched


def everything(run: Run) -> Iterator[Diagnostic]:
    watched = Watched(run.project)
    yield from _report(run, partial(find_stale, run.project), sorted(watched.all), watched)
    yield from dead_rules(run.project, scoped_rules(run.project))


def in_change(
    run: Run, span: Span, traces: Traces, docs: list[str], watched: Watched
) -> Iterator[Diagnostic]:
    return _report(run, partial(_broken_by, run, span, traces), docs, watched)


def _broken_by(run: Run, span: Span, traces: Traces, docs: list[str]) -> Findings:
    has_needle = finder(traces.needles)
    everywhere = (
        each for document in run.project.documents(docs) for each in mentions_in(document, has_needle)
    )
    mentions = [each for each in everywhere if _is_concerned(each, run, traces)]
    for parent in run.parents:
        mentions = without_old_links(run, parent, mentions)
    stale, notes = judge_mentions(run.project, mentions, span)
    inherited = {each for parent in run.parents if run.parents[1:] for each in merged_in(parent, stale)}
    return Findings([each for each in stale if each not in inherited], notes)


def _is_concerned(mention: Mention, run: Run, traces: Traces) -> bool:
    reference = mention.reference
    if reference.kind in ("symbol", "command"):
        return reference.name in traces.names
    if reference.kind != "path" and mention.doc in run.touched:
        return True
    points_inside = bool(reference.lines or reference.anchor)
    return reference.name in traces.paths or (points_inside and reference.name in traces.edited)


def _report(
    run: Run, find: Callable[[list[str]], Findings], docs: list[str], watched: Watched
) -> Iterator[Diagnostic]:
    """A doc that moved is checked with the link to it, so that one `--fix` mends both."""
    seen: set[str] = set()
    while docs:
        stale, notes = find(docs)
        for note in notes:
            run.note(note)
        yield from (_diagnostic(run.project, each) for each in stale)
        moved = {each.new_place for each in stale if each.new_place and each.doc in watched.instructions}
        docs = sorted(
            each for each in moved - seen if watched.may_be_linked(each) and each not in watched.all
        )
        seen.update(docs)


def _is_living(project: Project, doc: str) -> bool:
    """`Project.living_docs` would parse every doc's frontmatter."""
    return any(each.path == doc for each in project.layout.found) or any(
        doc in closure for closure in project.imports.values()
    )


def _diagnostic(project: Project, stale: Stale) -> Diagnostic:
    edits = stale.edits(*project.documents([stale.doc]))
    return Diagnostic(
        stale.rule,
        stale.doc,
        stale.line,
        stale.message,
        HINT_GONE if stale.hint == HINT_MOVED and not edits else stale.hint,
        subject=stale.reference.target or stale.reference.text,
        severity="warning" if stale.is_doubtful or not _is_living(project, stale.doc) else None,
        edits=edits,
    )
