"""The state of a repo's knowledge on one day."""

import os
import posixpath
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from lorelint.caps.settings import Caps
from lorelint.contradictions.logs import Logged, logged_contradictions
from lorelint.curate.rewrite import memory_size
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import run_checks
from lorelint.engine.run import Run
from lorelint.index.scoring import ScoredDoc, score
from lorelint.knowledge.budget import Budget, budgets
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT, capped_sections
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.verify.findings import FalseStatement
from lorelint.verify.run import open_findings


class Gauge(NamedTuple):
    size: int
    cap: int

    @property
    def share(self) -> float:
        return self.size / max(self.cap, 1)

    @property
    def is_over(self) -> bool:
        return self.size > self.cap


class BudgetHealth(NamedTuple):
    budget: Budget
    lines: Gauge
    # What the caps check says of each file in it.
    breaches: dict[str, list[Diagnostic]]

    @property
    def has_error(self) -> bool:
        found = (each for in_file in self.breaches.values() for each in in_file)
        return self.lines.is_over or any(each.severity == "error" for each in found)


class LearningsHealth(NamedTuple):
    path: str
    lines: Gauge
    bytes: Gauge
    # Only the capped sections that the file has.
    sections: dict[str, Gauge]

    @property
    def agent(self) -> str:
        return posixpath.basename(posixpath.dirname(self.path)) or self.path

    @property
    def is_over(self) -> bool:
        return any(gauge.is_over for gauge in (self.lines, self.bytes, *self.sections.values()))


class Health(NamedTuple):
    name: str
    commit: str
    today: date
    has_knowledge: bool
    # Each list has its worst first.
    diagnostics: list[Diagnostic]
    budgets: list[BudgetHealth]
    learnings: list[LearningsHealth]
    # Newest first.
    docs: list[ScoredDoc]
    false_statements: list[FalseStatement]
    open_contradictions: list[Logged]
    resolved_contradictions: list[Logged]
    notes: list[str]
    is_incomplete: bool
    # A check may have missed something, as when the clone lacks history.
    is_partial: bool


def examine(run: Run) -> Health:
    project = run.project
    # The report is where a team looks at its debt, so the baseline hides nothing here.
    checked = run_checks(run, use_baseline=False)
    scores = [score(project, collection, run.today) for collection in project.collections]
    logged = sorted(logged_contradictions(project), key=lambda each: each.date, reverse=True)
    is_incomplete = checked.is_incomplete or bool(project.reader.unreadable)
    notes = [*checked.notes, *(note for each in scores for note in each.notes)]
    if project.repo.is_shallow:
        notes.insert(0, "This clone is shallow, so whatever only older commits can prove is missing here.")
    return Health(
        name=os.path.basename(project.root),
        commit=(project.repo.head or "")[:7],
        today=run.today,
        has_knowledge=bool(project.layout.found or project.layout.source_docs or checked.diagnostics),
        diagnostics=sorted(checked.diagnostics, key=lambda each: each.severity != "error"),
        budgets=_budgets(project, checked.diagnostics),
        learnings=_learnings(project),
        docs=sorted((doc for each in scores for doc in each.docs), key=lambda doc: doc.date, reverse=True),
        false_statements=open_findings(project, run.today),
        open_contradictions=[each for each in logged if not each.is_resolved],
        resolved_contradictions=[each for each in logged if each.is_resolved],
        notes=notes,
        is_incomplete=is_incomplete,
        is_partial=is_incomplete or project.repo.lacks_history,
    )


def _budgets(project: Project, diagnostics: Iterable[Diagnostic]) -> list[BudgetHealth]:
    by_path: dict[str, list[Diagnostic]] = {}
    for each in diagnostics:
        # A budget's own diagnostic stands on a file that other agents, within theirs, may load too.
        if each.rule.startswith("caps/") and not each.spans_files:
            by_path.setdefault(each.path, []).append(each)
    found = []
    for budget in budgets(project):
        breaches = {file.path: by_path[file.path] for file in budget.files if file.path in by_path}
        found.append(BudgetHealth(budget, Gauge(budget.lines, budget.cap), breaches))
    return sorted(found, key=lambda each: (not each.lines.is_over, not each.has_error, -each.lines.share))


def _learnings(project: Project) -> list[LearningsHealth]:
    found = []
    for kind, measure in (("learnings", _measure_learnings), ("memory", _measure_memory)):
        paths = [doc.path for doc in project.living_docs.values() if doc.kind == kind]
        found += [measure(each, project.config.caps_for(each.path)) for each in project.documents(paths)]
    return sorted(found, key=lambda each: (not each.is_over, -each.lines.share))


def _measure_memory(document: Document, caps: Caps) -> LearningsHealth:
    lines, size = memory_size(document)
    return LearningsHealth(document.path, Gauge(lines, caps.memory_lines), Gauge(size, caps.memory_bytes), {})


def _measure_learnings(document: Document, caps: Caps) -> LearningsHealth:
    sections = capped_sections(document)
    gauges = {
        name: Gauge(sum(len(section.lines) for each, section in sections if each == name), cap)
        for name, cap in ((CORE, caps.core_lines), (TASK_RELEVANT, caps.task_relevant_lines))
        if name in dict(sections)
    }
    lines = Gauge(document.line_count, caps.learnings_lines)
    return LearningsHealth(document.path, lines, Gauge(document.byte_count, caps.learnings_bytes), gauges)
