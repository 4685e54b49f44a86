"""What curate concludes."""

from datetime import date
from typing import Literal, NamedTuple, get_args

from lorelint.curate.work import Work
from lorelint.diagnostic import Place
from lorelint.knowledge.budget import Budget

Action = Literal["ADD", "SEED", "KEEP", "ARCHIVE", "REVIEW"]
Level = Literal["high", "medium", "low", "passive"]
Age = Literal["fresh", "aging", "stale"]
Breadth = Literal["agent", "project", "global"]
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


class Related(NamedTuple):
    title: str
    place: Place


class Item(NamedTuple):
    action: Action
    title: str
    text: str
    source: Place
    relevance: Relevance
    freshness: Freshness
    scope: Applicability
    # Of an entry:
    related: tuple[Related, ...] = ()
    dead: tuple[str, ...] = ()
    is_over_cap: bool = False
    from_agent: str | None = None
    also_learned_by: tuple[str, ...] = ()
    # Of a rule:
    lines: int | None = None
    misplaced: str | None = None


class Pattern(NamedTuple):
    """Something that several agents have learned."""

    title: str
    agents: tuple[str, ...]
    places: tuple[Place, ...]


class Gap(NamedTuple):
    area: str
    reason: str
    promote: tuple[Pattern, ...] = ()


class Write(NamedTuple):
    path: str
    # None for a file that does not exist.
    before: str | None
    after: str


class Report(NamedTuple):
    mode: Literal["learnings", "bootstrap", "rules"]
    name: str
    today: date
    work: Work
    items: list[Item]
    gaps: list[Gap]
    notes: list[str]
    # Candidates for which there is no room.
    deferred: tuple[Item, ...] = ()
    promote: tuple[Pattern, ...] = ()
    coalescence: tuple[Pattern, ...] = ()
    budgets: tuple[Budget, ...] = ()
