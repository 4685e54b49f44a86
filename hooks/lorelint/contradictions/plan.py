"""Spends the token budget on what has not been checked yet, and measures how much that leaves."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from lorelint.contradictions.calls import Call, cluster_call, passage_calls
from lorelint.contradictions.candidates import Candidates, Pair
from lorelint.contradictions.clusters import find_clusters, last_line_shown
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.options import Options

# Clusters go first, but get more than this share only if passages leave it over.
_CLUSTER_SHARE = 1 / 3
_USUAL_TOKENS_A_PAIR = 50
_NEARLY_ALL = 0.98


class Plan(NamedTuple):
    calls: list[Call]
    # All that could be asked, checked or not. The pairs are best first.
    clusters: list[Call]
    pairs: list[Pair]


def make_plan(corpus: Corpus, options: Options, checked: Container[str]) -> Plan:
    clusters = [] if options.only == "passages" else list(map(cluster_call, find_clusters(corpus)))
    pairs = [] if options.only == "clusters" or not corpus.focus else Candidates(corpus).ranked()
    waiting = [call for call in clusters if call.keys[0] not in checked]
    budget = options.max_tokens
    first = _affordable(waiting, int(budget * _CLUSTER_SHARE)) or _affordable(waiting, budget)[:1]
    passages = _best_pairs([pair for pair in pairs if pair.key not in checked], budget - total_tokens(first))
    rest = _affordable(
        [call for call in waiting if call not in first], budget - total_tokens(first + passages)
    )
    return Plan(first + rest + passages, clusters, pairs)


def total_tokens(calls: Iterable[Call]) -> int:
    return sum(call.tokens for call in calls)


def _affordable(calls: Iterable[Call], budget: int) -> list[Call]:
    chosen = []
    for call in calls:
        if call.tokens <= budget:
            chosen.append(call)
            budget -= call.tokens
    return chosen


def _best_pairs(pairs: Sequence[Pair], budget: int) -> list[Call]:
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
    clusters: Checked
    pairs: Checked
    # Of the distinct statements in focus, those that were in a checked pair or cluster.
    statements: Checked

    @property
    def is_empty(self) -> bool:
        return not self.clusters.total and not self.pairs.total

    @property
    def is_whole(self) -> bool:
        """Whether no cluster or pair is left to check."""
        return all(share.checked == share.total for share in (self.clusters, self.pairs))


def measure_coverage(corpus: Corpus, plan: Plan, checked: Container[str]) -> Coverage:
    clusters = [call for call in plan.clusters if call.keys[0] in checked]
    pairs = [pair for pair in plan.pairs if pair.key in checked]
    shown = {passage.text for pair in pairs for passage in (pair.a, pair.b)}
    for source in (source for call in clusters for source in call.names.values()):
        last = last_line_shown(source)
        shown.update(passage.text for passage in corpus.passages[source.path] if passage.line <= last)
    statements = {passage.text for passage in corpus.focus}
    return Coverage(
        Checked(len(clusters), len(plan.clusters)),
        Checked(len(pairs), len(plan.pairs)),
        Checked(len(statements & shown), len(statements)),
    )
