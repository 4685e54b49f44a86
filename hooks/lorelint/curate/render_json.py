"""Curate's report for programs."""

from lorelint.curate.agents import Agent
from lorelint.curate.render import pattern_doc, rule_lines, summary
from lorelint.curate.report import Item, Pattern, Report
from lorelint.formats.json_format import dumps


def render_json(report: Report, written: list[str]) -> str:
    gaps = [
        {"area": gap.area, "reason": gap.reason, "promote": [*map(_pattern, gap.promote)]}
        for gap in report.gaps
    ]
    fields = {
        "notes": report.notes,
        "mode": report.mode,
        "agent": None if report.mode == "rules" else report.name,
        "upcoming_work": {"sources": report.work.sources, "description": report.work.description},
        "items": [_item(item) for item in report.items],
        "gaps": gaps,
        **(_of_rules(report) if report.mode == "rules" else _of_entries(report)),
        "summary": summary(report),
        "written": written,
    }
    return dumps(fields)


def render_agents_json(agents: list[Agent]) -> str:
    listed = [
        {"name": each.name, "learnings": each.learnings if each.has_learnings else None} for each in agents
    ]
    return dumps({"notes": [], "agents": listed})


def _of_rules(report: Report) -> dict[str, object]:
    (lines, files), (idle_lines, idle_files) = (
        rule_lines(report.items),
        rule_lines(report.items, "low", "passive"),
    )
    agents = [
        {"agent": each.agent.name, "lines": each.lines, "cap_lines": each.cap} for each in report.budgets
    ]
    savings = {"files": idle_files, "lines": idle_lines}
    return {"budget": {"rule_files": files, "rule_lines": lines, "savings": savings, "agents": agents}}


def _of_entries(report: Report) -> dict[str, object]:
    return {
        "deferred": [_item(item) for item in report.deferred],
        "promote": [_pattern(pattern) for pattern in report.promote],
        "coalescence": [
            {**_pattern(each), "suggested_doc": pattern_doc(each)} for each in report.coalescence
        ],
    }


def _item(item: Item) -> dict[str, object]:
    relevance, freshness = item.relevance, item.freshness
    shared = {
        "action": item.action,
        "title": item.title,
        "text": item.text,
        **item.source._asdict(),
        "relevance": relevance.level,
        "freshness": freshness.level,
        "scope": item.scope.level,
        "reasons": {"relevance": relevance.reason, "freshness": freshness.reason, "scope": item.scope.reason},
        "date": freshness.day and str(freshness.day),
        "covered_by": relevance.covered_by and relevance.covered_by._asdict(),
    }
    if item.lines is not None:
        return {**shared, "lines": item.lines, "misplaced": item.misplaced}
    return {
        **shared,
        "over_cap": item.is_over_cap,
        "dead": item.dead,
        "from_agent": item.from_agent,
        "also_learned_by": item.also_learned_by,
        "related": [{"title": each.title, **each.place._asdict()} for each in item.related],
    }


def _pattern(pattern: Pattern) -> dict[str, object]:
    return {
        "title": pattern.title,
        "agents": pattern.agents,
        "entries": [each._asdict() for each in pattern.places],
    }
