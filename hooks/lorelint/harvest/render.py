"""What the steps of `lorelint harvest` print. Each function gives lines of raw text."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from lorelint.harvest.card_text import globs_of, placed_file, target_of
from lorelint.harvest.categories import FENCE, first_sentence
from lorelint.harvest.findings import (
    Finding,
    Session,
    failed_lenses,
    placed_paths,
    skipped_files,
    tally,
    waiting,
)
from lorelint.harvest.gates import unjudged
from lorelint.harvest.vocabulary import CATEGORIES, FINAL_GATES
from lorelint.markdown.escape import truncated
from lorelint.text import plural

if TYPE_CHECKING:
    from lorelint.harvest.extract import Extracted
    from lorelint.harvest.integrate import Integrated
    from lorelint.harvest.promotion import LevelMoved

_NAMED_GAPS = 3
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
    gaps = failed_lenses(session)
    for reason, paths in skipped_files(session).items():
        if len(paths) > _NAMED_GAPS:
            gaps.append(f"{paths[0]} {reason}, like {len(paths) - 1:,} more files.")
        else:
            gaps += [f"{path} {reason}." for path in paths]
    if gaps:
        yield "Coverage gaps:"
        yield from (f"  {gap}" for gap in gaps)
    if result.failed:
        yield "The same command asks only the failed lenses again."


def by_category(session: Session) -> Iterator[str]:
    listed = session.having("raw", "classified", "approved", "blocked", "integrated")
    for category in (*CATEGORIES, ""):
        if findings := [finding for finding in listed if finding.category == category]:
            yield f"## {category or 'not classified'} ({plural(len(findings), 'item')})"
            yield from (line for finding in findings for line in _listed(finding))
            yield ""
    yield from map(_dropped, session.having("removed", "merged"))
    yield from proposals(session)


def proposals(session: Session) -> Iterator[str]:
    for finding in session.having("classified", "approved"):
        if finding.proposal and finding.awaits_merge:
            number, entry, reason = finding.number, finding.proposal["entry"], finding.proposal["reason"]
            yield f'MERGE PROPOSAL: Finding #{number} improves existing entry "{entry}" — {reason}'
            yield f"    Decide with `review --merge {number}`, `--variant {number}` or `--keep {number}`."


def gated(session: Session, seen_again: Collection[int] = ()) -> Iterator[str]:
    blocked, unevaluated = session.having("blocked"), session.having("classified")
    approved = session.having("approved")
    yield f"{len(approved)} approved, {len(blocked)} blocked, {len(unevaluated)} unevaluated."
    for finding in blocked:
        yield from _blocked(finding)
        if finding.number in seen_again:
            yield f'    That is from another project, so `integrate` adds {session.slug} to its "Used in".'
    for finding in unevaluated:
        yield f"Unevaluated: #{finding.number} {finding.title} ({', '.join(unjudged(finding))})"
    yield from (
        _dropped(each) for each in session.having("removed") if "judge" in (each.data.get("repeats") or ())
    )
    yield from _override_hint(blocked)
    yield from proposals(session)


def for_review(plan: "Integrated") -> Iterator[str]:
    """`plan` is a dry run's result."""
    session = plan.session
    placed = session.having("integrated")
    for path in placed_paths(session):
        findings = [each for each in placed if each.text("placed_in") == path]
        yield from ("", f"To {path}{_when_loaded(findings[0])}:")
        yield from (f"  {_headline(each)}" for each in findings)
    yield ""
    for finding in session.having("blocked"):
        if finding.text("recorded_in"):
            yield f"Seen before: #{finding.number} {finding.title}"
            yield f'    {session.slug} goes under "Used in" of "{finding.text("duplicate_of")}".'
        else:
            yield from _blocked(finding)
    yield from map(_dropped, session.having("removed", "merged"))
    yield from (f"Waits: #{each.number} {each.title}: {reason}" for each, reason in waiting(session))
    yield from _override_hint(session.having("blocked"))
    yield from proposals(session)


