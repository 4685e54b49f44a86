"""What the user may do to findings between classify and gate. Doing one twice changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from lorelint.errors import UsageError
from lorelint.harvest.card_text import globs_of
from lorelint.harvest.classify import compare_with_toolkit
from lorelint.harvest.findings import TEXT_FIELDS, Finding, Session, distinct
from lorelint.harvest.maturity import first_level
from lorelint.knowledge.project import Project


class ReviewEdits(NamedTuple):
    keep: Sequence[int] = ()
    reclassify: Sequence[tuple[int, str]] = ()
    # Several numbers merge those findings. One accepts that finding's merge proposal.
    merge: Sequence[list[int]] = ()
    variant: Sequence[int] = ()
    remove: Sequence[int] = ()


def review(project: Project, session: Session, edits: ReviewEdits) -> None:
    before = _compared(session)
    for number in edits.keep:
        _keep(session.numbered(number))
    for number, category in edits.reclassify:
        _reclassify(session.numbered(number), category)
    for numbers in edits.merge:
        if len(numbers) > 1:
            _merge(session, numbers)
        else:
            _accept(session.numbered(numbers[0]), "merge")
    for number in edits.variant:
        _accept(session.numbered(number), "variant")
    for number in edits.remove:
        _remove(session.numbered(number))
    if changed := {number for number, _, _ in _compared(session) - before}:
        compare_with_toolkit(project, session, [*map(session.numbered, sorted(changed))])


def _compared(session: Session) -> set[tuple[int, str, str]]:
    """What the comparison with the toolkit depends on."""
    findings = session.having("classified", "approved", "blocked")
    return {(each.number, each.category, each.digest) for each in findings}


def _remove(finding: Finding) -> None:
    if finding.status != "removed":
        _require_open(finding)
        finding.data.update(status="removed", removed_by="user")


def _reclassify(finding: Finding, category: str) -> None:
    _require_classified(finding)
    if finding.category != category:
        finding.data.update(category=category, status="classified")


def _merge(session: Session, numbers: list[int]) -> None:
    """The first finding takes in the text of the others, and must pass the gates again."""
    first, *others = map(session.numbered, dict.fromkeys(numbers))
    _require_classified(first)
    for other in others:
        if other.number not in (first.data.get("merged_from") or ()):
            _require_classified(other)
            _absorb(first, other)


def _accept(finding: Finding, decision: str) -> None:
    """`decision` is `merge` or `variant`."""
    _require_classified(finding)
    if not finding.proposal:
        advice = f" To merge findings, name them all: --merge {finding.number},N."
        refusal = f"finding #{finding.number} has no merge proposal."
        raise UsageError(refusal + advice if decision == "merge" else refusal)
    finding.proposal["decision"] = decision


def _keep(finding: Finding) -> None:
    """Bring a removed finding back, turn its merge proposal down, or overrule a model that saw a repeat."""
    if finding.status == "removed":
        # The original tool notes there which finding this one repeats.
        if finding.is_repeat and "duplicate_in" not in finding.data:
            finding.drop("duplicate_of")
        finding.data["status"] = "classified" if finding.category else "raw"
        finding.drop("removed_by", "repeats")
        return
    _require_classified(finding)
    if finding.proposal:
        finding.proposal["decision"] = "keep"
    if "judged_duplicate" in finding.data:
        finding.drop("duplicate_in", "judged_duplicate")
        finding.data.update(duplicate_of=None, status="classified")
        finding.results.pop("G6", None)


def _absorb(first: Finding, other: Finding) -> None:
    if first.category == "rules" and globs_of(first):
        # The merged rule must load wherever either would have.
        first.data["paths"] = [*globs_of(first), *(globs_of(other) or ["**"])]
    for key in TEXT_FIELDS:
        if other.text(key) not in first.text(key):
            first.data[key] = f"{first.text(key)}\n\n{other.text(key)}".lstrip("\n")
    if other.steps and not first.steps:
        first.data["steps"] = other.data["steps"]
    elif other.steps not in first.steps:
        first.data["steps"] = f"{first.steps}\n{other.steps}"
    confidences = [each.confidence for each in (first, other) if each.confidence is not None]
    merged = [*(first.data.get("merged_from") or ()), other.number, *(other.data.get("merged_from") or ())]
    used_in = distinct(first.used_in + other.used_in)
    first.data.update(confidence=max(confidences, default=None), merged_from=merged, used_in=used_in)
    first.data.update(status="classified", maturity=first_level(used_in), gate_results={}, gate_overrides=[])
    other.data.update(status="merged", merged_into=first.number)


def _require_classified(finding: Finding) -> None:
    _require_open(finding)
    if finding.status == "raw":
        raise UsageError(f"finding #{finding.number} is raw. Run `lorelint harvest classify` first.")


def _require_open(finding: Finding) -> None:
    if not finding.is_open:
        raise UsageError(f"finding #{finding.number} is already {finding.status}")
