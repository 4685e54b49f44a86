"""The report that outlives the findings file, and the signs that a harvest is going wrong."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from lorelint.harvest.findings import (
    Finding,
    Session,
    as_json,
    failed_lenses,
    skipped_files,
    tally,
    waiting,
)
from lorelint.harvest.gates import approval_holds
from lorelint.harvest.matching import overlap
from lorelint.harvest.settings import Harvest
from lorelint.harvest.vocabulary import CATEGORIES, GATES, LEVELS
from lorelint.markdown.escape import escape_for_agents, fenced, table_head, table_row
from lorelint.wording.words import content_words

_BANDS = {0.9: "0.9 and over", 0.7: "0.7 to under 0.9", 0.5: "0.5 to under 0.7", 0.0: "under 0.5"}


def render_report(session: Session) -> str:
    gated = session.having("classified", "approved", "blocked", "integrated")
    gaps = (f"{path} {reason}." for reason, paths in skipped_files(session).items() for path in paths)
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
        "Coverage gaps": _bullets([*failed_lenses(session), *gaps]),
        "Warnings": _bullets([*category_warnings(session), *gate_warnings(session)]),
        "Still waiting": _bullets(f"#{each.number} {each.title}: {why}" for each, why in waiting(session)),
        "Blocked findings": _whole(session.having("blocked")),
        "Removed and merged findings": _whole(session.having("removed", "merged")),
    }
    day = session.data["integration"]["date"]
    name, project = escape_for_agents(session.id), escape_for_agents(session.slug)
    head = f"# Harvest report: {name}\n\nFrom {project}, {day}.\n"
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
            f"{escape_for_agents(each.title)} [{escape_for_agents(each.maturity.upper())}]",
            "" if each.confidence is None else f"{each.confidence:g}",
            each.status,
            escape_for_agents(each.text("placed_in")),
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
        f"### #{each.number} {escape_for_agents(each.title)}\n\n{fenced(as_json(each.data).rstrip(), 'json')}"
        for each in findings
    )


def _table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join([table_head(*titles), *(table_row(*map(str, cells)) for cells in rows)]) if rows else ""


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape_for_agents(line)}" for line in lines)


# One finding is always all of one kind.
_FEWEST_TO_COUNT = 2
_MOST_G8_FAILURES = 0.8
_OTHER_USE_OVERLAP = 0.2


def category_warnings(session: Session) -> Iterator[str]:
    findings = session.having("classified", "approved", "blocked", "integrated")
    if len(findings) >= _FEWEST_TO_COUNT and not session.data.get("scope_filter"):
        category, count = Counter(finding.category for finding in findings).most_common(1)[0]
        if 2 * count > len(findings):
            yield f"{count} of {len(findings)} findings are {category}: over half in one category."
    kept = {finding.number: finding for finding in findings}
    for finding in session.having("removed"):
        original = kept.get((finding.data.get("repeats") or {}).get("number", 0))
        is_by_wording = "similarity" in (finding.data.get("repeats") or ())
        if (
            original
            and is_by_wording
            and overlap(_uses(finding), _uses(original)) < _OTHER_USE_OVERLAP
            and _uses(finding)
        ):
            yield (
                f"#{finding.number} was removed as a duplicate of #{original.number}, but has another use. "
                f"`review --keep {finding.number}` brings it back."
            )


def gate_warnings(session: Session) -> Iterator[str]:
    gated = session.having("approved", "blocked", "integrated")
    unfinished = session.having("raw", "classified")
    overridden = [finding for finding in gated if finding.overrides]
    if not (unfinished or session.having("blocked")):
        if len(overridden) >= _FEWEST_TO_COUNT:
            yield "Every block was overridden. Better findings would serve you better than overrides."
        elif not overridden and len(gated) >= _FEWEST_TO_COUNT:
            yield f"All {len(gated)} findings passed every gate. The judge may be too lenient."
    verdicts = [finding.results["G8"]["passed"] for finding in gated if "G8" in finding.results]
    if len(verdicts) >= _FEWEST_TO_COUNT and verdicts.count(False) > _MOST_G8_FAILURES * len(verdicts):
        yield f"G8 failed {verdicts.count(False)} of {len(verdicts)} findings: over 80%. They may be weak."
    for finding in gated:
        if finding.results.get("G3", {}).get("passed") and _names_project(finding, session.slug):
            yield f'#{finding.number} passed G3, yet it names its project, "{session.slug}". Read it.'


def next_step(session: Session, settings: Harvest) -> str:
    if session.having("raw"):
        return "classify"
    if any(finding.awaits_merge for finding in session.having("classified", "approved")):
        return "review"
    are_approvals_sound = all(approval_holds(each, settings) for each in session.having("approved"))
    return "integrate" if are_approvals_sound and not session.having("classified") else "gate"


def _uses(finding: Finding) -> frozenset[str]:
    return frozenset(content_words(finding.text("when_to_use")))


def _names_project(finding: Finding, slug: str) -> bool:
    """A slug that is one plain word, such as `docs`, proves nothing."""
    text = "\n".join(finding.texts.values())
    return not slug.isalpha() and bool(re.search(rf"(?<![\w-]){re.escape(slug)}(?![\w-])", text, re.I))