def as_placed(finding: Finding) -> Iterator[str]:
    if target := target_of(finding):
        yield from ("", f"#{finding.number} as {target}:")
        yield from (f"    {line}".rstrip() for line in placed_file(finding).splitlines())
    else:
        yield from for_judging(finding)


def for_judging(finding: Finding) -> Iterator[str]:
    yield from ("", f"#{finding.number} {finding.title} ({finding.category})")
    for key, text in finding.texts.items():
        if key != "title":
            yield f"  {key.replace('_', ' ').capitalize()}:"
            yield from (f"    {line}" for line in text.split("\n"))


def integrated(result: "Integrated", dry_run: bool) -> Iterator[str]:
    session, counts = result.session, tally(result.session)
    held = waiting(session)
    state = "Dry run, nothing written" if dry_run else "Harvest unfinished" if held else "Harvest complete"
    yield f"{state}: {session.id}"
    rate = "" if counts.pass_rate is None else f" Gate pass rate: {counts.pass_rate:.0%}."
    gated = f"approved {counts.approved}, blocked {counts.blocked}"
    yield f"Extracted {counts.extracted}, {gated}, placed {counts.placed}.{rate}"
    for finding in session.findings:
        if finding.status == "integrated":
            yield f"  #{finding.number} {finding.title} → {finding.text('placed_in')}"
        elif finding.status == "blocked" and finding.text("recorded_in"):
            yield f'  #{finding.number} {finding.title} → "Used in" of "{finding.text("duplicate_of")}"'
        if suggestion := result.suggestions.get(finding.number):
            yield f"      {suggestion}"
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


def _when_loaded(finding: Finding) -> str:
    if finding.category != "rules" or finding.text("placed_in") != target_of(finding):
        return ""
    return f", loaded for {', '.join(globs_of(finding)) or 'every session'}"


def _blocked(finding: Finding) -> Iterator[str]:
    yield f"Blocked: #{finding.number} {finding.title}"
    yield from (f"    {gate}: {finding.results[gate].get('reason') or 'failed'}" for gate in finding.failing)
    if finding.is_judged_duplicate and finding.failing == ["G6"]:
        path, number = finding.text("duplicate_in"), finding.number
        yield f"    That is a model's reading of {path}. `review --keep {number}` overrules it."


def _override_hint(blocked: list[Finding]) -> Iterator[str]:
    if can := [each for each in blocked if each.failing and set(each.failing).isdisjoint(FINAL_GATES)]:
        gates = " ".join(can[0].failing)
        yield f"To overrule a gate: lorelint harvest override {can[0].number} {gates} --reason …"


def _dropped(finding: Finding) -> str:
    if repeats := finding.data.get("repeats"):
        how = f"similarity: {repeats['similarity']:.2f}" if "similarity" in repeats else "in other words"
        return f"Dedup: #{finding.number} removed (duplicate of #{repeats['number']}, {how})"
    into = finding.text("merged_into")
    return (
        f"#{finding.number} {finding.status} into #{into}" if into else f"#{finding.number} {finding.status}"
    )


def _headline(finding: Finding) -> str:
    confidence = "none" if finding.confidence is None else f"{finding.confidence:.2f}"
    summary = truncated(first_sentence(FENCE.sub("", finding.text("content"))), _SUMMARY_LENGTH)
    text = f"{finding.title} — {summary}" if summary else finding.title
    return f"#{finding.number:<2} [{confidence}] {text}"


def _listed(finding: Finding) -> Iterator[str]:
    is_gated = finding.status not in ("raw", "classified")
    yield f"{_headline(finding)} ({finding.status})" if is_gated else _headline(finding)
    if original := finding.text("duplicate_of"):
        place = finding.text("duplicate_in")
        yield f'    duplicate of "{original}" in {place}' if place else f'    duplicate of "{original}"'
    if finding.proposal and not finding.awaits_merge:
        yield f'    {finding.proposal["decision"]}: like "{finding.proposal["entry"]}"'
    yield from (f'    {each["relation"]} "{each["entry"]}"' for each in finding.data.get("see_also") or ())
