"""Spends the token budget on what has not been checked yet."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from lorelint.contradictions.calls import Call, cluster_call, passage_calls
from lorelint.contradictions.candidates import Candidates, Pair
from lorelint.contradictions.clusters import find_clusters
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
