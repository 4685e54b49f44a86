"""A run of the Action for the job's log: annotations, then the same in full as text."""

import secrets

from lorelint.action.job_page import headline
from lorelint.action.outcome import Job
from lorelint.contradictions import render as contradictions
from lorelint.formats import annotations, text


def render(job: Job) -> str:
    # A line from a doc could pass for a workflow command, so they are off until this token comes.
    token = secrets.token_hex(16)
    return f"{_annotations(job)}::stop-commands::{token}\n{_text(job)}::{token}::\n"


def _annotations(job: Job) -> str:
    # GitHub shows the first ten of each level, so what matters most comes first.
    commands = [annotations.annotation("error", str(job.failure), title="lorelint")] if job.failure else []
    if job.outcome:
        commands.append(contradictions.render_annotations(job.outcome._replace(notes=[])))
    if job.checks:
        commands.append(annotations.render(job.checks._replace(notes=[])))
    commands += [annotations.annotation("notice", note, title="lorelint") for note in job.all_notes]
    return "".join(commands)


def _text(job: Job) -> str:
    """The log shows an annotation without its file and line."""
    checks = text.render(job.checks._replace(notes=[])) if job.checks else ""
    asked = contradictions.render_text(job.outcome) if job.outcome else ""
    closing = contradictions.render_lines([*job.index_lines, f"lorelint: {headline(job)}"])
    return checks + asked + closing
