"""What one pass found, and how far it got."""

from typing import NamedTuple

from lorelint.contradictions.calls import Call
from lorelint.contradictions.candidates import Pair
from lorelint.contradictions.contradiction import Contradiction
from lorelint.contradictions.coverage import Coverage
from lorelint.contradictions.options import Options
from lorelint.errors import exit_code_for


class Outcome(NamedTuple):
    options: Options
    model: str
    # The open ones, from this run and from the cache. For a change, `a` is the side that it added.
    contradictions: list[Contradiction]
    dismissed: int
    # Entries of this run's replies whose quotes are not in their docs.
    dropped: int
    # New entries by log.
    appended: dict[str, int]
    calls: list[Call]
    # One reason for each call that failed.
    failures: list[str]
    # For a dry run, what the calls would bring it to.
    coverage: Coverage
    clusters_by_collection: dict[str, int]
    # The best pairs that the calls hold.
    candidates: list[Pair]
    input_tokens: int
    output_tokens: int
    tokens_are_estimated: bool
    notes: list[str]
    is_incomplete: bool

    @property
    def calls_checked(self) -> int:
        return 0 if self.options.dry_run else len(self.calls) - len(self.failures)

    def exit_code(self, strict: bool = False) -> int:
        return exit_code_for(self.is_incomplete, strict and bool(self.contradictions))
