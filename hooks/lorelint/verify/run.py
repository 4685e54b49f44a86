"""One pass: choose the sections, ask about those that are not verified yet, and gather what is open."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from lorelint.contradictions.logs import Logs
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import run_checks
from lorelint.engine.run import Run
from lorelint.errors import exit_code_for
from lorelint.knowledge.privacy import private_docs_note
from lorelint.knowledge.project import Project
from lorelint.llm.cache import cache_folder
from lorelint.llm.model import Model
from lorelint.text import plural
from lorelint.verify.change import CodeChange
from lorelint.verify.exchange import Exchange, Spending
from lorelint.verify.findings import FalseStatement, check
from lorelint.verify.ranking import affected_sections
from lorelint.verify.reply import Allegation
from lorelint.verify.review import Review, packed
from lorelint.verify.sections import DocSection
from lorelint.verify.verdicts import VerdictCache, every_verdict

DEFAULT_MAX_TOKENS = 150_000
# Of docs in one exchange: about what its look-ups can settle.
TOKENS_AN_EXCHANGE = 1_000
_EDITED_TOKENS_AN_EXCHANGE = 3_000


class VerifyOptions(NamedTuple):
    max_tokens: int = DEFAULT_MAX_TOKENS
    cache_dir: str | None = None
    dry_run: bool = False


class OpenFindings(NamedTuple):
    findings: list[FalseStatement]
    # How many more were found, and are not shown for these reasons.
    dismissed: int
    left_to_refs: int
    older_than_change: int


class Verification(NamedTuple):
    options: VerifyOptions
    model: str
    is_change: bool
    # From this run and from the cache.
    found: OpenFindings
    # Findings of this run's replies whose quote or evidence did not hold.
    dropped: int
    # Those that the run is about, the most urgent first. For a change, only those that it may affect.
    sections: list[DocSection]
    verified: list[DocSection]
    # For a dry run, the exchanges that the budget is likely to cover.
    planned: list[Exchange]
    spending: Spending
    notes: list[str]
    is_incomplete: bool

    def exit_code(self, strict: bool = False) -> int:
        return exit_code_for(self.is_incomplete, strict and bool(self.found.findings))


def verify(review: Review, model: Model, options: VerifyOptions) -> Verification:
    cache = VerdictCache(cache_folder(review.disk.repo, options.cache_dir), model.name, review)
    sections = review.sections
    if review.change:
        sections = affected_sections(sections, review.change, options.max_tokens)
    waiting = [section for section in sections if not cache.is_verified(section)]
    groups = _around_change(waiting) if review.change else _in_turns(waiting, cache)
    exchanges = [Exchange(group, review) for group in groups]
    spending = Spending(options.max_tokens)
    planned = spending.foresee(exchanges) if options.dry_run else []
    if not options.dry_run:
        spending.hold(model, exchanges, cache.store)
    settled = {section for exchange in exchanges for section in exchange.settled}
    logs = Logs(review.disk, [], None)
    verdicts = ((section, cache.verdict(section)) for section in sections)
    alleged = ((section, each) for section, verdict in verdicts if verdict for each in verdict.findings)
    gaps = list(logs.broken.values())
    if exchanges and not (planned or spending.failures or any(each.is_finished for each in exchanges)):
        gaps.append(f"No exchange fits in {options.max_tokens:,} tokens. Raise `--max-tokens`.")
    still_waiting = set(waiting) - settled
    return Verification(
        options=options,
        model=model.name,
        is_change=review.change is not None,
        found=_still_open(review, alleged, logs),
        dropped=sum(each.dropped for each in exchanges),
        sections=sections,
        verified=[section for section in sections if section not in still_waiting],
        planned=planned,
        spending=spending,
        notes=[*gaps, *_notes(review, waiting, options.max_tokens), *cache.notes],
        is_incomplete=bool(gaps or spending.failures or any(map(review.run.concerns, review.unread))),
    )


def open_findings(project: Project, today: date, cache_dir: str | None = None) -> list[FalseStatement]:
    """What any model has found in the working tree's tracked docs, and still holds. It calls no model."""
    stored = every_verdict(cache_folder(project.repo, cache_dir)) if project.in_repo else ()
    if not (verdicts := [each for each in stored if each.findings]):
        return []
    review = Review(Run("all", project, [], today))
    sections = {section.key: section for section in review.sections}
    alleged = (
        (sections[each.section], found)
        for each in verdicts
        if each.section in sections
        for found in each.findings
    )
    return _still_open(review, alleged, Logs(project, [], None)).findings


