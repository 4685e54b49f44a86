"""One pass: gather the docs, plan the calls, ask, check the replies, log."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import islice
from typing import NamedTuple

from lorelint.contradictions.asking import Asked, ask, was_too_long
from lorelint.contradictions.cache import PairCache
from lorelint.contradictions.calls import Call
from lorelint.contradictions.candidates import Pair
from lorelint.contradictions.contradiction import Contradiction, Disagreement, as_one, grouped
from lorelint.contradictions.corpus import Change, Corpus, gather
from lorelint.contradictions.logs import Logs
from lorelint.contradictions.options import Options
from lorelint.contradictions.plan import Coverage, Plan, make_plan, measure_coverage, total_tokens
from lorelint.errors import exit_code_for
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.folders import open_collections
from lorelint.knowledge.privacy import private_docs_note
from lorelint.knowledge.project import Project
from lorelint.llm.cache import cache_folder
from lorelint.llm.model import Model
from lorelint.text import plural

_CANDIDATES_SHOWN = 10
# The size of a call of pairs, which small local models can take.
_SMALL_CALL_TOKENS = 6000


class PassResult(NamedTuple):
    """What one pass found, and how far it got."""

    options: Options
    model: str
    # The open ones, from this run and from the cache. For a change, `a` is the side that it added.
    contradictions: list[Contradiction]
    dismissed: int
    # Entries of this run's replies whose quotes are not in their docs.
    dropped: int
    # Some reply had such an entry, in this run or an earlier one, and no later reply cleared it.
    is_in_doubt: bool
    # New entries by log.
    appended: dict[str, int]
    calls: list[Call]
    # One reason for each call that failed.
    failures: list[str]
    # For a dry run, what the calls would bring it to.
    coverage: Coverage
    clusters_by_collection: dict[str, int]
    # The best pairs that the calls hold.
    candidates: list[Pair]
    input_tokens: int
    output_tokens: int
    tokens_are_estimated: bool
    notes: list[str]
    is_incomplete: bool

    @property
    def calls_checked(self) -> int:
        return 0 if self.options.dry_run else len(self.calls) - len(self.failures)

    def exit_code(self, strict: bool = False) -> int:
        return exit_code_for(self.is_incomplete, strict and bool(self.contradictions))


def find_contradictions(
    model: Model, options: Options, today: date, change: Change | None = None
) -> PassResult:
    """In the repo of the current folder. For a change, no log is written."""
    project, collections = open_collections(options.folders, options.git_dir)
    return run_pass(project, collections, model, options, today, change)


def run_pass(
    project: Project,
    collections: list[Collection],
    model: Model,
    options: Options,
    today: date,
    change: Change | None = None,
) -> PassResult:
    cache = PairCache(cache_folder(project.repo if project.in_repo else None, options.cache_dir), model.name)
    with _without_cycle_collection():
        corpus = gather(project, collections, options, change)
        plan = make_plan(corpus, options, cache.checked)
    planned = {key for call in plan.calls for key in call.keys}
    asked = Asked() if options.dry_run or not plan.calls else ask(model, plan.calls, corpus, cache)
    notes = []
    has_long_call = any(call.method == "docs" and call.tokens > _SMALL_CALL_TOKENS for call in plan.calls)
    if has_long_call and options.max_call_tokens is None and any(map(was_too_long, asked.failures)):
        plan, asked = _in_small_calls(model, corpus, cache, options, plan, asked)
        notes.append(
            "The model could not take a long call, so shorter ones were made. "
            f"`--max-call-tokens {_SMALL_CALL_TOKENS}` skips the attempt."
        )
    found = _in_focus(corpus, cache.evidence(corpus))
    logs = Logs(project, collections, options.log_path)
    still_open = [each for each in found if not logs.is_dismissed(each)]
    appended = {} if options.dry_run or change else logs.append(still_open, today)
    coverage = measure_coverage(corpus, plan, cache.checked | planned if options.dry_run else cache.checked)
    gaps = list(logs.broken.values())
    if not plan.calls and not coverage.is_whole:
        gaps.append(f"No call fits in {options.max_tokens:,} tokens. Raise `--max-tokens`.")
    if options.only == "docs" and plan.docs and plan.docs.too_long:
        gaps.append(f"{plural(plan.docs.too_long, 'section')} did not fit in a call. Leave out `--only`.")
    homes = (next(iter(call.names.values())).collection for call in plan.clusters)
    return PassResult(
        options=options,
        model=model.name,
        contradictions=list(map(as_one, grouped(still_open))),
        dismissed=len(found) - len(still_open),
        dropped=asked.dropped,
        is_in_doubt=bool(cache.doubtful) and not cache.doubtful.isdisjoint(plan.keys),
        appended=appended,
        calls=plan.calls,
        failures=list(asked.failures),
        coverage=coverage,
        clusters_by_collection=Counter(home.path for home in homes if home),
        candidates=list(islice((pair for pair in plan.pairs if pair.key in planned), _CANDIDATES_SHOWN)),
        input_tokens=asked.input_tokens,
        output_tokens=asked.output_tokens,
        tokens_are_estimated=asked.is_estimate,
        notes=[*gaps, *notes, *logs.notes, *_notes(project, corpus, cache)],
        is_incomplete=bool(asked.failures or gaps or corpus.unread.keys() - corpus.unchanged),
    )


def _in_small_calls(
    model: Model, corpus: Corpus, cache: PairCache, options: Options, first: Plan, asked: Asked
) -> tuple[Plan, Asked]:
    """Spends what the failed calls left of the budget. The result stands for both attempts."""
    answered = [call for call in first.calls if (cache.checked | cache.doubtful).issuperset(call.keys)]
    smaller = options._replace(
        max_call_tokens=_SMALL_CALL_TOKENS, max_tokens=options.max_tokens - total_tokens(answered)
    )
    plan = make_plan(corpus, smaller, cache.checked | cache.doubtful)
    if not plan.calls:
        return first, asked
    again = ask(model, plan.calls, corpus, cache)
    return plan._replace(calls=answered + plan.calls), Asked(
        again.failures,
        asked.dropped + again.dropped,
        asked.input_tokens + again.input_tokens,
        asked.output_tokens + again.output_tokens,
        asked.is_estimate or again.is_estimate,
    )


def _in_focus(corpus: Corpus, found: Iterable[Disagreement]) -> list[Disagreement]:
    """Each once, with a side that is in focus first."""
    by_id: dict[str, Disagreement] = {}
    # Replies arrive in any order, and the first of several accounts is the one that is kept.
    for each in sorted(found, key=lambda each: (each.a.claim, each.b.claim, each.explanation)):
        for turned in (each, each._replace(a=each.b, b=each.a)):
            if corpus.is_in_focus(turned.a.passage):
                by_id.setdefault(turned.id, turned)
    return sorted(by_id.values(), key=lambda each: (each.a.claim, each.b.claim))


def _notes(project: Project, corpus: Corpus, cache: PairCache) -> Iterator[str]:
    for path in project.layout.outside:
        yield f"{path} was not read: it is behind a tracked symlink that leaves the repo."
    for path, reason in corpus.unread.items():
        yield f"{path} was not read: it {reason}."
    if corpus.private:
        yield private_docs_note(corpus.private)
    if not corpus.sources:
        yield "There are no docs to compare."
    yield from cache.notes


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Selection builds a great many small containers and frees none, so scanning them is time lost."""
    gc.disable()
    try:
        yield
    finally:
        # Or the first collection would scan them all.
        gc.freeze()
        gc.enable()
