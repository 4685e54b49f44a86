"""The work that each kind of event calls for, and all that it has to tell."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from lorelint.action.checkout import Checkout
from lorelint.action.event import Event
from lorelint.action.inputs import Inputs, model_or_reason
from lorelint.contradictions import render as contradictions
from lorelint.contradictions.contradiction import Contradiction
from lorelint.contradictions.corpus import Change
from lorelint.contradictions.options import Options
from lorelint.contradictions.run import PassResult, find_contradictions
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import Result, run_checks
from lorelint.engine.run import Run, run_on_all
from lorelint.errors import LorelintError
from lorelint.llm.choice import without_server
from lorelint.llm.model import Model
from lorelint.research.render import summary_lines
from lorelint.research.run import Researched, research
from lorelint.verify.findings import FalseStatement
from lorelint.verify.render import summary as verify_summary
from lorelint.verify.review import Review
from lorelint.verify.run import Verification, VerifyOptions, verify


@dataclass
class Job:
    # The commit whose line numbers are reported.
    commit: str = ""
    # For each reported file that this commit lacks, a commit that has it, if any does.
    absent: dict[str, str | None] = field(default_factory=dict)
    # Each is None unless that work was done.
    checks: Result | None = None
    outcome: PassResult | None = None
    researched: Researched | None = None
    verification: Verification | None = None
    notes: list[str] = field(default_factory=list)
    # What ended the run early.
    failure: LorelintError | None = None

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return self.checks.diagnostics if self.checks else []

    @property
    def contradictions(self) -> list[Contradiction]:
        return self.outcome.contradictions if self.outcome else []

    @property
    def false_statements(self) -> list[FalseStatement]:
        return self.verification.found.findings if self.verification else []

    @property
    def has_paid(self) -> bool:
        """Whether a model gave answers that the cache should keep."""
        spending = self.verification.spending if self.verification else None
        return bool(self.outcome and self.outcome.calls_checked) or bool(spending and spending.input_tokens)

    @property
    def is_incomplete(self) -> bool:
        if self.failure or (self.researched and self.researched.project.reader.unreadable):
            return True
        return any(part.is_incomplete for part in (self.checks, self.outcome, self.verification) if part)

    @property
    def has_news(self) -> bool:
        return bool(self.diagnostics or self.contradictions or self.false_statements or self.is_incomplete)

    @property
    def all_notes(self) -> list[str]:
        notes = [
            note
            for part in (self, self.checks, self.outcome, self.verification)
            if part
            for note in part.notes
        ]
        return list(dict.fromkeys([*notes, *(_index_notes(self.researched) if self.researched else [])]))

    @property
    def index_lines(self) -> list[str]:
        return summary_lines(self.researched) if self.researched else []

    @property
    def model_lines(self) -> list[str]:
        lines = contradictions.summary(self.outcome) if self.outcome else []
        return lines + (verify_summary(self.verification) if self.verification else [])


def _index_notes(researched: Researched) -> Iterator[str]:
    for scores, _, is_kept in researched.indexes:
        yield from scores.notes
        path = scores.collection.index_path
        if is_kept:
            yield f"{path} was not generated, so it was left alone. `lorelint index --force` replaces it."
    for path, reason in researched.project.reader.unreadable.items():
        yield f"{path} was not read: it {reason}."


def work(job: Job, inputs: Inputs, event: Event, today: date) -> None:
    """Fills in `job` as it goes, so that a late failure keeps the early results."""
    if event.is_deletion:
        job.notes.append("Nothing was checked: this push deleted its branch or tag.")
        return
    checkout = Checkout(event, inputs.github_token)
    job.commit = checkout.repo.head or ""
    options = Options(max_tokens=inputs.max_tokens, max_call_tokens=inputs.max_call_tokens)
    if event.kind == "research":
        model = _model(job, inputs, event)
        job.researched = research(model, options, today)
        job.outcome = _public(job.researched.outcome)
        if model and inputs.verify:
            job.verification = _verify(run_on_all(checkout.repo, today), model, inputs)
        return
    run = checkout.scope(today)
    job.checks = run_checks(run)
    job.absent = _absent_files(run, job.diagnostics)
    if event.kind != "pull_request":
        return
    if not run.parents:
        job.notes.append("No model was asked: there is no base to compare with.")
    elif model := _model(job, inputs, event):
        change = Change(run.parents[0].project, run.project)
        job.outcome = _public(find_contradictions(model, options, today, change))
        if inputs.verify:
            job.verification = _verify(run, model, inputs)


def _verify(run: Run, model: Model, inputs: Inputs) -> Verification:
    """An exchange has several rounds, so it gets twice the budget of the contradiction pass."""
    done = verify(Review(run), model, VerifyOptions(max_tokens=2 * inputs.max_tokens))
    return done._replace(model=without_server(done.model))


def _public(outcome: PassResult | None) -> PassResult | None:
    """The server's address may come from a secret, and GitHub masks a secret only whole, and only in logs."""
    return outcome._replace(model=without_server(outcome.model)) if outcome else None


def _model(job: Job, inputs: Inputs, event: Event) -> Model | None:
    model = model_or_reason(inputs, event)
    if isinstance(model, str):
        job.notes.append(model)
        return None
    return model


def _absent_files(run: Run, diagnostics: list[Diagnostic]) -> dict[str, str | None]:
    named = {each.path for each in diagnostics} | {
        place.path for each in diagnostics for place in each.related
    }
    return {
        path: next(
            (parent.commit for parent in run.parents if parent.project.snapshot.is_tracked(path)), None
        )
        for path in named
        if not run.project.snapshot.is_tracked(path)
    }
