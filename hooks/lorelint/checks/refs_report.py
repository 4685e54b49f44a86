"""Stale references as diagnostics, less those that a change only inherited."""

from collections import Counter
from collections.abc import Iterator

from lorelint.checks.run import Parent, Run
from lorelint.diagnostic import Diagnostic
from lorelint.git.trail import Span
from lorelint.refs.link_targets import LinkTargets
from lorelint.refs.mention import Mention
from lorelint.refs.rule_globs import dead_rules, scoped_rules
from lorelint.refs.stale import Findings, find_stale, judge_mentions, mentions_in
from lorelint.refs.traces import Traces
from lorelint.refs.verdict import Stale
from lorelint.refs.watched import Watched


def everything(run: Run) -> Iterator[Diagnostic]:
    watched = Watched(run.project)
    yield from _diagnostics(run, find_stale(run.project, sorted(watched.living | watched.linked)), watched)
    yield from dead_rules(run.project, scoped_rules(run.project))


def in_change(
    run: Run, span: Span, traces: Traces, docs: list[str], watched: Watched
) -> Iterator[Diagnostic]:
    project = run.project
    mentions = [
        each
        for document in project.documents(docs)
        for each in mentions_in(document)
        if _is_traced(each, traces) or (_is_link(each) and each.doc in run.touched)
    ]
    for parent in run.parents:
        mentions = _without_old_links(run, parent, mentions)
    stale, notes = judge_mentions(project, mentions, span)
    if run.parents[1:]:
        stale = [each for each in stale if not any(_had(parent, each) for parent in run.parents)]
    yield from _diagnostics(run, Findings(stale, notes), watched)


def _diagnostics(run: Run, findings: Findings, watched: Watched) -> Iterator[Diagnostic]:
    for note in findings.notes:
        run.note(note)
    for stale in findings.stale:
        is_warning = stale.is_doubtful or stale.doc not in watched.living
        yield Diagnostic(
            stale.rule,
            stale.doc,
            stale.line,
            stale.message,
            stale.hint,
            subject=stale.reference.target or stale.reference.text,
            severity="warning" if is_warning else None,
            edits=stale.edits(run.project.reader.text(stale.doc) or ""),
        )


def _is_link(mention: Mention) -> bool:
    return mention.reference.kind in ("link", "import")


def _is_traced(mention: Mention, traces: Traces) -> bool:
    reference = mention.reference
    if reference.kind in ("symbol", "command"):
        return reference.name in traces.names
    return reference.name in traces.paths or bool(
        (reference.lines or reference.anchor) and reference.name in traces.edited
    )


def _without_old_links(run: Run, parent: Parent, mentions: list[Mention]) -> list[Mention]:
    """A dead link needs no history, so it is new only if the parent had fewer of it."""
    targets = LinkTargets(run.project)
    broken = [each for each in mentions if targets.is_broken(each)]
    if not broken:
        return mentions
    old_targets = LinkTargets(parent.project)
    new_names = {_old_name(parent, each.doc): each.doc for each in broken}
    allowance, old_lines = Counter[tuple[str, str]](), set()
    for document in parent.project.documents(list(new_names)):
        old_lines.update(document.lines)
        old = (each for each in mentions_in(document) if old_targets.is_broken(each))
        allowance.update((new_names[each.doc], each.reference.text) for each in old)
    inherited = set()
    for each in sorted(broken, key=lambda each: _line(run, each) not in old_lines):
        allowance[each.doc, each.reference.text] -= 1
        if allowance[each.doc, each.reference.text] >= 0:
            inherited.add(each)
    return [each for each in mentions if each not in inherited]


def _line(run: Run, mention: Mention) -> str:
    return run.project.documents([mention.doc])[0].lines[mention.line - 1]


def _old_name(parent: Parent, doc: str) -> str:
    return next((old for old, new in parent.renames.items() if new == doc), doc)


def _had(parent: Parent, stale: Stale) -> bool:
    """In a merge: this side has the mention, and the loss is no news to it."""
    if stale.step is None or any(change.old_path == stale.step.old_path for change in parent.changes):
        return False
    return stale.reference.text in (parent.project.reader.text(_old_name(parent, stale.doc)) or "")
