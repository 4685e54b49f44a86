"""What the steps of `lorelint harvest` print. Each function gives lines of raw text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lorelint.harvest.categories import FENCE, first_sentence
from lorelint.harvest.findings import TEXT_FIELDS, Finding, Session, coverage_gaps, tally, waiting
from lorelint.harvest.gates import unjudged
from lorelint.harvest.vocabulary import CATEGORIES, FINAL_GATES
from lorelint.markdown.escape import truncated
from lorelint.text import plural

if TYPE_CHECKING:
    from lorelint.harvest.extract import Extracted
    from lorelint.harvest.integrate import Integrated
    from lorelint.harvest.promotion import LevelMoved

_SHOWN_GAPS = 10
_SUMMARY_LENGTH = 70


def extracted(result: "Extracted") -> Iterator[str]:
    session = result.session
    if not result.counts:
        yield f"These lenses have run already. To start afresh, delete {session.path}."
        return
    counts = ", ".join(f"{lens} {count}" for lens, count in result.counts.items())
    found = plural(sum(result.counts.values()), "finding")
    yield f"{found} from {plural(result.files_read, 'file')}: {counts}."
    yield f"Wrote {session.path}, for {result.tokens_used}."
    if gaps := coverage_gaps(session):
        yield "Coverage gaps:"
        yield from (f"  {gap}" for gap in gaps[:_SHOWN_GAPS])
        if len(gaps) > _SHOWN_GAPS:
            yield f"  and {len(gaps) - _SHOWN_GAPS:,} more, in that file"
    if result.failed:
        yield "The same command asks only the failed lenses again."


def by_category(session: Session) -> Iterator[str]:
    listed = session.having("raw", "classified", "approved", "blocked", "integrated")
    for category in (*CATEGORIES, ""):
        if findings := [finding for finding in listed if finding.category == category]:
            yield f"## {category or 'not classified'} ({plural(len(findings), 'item')})"
            yield from (line for finding in findings for line in _listed(finding))
            yield ""
    for finding in session.having("removed", "merged"):
        if repeats := finding.data.get("repeats"):
            original = f"duplicate of #{repeats['number']}, similarity: {repeats['similarity']:.2f}"
            yield f"Dedup: #{finding.number} removed ({original})"
        elif into := finding.text("merged_into"):
            yield f"#{finding.number} {finding.status} into #{into}"
        else:
            yield f"#{finding.number} {finding.status}"
    yield from proposals(session)


def proposals(session: Session) -> Iterator[str]:
    for finding in session.having("classified", "approved"):
        if finding.proposal and finding.awaits_merge:
            number, entry, reason = finding.number, finding.proposal["entry"], finding.proposal["reason"]
            yield f'MERGE PROPOSAL: Finding #{number} improves existing entry "{entry}" — {reason}'
            yield f"    Decide with `review --merge {number}`, `--variant {number}` or `--keep {number}`."


def gated(session: Session) -> Iterator[str]:
    blocked, unevaluated = session.having("blocked"), session.having("classified")
    approved = session.having("approved")
    yield f"{len(approved)} approved, {len(blocked)} blocked, {len(unevaluated)} unevaluated."
    for finding in blocked:
        yield f"Blocked: #{finding.number} {finding.title}"
        yield from (
            f"    {gate}: {finding.results[gate].get('reason') or 'failed'}" for gate in finding.failing
        )
    for finding in unevaluated:
        yield f"Unevaluated: #{finding.number} {finding.title} ({', '.join(unjudged(finding))})"
    if can := [each for each in blocked if each.failing and set(each.failing).isdisjoint(FINAL_GATES)]:
        gates = " ".join(can[0].failing)
        yield f"To overrule a gate: lorelint harvest override {can[0].number} {gates} --reason …"
    yield from proposals(session)


def for_judging(finding: Finding) -> Iterator[str]:
    yield from ("", f"#{finding.number} {finding.title} ({finding.category})")
    for key in TEXT_FIELDS:
        yield f"  {key.replace('_', ' ').capitalize()}:"
        yield from (f"    {line}" for line in finding.text(key).split("\n"))


def integrated(result: "Integrated", dry_run: bool) -> Iterator[str]:
    session, counts = result.session, tally(result.session)
    held = waiting(session)
    state = "Dry run, nothing written" if dry_run else "Harvest unfinished" if held else "Harvest complete"
    yield f"{state}: {session.id}"
    rate = "" if counts.pass_rate is None else f" Gate pass rate: {counts.pass_rate:.0%}."
    gated = f"approved {counts.approved}, blocked {counts.blocked}"
    yield f"Extracted {counts.extracted}, {gated}, placed {counts.placed}.{rate}"
    yield from (
        f"  #{each.number} {each.title} → {each.text('placed_in')}" for each in session.having("integrated")
    )
    yield from (f"  #{each.number} {each.title} waits: {reason}" for each, reason in held)
    if not dry_run:
        yield f"Report: {result.report_path}"
        if held:
            yield f"Kept {session.path}: {plural(len(held), 'finding')} still waiting."


def moved(result: "LevelMoved") -> Iterator[str]:
    if result.is_new:
        yield from (result.logged, f"Next: commit the change to {result.path}.")
    else:
        yield f"{result.logged}, and {result.path} has that step logged already."


def _listed(finding: Finding) -> Iterator[str]:
    confidence = "none" if finding.confidence is None else f"{finding.confidence:.2f}"
    summary = truncated(first_sentence(FENCE.sub("", finding.text("content"))), _SUMMARY_LENGTH)
    status = "" if finding.status in ("raw", "classified") else f" ({finding.status})"
    text = f"{finding.title} — {summary}" if summary else finding.title
    yield f"#{finding.number:<2} [{confidence}] {text}{status}"
    if original := finding.text("duplicate_of"):
        place = finding.text("duplicate_in")
        yield f'    duplicate of "{original}" in {place}' if place else f'    duplicate of "{original}"'
    if finding.proposal and not finding.awaits_merge:
        yield f'    {finding.proposal["decision"]}: like "{finding.proposal["entry"]}"'
    yield from (f'    {each["relation"]} "{each["entry"]}"' for each in finding.data.get("see_also") or ())
