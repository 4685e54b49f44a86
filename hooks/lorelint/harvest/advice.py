"""Signs that a harvest is going wrong, and the step that comes next."""

import re
from collections import Counter
from collections.abc import Iterator

from lorelint.harvest.findings import TEXT_FIELDS, Finding, Session
from lorelint.harvest.gates import approval_holds
from lorelint.harvest.settings import Harvest
from lorelint.harvest.similarity import overlap
from lorelint.wording.words import content_words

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
        if original and overlap(_uses(finding), _uses(original)) < _OTHER_USE_OVERLAP and _uses(finding):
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
    text = "\n".join(map(finding.text, ("title", *TEXT_FIELDS)))
    return not slug.isalpha() and bool(re.search(rf"(?<![\w-]){re.escape(slug)}(?![\w-])", text, re.I))
