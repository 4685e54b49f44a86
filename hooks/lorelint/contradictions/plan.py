"""Spends the token budget on what has not been checked yet, and measures how much that leaves."""

from collections.abc import Container, Iterable, Iterator, Sequence, Set
from typing import NamedTuple, get_args

from lorelint.contradictions.calls import Call, cluster_call, passage_calls
from lorelint.contradictions.candidates import Pair, best_pairs
from lorelint.contradictions.clusters import find_clusters, last_line_shown
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.options import (
    DEFAULT_CALL_TOKENS,
    DEFAULT_CALL_TOKENS_FOR_A_CHANGE,
    Method,
    Options,
)
from lorelint.contradictions.whole_docs import WholeDocs

# Whole docs go first and then clusters. Each gets more than its share only if pairs leave it over.
_DOCS_SHARE = 0.55
_CLUSTER_SHARE = 1 / 3
_USUAL_TOKENS_A_PAIR = 50
_NEARLY_ALL = 0.98


class Plan(NamedTuple):
    calls: list[Call]
    # All that could be asked, checked or not. The pairs are best first.
    docs: WholeDocs | None
    clusters: list[Call]
    pairs: list[Pair]

    @property
    def keys(self) -> set[str]:
        parts = self.docs.keys.values() if self.docs else ()
        return {*parts, *(call.keys[0] for call in self.clusters), *(pair.key for pair in self.pairs)}


def make_plan(corpus: Corpus, options: Options, checked: Set[str]) -> Plan:
    usual = DEFAULT_CALL_TOKENS if corpus.added is None else DEFAULT_CALL_TOKENS_FOR_A_CHANGE
    call_tokens = min(options.max_call_tokens or usual, options.max_tokens)
    plan = Plan(
        [],
        WholeDocs(corpus, call_tokens) if options.uses("docs") else None,
        list(map(cluster_call, find_clusters(corpus))) if options.uses("clusters") else [],
        best_pairs(corpus, options.uses("docs")) if options.uses("passages") else [],
    )
    done = set(checked)

    def add(calls: Iterable[Call]) -> int:
        """Gives what is left of the budget."""
        for call in list(calls):
            plan.calls.append(call)
            done.update(call.keys)
        return options.max_tokens - total_tokens(plan.calls)

    left = add(_docs_calls(plan, done, options.max_tokens, 1 if options.only else _DOCS_SHARE))
    waiting = [call for call in plan.clusters if call.keys[0] not in done]
    left = add(_affordable(waiting, int(left * _CLUSTER_SHARE)) or _affordable(waiting, left)[:1])
    left = add(_pair_calls([pair for pair in plan.pairs if pair.key not in done], left))
    left = add(_affordable([call for call in waiting if call.keys[0] not in done], left))
    add(_docs_calls(plan, done, left, 1))
    plan.calls.sort(key=lambda call: get_args(Method).index(call.method))
    return plan


def _docs_calls(plan: Plan, done: Set[str], budget: int, share: float) -> Iterator[Call]:
    """Each also answers for the pairs that it shows."""
    for call in plan.docs.calls(done, budget, share) if plan.docs else ():
        living = (pair for pair in plan.pairs if pair.a.source.living)
        shown = (key for a, b, key in living if a in call.passages and b in call.passages)
        yield call._replace(keys=(*call.keys, *shown))


def total_tokens(calls: Iterable[Call]) -> int:
    return sum(call.tokens for call in calls)


def _affordable(calls: Iterable[Call], budget: int) -> list[Call]:
    chosen = []
    for call in calls:
        if call.tokens <= budget:
            chosen.append(call)
            budget -= call.tokens
    return chosen


def _pair_calls(pairs: Sequence[Pair], budget: int) -> list[Call]:
    """What a pair costs depends on those packed with it, so the count that fits is closed in on."""
    best: list[Call] = []
    fits, too_many = 0, len(pairs) + 1
    count = budget // _USUAL_TOKENS_A_PAIR
    while too_many - fits > 1:
        count = min(max(count, fits + 1), too_many - 1)
        calls = passage_calls(pairs[:count])
        if (cost := total_tokens(calls)) > budget:
            too_many = count
        elif cost > budget * _NEARLY_ALL:
            return calls
        else:
            best, fits = calls, count
        count = int(count * budget * (1 + _NEARLY_ALL) / 2 / cost)
    return best


class Checked(NamedTuple):
    checked: int
    total: int


class Coverage(NamedTuple):
    # Of living docs.
    sections: Checked
    clusters: Checked
    pairs: Checked
    # Of the distinct statements in focus, those that were in a checked section, cluster or pair.
    statements: Checked

    @property
    def is_empty(self) -> bool:
        return not (self.sections.total or self.clusters.total or self.pairs.total)

    @property
    def is_whole(self) -> bool:
        """Whether no section, cluster or pair is left to check."""
        return all(share.checked == share.total for share in (self.sections, self.clusters, self.pairs))


def measure_coverage(corpus: Corpus, plan: Plan, checked: Container[str]) -> Coverage:
    clusters = [call for call in plan.clusters if call.keys[0] in checked]
    pairs = [pair for pair in plan.pairs if pair.key in checked]
    shown = {passage.text for pair in pairs for passage in (pair.a, pair.b)}
    for source in (source for call in clusters for source in call.names.values()):
        last = last_line_shown(source)
        shown.update(passage.text for passage in corpus.passages[source.path] if passage.line <= last)
    docs = plan.docs
    parts = [part for part in docs.keys if docs.is_checked(part, checked)] if docs else []
    lines = {(part.source, line) for part in parts for line in part.lines}
    shown.update(
        each.text for each in corpus.focus if each.source.living and (each.source, each.line) in lines
    )
    statements = {passage.text for passage in corpus.focus}
    return Coverage(
        Checked(len(parts), len(docs.keys) if docs else 0),
        Checked(len(clusters), len(plan.clusters)),
        Checked(len(pairs), len(plan.pairs)),
        Checked(len(statements & shown), len(statements)),
    )
