"""The work that each kind of event calls for."""

from datetime import date

from lorelint.action.checkout import Checkout
from lorelint.action.event import Event
from lorelint.action.inputs import Inputs
from lorelint.action.model import model_or_reason
from lorelint.action.outcome import Job
from lorelint.contradictions.corpus import Change
from lorelint.contradictions.options import Options
from lorelint.contradictions.run import PassResult, find_contradictions
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import run_checks
from lorelint.engine.run import Run
from lorelint.llm.choice import without_server
from lorelint.llm.model import Model
from lorelint.research.run import research


def work(job: Job, inputs: Inputs, event: Event, today: date) -> None:
    """Fills in `job` as it goes, so that a late failure keeps the early results."""
    if event.is_deletion:
        job.notes.append("Nothing was checked: this push deleted its branch or tag.")
        return
    checkout = Checkout(event, inputs.github_token)
    job.commit = checkout.repo.head or ""
    options = Options(max_tokens=inputs.max_tokens)
    if event.kind == "research":
        job.researched = research(_model(job, inputs, event), options, today)
        job.outcome = _public(job.researched.outcome)
        return
    run = checkout.scope(today)
    job.checks = run_checks(run)
    job.absent = _absent_files(run, job.diagnostics)
    if event.kind == "pull_request" and (model := _model(job, inputs, event)):
        change = Change(run.parents[0].project, run.project)
        job.outcome = _public(find_contradictions(model, options, today, change))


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
