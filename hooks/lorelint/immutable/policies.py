"""What may change in a sealed doc. White space never counts."""

import re
from typing import Literal, NamedTuple

from lorelint.immutable.decision import Record, first_changed_line
from lorelint.immutable.settings import Immutable, Policy
from lorelint.knowledge import source_doc
from lorelint.knowledge.dates import date_readings
from lorelint.markdown.document import Document

SEALED_KEYS = ("date", "topic", "title", "git_commit")
_BOX = re.compile(r"(^[-*+#>\d.) \t]*|\|[ \t]*)\[[ xX]\](?!\()", re.MULTILINE)
_IDENT = re.compile(r"\$Id: [0-9a-f]{40,64} \$")
_ENTRY_START = re.compile(r"#{1,6} |[-*+] ")


class Breach(NamedTuple):
    kind: Literal["edited", "appended", "frontmatter", "reopened", "removed"]
    line: int | None
    key: str = ""


def is_open(document: Document, policy: Policy, settings: Immutable) -> bool:
    return _is_open(source_doc.status(document), document, policy, settings)


def find_breach(
    old: Document, new: Document, policy: Policy, settings: Immutable, merged: bool
) -> Breach | None:
    """`merged` lets new entries stand between old ones, as they do once two branches have both appended."""
    old, new = _without_ident(old), _without_ident(new)
    if old.text == new.text:
        return None
    return _body_breach(old, new, policy, merged) or _frontmatter_breach(old, new, policy, settings)


def fingerprint(document: Document, policy: Policy) -> str:
    """Equal for two versions of a body that differ only as the policy always allows."""
    if policy == "decision":
        return "".join(Record(document).sealed.values())
    return "".join(_squeezed_lines(document, policy))


def lost_entries(old: Document | None, new: Document | None) -> set[str]:
    return set(_entries(old) if old else ()).difference(_entries(new) if new else ())


def _without_ident(document: Document) -> Document:
    """Under git's `ident` attribute, a checkout writes the blob's id into `$Id$`."""
    text = _IDENT.sub("$Id$", document.text)
    return document if text == document.text else Document(document.path, text)


def _is_open(status: str, document: Document, policy: Policy, settings: Immutable) -> bool:
    if source_doc.has_status(status, settings.open_statuses):
        return True
    if policy != "checklist" or source_doc.has_status(status, settings.finished_statuses):
        return False
    return "[ ]" in document.text and {n.value for n in document.nodes if n.kind == "TaskListMarker"} == {""}


def _frontmatter_breach(old: Document, new: Document, policy: Policy, settings: Immutable) -> Breach | None:
    # In MADR, `date` is the day of the last change of status.
    may_redate = policy == "decision" and source_doc.status(old) != source_doc.status(new)
    for key in (key for key in SEALED_KEYS if not (may_redate and key == "date")):
        if not _stays(key, old.field(key), new.field(key)):
            return Breach("frontmatter", new.field_line(key), key)
    # With the old boxes: unticking is always allowed, even of the last one.
    if _is_open(source_doc.status(new), old, policy, settings) and not is_open(old, policy, settings):
        in_body = (item.lines.start for item in source_doc.status_items(new))
        return Breach("reopened", new.field_line("status") or next(in_body, None))
    return None


def _stays(key: str, old: str, new: str) -> bool:
    """Filling in a missing value changes nothing that was on record, nor does spelling out `01/02/2026`."""
    if not old or "".join(old.split()) == "".join(new.split()):
        return True
    days = date_readings(new) if key == "date" else set()
    return bool(days) and days <= (date_readings(old) or days)


def _body_breach(old: Document, new: Document, policy: Policy, merged: bool) -> Breach | None:
    if policy == "decision":
        return _decision_breach(old, new)
    old_lines, new_lines = _squeezed_lines(old, policy), _squeezed_lines(new, policy)
    sealed = "".join(old_lines)
    position = 0
    for number, line in enumerate(new_lines, 1):
        if line and position == len(sealed):
            return None if policy == "append-only" else Breach("appended", number)
        if not sealed.startswith(line, position):
            stays = policy == "append-only" and merged and _entries_stay(old, new)
            return None if stays else Breach("edited", number)
        position += len(line)
    return None if position == len(sealed) else Breach("edited", max(new.line_count, 1))


def _decision_breach(old: Document, new: Document) -> Breach | None:
    number = first_changed_line(old, new)
    if number is None:
        return None
    return Breach("appended" if new.text.startswith(old.text) else "edited", number)


def _squeezed_lines(document: Document, policy: Policy) -> list[str]:
    """A line for each of the file's: without white space, and empty in the frontmatter."""
    body = _BOX.sub(r"\1[ ]", document.body) if policy == "checklist" else document.body
    lines = [""] * document.text.count("\n", 0, document.body_start)
    lines += ["".join(line.split()) for line in body.split("\n")]
    return lines


def _entries_stay(old: Document, new: Document) -> bool:
    """Whether every old entry is still there, whole and in order."""
    remaining = iter(_entries(new))
    return all(entry in remaining for entry in _entries(old))


def _entries(document: Document) -> list[str]:
    entries: list[list[str]] = [[]]
    for line in document.body.split("\n"):
        if _ENTRY_START.match(line) or not line.strip():
            entries.append([])
        entries[-1] += line.split()
    return ["".join(entry) for entry in entries if entry]
