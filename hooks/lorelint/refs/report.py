"""Stale references as diagnostics."""

from collections.abc import Callable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.refs.judging import Files, RuleSet
from lorelint.refs.verdict import HINT_GONE, HINT_MOVED, Judgement, Stale
from lorelint.refs.watched import Watched


def everything(run: Run) -> Iterator[Diagnostic]:
    from lorelint.refs.recheck import judge_files

    rules = RuleSet(run.project)
    watched = Watched(rules)

    def judge(files: Files) -> Judgement:
        purpose = "all" if files.keys() <= watched.files.keys() else "moved"
        return judge_files(rules, files, purpose, watched.context, keeps=not run.paths)

    return report(run, rules, watched, judge, watched.files)


def report(
    run: Run, rules: RuleSet, watched: Watched, judge: Callable[[Files], Judgement], files: Files
) -> Iterator[Diagnostic]:
    """A doc that moved is checked with the link to it, so that one `--fix` mends both."""
    stale, notes = judge({path: names for path, names in files.items() if run.selects(path)})
    moved = {each.new_place for each in stale if each.new_place and each.doc in watched.instructions}
    linked = {each for each in moved - watched.files.keys() if watched.may_be_linked(each)}
    if selected := {each for each in linked if run.selects(each) and run.project.snapshot.is_file(each)}:
        more = judge(rules.files_among(selected))
        stale, notes = stale + more.stale, notes + more.notes
    for note in notes:
        run.note(note)
    for each in stale:
        yield _diagnostic(run, each, each.doc in watched.only_linked or each.doc in linked)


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
