"""The one paragraph that ends curate's report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import get_args

from lorelint.curate.render_text import across, inline, pattern_phrase, rule_lines
from lorelint.curate.report import ACTIONS, LEVELS, Age, Breadth, Pattern, Report
from lorelint.text import plural
from lorelint.wording.words import words

_WELL_AIMED = 2 / 3


def summary(report: Report) -> str:
    return " ".join(
        [*_distributions(report), *(_of_rules if report.mode == "rules" else _of_entries)(report)]
    )


def pattern_doc(cluster: Pattern) -> str:
    return f"docs/patterns/{'-'.join(words(cluster.title))}.md"


def _distributions(report: Report) -> Iterator[str]:
    items = report.items
    if not items:
        yield "There are no rules." if report.mode == "rules" else "There are no entries."
        return
    yield f"Actions: {_counts((item.action for item in items), ACTIONS)}."
    yield f"Relevance: {_counts((item.relevance.level for item in items), LEVELS)}."
    yield f"Freshness: {_counts((item.freshness.level for item in items), get_args(Age))}."
    yield f"Scope: {_counts((item.scope.level for item in items), get_args(Breadth))}."


def _of_rules(report: Report) -> Iterator[str]:
    yield f"The rules are {across(*rule_lines(report.items))};"
    yield f"the low and passive ones are {across(*rule_lines(report.items, 'low', 'passive'))}."
    if misplaced := sum(item.misplaced is not None for item in report.items):
        yield f"{plural(misplaced, 'rule')} may be misplaced."
    promising = sum(bool(gap.promote) for gap in report.gaps)
    yield f"{plural(len(report.gaps), 'gap')}, {promising} with promote candidates."


def _of_entries(report: Report) -> Iterator[str]:
    taken = [item for item in report.items if item.action in ("ADD", "SEED")]
    sources = ", ".join(sorted({item.source.path for item in taken}))
    yield f"{plural(len(report.gaps), 'gap')} without a candidate."
    if taken:
        yield f"{plural(len(taken), 'entry', 'entries')} to take in, from {inline(sources)}."
    if over := sum(item.is_over_cap for item in report.items):
        yield f"{plural(over, 'entry', 'entries')} to archive as over the cap."
    if report.deferred:
        yield f"{plural(len(report.deferred), 'candidate')} deferred for lack of room."
    if dead := sum(bool(item.dead) for item in report.items):
        yield f"{plural(dead, 'entry', 'entries')} with a dead reference."
    yield from (f"Promote signal: {pattern_phrase(pattern)}." for pattern in report.promote)
    for cluster in report.coalescence:
        entries = f"{len(cluster.places)} related entries across {inline(', '.join(cluster.agents))}"
        yield f"Pattern coalescence candidate: {inline(cluster.title)} — {entries}."
        yield f"They could share `{pattern_doc(cluster)}`."
    yield from _health(report)


def _health(report: Report) -> Iterator[str]:
    own = [item for item in report.items if item.action in ("KEEP", "ARCHIVE")]
    if report.mode == "bootstrap":
        yield "Seeds are other agents' experience: revise them after the first few tasks."
    elif not report.work.tasks:
        yield "With no upcoming work to go by, nothing is archived as irrelevant."
    elif own:
        aimed = sum(item.relevance.level in ("high", "medium") and not item.dead for item in own)
        verdict = "well targeted" if aimed >= _WELL_AIMED * len(own) else "diffuse"
        yield f"The file is {verdict}: the work needs {aimed} of {plural(len(own), 'entry', 'entries')}."


def _counts(values: Iterable[str], order: Iterable[str]) -> str:
    counts = Counter(values)
    return ", ".join(f"{counts[value]} {value}" for value in order if counts[value])
