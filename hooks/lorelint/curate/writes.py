"""Turns a curation into new file contents, and writes them so that no entry can be lost."""

from collections import Counter
from datetime import date

from lorelint.curate.learnings import Curation
from lorelint.curate.report import Item, Write
from lorelint.curate.suggestions import DEAD_REFERENCE, OVER_THE_CAP
from lorelint.errors import EXIT_PROBLEMS, IncompleteError, LorelintError
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import capped_sections
from lorelint.knowledge.entries import Block, entries_in
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.wording.words import words


class CannotFitError(LorelintError):
    exit_code = EXIT_PROBLEMS


def planned_writes(project: Project, curation: Curation) -> list[Write]:
    """In the order in which to make them. Empty if nothing changes."""
    agent, room = curation.agent, curation.room
    if room.overfull_with_prose:
        raise CannotFitError(
            f"nothing was written: without any entry, the prose and headings of {agent.learnings} still take "
            f"{room.overfull_with_prose}. Shorten them, or turn prose into list items."
        )
    if project.writable_path(agent.archive) == project.writable_path(agent.learnings):
        raise IncompleteError(f"nothing was written: {agent.archive} is a link to {agent.learnings}")
    before, archive = project.reader.text(agent.learnings), project.reader.text(agent.archive)
    after = _verified(curation, before)
    addition = _archive_addition(curation, archive)
    writes = [Write(agent.archive, archive, _ended(archive or "") + addition)] if addition else []
    return writes + [Write(agent.learnings, before, after)] * (
        after != before and bool(before or room.placed)
    )


def apply(project: Project, writes: list[Write], appended: str = "") -> None:
    """The file at `appended` only grows. Each file is read back before the next is touched."""
    with project.locked():
        for number, write in enumerate(writes):
            # All are checked each time, as an agent may add an entry at any moment.
            for pending in writes[number:]:
                if project.read_from_disk(pending.path) not in (pending.before, pending.after):
                    raise IncompleteError(
                        f"{pending.path} has changed meanwhile and was left alone. Run this again."
                    )
            if project.read_from_disk(write.path) == write.after:
                continue
            if write.path == appended:
                project.append(write.path, write.after.removeprefix(_ended(write.before or "")))
            else:
                project.write(write.path, write.after)
            if project.read_from_disk(write.path) != write.after:
                raise IncompleteError(f"{write.path} does not read back as it was written")


def _verified(curation: Curation, before: str | None) -> str:
    """The new learnings, parsed afresh: they hold just the entries that were chosen, within the caps."""
    path, room = curation.agent.learnings, curation.room
    text = room.text()
    if before and before.split() == text.split() and not room.limits.broken_in(Document(path, before)):
        return before
    document = Document(path, text)
    chosen = _pieces(*(Document(path, entry.text, has_frontmatter=False) for _, entry in room.placed))
    has_sections = room.outline.keep_headings or len(dict(capped_sections(document))) == 2
    if _pieces(document) != chosen or not has_sections or room.limits.broken_in(document):
        raise IncompleteError(
            f"nothing was written: the entries of {path} would not read the same once moved. "
            "Look for a code fence or comment that is never closed."
        )
    return text


def _pieces(*documents: Document) -> Counter[str]:
    return Counter(entry.text for each in documents for entry in entries_in(each, joined=False))


def _archive_addition(curation: Curation, archive: str | None) -> str:
    """An entry that is there already, as after an interrupted run, is not added again."""
    agent, today = curation.agent, curation.report.today
    document = Document(agent.archive, archive or "")
    present = {_identity(each.text, provenance.stood_under(each.text)) for each in entries_in(document)}
    new = [(entry, item) for entry, item in curation.leaving if not _is_in(entry, item, present)]
    if not new:
        return ""
    heading = f"Archived {today}"
    text = "" if document.text.strip() else f"# Archived Learnings: {agent.name}\n"
    if [section.title for section in document.sections[-1:]] != [heading]:
        text += f"\n## {heading}\n"
    for number, (entry, item) in enumerate(new):
        follows_item = number and entry.is_list_item and new[number - 1][0].is_list_item
        text += "\n" * (not follows_item) + _archived(entry, item, today) + "\n"
    return text


def _is_in(entry: Block, item: Item, present: set[tuple[str, ...]]) -> bool:
    # A copy that is squeezed out again is recorded again, which is what keeps it from coming straight back.
    is_copy = provenance.as_written(entry.text) != entry.text
    return _identity(entry.text, entry.under) in present and not (is_copy and item.is_over_cap)


def _identity(text: str, under: str) -> tuple[str, ...]:
    return provenance.as_written(text), *words(under)


def _archived(entry: Block, item: Item, today: date) -> str:
    relevance = item.relevance
    if item.is_over_cap:
        reason = f"{OVER_THE_CAP} — relevance {relevance.level}, freshness {item.freshness.level}"
    elif relevance.level == "passive":
        reason = f"relevance passive — {relevance.reason}"
    else:
        reason = f"relevance low, freshness {item.freshness.level} — no upcoming work in this area"
    reason += f"; {DEAD_REFERENCE}" * bool(item.dead)
    day = None if provenance.stated_date(entry.text) else item.freshness.day
    return provenance.with_note(
        entry.text, {"archived": today, "under": entry.under, "reason": reason, "added": day}
    )


def _ended(text: str) -> str:
    return text + "\n" * (bool(text) and not text.endswith("\n"))
