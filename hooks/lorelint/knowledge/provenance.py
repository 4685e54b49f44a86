"""The notes in brackets that say when an entry was learned and where it has been."""

import re
from datetime import date

from lorelint.knowledge.dates import date_problem, parse_date

_DATE_KEYS = "added|updated|consolidated|triaged"
_KEYS = rf"(?:{_DATE_KEYS}|archived)(?:\s*:|\s+(?=\d))|(?:dispatch|for_agent|copied from)\s*:"
_INSIDE = r"(?:[^()]|\([^()]{0,200}\)){0,1000}+"
_NOTE = re.compile(rf"\((?:{_KEYS}){_INSIDE}\)", re.IGNORECASE)
_DATED = re.compile(rf"[(,;]\s*(?:{_DATE_KEYS})\s*:?\s*(.+?)(?=[,;]\s*[a-z_ ]+:|\)|$)", re.IGNORECASE)
# The same outside brackets: `Updated: 2026-03-02`.
_LABELLED = rf"(?i)\b(?:{_DATE_KEYS}) ?: ?([^,;)\n]+)"
_ARCHIVED = re.compile(rf"(?:\n *| )\(archived\s*:({_INSIDE})\)(?=[ \t]*$)", re.IGNORECASE | re.MULTILINE)
_COPIED = re.compile(r"(?:\n *| )\(copied from: ([^()\n]{1,300})/([^()/\n]{1,100})\)")
# How agents pass a note to one another by hand.
_RELAYED = re.compile(r"\A\(from:? ([\w.-]+)\)\s*", re.IGNORECASE)


def has_note(text: str) -> bool:
    return _NOTE.search(text) is not None


def without_notes(text: str) -> str:
    return _RELAYED.sub("", _NOTE.sub("", text)).strip()


def stated_date(text: str) -> date | None:
    """The latest that the notes give."""
    return max(filter(None, map(parse_date, _written_dates(text))), default=None)


def latest_date(text: str) -> date | None:
    """The latest that `text` gives for itself, in a note or after a bare label."""
    written = [*_written_dates(text), *re.findall(_LABELLED, text)]
    return max(filter(None, map(parse_date, written)), default=None)


def unread_date(text: str) -> str | None:
    """Why the date that the notes give was passed over, if it was."""
    written = _written_dates(text)
    return date_problem(written[0]) if written and not stated_date(text) else None


def sources(text: str) -> set[str]:
    """The agents that `text`, an entry without its list marker, says it was taken from."""
    return {*(agent for agent, _ in _COPIED.findall(text)), *_RELAYED.findall(text)}


def copy_date(text: str) -> date | None:
    return max(filter(None, (parse_date(match[2]) for match in _COPIED.finditer(text))), default=None)


def archival(text: str) -> tuple[date | None, str]:
    """When and why it was archived."""
    when, _, reason = "".join(_ARCHIVED.findall(text)[-1:]).partition("reason:")
    return parse_date(when.partition(", under:")[0]), reason.strip()


def stood_under(text: str) -> str:
    """The heading that qualified an entry before it was archived."""
    found = re.search(r", under: (.*?), reason:", "".join(_ARCHIVED.findall(text)[-1:]))
    return found[1] if found else ""


def as_written(text: str) -> str:
    """The entry as it was before it was archived or copied."""
    return _COPIED.sub("", unarchived(text))


def unarchived(text: str) -> str:
    return _ARCHIVED.sub("", text)


def with_note(text: str, fields: dict[str, object]) -> str:
    """After one line, or below several: a closing fence can have nothing after it."""
    note = ", ".join(f"{key}: {value}" for key, value in fields.items() if value)
    note = " ".join(note.translate(str.maketrans("()", "[]")).split())
    marker = re.search(r"\A(?:<!--.*\n)?((?:[-*+]|\d+[.)]) {1,4})?", text)
    indent = " " * len(marker[1] or "") if marker else ""
    return f"{text}\n{indent}({note})" if "\n" in text else f"{text} ({note})"


def _written_dates(text: str) -> list[str]:
    return [written for note in _NOTE.findall(text) for written in _DATED.findall(note)]
