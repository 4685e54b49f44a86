"""The state of a repo's knowledge on one day."""

import os
from datetime import date
from typing import NamedTuple

from lorelint.contradictions.logs import Logged, logged_contradictions
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import run_checks
from lorelint.engine.run import Run
from lorelint.index.scoring import ScoredDoc, score
from lorelint.knowledge.budget import Budget, budgets
from lorelint.report.learnings import Learnings, measure_learnings
from lorelint.report.quotes import quote_for


class StaleReference(NamedTuple):
    diagnostic: Diagnostic
    # The doc's line, or the part of it around the reference.
    quote: str


class Health(NamedTuple):
    name: str
    commit: str
    today: date
    budgets: list[Budget]
    learnings: list[Learnings]
    # Newest first.
    docs: list[ScoredDoc]
    # Errors first.
    stale: list[StaleReference]
    open_contradictions: list[Logged]
    resolved_contradictions: list[Logged]
    notes: list[str]
    is_incomplete: bool


def examine(run: Run) -> Health:
    project = run.project
    # The report is where a team looks at its debt, so the baseline hides nothing here.
    checked = run_checks(run, ["refs"], use_baseline=False)
    stale = [
        StaleReference(each, quote_for(project, each))
        for each in checked.diagnostics
        if each.rule != "refs/unreadable"
    ]
    scores = [score(project, collection, run.today) for collection in project.collections]
    logged = sorted(logged_contradictions(project), key=lambda each: each.date, reverse=True)
    return Health(
        name=os.path.basename(project.root),
        commit=(project.repo.head or "")[:7],
        today=run.today,
        budgets=sorted(budgets(project), key=lambda budget: -budget.lines),
        learnings=measure_learnings(project),
        docs=sorted((doc for each in scores for doc in each.docs), key=lambda doc: doc.date, reverse=True),
        stale=sorted(stale, key=lambda each: each.diagnostic.severity != "error"),
        open_contradictions=[each for each in logged if not each.is_resolved],
        resolved_contradictions=[each for each in logged if each.is_resolved],
        notes=[*checked.notes, *(note for each in scores for note in each.notes)],
        is_incomplete=checked.is_incomplete or bool(project.reader.unreadable),
    )
