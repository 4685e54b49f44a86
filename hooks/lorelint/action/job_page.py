"""A run of the Action in Markdown, for the job summary and the pull request comment."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import quote

from lorelint.action.github_markdown import code_block, inert
from lorelint.action.outcome import Job
from lorelint.contradictions.contradiction import Contradiction
from lorelint.diagnostic import Diagnostic, Place
from lorelint.formats.text import format_place
from lorelint.markdown.escape import escape_markdown
from lorelint.text import plural

# For the title, the headings, and the lines that say what was left out.
_FRAME_BYTES = 1_500
_RELATED_SHOWN = 5
# A hint may end in lines to copy: indented ones, and the YAML key above them.
_TO_COPY = re.compile(r"(?:\n\w+:)?(?:\n  .*)+\Z")
_HOW_TO_DISMISS = (
    "These are a model's opinion. To dismiss one, run "
    '`lorelint contradictions --dismiss ID --reason "…"` and commit the log.\n'
)


def render(job: Job, repository_url: str, max_bytes: int) -> str:
    sections = _Items(job, repository_url).by_section()
    shown = _fitting(sections, max_bytes - _FRAME_BYTES)
    blocks = [f"## lorelint: {headline(job)}\n"]
    for title, items in sections.items():
        if items:
            blocks += [f"### {title}\n", "".join(shown[title])]
        if left_out := len(items) - len(shown[title]):
            blocks.append(f"**{left_out:,} more left out.** The job's log has them all.\n")
        if items and title == "Contradictions":
            blocks.append(_HOW_TO_DISMISS)
    if job.commit:
        blocks.append(f"<sub>Lines are those of commit `{job.commit[:7]}`.</sub>\n")
    return "\n".join(blocks)


def headline(job: Job) -> str:
    counts = {level: job.checks.count_of(level) if job.checks else 0 for level in ("error", "warning")}
    counts["contradiction"] = len(job.contradictions)
    parts = [plural(count, noun) for noun, count in counts.items() if count]
    if job.is_incomplete:
        parts.append("not everything was checked")
    if parts or job.checks:
        return ", ".join(parts) or "no problems found"
    return "research finished" if job.researched else "nothing to check"


def _fitting(sections: dict[str, list[str]], room: int) -> dict[str, list[str]]:
    """Sections take turns, so that a flood in one leaves room for the others."""
    shown: dict[str, list[str]] = {title: [] for title in sections}
    for turn in zip_longest(*sections.values()):
        for title, item in zip(sections, turn, strict=True):
            if item and (size := len(item.encode())) <= room:
                shown[title].append(item)
                room -= size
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
            "Contradictions": [self._contradiction(each) for each in job.contradictions],
            "Warnings": [self._diagnostic(each) for each in job.diagnostics if each.severity == "warning"],
            "Notes": _bullets([*job.index_lines, *job.model_lines, *job.all_notes]),
        }

    def _diagnostic(self, diagnostic: Diagnostic) -> str:
        place = self._link(Place(diagnostic.path, diagnostic.line))
        lines = [f"{place} `{diagnostic.rule}` {inert(diagnostic.message)}"]
        if related := diagnostic.related[:_RELATED_SHOWN]:
            lines.append("See " + ", ".join(map(self._link, related)))
        to_copy = _TO_COPY.search(diagnostic.hint)
        lines += _lines(_TO_COPY.sub("", diagnostic.hint))
        block = code_block(to_copy[0].split("\n")[1:]) if to_copy else []
        return _bullet(lines) + "".join(f"  {line}\n" for line in block)

    def _contradiction(self, found: Contradiction) -> str:
        halves = (
            f"  - {self._link(Place(claim.path, claim.line))}: {inert(claim.quote)}\n"
            for claim in (found.a, found.b)
        )
        return _bullet([f"{inert(found.explanation)} (id `{found.id}`)"]) + "".join(halves)

    def _link(self, place: Place) -> str:
        commit = self._job.absent.get(place.path, self._job.commit)
        if commit is None:
            return inert(format_place(place))
        # GitHub has line anchors only in a Markdown file's plain view.
        anchor = f"?plain=1#L{place.line}" if place.line else ""
        url = f"{self._repository_url}/blob/{commit}/{quote(place.path, errors='surrogateescape')}{anchor}"
        return f"[{escape_markdown(format_place(place))}]({url})"


def _lines(text: str) -> Iterator[str]:
    return filter(None, map(inert, text.split("\n")))


def _bullets(texts: list[str]) -> list[str]:
    return [_bullet(list(_lines(text))) for text in texts]


def _bullet(lines: list[str]) -> str:
    return "- " + "\\\n  ".join(lines) + "\n"