def _in_turns(sections: Sequence[DocSection], cache: VerdictCache) -> list[list[DocSection]]:
    """Outdated sections take turns with new ones, and doubted ones go last, so that none waits for ever."""
    by_state: dict[str, list[DocSection]] = defaultdict(list)
    for section in sections:
        verdict = cache.verdict(section)
        by_state[verdict.state if verdict else "unfinished"].append(section)
    outdated, new, doubted = (
        packed(by_state[state], TOKENS_AN_EXCHANGE) for state in ("settled", "unfinished", "doubted")
    )
    return [group for turn in zip_longest(outdated, new) for group in turn if group] + doubted


def _around_change(sections: Sequence[DocSection]) -> list[list[DocSection]]:
    """Each exchange pays for an account of the change, so there is only one unless much was edited."""
    first, *more = packed([each for each in sections if each.new_lines], _EDITED_TOKENS_AN_EXCHANGE) or [[]]
    return [first + [each for each in sections if not each.new_lines], *more] if sections else []


def _still_open(review: Review, alleged: Iterable[tuple[DocSection, Allegation]], logs: Logs) -> OpenFindings:
    by_place: dict[tuple[str, int], FalseStatement] = {}
    older = set()
    for section, allegation in alleged:
        if found := check(allegation, section, review.codebase):
            if review.change and not _is_due_to(review.change, found, section):
                older.add((found.id, found.line))
            else:
                by_place.setdefault((found.id, found.line), found)
    dismissed_ids = logs.dismissed_ids
    undismissed = [found for found in by_place.values() if found.id not in dismissed_ids]
    diagnostics = _refs_diagnostics(review.run, {found.path for found in undismissed})
    findings = [found for found in undismissed if not any(_repeats(found, each) for each in diagnostics)]
    findings.sort(key=lambda found: (found.path, found.start))
    return OpenFindings(
        findings,
        dismissed=len(by_place) - len(undismissed),
        left_to_refs=len(undismissed) - len(findings),
        older_than_change=len(older - by_place.keys()),
    )


def _is_due_to(change: CodeChange, found: FalseStatement, section: DocSection) -> bool:
    """Whether the change wrote the statement, or touched what speaks against it."""
    if not section.new_lines.isdisjoint(range(found.line, found.last_line + 1)):
        return True
    return any(
        change.took_away(place.text) if place.kind == "absent" else change.touches(place.path)
        for place in found.evidence
    )


def _refs_diagnostics(run: Run, docs: set[str]) -> list[Diagnostic]:
    if not docs:
        return []
    narrowed = Run(run.scope, run.project, run.parents, run.today, run.base)
    narrowed.paths = tuple(sorted(docs))
    return run_checks(narrowed, ["refs"], use_baseline=False).diagnostics


def _repeats(found: FalseStatement, diagnostic: Diagnostic) -> bool:
    """A replacement that keeps the dead reference mends something else on its line."""
    line = diagnostic.line
    if diagnostic.path != found.path or line is None or not found.line <= line <= found.last_line:
        return False
    start, end = diagnostic.columns or (0, 0)
    reference = found.document.lines[line - 1][start:end] or diagnostic.subject
    return reference in found.quote and reference not in found.replacement


def _notes(review: Review, waiting: Sequence[DocSection], budget: int) -> Iterator[str]:
    if too_long := [each for each in waiting if each.tokens > budget]:
        first = f"{too_long[0].path}:{too_long[0].lines.start}"
        yield f"Longer than the whole budget: {plural(len(too_long), 'section')}, such as {first}."
    for path in review.run.project.layout.outside:
        yield f"{path} was not read: it is behind a tracked symlink that leaves the repo."
    for path, reason in review.unread.items():
        yield f"{path} was not read: it {reason}."
    if review.private:
        yield private_docs_note(review.private)
