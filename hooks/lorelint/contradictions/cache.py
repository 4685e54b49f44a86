"""What a model has already been asked, and what it found. One small file a call, never rewritten."""

import glob
import json
import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lorelint import files
from lorelint.contradictions import prompts
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.digest import digest
from lorelint.contradictions.evidence import Evidence, Side, locate
from lorelint.contradictions.passages import Passage
from lorelint.errors import IncompleteError, UnreadableError
from lorelint.knowledge.project import Project

CACHE_VARIABLE = "LORELINT_CACHE_DIR"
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


class Cache:
    def __init__(self, folder: str, model_name: str) -> None:
        asked = (prompts.PREAMBLE, prompts.CLUSTER_TASK, prompts.PASSAGE_TASK)
        self._folder = os.path.join(folder, "contradictions", digest(_FORMAT, model_name, *asked))
        self.checked: set[str] = set()
        self.write_failure = ""
        self._findings: list[_Finding] = []
        for name in sorted(glob.glob("*.json", root_dir=self._folder)):
            self._load(os.path.join(self._folder, name))

    def store(self, keys: Sequence[str], found: Sequence[Evidence]) -> None:
        findings = [
            _Finding(_quoted(each.a), _quoted(each.b), each.explanation, each.topic) for each in found
        ]
        self.checked.update(keys)
        self._findings += findings
        record = json.dumps({"checked": keys, "findings": findings}).encode()
        try:
            files.write_bytes(os.path.join(self._folder, digest(*keys) + ".json"), record)
        except IncompleteError as error:
            self.write_failure = str(error)

    def evidence(self, corpus: Corpus) -> Iterator[Evidence]:
        """The findings of any run whose two statements still stand as they were shown."""
        holders: dict[str, list[Passage]] = {
            side.statement: [] for each in self._findings for side in each[:2]
        }
        for passages in corpus.passages.values() if holders else ():
            for passage in passages:
                if passage.text in holders:
                    holders[passage.text].append(passage)
        for finding in self._findings:
            a, b = (_find_again(corpus, side, holders[side.statement]) for side in finding[:2])
            if a and b:
                yield Evidence(a, b, finding.explanation, finding.topic)

    def _load(self, path: str) -> None:
        """A damaged file counts as never written, so its call is made again."""
        try:
            record = json.loads(files.read_bytes(path))
            findings = [
                _Finding(_Quoted(*_texts(a)), _Quoted(*_texts(b)), *_texts(rest))
                for a, b, *rest in record["findings"]
            ]
            self.checked.update(_texts(record["checked"]))
        except (UnreadableError, ValueError, TypeError, KeyError):
            return
        self._findings += findings


def cache_folder(project: Project, chosen: str | None) -> str:
    if folder := chosen or os.environ.get(CACHE_VARIABLE):
        return os.path.expanduser(folder)
    if project.in_repo:
        return os.path.join(project.repo.common_dir, "lorelint")
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "lorelint")


def _quoted(side: Side) -> _Quoted:
    return _Quoted(side.claim.path, side.claim.quote, side.passage.text, side.passage.key)


def _find_again(corpus: Corpus, quoted: _Quoted, namesakes: list[Passage]) -> Side | None:
    """Where it was, unless the doc has moved or a copy of the statement is in focus."""
    same = [each for each in namesakes if each.key == quoted.key]
    best = max(
        same, key=lambda each: (corpus.is_in_focus(each), each.source.path == quoted.path), default=None
    )
    source = best.source if best else corpus.sources.get(quoted.path)
    side = locate(corpus, source, quoted.quote, lambda each: each.key == quoted.key) if source else None
    return side if side and side.passage.key == quoted.key else None


def _texts(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError
    return values
