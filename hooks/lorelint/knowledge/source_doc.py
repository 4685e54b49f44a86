"""What a source doc says about itself."""

import posixpath
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from lorelint.knowledge.dates import date_problem, parse_date
from lorelint.knowledge.record_header import (
    WRAPPED_LENGTH,
    HeaderItem,
    RecordHeader,
    is_table_rule,
    items_in,
    status_section,
)
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import parse
from lorelint.text import one_line

MAX_TOPIC_LENGTH = 200
# How far down a `Date:` or `Status:` line, or the title, is still looked for.
_HEAD_LINES = 25
_HEAD_CHARACTERS = 1000
# `Superseded by [7](0007.md)`, `**Amended by:** ADR-7`, `partly superseded`, `superseded in part by x.md`.
_SUCCESSION = re.compile(
    r"(?P<part>(?:partly|partially|in part)[ _-])?(?P<verb>super[sc]eded|amended|replaced(?=[*_ -]+by))"
    r"(?P<in_part>[*_ ,(-]+(?:in[ _-]part|partly|partially)\)?)?"
    r"(?:(?: on)?[*_ ,(-]+\d{4}-\d\d-\d\d\)?)?"
    r"(?P<by>[*_ ,-]+by(?![a-z])[*_:|`\s-]*+"
    r"(?:\[+(?P<label>[^\]]+)\]+(?:\(<?(?P<link>[^)>]+)>?\))?|(?P<name>(?:adr[ #]*)?[\w#./-]*[^\W_]))?)?",
    re.IGNORECASE,
)
# After a successor: `, ADR-8`, ` and [8](0008.md)`, ` (2026-01-02) and 0008-bus.md`.
_NEXT_SUCCESSOR = re.compile(
    r"[*_`]*(?: \([^()]*\))?(?:,? and|,| &) [*_`]*+"
    r"(?:\[+(?P<label>(?:adr[-_ #]*)?\d[^\]]*)\]+(?:\(<?(?P<link>[^)>]+)>?\))?"
    r"|(?P<name>[\w./-]+\.md|adr[-_ #]*\d+|0\d{2,})\b)",
    re.IGNORECASE,
)
# The word with no markup before it and no successor after it.
_BARE_SUPERSEDED = re.compile(r"super[sc]eded\b(?![ ,:-]*by\b)(?P<closing_quote>[.,]?[\"”`])?", re.IGNORECASE)
# What may precede `superseded` when the whole record is meant: markup, a date, `This ADR is`.
_WHOLE = re.compile(
    r"[\W\d_]*+(?:(?:note|warning|important|caution|status|deprecated|obsolete)\b[\W\d_]*+)*+"
    r"(?:this \w+ (?:is|was|has been) (?:now )?[*_]*)?",
    re.IGNORECASE,
)
# What templates leave after `Superseded by`.
_NO_SUCCESSOR = re.compile(r"none|no|nothing|false|n/?a|tbd|.*(?:xxx|nnn).*", re.IGNORECASE)


class Successor(NamedTuple):
    """A record that has replaced or amended another."""

    # As written: `ADR-7`, `0007-queue.md`, or a link's text.
    name: str
    # The link's destination as written, or empty.
    link: str
    # If so, the older record is still in force.
    is_partial: bool
    line: int


class Standing(NamedTuple):
    # As `status` gives it.
    status: str
    # As a whole, whether or not it says by what.
    is_superseded: bool
    successors: tuple[Successor, ...]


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
    """From the frontmatter, else from wherever the body gives it; as `lower-case-words`."""
    return normalise_status(next((item.text for item in _statuses(document)), ""))


def status_items(document: Document) -> list[HeaderItem]:
    """The body's status: a line, a table's cells or a section's items. Some records keep a history there."""
    body = document.body.lower()
    if "status" not in body and "state" not in body[:_HEAD_CHARACTERS]:
        return []
    header = RecordHeader(document)
    if found := header.status_items() or header.status_cells():
        return found
    section = {number: document.lines[number - 1] for number in status_section(document)[1:]}
    if found := [item for item in items_in(section) if item.text.strip("-=")]:
        return found
    head = dict(_head(document))
    for item in items_in(head):
        if _labelled_value(item.text, "status") and not is_table_rule(head.get(item.lines.stop, "")):
            return [item._replace(text=item.status or "")]
    return []


def standing(document: Document) -> Standing:
    """A record's status and what it says has replaced or amended it, in whatever form it says so."""
    claims = _statuses(document)
    for key in ("superseded_by", "superseded-by", "supersededby", "amended_by", "amended-by"):
        verb = "amended" if key.startswith("amended") else "superseded"
        claims += [_field_item(document, key, f"{verb} by {each}") for each in document.field_list(key)]
    body = document.body.lower()
    if any(verb in body for verb in ("superseded", "superceded", "amended", "replaced")):
        claims += [item for item in RecordHeader(document).items if item.is_note]
    successors: dict[str, Successor] = {}
    is_superseded = False
    for claim in claims:
        if _is_mid_sentence(document, claim.lines.start):
            continue
        text = _without_struck(claim.text)
        for found in _SUCCESSION.finditer(text):
            named = list(_successors_named(found))
            if found["by"] and (not named or _NO_SUCCESSOR.fullmatch(named[0][0])):
                continue
            # After `Accepted;` or `Section 2 is`, only a part is meant.
            is_whole = (
                bool(_WHOLE.fullmatch(text[: found.start()])) and not found["part"] and not found["in_part"]
            )
            is_whole = is_whole and found["verb"].lower() != "amended"
            is_superseded = is_superseded or is_whole
            for name, link in named:
                successors.setdefault(name, Successor(name, link, not is_whole, claim.lines.start))
    return Standing(status(document), is_superseded, tuple(successors.values()))


def is_superseded(document: Document) -> bool:
    """As a whole. A record that is amended, or superseded in part, is still in force."""
    return standing(document).is_superseded


def normalise_status(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


def has_status(written: str, statuses: tuple[str, ...]) -> bool:
    """`Draft (second pass)` is a draft."""
    return any(f"{written}-".startswith(f"{normalise_status(each)}-") for each in statuses)


def _successors_named(succession: re.Match[str]) -> Iterator[tuple[str, str]]:
    """Each one's name and link."""
    found: re.Match[str] | None = succession
    while found and (name := found["label"] or found["name"]):
        yield name, found["link"] or ""
        found = _NEXT_SUCCESSOR.match(found.string, found.end())


def _is_mid_sentence(document: Document, number: int) -> bool:
    """Whether the line starts with `Superseded` only because prose was wrapped there."""
    word = _BARE_SUPERSEDED.match(document.lines[number - 1])
    if not word or number == 1:
        return False
    above = document.lines[number - 2].rstrip()
    breaks_off = len(above) >= WRAPPED_LENGTH and above[0] not in "#|=-" and not above.endswith(".")
    return breaks_off or bool(word["closing_quote"])


def _statuses(document: Document) -> list[HeaderItem]:
    if written := document.field("status"):
        return [_field_item(document, "status", written)]
    return [item._replace(text=_without_struck(item.text)) for item in status_items(document)]


def _field_item(document: Document, key: str, text: str) -> HeaderItem:
    line = document.field_line(key) or 1
    return HeaderItem(range(line, line + 1), text)


def _without_struck(text: str) -> str:
    return re.sub(r"~~.*?~~", "", text[:_HEAD_CHARACTERS])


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
