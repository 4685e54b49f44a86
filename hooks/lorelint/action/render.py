"""A job's results: in Markdown for the summary and the comment, and as annotations and text for the log."""

import re
import secrets
from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import quote

from lorelint.action.job import Job
from lorelint.contradictions import render as contradictions
from lorelint.contradictions.contradiction import Contradiction
from lorelint.diagnostic import Diagnostic, Place
from lorelint.formats import annotations
from lorelint.formats.text import format_place, render_lines
from lorelint.formats.text import render as render_checks
from lorelint.markdown.escape import code_span, escape_for_github, escape_markdown, fenced, truncated
from lorelint.text import plural, printable
from lorelint.verify import render as verify
from lorelint.verify.codebase import is_glob
from lorelint.verify.findings import CodePlace, FalseStatement

# For the title, the headings, and the lines that say what was left out.
_FRAME_BYTES = 1_800
_RELATED_SHOWN = 5
_LINE_CHARACTERS = 600
# A hint may end in lines to copy: indented ones, and the YAML key above them.
_TO_COPY = re.compile(r"(?:\n\w+:)?(?:\n  .*)+\Z")
_DIFF_LINES = 12
# The sections that a model filled, and the command that dismisses an item of each.
_DISMISSED_BY = {"False statements": "verify", "Contradictions": "contradictions"}


def render_page(job: Job, repository_url: str, max_bytes: int) -> str:
    sections = _Items(job, repository_url).by_section()
    shown = _fitting(sections, max_bytes - _FRAME_BYTES)
    blocks = [f"## lorelint: {_headline(job)}\n"]
    for title, items in sections.items():
        if items:
            blocks += [f"### {title}\n", "".join(shown[title])]
        if left_out := len(items) - len(shown[title]):
            blocks.append(f"**{left_out:,} more left out.** The job's log has them all.\n")
        if items and title in _DISMISSED_BY:
            command = f'lorelint {_DISMISSED_BY[title]} --dismiss ID --reason "…"'
            blocks.append(
                f"These are a model's opinion. To dismiss one, run `{command}` and commit the log.\n"
            )
    if job.commit:
        blocks.append(f"<sub>Lines are those of commit `{job.commit[:7]}`.</sub>\n")
    return "\n".join(blocks)


def _headline(job: Job) -> str:
    counts = {level: job.checks.count_of(level) if job.checks else 0 for level in ("error", "warning")}
    counts["false statement"] = len(job.false_statements)
    counts["contradiction"] = len(job.contradictions)
    parts = [plural(count, noun) for noun, count in counts.items() if count]
    if job.is_incomplete:
        parts.append("not everything was checked")
    if parts or job.checks:
        return ", ".join(parts) or "no problems found"
    return "research finished" if job.researched else "nothing to check"


def _fitting(sections: dict[str, list[str]], free_bytes: int) -> dict[str, list[str]]:
    """Sections take turns, so that a flood in one leaves room for the others."""
    shown: dict[str, list[str]] = {title: [] for title in sections}
    for turn in zip_longest(*sections.values()):
        for title, item in zip(sections, turn, strict=True):
            if item and (size := len(item.encode())) <= free_bytes:
                shown[title].append(item)
                free_bytes -= size
    return shown


