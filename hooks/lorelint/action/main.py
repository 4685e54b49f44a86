"""One run of the Action. Whatever goes wrong still reaches the summary and the comment."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from lorelint.action.event import read_event
from lorelint.action.inputs import take_inputs
from lorelint.action.job import work
from lorelint.action.outcome import Job
from lorelint.action.publish import publish, update_comment
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, EXIT_PROBLEMS, LorelintError


def main() -> int:
    job, fail_on = Job(), frozenset[str]()
    with _recording_failure(job):
        inputs, event = take_inputs(), read_event()
        fail_on = inputs.fail_on
        with _recording_failure(job):
            work(job, inputs, event, date.today())
        if event.kind == "pull_request" and inputs.comment:
            update_comment(job, inputs, event)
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
    return EXIT_PROBLEMS if found & fail_on else EXIT_OK
