"""References in living docs stay true. A change hears of the docs that it breaks, touched or not."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.git.blobs import NOT_IN_CLONE

if TYPE_CHECKING:
    from lorelint.refs.diff import Diff
    from lorelint.refs.judging import RuleSet
    from lorelint.refs.watched import Watched

_FEW_DOCS = 20


def check(run: Run) -> Iterator[Diagnostic]:
    layout = run.project.layout
    already = set(run.project.reader.unreadable)
    if run.scope == "all":
        from lorelint.refs.report import everything

        yield from everything(run)
    elif run.touched and (layout.found or layout.source_docs or layout.hook_files):
        yield from _broken_by_change(run)
    yield from _unreadable_extras(run, already)


def _broken_by_change(run: Run) -> Iterator[Diagnostic]:
    from lorelint.refs.diff import Diff
    from lorelint.refs.judging import RuleSet
    from lorelint.refs.watched import Watched

    diff = Diff(run.project.snapshot, (change for parent in run.parents for change in parent.changes))
    rules = RuleSet(run.project)
    watched = Watched(rules)
    if not _is_plainly_unrelated(run, diff, watched):
        files = {path: names for path, names in watched.files.items() if run.selects(path)}
        broken = _may_be_broken(rules, files, diff)
        concerned = {path: names for path, names in files.items() if path in run.touched or path in broken}
        if concerned:
            from lorelint.refs.change import ChangeJudge
            from lorelint.refs.report import report

            judge = ChangeJudge(run, diff, rules, broken).judge
            yield from report(run, rules, watched, judge, concerned).values()
    run.project.cache.save()
    if diff.gone_paths:
        from lorelint.refs.rules.sealed import broken_source_docs

        yield from broken_source_docs(run, diff)


def _may_be_broken(rules: "RuleSet", files: dict[str, list[str]], diff: "Diff") -> dict[str, set[str]]:
    """Each doc, with the rules whose mentions in it the change may have broken."""
    woken = rules.woken(files, diff.among)
    mentions = rules.extract({path: files[path] for path in woken}, only=woken)
    broken: dict[str, set[str]] = {}
    for each in rules.may_be_broken(mentions, diff):
        broken.setdefault(each.doc, set()).add(each.rule)
    return broken


def _is_plainly_unrelated(run: Run, diff: "Diff", watched: "Watched") -> bool:
    """With nothing cached, a few docs are quicker searched for the words of a change to code than parsed."""
    if watched.is_known or diff.gone_paths or len(run.project.layout.found) > _FEW_DOCS:
        return False
    from lorelint.refs.extract.definitions import SOURCE_ENDINGS

    if not all(path.endswith(SOURCE_ENDINGS) for path in run.touched) or len(watched.docs) > _FEW_DOCS:
        return False
    texts = (f"{doc}\n{run.project.reader.text(doc) or ''}" for doc in watched.docs)
    return not diff.may_concern("\n".join(texts))


def _unreadable_extras(run: Run, already: set[str]) -> Iterator[Diagnostic]:
    """A doc that is only linked to gets warnings, this one included."""
    project = run.project
    for path in project.reader.unreadable.keys() - already - project.layout.source_docs:
        if path not in project.loaded_paths:
            reason = project.reader.unreadable.pop(path)
            if reason in NOT_IN_CLONE:
                run.note(f"{path} was not checked: it {reason}.")
            elif run.concerns(path):
                hint = "It was not checked."
                yield Diagnostic(
                    "refs/unreadable", path, None, f"This file {reason}.", hint, severity="warning"
                )