class _Items:
    def __init__(self, job: Job, repository_url: str) -> None:
        self._job = job
        self._repository_url = repository_url

    def by_section(self) -> dict[str, list[str]]:
        job = self._job
        return {
            "Could not finish": _bullets([str(job.failure)] if job.failure else []),
            "Errors": [self._diagnostic(each) for each in job.diagnostics if each.severity == "error"],
            "False statements": [self._false_statement(each) for each in job.false_statements],
            "Contradictions": [self._contradiction(each) for each in job.contradictions],
            "Warnings": [self._diagnostic(each) for each in job.diagnostics if each.severity == "warning"],
            "Notes": _bullets([*job.index_lines, *job.model_lines, *job.all_notes]),
        }

    def _diagnostic(self, diagnostic: Diagnostic) -> str:
        place = self._link(Place(diagnostic.path, diagnostic.line))
        lines = [f"{place} `{diagnostic.rule}` {_escaped(diagnostic.message)}"]
        if related := diagnostic.related[:_RELATED_SHOWN]:
            lines.append("See " + ", ".join(map(self._link, related)))
        to_copy = _TO_COPY.search(diagnostic.hint)
        lines += _lines(_TO_COPY.sub("", diagnostic.hint))
        block = _code_block(to_copy[0].split("\n")[1:]) if to_copy else []
        return _bullet(lines) + "".join(f"  {line}\n" for line in block)

    def _contradiction(self, found: Contradiction) -> str:
        halves = (
            f"  - {self._link(Place(claim.path, claim.line))}: {_escaped(claim.quote)}\n"
            for claim in found.quotes
        )
        return _bullet([f"{_escaped(found.explanation)} (id `{','.join(found.ids)}`)"]) + "".join(halves)

    def _false_statement(self, found: FalseStatement) -> str:
        lines = [
            f"- {self._link(Place(found.path, found.line))}: {_escaped(found.quote)}",
            *(f"- {self._code_place(place)}" for place in found.evidence[:_RELATED_SHOWN]),
        ]
        if found.replacement:
            sides = (("-", found.quote), ("+", found.replacement))
            diff = [sign + line for sign, text in sides for line in text.split("\n")[:_DIFF_LINES]]
            lines += _code_block(diff, "diff")
        return _bullet([f"{_escaped(found.why)} (id `{found.id}`)"]) + "".join(
            f"  {line}\n" for line in lines
        )

    def _code_place(self, place: CodePlace) -> str:
        if place.kind == "quote":
            return f"{self._link(Place(place.path, place.line))}: {code_span(place.text)}"
        if place.kind == "missing" or is_glob(place.path):
            return _escaped(verify.describe(place))
        if place.kind == "exists":
            return f"{self._link(Place(place.path))} exists"
        whole_repo = f"[the repo]({self._repository_url}/tree/{self._job.commit})"
        searched = self._link(Place(place.path)) if place.path else whole_repo
        return f"{code_span(place.text)} is nowhere in {searched}"

    def _link(self, place: Place) -> str:
        commit = self._job.absent.get(place.path, self._job.commit)
        if commit is None:
            return _escaped(format_place(place))
        # GitHub has line anchors only in a Markdown file's plain view.
        anchor = f"?plain=1#L{place.line}" if place.line else ""
        url = f"{self._repository_url}/blob/{commit}/{quote(place.path, errors='surrogateescape')}{anchor}"
        return f"[{escape_markdown(format_place(place))}]({url})"


def _escaped(text: str) -> str:
    return escape_for_github(truncated(text, _LINE_CHARACTERS))


def _code_block(lines: list[str], language: str = "") -> list[str]:
    return fenced("\n".join(truncated(printable(line), _LINE_CHARACTERS) for line in lines), language).split(
        "\n"
    )


def _lines(text: str) -> Iterator[str]:
    return filter(None, map(_escaped, text.split("\n")))


def _bullets(texts: list[str]) -> list[str]:
    return [_bullet(list(_lines(text))) for text in texts]


def _bullet(lines: list[str]) -> str:
    return "- " + "\\\n  ".join(lines) + "\n"


def render_log(job: Job) -> str:
    # A line from a doc could pass for a workflow command, so they are off until this token comes.
    token = secrets.token_hex(16)
    return f"{_annotations(job)}::stop-commands::{token}\n{_log_text(job)}::{token}::\n"


def _annotations(job: Job) -> str:
    # GitHub shows the first ten of each level, so what matters most comes first.
    commands = [annotations.annotation("error", str(job.failure), title="lorelint")] if job.failure else []
    if job.verification:
        commands.append(verify.render_annotations(job.verification._replace(notes=[])))
    if job.outcome:
        commands.append(contradictions.render_annotations(job.outcome._replace(notes=[])))
    if job.checks:
        commands.append(annotations.render(job.checks._replace(notes=[])))
    commands += [annotations.annotation("notice", note, title="lorelint") for note in job.all_notes]
    return "".join(commands)


def _log_text(job: Job) -> str:
    """The log shows an annotation without its file and line."""
    checks = render_checks(job.checks._replace(notes=[])) if job.checks else ""
    asked = contradictions.render_text(job.outcome) if job.outcome else ""
    verified = verify.render_text(job.verification) if job.verification else ""
    closing = render_lines([*job.index_lines, f"lorelint: {_headline(job)}"])
    return checks + asked + verified + closing
