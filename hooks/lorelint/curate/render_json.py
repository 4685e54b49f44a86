"""Curate's report for programs."""

from lorelint.curate.agents import Learner
from lorelint.curate.render import summary
from lorelint.curate.report import Item, Pattern, Report
from lorelint.formats.json_format import dumps


def render_json(report: Report, written: list[str]) -> str:
    fields: dict[str, object] = {
        "notes": report.notes,
        "mode": report.mode,
        "basis": report.basis,
        "agent": None if report.mode == "rules" else report.name,
        "upcoming_work": {"sources": report.work.sources, "description": report.work.description},
        "items": [_item(item) for item in report.items],
        "gaps": [{**gap._asdict(), "promote": [*map(_pattern, gap.promote)]} for gap in report.gaps],
        "promote": [_pattern(pattern) for pattern in report.promote],
    }
    if report.mode == "rules":
        agents = [{"agent": b.agent.name, "lines": b.lines, "cap_lines": b.cap} for b in report.budgets]
        totals = {"rule_files": len(report.items), "rule_lines": report.rule_lines}
        fields["budget"] = {**totals, "savings": report.savings, "agents": agents}
    else:
        fields["deferred"] = [_item(item) for item in report.deferred]
        fields["coalescence"] = [
            {**_pattern(c), "suggested_doc": c.suggested_doc} for c in report.coalescence
        ]
    return dumps({**fields, "summary": summary(report), "written": written})


def render_agents_json(agents: list[Learner]) -> str:
    listed = [{"name": a.name, "learnings": a.learnings if a.has_learnings else None} for a in agents]
    return dumps({"notes": [], "agents": listed})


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
        "cause": item.cause,
        "dead": item.dead,
    }
    if item.lines is not None:
        return {**shared, "lines": item.lines, "misplaced": item.misplaced}
    return {
        **shared,
        "over_cap": item.cause == "over the cap",
        "under": item.subject or None,
        "suggestion": item.is_suggestion,
        "from_agent": item.from_agent,
        "also_learned_by": item.also_learned_by,
        "related": [{"title": title, **place._asdict()} for title, place in item.related],
    }


def _pattern(pattern: Pattern) -> dict[str, object]:
    entries = [place._asdict() for place in pattern.places]
    return {"title": pattern.title, "agents": pattern.agents, "entries": entries}
