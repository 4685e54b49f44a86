"""Everything that one run of the Action has to tell."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lorelint.contradictions import render as contradictions
from lorelint.contradictions.contradiction import Contradiction
from lorelint.contradictions.run import PassResult
from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import Result
from lorelint.errors import LorelintError
from lorelint.research import render as research
from lorelint.research.run import Researched


@dataclass
class Job:
    # The commit whose line numbers are reported.
    commit: str = ""
    # For each reported file that this commit lacks, a commit that has it, if any does.
    absent: dict[str, str | None] = field(default_factory=dict)
    # Each is None unless that work was done.
    checks: Result | None = None
    outcome: PassResult | None = None
    researched: Researched | None = None
    notes: list[str] = field(default_factory=list)
    # What ended the run early.
    failure: LorelintError | None = None

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return self.checks.diagnostics if self.checks else []

    @property
    def contradictions(self) -> list[Contradiction]:
        return self.outcome.contradictions if self.outcome else []

    @property
    def is_incomplete(self) -> bool:
        if self.failure or (self.researched and self.researched.project.reader.unreadable):
            return True
        return any(part.is_incomplete for part in (self.checks, self.outcome) if part)

    @property
    def has_news(self) -> bool:
        return bool(self.diagnostics or self.contradictions or self.is_incomplete)

    @property
    def all_notes(self) -> list[str]:
        notes = [note for part in (self, self.checks, self.outcome) if part for note in part.notes]
        return list(dict.fromkeys([*notes, *(_index_notes(self.researched) if self.researched else [])]))

    @property
    def index_lines(self) -> list[str]:
        return research.summary_lines(self.researched) if self.researched else []

    @property
    def model_lines(self) -> list[str]:
        return contradictions.summary(self.outcome) if self.outcome else []


def _index_notes(researched: Researched) -> Iterator[str]:
    for scores, _, is_kept in researched.indexes:
        yield from scores.notes
        path = scores.collection.index_path
        if is_kept:
            yield f"{path} was not generated, so it was left alone. `lorelint index --force` replaces it."
    for path, reason in researched.project.reader.unreadable.items():
        yield f"{path} was not read: it {reason}."
