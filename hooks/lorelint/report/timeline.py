"""Counts docs by class, in periods as short as will fit on one axis."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from lorelint.index.scoring import ScoredDoc, Status

MAX_PERIODS = 60


class Scale(NamedTuple):
    unit: str
    # Consecutive periods have consecutive numbers.
    number: Callable[[date], int]
    label: Callable[[int], str]


class Period(NamedTuple):
    number: int
    label: str
    counts: Counter[Status]


class TimelineChart(NamedTuple):
    scale: Scale
    periods: list[Period]


def _day(ordinal: int) -> str:
    day = date.fromordinal(ordinal)
    return f"{day.day} {day:%b} {day.year}"


def _years(unit: str, count: int) -> Scale:
    return Scale(unit, lambda day: day.year // count, lambda number: str(number * count))


_SCALES = (
    Scale("day", date.toordinal, _day),
    # Day 1 is a Monday.
    Scale("week", lambda day: (day.toordinal() - 1) // 7, lambda number: _day(number * 7 + 1)),
    Scale(
        "month",
        lambda day: day.year * 12 + day.month - 1,
        lambda n: f"{date(2000, n % 12 + 1, 1):%b} {n // 12}",
    ),
    Scale("quarter", lambda day: day.year * 4 + (day.month - 1) // 3, lambda n: f"Q{n % 4 + 1} {n // 4}"),
    _years("year", 1),
    _years("decade", 10),
    _years("millennium", 1000),
)


def timeline(docs: list[ScoredDoc]) -> TimelineChart:
    """From the first doc to the last, empty periods included."""
    first, last = min(doc.date for doc in docs), max(doc.date for doc in docs)
    scale = next(each for each in _SCALES if each.number(last) - each.number(first) < MAX_PERIODS)
    numbers = range(scale.number(first), scale.number(last) + 1)
    periods = {number: Period(number, scale.label(number), Counter()) for number in numbers}
    for doc in docs:
        periods[scale.number(doc.date)].counts[doc.status] += 1
    return TimelineChart(scale, list(periods.values()))
