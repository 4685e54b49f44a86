"""What curate concludes."""

from datetime import date
from typing import Literal, NamedTuple, get_args

from lorelint.curate.work import Work
from lorelint.diagnostic import Place
from lorelint.knowledge.budget import Budget
from lorelint.wording.words import words

Action = Literal["ADD", "SEED", "KEEP", "ARCHIVE", "REVIEW"]
Level = Literal["high", "medium", "low", "passive"]
Age = Literal["fresh", "aging", "stale"]
Breadth = Literal["agent", "project", "global"]
# What decides: proof alone (the default), shared wording (`--prune`) or a model (`--judge`).
Basis = Literal["proof", "wording", "model"]
Cause = Literal["passive", "dead", "low", "over the cap"]
# In the order of the report.
ACTIONS, LEVELS = get_args(Action), get_args(Level)


class Relevance(NamedTuple):
    level: Level
    reason: str
    # Orders the entries of one level.
    strength: float = 0
    covered_by: Place | None = None


class Freshness(NamedTuple):
    level: Age
    reason: str
    day: date | None


class Applicability(NamedTuple):
    level: Breadth
    reason: str


class Item(NamedTuple):
    action: Action
    title: str
    text: str
    source: Place
    relevance: Relevance
    freshness: Freshness
    scope: Applicability
    # Why it is ARCHIVE or REVIEW.
    cause: Cause | None = None
    # The evidence for each reference that git proves gone.
    dead: tuple[str, ...] = ()
    # Of an entry:
    subject: str = ""
    related: tuple[tuple[str, Place], ...] = ()
    # An ADD or SEED that `--apply` does not write.
    is_suggestion: bool = False
    from_agent: str | None = None
    also_learned_by: tuple[str, ...] = ()
    # Of a rule:
    lines: int | None = None
    misplaced: str | None = None

    @property
    def order(self) -> tuple[int, int]:
        return ACTIONS.index(self.action), LEVELS.index(self.relevance.level)


class Pattern(NamedTuple):
    """Something that several agents have learned."""

    title: str
    agents: tuple[str, ...]
    places: tuple[Place, ...]

    @property
    def suggested_doc(self) -> str:
        return f"docs/patterns/{'-'.join(words(self.title))}.md"


class WorkGap(NamedTuple):
    area: str
    reason: str
    promote: tuple[Pattern, ...] = ()


class Report(NamedTuple):
    mode: Literal["learnings", "bootstrap", "rules"]
    basis: Basis
    name: str
    today: date
    work: Work
    items: list[Item]
    gaps: list[WorkGap]
    notes: list[str]
    # Candidates for which there is no room.
    deferred: tuple[Item, ...] = ()
    promote: tuple[Pattern, ...] = ()
    coalescence: tuple[Pattern, ...] = ()
    budgets: tuple[Budget, ...] = ()

    @property
    def rule_lines(self) -> int:
        return sum(item.lines or 0 for item in self.items)

    @property
    def savings(self) -> dict[str, int]:
        idle = [item for item in self.items if item.relevance.level in ("low", "passive")]
        return {"files": len(idle), "lines": sum(item.lines or 0 for item in idle)}
