"""Curate's report in the pipe format, its checklist and its diff."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import get_args

from lorelint.curate.agents import Agent
from lorelint.curate.report import ACTIONS, LEVELS, Age, Breadth, Gap, Item, Pattern, Report, Write
from lorelint.formats.text import format_place
from lorelint.markdown.escape import escape_markdown
from lorelint.text import one_line, plural, printable
from lorelint.wording.words import words

_CODE_SPAN = re.compile(r"((?<![`\\])`[^`]{1,500}`(?!`))")


def inline(text: str) -> str:
    """One line in which only code spans are still markup."""
    parts = _CODE_SPAN.split(one_line(text))
    return "".join(printable(part) if n % 2 else _escaped(part) for n, part in enumerate(parts))


def gap_sentence(report: Report, gap: Gap) -> str:
    lack = {
        "learnings": "no entry covers it and there is none to add. Record what the next task there teaches.",
        "bootstrap": "no other agent has an entry on it. Record what the first task there teaches.",
        "rules": "no rule covers it.",
    }
    candidates = "".join(f" Promote candidate: {pattern_phrase(each)}." for each in gap.promote)
    return f"{inline(gap.reason)}, but {lack[report.mode]}{candidates}"


def pattern_phrase(pattern: Pattern) -> str:
    return f"“{inline(pattern.title)}”, learned by {inline(', '.join(pattern.agents))}"


def rule_lines(items: list[Item], *levels: str) -> tuple[int, int]:
    """Lines and files, of all rules or of those at these levels."""
    chosen = [item for item in items if not levels or item.relevance.level in levels]
    return sum(item.lines or 0 for item in chosen), len(chosen)


def across(lines: int, files: int) -> str:
    return f"{plural(lines, 'line')} across {plural(files, 'file')}"


def always_loaded(report: Report) -> Iterator[tuple[str, str]]:
    for budget in report.budgets:
        yield f"Always loaded by {budget.agent.title}", f"{budget.lines:,} of {budget.cap:,} lines"


def _escaped(text: str) -> str:
    """Keeps the spaces at its ends, which part it from a code span."""
    return " " * text.startswith(" ") + escape_markdown(text) + " " * (text.endswith(" ") and text != " ")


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


_TITLES = {"learnings": "Curated Learnings", "bootstrap": "Bootstrap Learnings", "rules": "Curated Rules"}


def render_markdown(report: Report) -> str:
    subject = "Project RuleFile Health" if report.mode == "rules" else inline(report.name)
    header = [
        "**Source**: /curate" + " (bootstrap mode)" * (report.mode == "bootstrap"),
        f"**Input**: {inline(report.name)}",
        "**Pipeline**: (none — working from direct input)",
        f"**Upcoming work**: {inline(report.work.description)}",
    ]
    blocks = [f"## {_TITLES[report.mode]}: {subject}", "\n".join(header), f"### Items ({len(report.items)})"]
    blocks += ["\n".join(_item(number, item)) for number, item in enumerate(report.items, 1)]
    gaps = (f"- **GAP: {inline(gap.area)}** — {gap_sentence(report, gap)}" for gap in report.gaps)
    blocks += [f"### Gaps ({len(report.gaps)})", "\n".join(gaps) or "None."]
    if report.deferred:
        blocks += [f"### Deferred ({len(report.deferred)})", "\n".join(map(_deferred, report.deferred))]
    if report.mode == "rules":
        blocks += ["### Passive Context Budget", "\n".join(_budget(report))]
    return "\n\n".join(filter(None, [*blocks, "### Summary", summary(report)])) + "\n"


def render_agents(agents: list[Agent]) -> str:
    width = max((len(agent.name) for agent in agents), default=0)
    places = (agent.learnings if agent.has_learnings else "no learnings yet" for agent in agents)
    lines = [
        printable(f"{agent.name:<{width}}  {place}") for agent, place in zip(agents, places, strict=True)
    ]
    return "\n".join(lines or ["No agent has learnings or is listed in .claude/team.yaml."]) + "\n"


def _item(number: int, item: Item) -> Iterator[str]:
    yield f"{number}. **{_action(item)}: {inline(item.title)}** — {inline(item.text)}".rstrip(" —")
    reason = f"over the cap; {item.relevance.reason}" if item.is_over_cap else item.relevance.reason
    fields = [
        ("relevance", item.relevance.level),
        ("freshness", item.freshness.level),
        ("scope", item.scope.level),
        ("reason", reason),
        ("source", item.source.path),
        ("line", str(item.source.line or "")),
        ("lines", "" if item.lines is None else str(item.lines)),
        ("cross-agent", "true" if item.from_agent or item.also_learned_by else ""),
        ("related", ", ".join(f"{each.title} ({format_place(each.place)})" for each in item.related)),
        ("dated", item.freshness.reason),
        ("applies", item.scope.reason),
        ("misplaced", item.misplaced or ""),
        *(("dead", evidence) for evidence in item.dead),
    ]
    indent = " " * len(f"{number}. ")
    yield from (f"{indent}- {key}: {inline(value)}" for key, value in fields if value)


def _action(item: Item) -> str:
    return (
        f"ADD ({'cross-agent' if item.from_agent else 'from archive'})"
        if item.action == "ADD"
        else item.action
    )


def _deferred(item: Item) -> str:
    place = inline(format_place(item.source))
    return f"- **{inline(item.title)}** ({place}) — there is no room; it {inline(item.relevance.reason)}"


def _budget(report: Report) -> Iterator[str]:
    (total, files), idle = rule_lines(report.items), rule_lines(report.items, "low", "passive")
    rows = [
        ("Total rule files", f"{files:,}"),
        ("Total lines (all rules)", f"{total:,}"),
        ("HIGH + MEDIUM lines", f"{total - idle[0]:,}"),
        ("LOW + PASSIVE lines", f"{idle[0]:,}"),
        ("Potential savings", across(*idle)),
        *always_loaded(report),
    ]
    yield from (
        "| Metric | Value |",
        "|--------|-------|",
        *(f"| {name} | {value} |" for name, value in rows),
    )


def render_checklist(report: Report, previous: str | None) -> str:
    """A box that was ticked in `previous` stays ticked."""
    reviews = [_review(item) for item in report.items if item.action == "REVIEW"]
    reviews += [_box("MISPLACED", item, inline(item.misplaced)) for item in report.items if item.misplaced]
    gaps = [_gap(report, gap) for gap in report.gaps]
    ticked = {_key(line[6:]) for line in (previous or "").split("\n") if line.lower().startswith("- [x] ")}
    budget = [
        f"Total: {across(*rule_lines(report.items))}",
        f"Potential savings: {across(*rule_lines(report.items, 'low', 'passive'))}",
        *(f"{name}: {value}" for name, value in always_loaded(report)),
    ]
    blocks = ["# Rules Review Manifest", f"Generated by `lorelint curate rules` on {report.today}"]
    for heading, lines in (("Review Checklist", reviews), ("Gaps to Address", gaps)):
        boxes = (f"- [{'x' if _key(line) in ticked else ' '}] {line}" for line in lines)
        blocks += [f"## {heading}", "\n".join(boxes) or "None."]
    return "\n\n".join([*blocks, "## Passive Context Budget", "\n\n".join(budget)]) + "\n"


def _review(item: Item) -> str:
    scores = f"relevance: {item.relevance.level}, freshness: {item.freshness.level}"
    return _box("REVIEW", item, f"{scores} — {inline(item.relevance.reason)}")


def _box(kind: str, item: Item, detail: str) -> str:
    place = f"{inline(item.source.path)}, {plural(item.lines or 0, 'line')}"
    return f"**{kind}: {inline(item.title)}** ({place}) — {detail}"


def _gap(report: Report, gap: Gap) -> str:
    verdict = "yes" if gap.promote else "no"
    return f"**GAP: {inline(gap.area)}** — {gap_sentence(report, gap)} [promote candidate: {verdict}]"


def _key(line: str) -> str:
    return line.partition(" — ")[0]


def render_diff(writes: list[Write]) -> str:
    lines: list[str] = []
    for path, before, after in writes:
        sides = ((text or "").removesuffix("\n").split("\n") if text else [] for text in (before, after))
        old = "/dev/null" if before is None else f"a/{path}"
        lines += difflib.unified_diff(next(sides), next(sides), old, f"b/{path}", lineterm="")
    return "".join("\t".join(map(printable, line.split("\t"))) + "\n" for line in lines)
