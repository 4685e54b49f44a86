"""Dates as people write them. The day is taken as written, whatever time or zone follows."""

import re
from datetime import date

_MONTH = r"(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_SPELLINGS = (
    r"(?<!\d)(?P<year>\d{4})[-/._](?P<month>\d{1,2})[-/._](?P<day>\d{1,2})(?!\d)",
    r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
    rf"\b{_MONTH} +{_DAY},? +(?:[\d:]{{8}} +(?:[a-z]+ +)?)?(?P<year>\d{{4}})\b",
    rf"\b{_DAY}[ .-]+(?:of +)?{_MONTH}[, -]+(?P<year>\d{{4}})\b",
)
_YEAR_LAST = r"(?<!\d)(\d{1,2})([-/.])(\d{1,2})\2(\d{4})(?!\d)"
_MAX_LENGTH = 200


def parse_date(text: str) -> date | None:
    """The date in `text`, or None if there is none that can be read in only one way."""
    readings = date_readings(text)
    return readings.pop() if len(readings) == 1 else None


def date_problem(text: str) -> str:
    """Why `parse_date` found nothing."""
    readings = sorted(date_readings(text))
    reason = f"could be {readings[0]} or {readings[1]}" if readings else "is not a date"
    return f"`{text[:40]}` {reason}; write it as YYYY-MM-DD"


def date_readings(text: str) -> set[date]:
    """Each day that `text` could mean."""
    text = text[:_MAX_LENGTH].strip().lower()
    for spelling in _SPELLINGS:
        if match := re.search(spelling, text):
            month = match["month"]
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            return _valid(int(match["year"]), number, int(match["day"]))
    if match := re.search(_YEAR_LAST, text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        # With dots, the day comes first everywhere.
        return _valid(year, second, first) | (set() if match[2] == "." else _valid(year, first, second))
    return set()


def _valid(year: int, month: int, day: int) -> set[date]:
    try:
        return {date(year, month, day)}
    except ValueError:
        return set()
