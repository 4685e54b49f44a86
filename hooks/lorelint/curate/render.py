"""Curate's report in the pipe format, which one agent skill hands to the next."""

from collections.abc import Iterator

from lorelint.curate.agents import Agent
from lorelint.curate.render_summary import summary
from lorelint.curate.render_text import across, always_loaded, gap_sentence, inline, rule_lines
from lorelint.curate.report import Item, Report
from lorelint.formats.text import format_place
from lorelint.text import printable

_TITLES = {"learnings": "Curated Learnings", "bootstrap": "Bootstrap Learnings", "rules": "Curated Rules"}


def render_markdown(report: Report) -> str:
    subject = "Project Rule Health" if report.mode == "rules" else inline(report.name)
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
