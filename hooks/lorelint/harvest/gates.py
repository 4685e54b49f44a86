"""The gates that need no judgement, and the status that follows from all eight."""

from collections.abc import Iterable
from typing import NamedTuple

from lorelint.errors import UsageError
from lorelint.harvest.findings import Finding, Json, Session
from lorelint.harvest.settings import Harvest
from lorelint.harvest.vocabulary import FINAL_GATES, GATES, LEVELS, SEMANTIC_GATES
from lorelint.text import one_line

MIN_GUIDANCE_LENGTH = 10
QUESTIONS = {
    "G3": "Is it free of its source project: none of its names, paths or dates, and nothing only it has?",
    "G4": "Does it have an example that shows real use, with specifics?",
    "G8": "Would an experienced engineer on another project be glad to have it: not obvious, and not niche?",
}


class GateFacts(NamedTuple):
    """What the deterministic gates ask of a finding or of a card."""

    when_to_use: str
    when_not_to_use: str
    confidence: float | None
    duplicate_of: str
    maturity: str


class GateVerdict(NamedTuple):
    passed: bool
    reason: str


def failures(facts: GateFacts, settings: Harvest) -> dict[str, str]:
    """The reason for each gate that fails."""
    failed = {}
    guidance = (("G1", "When to use", facts.when_to_use), ("G2", "When NOT to use", facts.when_not_to_use))
    for gate, label, text in guidance:
        if len(one_line(text)) <= MIN_GUIDANCE_LENGTH:
            failed[gate] = (
                f'"{label}" is {f"not over {MIN_GUIDANCE_LENGTH} characters" if text else "missing"}'
            )
    if facts.confidence is None:
        failed["G5"] = "it gives no confidence from 0 to 1"
    elif facts.confidence < settings.min_confidence:
        failed["G5"] = f"confidence {facts.confidence:g} is under {settings.min_confidence:g}"
    if facts.duplicate_of:
        failed["G6"] = _duplicate_reason(facts.duplicate_of)
    if facts.maturity not in LEVELS:
        failed["G7"] = "its maturity is not alpha, beta or stable"
    return failed


def evaluate(session: Session, settings: Harvest) -> None:
    """The first pass. Verdicts on unchanged text stand, or G8 could be asked until it gave way."""
    for finding in session.having("classified", "blocked", "approved"):
        if finding.status == "approved" and approval_holds(finding, settings):
            continue
        if "judged_duplicate" in finding.data and not finding.is_judged_duplicate:
            finding.drop("duplicate_of", "duplicate_in", "judged_duplicate")
        failed = failures(_facts(finding), settings)
        kept = {gate: result for gate, result in finding.results.items() if not _is_stale(finding, result)}
        for gate in GATES.keys() - SEMANTIC_GATES:
            kind = "semantic" if gate == "G6" and finding.is_judged_duplicate else "deterministic"
            result = _result(gate, gate not in failed, kind, failed.get(gate))
            kept[gate] = {**kept.get(gate, {}), **result}
        finding.data["gate_results"] = dict(sorted(kept.items()))
        _settle(finding)
        session.data["status"] = "gating"


def approval_holds(finding: Finding, settings: Harvest) -> bool:
    """False once an approved finding has been edited so that it needs the gates again."""
    is_edited = any(_is_stale(finding, result) for result in finding.results.values())
    failed = failures(_facts(finding), settings).keys() - finding.overrides.keys()
    return not (is_edited or failed or finding.failing)


def unjudged(finding: Finding) -> list[str]:
    settled = {gate for gate, result in finding.results.items() if result["passed"] is not None}
    return [gate for gate in GATES if gate not in settled and gate not in finding.overrides]


def record_verdicts(finding: Finding, verdicts: dict[str, GateVerdict], judge: str) -> None:
    results = dict(finding.results)
    for gate in verdicts.keys() & unjudged(finding):
        result = _result(gate, verdicts[gate].passed, "semantic", verdicts[gate].reason or None)
        results[gate] = {**result, "judge": judge, "digest": finding.digest}
    finding.data["gate_results"] = dict(sorted(results.items()))
    _settle(finding)


def record_duplicate(finding: Finding, name: str, path: str) -> None:
    """A model has read the finding as this entry in other words. `review --keep` overrules it."""
    finding.data.update(duplicate_of=name, duplicate_in=path, judged_duplicate=finding.digest)
    finding.data["gate_results"]["G6"] = _result("G6", False, "semantic", _duplicate_reason(name))
    _settle(finding)


def override(finding: Finding, gates: Iterable[str], reason: str, timestamp: str) -> None:
    """All of them or none."""
    new = [gate for gate in dict.fromkeys(gates) if gate not in finding.overrides]
    if final := [gate for gate in new if gate in FINAL_GATES]:
        raise UsageError(f"{final[0]} ({GATES[final[0]].lower()}) can never be overridden")
    if not new:
        return
    if finding.status != "blocked":
        raise UsageError(f"finding #{finding.number} is {finding.status}, not blocked")
    if passing := [gate for gate in new if gate not in finding.failing]:
        failing = ", ".join(finding.failing)
        raise UsageError(f"finding #{finding.number} does not fail {', '.join(passing)}; it fails {failing}")
    log = [{"gate_id": gate, "reason": reason, "timestamp": timestamp} for gate in new]
    finding.data["gate_overrides"] = [*(finding.data.get("gate_overrides") or ()), *new]
    finding.data["override_log"] = [*(finding.data.get("override_log") or ()), *log]
    _settle(finding)


def _settle(finding: Finding) -> None:
    finding.data["status"] = (
        "blocked" if finding.failing else "classified" if unjudged(finding) else "approved"
    )


def _facts(finding: Finding) -> GateFacts:
    when, when_not, duplicate_of = map(finding.text, ("when_to_use", "when_not_to_use", "duplicate_of"))
    return GateFacts(when, when_not, finding.confidence, duplicate_of, finding.maturity)


def _is_stale(finding: Finding, result: Json) -> bool:
    return bool(result.get("digest", finding.digest) != finding.digest)


def _result(gate: str, passed: bool, evaluation_pass: str, reason: str | None) -> Json:
    return {"gate_id": gate, "passed": passed, "evaluation_pass": evaluation_pass, "reason": reason}


def _duplicate_reason(name: str) -> str:
    return f'it is a duplicate of "{name}"'
