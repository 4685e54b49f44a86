"""What a model said of each section, kept with all that it was shown of the code."""

import glob
import json
import os
from collections.abc import Iterator
from typing import Literal

import msgspec

from lorelint.ids import digest
from lorelint.llm.cache import RecordFolder
from lorelint.verify import prompts
from lorelint.verify.exchange import Exchange
from lorelint.verify.findings import check
from lorelint.verify.lookups import without_positions
from lorelint.verify.reply import SCHEMA, Allegation, Lookup
from lorelint.verify.review import Review
from lorelint.verify.sections import DocSection

_FOLDER = "verify"
_FORMAT = "1"


class SectionVerdict(msgspec.Struct):
    section: str
    # It is `doubted` if a finding about it was dropped, or the model would not stop asking.
    state: Literal["settled", "unfinished", "doubted"]
    findings: list[Allegation]
    lookups: list[Lookup]
    # The docs that those look-ups left out.
    docs: list[str]
    # A digest of the answers, and of what the model was told at the start.
    basis: str = ""


class VerdictCache:
    """One file a section, for one model and one wording of the prompt."""

    def __init__(self, folder: str, model_name: str, review: Review) -> None:
        asked = digest(_FORMAT, model_name, prompts.SYSTEM, prompts.CHANGE_TASK, json.dumps(SCHEMA))
        self._records = RecordFolder(os.path.join(folder, _FOLDER, asked), SectionVerdict)
        self._review = review
        self._verdicts: dict[DocSection, SectionVerdict | None] = {}

    @property
    def notes(self) -> list[str]:
        return self._records.notes

    def verdict(self, section: DocSection) -> SectionVerdict | None:
        """The last one on this text, which the code may have outdated since."""
        if section not in self._verdicts:
            self._verdicts[section] = self._records.read(self._name(section))
        return self._verdicts[section]

    def is_verified(self, section: DocSection) -> bool:
        """Repeats the verdict's look-ups and checks, which needs no model."""
        verdict = self.verdict(section)
        return (
            verdict is not None
            and verdict.state == "settled"
            and verdict.basis == self._basis(section, verdict.lookups, verdict.docs)
            and all(check(each, section, self._review.codebase) for each in verdict.findings)
        )

    def store(self, exchange: Exchange) -> None:
        lookups, docs = [lookup for lookup, _ in exchange.answers if lookup], sorted(exchange.docs)
        for section in exchange.sections:
            verdict = SectionVerdict(
                section.key, "unfinished", list(exchange.upheld[section].values()), lookups, docs
            )
            if section in exchange.doubted:
                verdict.state = "doubted"
            elif exchange.is_finished:
                verdict.state, verdict.basis = "settled", self._basis(section, lookups, docs)
            # Only a settled verdict can take back what an earlier one found.
            if verdict.state != "settled" and (earlier := self.verdict(section)):
                verdict.findings += [each for each in earlier.findings if each not in verdict.findings]
            self._verdicts[section] = verdict
            self._records.write(self._name(section), verdict)

    def _name(self, section: DocSection) -> str:
        """A verdict on a change answers a narrower question, so it stands for that change alone."""
        change = self._review.change
        return digest(section.key, change.key) if change else section.key

    def _basis(self, section: DocSection, lookups: list[Lookup], docs: list[str]) -> str:
        review = self._review
        answers = (review.lookups.answer(lookup, frozenset(docs)) for lookup in lookups)
        shown = [*review.briefing.overview_bearing_on(section), *review.facts(section), *answers]
        return digest(*map(without_positions, shown))


def every_verdict(folder: str) -> Iterator[SectionVerdict]:
    """Of any model, and any change."""
    top = os.path.join(folder, _FOLDER)
    for name in sorted(glob.glob("*", root_dir=top)):
        yield from RecordFolder(os.path.join(top, name), SectionVerdict)
