"""Finds the few docs that a change may have broken, before anything costly is imported."""

from collections.abc import Iterable, Iterator
from itertools import chain

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.git.contents import files_with_text
from lorelint.git.history import Span, commits_since
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import MARKDOWN_SUFFIXES, is_markdown
from lorelint.refs.traces import FEW_NEEDLES, finder, traces_of
from lorelint.refs.watched import Watched


def broken_by_change(run: Run) -> Iterator[Diagnostic]:
    project = run.project
    span = _span(run)
    traces = traces_of(project, span.steps)
    watched = Watched(project)
    touches_docs = any(map(is_markdown, run.touched))
    if run.scope == "staged" and not (touches_docs or traces.paths or traces.names):
        # Most commits only shift lines of code, and must not pay for reading every skill.
        concerned = _having(project, sorted(watched.everyday), traces.needles)
    else:
        concerned = watched.among(_docs_with(project, traces.needles, watched) | run.touched)
    if concerned:
        from lorelint.refs.report import in_change

        yield from in_change(run, span, traces, concerned, watched)
    if traces.paths or touches_docs:
        yield from _dead_rules(run, span)
    if traces.paths and project.layout.source_docs:
        from lorelint.refs.sealed import broken_source_docs

        yield from broken_source_docs(project, [parent.project for parent in run.parents], traces.paths)


def _docs_with(project: Project, needles: set[str], watched: Watched) -> set[str]:
    if not 0 < len(needles) <= FEW_NEEDLES:
        return set(_having(project, watched.all if needles else (), needles))
    sources = [f":(exclude,literal){collection.path}" for collection in project.collections]
    return files_with_text(
        project.snapshot, needles, [*(f":(icase)*{each}" for each in MARKDOWN_SUFFIXES), *sources]
    )


def _having(project: Project, docs: Iterable[str], needles: set[str]) -> list[str]:
    has_needle = finder(needles)
    return [doc for doc in docs if has_needle(project.reader.text(doc) or "")]


def _span(run: Run) -> Span:
    parents = [parent.commit for parent in run.parents if parent.commit]
    net = [change for parent in run.parents for change in parent.changes]
    if run.scope != "base":
        return Span(parents, net, [], net)
    log = commits_since(run.project.repo, run.project.snapshot.commits, parents)
    # A branch's own commits are the better evidence, but a shallow clone may lack them.
    has_all = not run.project.repo.is_shallow or all(commit.parents for commit in log)
    return Span(parents, list(chain.from_iterable(log.values())) if has_all else net, list(log), [])


def _dead_rules(run: Run, span: Span) -> list[Diagnostic]:
    from lorelint.refs.rule_globs import dead_rules, may_have_lost_its_files, scoped_rules

    removed = [step.old_path for step in span.steps if step.old_path and step.old_path != step.new_path]
    rules = {
        rule.path
        for rule in scoped_rules(run.project)
        if rule.path in run.touched or may_have_lost_its_files(run.project, rule, removed)
    }
    return run.introduced(
        lambda project: dead_rules(
            project,
            (each for each in scoped_rules(project) if each.path in rules or each.path in run.touched),
        )
    )
