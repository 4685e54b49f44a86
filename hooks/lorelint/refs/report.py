"""Stale references as diagnostics."""

from collections.abc import Callable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.refs.diff import Diff
from lorelint.refs.judging import Judgement, RuleSet
from lorelint.refs.verdict import HINT_GONE, HINT_MOVED, Stale
from lorelint.refs.watched import Watched


def everything(run: Run) -> Iterator[Diagnostic]:
    rules = RuleSet(run.project)
    return _report(run, rules, lambda files: rules.judge(rules.extract(files)), Watched(run.project))


def in_change(run: Run, diff: Diff, watched: Watched) -> Iterator[Diagnostic]:
    from lorelint.refs.change import ChangeJudge

    rules = RuleSet(run.project)
    return _report(run, rules, ChangeJudge(run, diff, rules).judge, watched)


def _report(
    run: Run, rules: RuleSet, judge: Callable[[dict[str, list[str]]], Judgement], watched: Watched
) -> Iterator[Diagnostic]:
    """A doc that moved is checked with the link to it, so that one `--fix` mends both."""
    docs, seen = set(watched.all), set[str]()
    while files := {path: names for path, names in rules.files(docs).items() if path not in seen}:
        seen.update(files)
        stale, notes = judge(files)
        for note in notes:
            run.note(note)
        for each in stale:
            yield _diagnostic(run, each, each.doc in docs and not watched.is_living(each.doc))
        moved = {each.new_place for each in stale if each.new_place and each.doc in watched.instructions}
        docs.update(filter(watched.may_be_linked, moved))


def _diagnostic(run: Run, stale: Stale, is_only_linked: bool) -> Diagnostic:
    edits = stale.edits(*run.project.documents([stale.doc]))
    return Diagnostic(
        stale.rule,
        stale.doc,
        stale.line,
        stale.message,
        HINT_GONE if stale.hint == HINT_MOVED and not edits else stale.hint,
        subject=stale.reference.target or stale.reference.text,
        severity="warning" if stale.is_doubtful or is_only_linked else None,
        edits=edits,
    )
