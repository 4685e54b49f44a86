"""The report that outlives the findings file."""

from collections.abc import Iterable, Sequence

from lorelint.harvest.advice import category_warnings, gate_warnings
from lorelint.harvest.findings import Finding, Session, as_json
from lorelint.harvest.markup import fenced, inline, row, table_head
from lorelint.harvest.tally import coverage_gaps, tally, waiting
from lorelint.harvest.vocabulary import CATEGORIES, GATES, LEVELS

_BANDS = {0.9: "0.9 and over", 0.7: "0.7 to under 0.9", 0.5: "0.5 to under 0.7", 0.0: "under 0.5"}


def render_report(session: Session) -> str:
    gated = session.having("classified", "approved", "blocked", "integrated")
    sections = {
        "Summary": _summary(session),
        "Findings by category": _by_category(gated),
        "Results by gate": _by_gate(gated),
        "Confidence": _by_confidence(gated),
        "Overrides": _bullets(
            f"#{each.number} {gate}, {timestamp or 'undated'}: {reason or 'no reason was recorded'}"
            for each in gated
            for gate, reason, timestamp in each.overrides.values()
        ),
        "Coverage gaps": _bullets(coverage_gaps(session)),
        "Warnings": _bullets([*category_warnings(session), *gate_warnings(session)]),
        "Still waiting": _bullets(f"#{each.number} {each.title}: {why}" for each, why in waiting(session)),
        "Blocked findings": _whole(session.having("blocked")),
        "Removed and merged findings": _whole(session.having("removed", "merged")),
    }
    day = session.data["integration"]["date"]
    head = f"# Harvest report: {inline(session.id)}\n\nFrom {inline(session.slug)}, {day}.\n"
    return head + "".join(f"\n## {title}\n\n{body or 'None.'}\n" for title, body in sections.items())


def _summary(session: Session) -> str:
    counts = tally(session)
    rows = [(name.replace("_", " ").capitalize(), count) for name, count in counts._asdict().items()]
    rate = "none gated" if counts.pass_rate is None else f"{counts.pass_rate:.0%}"
    return _table(("Count", "Findings"), [*rows, ("Gate pass rate", rate)])


def _by_category(findings: list[Finding]) -> str:
    def order(finding: Finding) -> tuple[int, int]:
        rank = LEVELS.index(finding.maturity) if finding.maturity in LEVELS else -1
        return CATEGORIES.index(finding.category), -rank

    rows = [
        (
            each.category,
            each.number,
            f"{inline(each.title)} [{inline(each.maturity.upper())}]",
            "" if each.confidence is None else f"{each.confidence:g}",
            each.status,
            inline(each.text("placed_in")),
        )
        for each in sorted(findings, key=order)
    ]
    return _table(("Category", "#", "Finding", "Confidence", "Status", "Placed in"), rows)


def _by_gate(findings: list[Finding]) -> str:
    rows = []
    for gate, name in GATES.items():
        verdicts = [each.results.get(gate, {}).get("passed") for each in findings]
        overridden = sum(gate in each.overrides for each in findings)
        rows.append(
            (f"{gate} {name}", verdicts.count(True), verdicts.count(False), overridden, verdicts.count(None))
        )
    return _table(("Gate", "Passed", "Failed", "Overridden", "Not evaluated"), rows)


def _by_confidence(findings: list[Finding]) -> str:
    floors = [next(floor for floor in _BANDS if (each.confidence or 0) >= floor) for each in findings]
    return _table(("Band", "Findings"), [(name, floors.count(floor)) for floor, name in _BANDS.items()])


def _whole(findings: list[Finding]) -> str:
    return "\n\n".join(
        f"### #{each.number} {inline(each.title)}\n\n{fenced(as_json(each.data).rstrip(), 'json')}"
        for each in findings
    )


def _table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join([table_head(*titles), *(row(*map(str, cells)) for cells in rows)]) if rows else ""


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {inline(line)}" for line in lines)
