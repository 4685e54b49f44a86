"""How much of what could be checked has been."""

from collections.abc import Container
from typing import NamedTuple

from lorelint.contradictions.clusters import last_line_shown
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.plan import Plan


class Share(NamedTuple):
    checked: int
    total: int


class Coverage(NamedTuple):
    clusters: Share
    pairs: Share
    # Of the distinct statements in focus, those that were in a checked pair or cluster.
    statements: Share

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
        Share(len(clusters), len(plan.clusters)),
        Share(len(pairs), len(plan.pairs)),
        Share(len(statements & shown), len(statements)),
    )
