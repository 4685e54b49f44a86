"""What a model has already been asked, and what it found. One small file a call, never rewritten."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from lorelint.contradictions import prompts
from lorelint.contradictions.contradiction import Disagreement, Side, locate
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.sources import DocStatement
from lorelint.ids import digest
from lorelint.llm.cache import RecordFolder

_FORMAT = "1"
# What version 0.1.0 told a model. Its answers were paid for, and the questions were the same, so they count.
_FIRST_WORDING = Path(__file__).with_name("first_prompt.json")
# A model that misquotes twice would go on doing so.
_TRIES = 2


class _Quoted(NamedTuple):
    path: str
    quote: str
    statement: str
    key: str


class _Finding(NamedTuple):
    a: _Quoted
    b: _Quoted
    explanation: str
    # No longer read. It keeps its place, since a finding is stored as a list.
    topic: str = ""


class _Answered(msgspec.Struct):
    checked: list[str]
    findings: list[_Finding]
    # In place of `checked`, if the reply also reported something with a quote that is in no doc.
    doubtful: list[str] = []


class PairCache:
    def __init__(self, folder: str, model_name: str) -> None:
        def records(wording: Iterable[str]) -> RecordFolder[_Answered]:
            name = digest(_FORMAT, model_name, *wording)
            return RecordFolder(os.path.join(folder, "contradictions", name), _Answered)

        self._records = records(prompts.wording())
        self._sound: set[str] = set()
        self._doubts: Counter[str] = Counter()
        self._findings: list[_Finding] = []
        for record in (*self._records, *records(json.loads(_FIRST_WORDING.read_bytes()))):
            self._remember(record)

    @property
    def checked(self) -> set[str]:
        """What need not be asked again."""
        return self._sound.union(key for key, count in self._doubts.items() if count >= _TRIES)

    @property
    def doubtful(self) -> set[str]:
        """What may hold a contradiction that the model failed to quote."""
        return self._doubts.keys() - self._sound

    @property
    def notes(self) -> list[str]:
        return self._records.notes

    def store(self, keys: Sequence[str], found: Sequence[Disagreement], is_sound: bool) -> None:
        findings = [_Finding(_quoted(each.a), _quoted(each.b), each.explanation) for each in found]
        record = _Answered(list(keys), findings) if is_sound else _Answered([], findings, list(keys))
        earlier_tries = sum(self._doubts[key] for key in keys)
        self._remember(record)
        self._records.write(digest(*keys, str(earlier_tries)), record)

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
                yield Disagreement(a, b, finding.explanation)

    def _remember(self, record: _Answered) -> None:
        self._sound.update(record.checked)
        self._doubts.update(set(record.doubtful))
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
