"""The counts of a harvest."""

from typing import NamedTuple

from lorelint.harvest.findings import Finding, Session


class Tally(NamedTuple):
    extracted: int
    after_dedup: int
    user_removals: int
    user_merges: int
    approved: int
    blocked: int
    overrides: int
    placed: int

    @property
    def pass_rate(self) -> float | None:
        gated = self.approved + self.blocked
        return round(self.approved / gated, 2) if gated else None


def tally(session: Session) -> Tally:
    findings = session.findings
    repeats = sum(finding.is_repeat for finding in findings)
    return Tally(
        extracted=len(findings),
        after_dedup=len(findings) - repeats,
        user_removals=len(session.having("removed")) - repeats,
        user_merges=sum(bool(finding.data.get("merged_from")) for finding in findings),
        approved=len(session.having("approved", "integrated")),
        blocked=len(session.having("blocked")),
        overrides=sum(len(finding.overrides) for finding in findings),
        placed=len(session.having("integrated")),
    )


def waiting(session: Session) -> list[tuple[Finding, str]]:
    """The findings that keep the file from being finished, each with its reason."""
    reasons = {"raw": "it is not classified", "classified": "it is unevaluated"}
    findings = session.having("raw", "classified", "approved")
    return [
        (each, f"{reasons[each.status]}." if each.status in reasons else each.text("held"))
        for each in findings
    ]


def placed_paths(session: Session) -> list[str]:
    return list(
        dict.fromkeys(filter(None, (each.text("placed_in") for each in session.having("integrated"))))
    )


def coverage_gaps(session: Session) -> list[str]:
    failed = [
        f"The {each['lens']} lens failed: {each['reason']}"
        for each in session.data.get("failed_lenses") or ()
    ]
    return failed + [f"{each['path']} {each['reason']}." for each in session.data.get("skipped_files") or ()]
