"""What a model has already been asked, and what it found. One small file a call, never rewritten."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from lorelint.contradictions import prompts
from lorelint.contradictions.contradiction import Disagreement, Side, locate
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.sources import DocStatement
from lorelint.ids import digest
from lorelint.llm.cache import RecordFolder

_FORMAT = "1"


class _Quoted(NamedTuple):
    path: str
    quote: str
    statement: str
    key: str


class _Finding(NamedTuple):
    a: _Quoted
    b: _Quoted
    explanation: str
    topic: str


class _Answered(msgspec.Struct):
    checked: list[str]
    findings: list[_Finding]


class PairCache:
    def __init__(self, folder: str, model_name: str) -> None:
        asked = (prompts.PREAMBLE, prompts.CLUSTER_TASK, prompts.PASSAGE_TASK)
        own_folder = os.path.join(folder, "contradictions", digest(_FORMAT, model_name, *asked))
        self._records = RecordFolder(own_folder, _Answered)
        self.checked: set[str] = set()
        self._findings: list[_Finding] = []
        for record in self._records:
            self._remember(record)

    @property
    def notes(self) -> list[str]:
        return self._records.notes

    def store(self, keys: Sequence[str], found: Sequence[Disagreement]) -> None:
        findings = [
            _Finding(_quoted(each.a), _quoted(each.b), each.explanation, each.topic) for each in found
        ]
        record = _Answered(list(keys), findings)
        self._remember(record)
        self._records.write(digest(*keys), record)

    def evidence(self, corpus: Corpus) -> Iterator[Disagreement]:
        """The findings of any run whose two statements still stand as they were shown."""
        holders: dict[str, list[DocStatement]] = {
            side.statement: [] for each in self._findings for side in each[:2]
        }
        for passages in corpus.passages.values() if holders else ():
            for passage in passages:
                if passage.text in holders:
                    holders[passage.text].append(passage)
        for finding in self._findings:
            a, b = (_find_again(corpus, side, holders[side.statement]) for side in finding[:2])
            if a and b:
                yield Disagreement(a, b, finding.explanation, finding.topic)

    def _remember(self, record: _Answered) -> None:
        self.checked.update(record.checked)
        self._findings += record.findings


def _quoted(side: Side) -> _Quoted:
    return _Quoted(side.claim.path, side.claim.quote, side.passage.text, side.passage.key)


def _find_again(corpus: Corpus, quoted: _Quoted, namesakes: list[DocStatement]) -> Side | None:
    """Where it was, unless the doc has moved or a copy of the statement is in focus."""
    same = [each for each in namesakes if each.key == quoted.key]
    best = max(
        same, key=lambda each: (corpus.is_in_focus(each), each.source.path == quoted.path), default=None
    )
    source = best.source if best else corpus.sources.get(quoted.path)
    side = locate(corpus, source, quoted.quote, lambda each: each.key == quoted.key) if source else None
    return side if side and side.passage.key == quoted.key else None
