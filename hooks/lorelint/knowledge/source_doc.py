"""What a source doc says about itself."""

import posixpath
import re
from datetime import date
from itertools import takewhile, zip_longest

from lorelint.knowledge.dates import date_problem, parse_date
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import parse
from lorelint.markdown.outline import Section
from lorelint.text import one_line

MAX_TOPIC_LENGTH = 200
# How far down a `Date:` or `Status:` line, or the title, is still looked for.
_HEAD_LINES = 25
_HEAD_CHARACTERS = 1000
_SUPERSEDED = ("superseded", "superceded")
_NO_SUCCESSOR = ("", "none", "no", "false", "n-a", "tbd")


def topic(document: Document) -> str:
    name = posixpath.splitext(posixpath.basename(document.path))[0]
    text = document.field("topic") or document.field("title") or _first_heading(document) or one_line(name)
    return text if len(text) <= MAX_TOPIC_LENGTH else text[: MAX_TOPIC_LENGTH - 1].rstrip() + "…"


def tags(document: Document) -> list[str]:
    listed = document.field_list("tags")
    if len(listed) == 1 and isinstance(document.metadata["tags"], str):
        listed = listed[0].split()
    return list(dict.fromkeys(tag.lstrip("#") for tag in listed if tag.lstrip("#")))


def stated_date(document: Document) -> date | None:
    """From the frontmatter, else the file's name, else a `Date` or `Created` line near the top."""
    prefix = re.match(r"\d{4}[-_.]?\d\d[-_.]?\d\d(?!\d)", posixpath.basename(document.path))
    return (
        parse_date(document.field("date"))
        or parse_date(prefix[0] if prefix else "")
        or parse_date(document.field("created"))
        or parse_date(_date_line(document))
    )


def unread_date(document: Document) -> str | None:
    """Why the date that the doc gives was passed over, if it was."""
    written = document.field("date") or ("" if stated_date(document) else _date_line(document))
    return date_problem(written) if written and not parse_date(written) else None


def status(document: Document) -> str:
    """From the frontmatter, a `Status` line near the top or a `Status` section; as `lower-case-words`."""
    written = document.field("status")
    return normalise_status(written or next(iter(_body_statuses(document)), ""))


def status_lines(document: Document) -> range:
    """Where the body gives its status."""
    for number, line in _head(document):
        if _labelled_value(line, "status"):
            # A list item that was wrapped goes on, indented.
            wrapped = takewhile(lambda each: re.match(r" +[^\s*|-]", each), document.lines[number:])
            return range(number, number + 1 + len(list(wrapped)))
    if re.search(r"^[#*_ ]*status\b", document.body, re.IGNORECASE | re.MULTILINE):
        return _status_section(document.sections)
    return range(0)


def _status_section(sections: list[Section]) -> range:
    """Below any heading but the title, it would be the status of one phase or option."""
    inside_until = 0
    for section, following in zip_longest(sections, sections[1:]):
        if section.title.lower().rstrip(":") == "status" and section.heading_line >= inside_until:
            stop = min(section.lines.stop, following.heading_line) if following else section.lines.stop
            return range(section.lines.start, stop)
        if section is not sections[0]:
            inside_until = max(inside_until, section.lines.stop)
    return range(0)


def normalise_status(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


def has_status(written: str, statuses: tuple[str, ...]) -> bool:
    """`Draft (second pass)` is a draft."""
    return any(f"{written}-".startswith(f"{normalise_status(each)}-") for each in statuses)


def is_superseded(document: Document) -> bool:
    successor = document.field("superseded_by") or document.field("superseded-by")
    # Some ADRs keep a history of statuses, one a line.
    statuses = [document.field("status")] if document.field("status") else _body_statuses(document)
    has_successor = normalise_status(successor) not in _NO_SUCCESSOR
    return has_successor or any(has_status(normalise_status(each), _SUPERSEDED) for each in statuses)


def _body_statuses(document: Document) -> list[str]:
    lines = (document.lines[number - 1] for number in status_lines(document))
    return [re.sub(r"~~.*?~~", "", (_labelled_value(line, "status") or line)[:300]) for line in lines]


def _first_heading(document: Document) -> str:
    # The title is nearly always at the top, and parsing only that far is many times faster.
    text, start = document.text, document.body_start
    cut = text.find("\n\n", start + _HEAD_CHARACTERS) + 1
    for part in (text[:cut], text) if cut else (text,):
        if heading := next((node for node in parse(part, start) if node.kind == "Heading"), None):
            return one_line(heading.text)
    return ""


def _date_line(document: Document) -> str:
    values = (_labelled_value(line, "date|created|date created|created on") for _, line in _head(document))
    return next((value for value in values if re.search(r"\d", value)), "")


def _head(document: Document) -> list[tuple[int, str]]:
    first = document.text.count("\n", 0, document.body_start) + 1
    lines = []
    for number, line in enumerate(document.body.split("\n", _HEAD_LINES)[:-1], first):
        if line.lstrip().startswith(("```", "~~~")):
            break
        lines.append((number, line))
    return lines


def _labelled_value(line: str, labels: str) -> str:
    """The value in `**Date**: x`, `- Status: x`, `| Status | x |` and the like."""
    match = re.match(rf"[\s>*_|#+-]*(?:{labels})[*_ ]*[:|](.*)", line[:300], re.IGNORECASE)
    return match[1].strip("*_| \t") if match else ""
