"""Hands a job's results to GitHub."""

import os
import sys
import tempfile

from lorelint.action import comment, job_log, job_page
from lorelint.action.api import Api, ApiError
from lorelint.action.event import Event
from lorelint.action.inputs import Inputs
from lorelint.action.outcome import Job

# GitHub drops a summary of over 1 MiB.
_SUMMARY_BYTES = 1_000_000


def update_comment(job: Job, inputs: Inputs, event: Event) -> None:
    """The summary holds everything too, so a comment that cannot be written fails nothing."""
    if not inputs.github_token:
        job.notes.append("No comment was written: the input `github-token` is empty.")
        return
    api = Api(os.environ["GITHUB_API_URL"], inputs.github_token)
    ours = comment.Comment(api, os.environ["GITHUB_REPOSITORY"], event.number)
    try:
        ours.write(_page(job, comment.MAX_BYTES), create=job.has_news)
    except ApiError as error:
        if not error.is_forbidden:
            job.notes.append(f"The comment could not be written: {error}")
        elif event.is_untrusted:
            job.notes.append("No comment was written: this run's token is read-only.")
        else:
            job.notes.append(f"No comment was written: the job needs `pull-requests: write`. {error}")


def publish(job: Job) -> None:
    sys.stdout.write(job_log.render(job))
    _append("GITHUB_STEP_SUMMARY", _page(job, _SUMMARY_BYTES))
    outputs = {
        # Empty, and not 0, for what was not looked for.
        "errors": job.checks.count_of("error") if job.checks else "",
        "warnings": job.checks.count_of("warning") if job.checks else "",
        "contradictions": len(job.outcome.contradictions) if job.outcome else "",
        "report-file": _report_file(job),
        "save-cache": "true" if job.outcome and job.outcome.calls_checked else "false",
    }
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def _page(job: Job, max_bytes: int) -> str:
    repository_url = f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}"
    return job_page.render(job, repository_url, max_bytes)


def _report_file(job: Job) -> str:
    """Short enough to be a pull request's description."""
    descriptor, path = tempfile.mkstemp(".md", "lorelint-report-", os.environ.get("RUNNER_TEMP"))
    with open(descriptor, "wb") as file:
        file.write(_page(job, comment.MAX_BYTES).encode())
    return path


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "ab") as file:
        file.write(text.encode())
