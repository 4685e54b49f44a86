"""Packs living docs, clusters and pairs into calls."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lorelint.contradictions import prompts
from lorelint.contradictions.candidates import Pair
from lorelint.contradictions.clusters import Cluster
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.options import Method
from lorelint.contradictions.parts import DocPart
from lorelint.contradictions.sources import DocStatement, Source
from lorelint.ids import digest
from lorelint.llm.model import Request
from lorelint.llm.quoting import estimate_tokens

# A model overlooks more in a longer call and a failure loses more, but each call lists its docs anew.
_DATA_TOKENS_A_CALL = 5500
_PAIRS_A_GROUP = 15
# A model's thinking counts against this.
_MAX_OUTPUT_TOKENS = 8192


class Call(NamedTuple):
    method: Method
    prompt: str
    # The docs that it shows, by the names that it gives them.
    names: dict[str, Source]
    # The statements that it shows, unless it is a cluster's.
    passages: frozenset[DocStatement]
    # What counts as checked once it is answered: one cluster, or its parts of docs and its pairs.
    keys: tuple[str, ...]

    @property
    def request(self) -> Request:
        return Request(prompts.SYSTEM, self.prompt, prompts.SCHEMA, _MAX_OUTPUT_TOKENS)

    @property
    def tokens(self) -> int:
        return estimate_tokens(prompts.PREAMBLE + self.prompt)


def docs_call(corpus: Corpus, parts: Sequence[DocPart], keys: Iterable[str]) -> Call:
    sources = sorted({part.source for part in parts}, key=lambda source: source.rank)
    names = {source: f"d{number}" for number, source in enumerate(sources, 1)}
    lines = {(part.source, line) for part in parts for line in part.lines}
    stated = (each for source in sources for each in corpus.passages[source.path])
    shown = frozenset(each for each in stated if (each.source, each.line) in lines)
    prompt = prompts.docs_prompt(parts, names, corpus.new_lines)
    return Call("docs", prompt, {name: source for source, name in names.items()}, shown, tuple(keys))


def cluster_call(cluster: Cluster) -> Call:
    prompt = prompts.cluster_prompt(cluster)
    return Call("clusters", prompt, {doc.slug: doc for doc in cluster}, frozenset(), (digest(prompt),))


def passage_calls(pairs: Iterable[Pair]) -> list[Call]:
    return [_passage_call(batch) for batch in _batches(_groups(pairs))]


class _Group(NamedTuple):
    # The first is compared with each of the others.
    passages: list[DocStatement]
    keys: list[str]


def _groups(pairs: Iterable[Pair]) -> list[_Group]:
    groups: list[_Group] = []
    led_by: dict[DocStatement, _Group] = {}
    for a, b, key in pairs:
        first, other = (b, a) if b in led_by and a not in led_by else (a, b)
        if first not in led_by or len(led_by[first].keys) == _PAIRS_A_GROUP:
            led_by[first] = _Group([first], [])
            groups.append(led_by[first])
        led_by[first].passages.append(other)
        led_by[first].keys.append(key)
    return groups


def _batches(groups: Iterable[_Group]) -> Iterator[list[_Group]]:
    batch: list[_Group] = []
    listed: set[Source] = set()
    size = 0
    for group in groups:
        if batch and size + _size(group, listed) > _DATA_TOKENS_A_CALL:
            yield batch
            batch, listed, size = [], set(), 0
        size += _size(group, listed)
        listed.update(passage.source for passage in group.passages)
        batch.append(group)
    if batch:
        yield batch


def _size(group: _Group, listed: set[Source]) -> int:
    unlisted = {passage.source for passage in group.passages} - listed
    lines = [prompts.listing(source, "d00") for source in unlisted]
    return estimate_tokens("\n".join(lines + [prompts.passage_lines(each, "d00") for each in group.passages]))


def _passage_call(batch: Sequence[_Group]) -> Call:
    passages = tuple(passage for group in batch for passage in group.passages)
    names = {
        source: f"d{number}"
        for number, source in enumerate(dict.fromkeys(each.source for each in passages), 1)
    }
    prompt = prompts.passage_prompt([group.passages for group in batch], names)
    keys = tuple(key for group in batch for key in group.keys)
    return Call(
        "passages", prompt, {name: source for source, name in names.items()}, frozenset(passages), keys
    )
