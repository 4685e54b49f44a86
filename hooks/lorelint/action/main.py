"""One run of the Action. Whatever goes wrong still reaches the summary and the comment."""

import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from lorelint.action.comment import MAX_BYTES, Api, ApiError, Comment
from lorelint.action.event import Event, read_event
from lorelint.action.inputs import Inputs, take_inputs
from lorelint.action.job import Job, work
from lorelint.action.render import render_log, render_page
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, EXIT_PROBLEMS, LorelintError

# GitHub drops a summary of over 1 MiB.
_SUMMARY_BYTES = 1_000_000


def main() -> int:
    job, fail_on = Job(), frozenset[str]()
    with _recording_failure(job):
        inputs, event = take_inputs(), read_event()
        fail_on = inputs.fail_on
        with _recording_failure(job):
            work(job, inputs, event, date.today())
        if event.kind == "pull_request" and inputs.comment:
            _update_comment(job, inputs, event)
    publish(job)
    return _exit_code(job, fail_on)


@contextmanager
def _recording_failure(job: Job) -> Iterator[None]:
    try:
        yield
    except LorelintError as error:
        job.failure = error
    except OSError as error:
        job.failure = LorelintError(str(error))
    except Exception as error:
        traceback.print_exc()
        job.failure = LorelintError(f"this is a bug in lorelint ({type(error).__name__}); see the log")


def _exit_code(job: Job, fail_on: frozenset[str]) -> int:
    if job.failure:
        return job.failure.exit_code
    if job.is_incomplete:
        return EXIT_INCOMPLETE
    found = {str(diagnostic.severity) for diagnostic in job.diagnostics}
    if job.contradictions:
        found.add("contradiction")
    if job.false_statements:
        found.add("false-statement")
    return EXIT_PROBLEMS if found & fail_on else EXIT_OK


def _update_comment(job: Job, inputs: Inputs, event: Event) -> None:
    """The summary holds everything too, so a comment that cannot be written fails nothing."""
    if not inputs.github_token:
        job.notes.append("No comment was written: the input `github-token` is empty.")
        return
    api = Api(os.environ["GITHUB_API_URL"], inputs.github_token)
    ours = Comment(api, os.environ["GITHUB_REPOSITORY"], event.number)
    try:
        ours.write(_page(job, MAX_BYTES), create=job.has_news)
    except ApiError as error:
        if not error.is_forbidden:
            job.notes.append(f"The comment could not be written: {error}")
        elif event.is_untrusted:
            job.notes.append("No comment was written: this run's token is read-only.")
        else:
            job.notes.append(f"No comment was written: the job needs `pull-requests: write`. {error}")


def publish(job: Job) -> None:
    sys.stdout.write(render_log(job))
    _append("GITHUB_STEP_SUMMARY", _page(job, _SUMMARY_BYTES))
    outputs = {
        # Empty, and not 0, for what was not looked for.
        "errors": job.checks.count_of("error") if job.checks else "",
        "warnings": job.checks.count_of("warning") if job.checks else "",
        "contradictions": len(job.outcome.contradictions) if job.outcome else "",
        "false-statements": len(job.false_statements) if job.verification else "",
        "report-file": _report_file(job),
        "save-cache": "true" if job.has_paid else "false",
    }
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def _page(job: Job, max_bytes: int) -> str:
    repository_url = f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}"
    return render_page(job, repository_url, max_bytes)


def _report_file(job: Job) -> str:
    """Short enough to be a pull request's description."""
    descriptor, path = tempfile.mkstemp(".md", "lorelint-report-", os.environ.get("RUNNER_TEMP"))
    with open(descriptor, "wb") as file:
        file.write(_page(job, MAX_BYTES).encode())
    return path


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "ab") as file:
        file.write(text.encode())
