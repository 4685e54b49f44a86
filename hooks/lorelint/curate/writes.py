"""Turns a curation into new file contents, and writes them so that no entry can be lost."""

from collections import Counter
from datetime import date

from lorelint.curate.learnings import Curation, RefusedError
from lorelint.curate.lessons import Lesson, subjects_by_line
from lorelint.curate.report import Item
from lorelint.curate.suggestions import DEAD_REFERENCE, OVER_THE_CAP
from lorelint.errors import IncompleteError
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import capped_sections
from lorelint.knowledge.entries import Block, entries_in
from lorelint.knowledge.project import Project
from lorelint.knowledge.writes import Write, with_final_newline
from lorelint.markdown.document import Document
from lorelint.wording.words import words


def planned_writes(project: Project, curation: Curation) -> list[Write]:
    """In the order in which to make them. Empty if nothing changes."""
    agent, file = curation.agent, curation.file
    if file.overfull_with_prose:
        raise RefusedError(
            f"nothing was written: without any entry, the prose and headings of {agent.learnings} still take "
            f"{file.overfull_with_prose}. Shorten them, or turn prose into list items."
        )
    if project.writable_path(agent.archive) == project.writable_path(agent.learnings):
        raise IncompleteError(f"nothing was written: {agent.archive} is a link to {agent.learnings}")
    before, archive = project.reader.text(agent.learnings), project.reader.text(agent.archive)
    after = _verified(curation, before)
    addition = _archive_addition(curation, archive)
    writes = [Write(agent.archive, archive, with_final_newline(archive or "") + addition)] if addition else []
    if after != before and (before or file.entries):
        writes.append(Write(agent.learnings, before, after))
    return writes


def _verified(curation: Curation, before: str | None) -> str:
    """The new learnings, parsed afresh: they hold just the entries that were chosen, within the caps."""
    path, file = curation.agent.learnings, curation.file
    text = file.text()
    if before and before.split() == text.split() and not file.caps.broken_in(Document(path, before)):
        return before
    document = Document(path, text)
    chosen = _pieces(*(Document(path, entry.text, has_frontmatter=False) for entry in file.entries))
    has_sections = file.arrangement != "sort" or len(dict(capped_sections(document))) == 2
    if _pieces(document) != chosen or not has_sections or file.caps.broken_in(document):
        raise IncompleteError(
            f"nothing was written: the entries of {path} would not read the same once moved. "
            "Look for a code fence or comment that is never closed."
        )
    return text


def _pieces(*documents: Document) -> Counter[str]:
    return Counter(entry.text for each in documents for entry in entries_in(each, joined=False))


def _archive_addition(curation: Curation, archive: str | None) -> str:
    """Each entry below the headings that it had. One that is there already is not added again."""
    agent, today = curation.agent, curation.report.today
    document = Document(agent.archive, archive or "")
    subjects = subjects_by_line(document)
    present = {
        _identity(each.text, provenance.stood_under(each.text), subjects.get(each.line, ""))
        for each in entries_in(document)
    }
    by_subject: dict[str, list[Lesson]] = {"": []}
    for lesson, item in curation.leaving.items():
        if not _is_in(lesson, item, present):
            by_subject.setdefault(lesson.subject, []).append(lesson)
    if not any(by_subject.values()):
        return ""
    heading = f"Archived {today}"
    text = "" if document.text.strip() else f"# Archived Learnings: {agent.name}\n"
    if [section.title for section in document.sections[-1:]] != [heading]:
        text += f"\n## {heading}\n"
    for subject, lessons in by_subject.items():
        text += f"\n### {subject}\n" if subject else ""
        follows_item = False
        for lesson in lessons:
            gap = "" if follows_item and lesson.block.is_list_item else "\n"
            text += f"{gap}{_with_reason(lesson.block, curation.leaving[lesson], today)}\n"
            follows_item = lesson.block.is_list_item
    return text


def _is_in(lesson: Lesson, item: Item, present: set[tuple[str, ...]]) -> bool:
    # A copy that is squeezed out again is recorded again, which is what keeps it from coming straight back.
    entry = lesson.block
    if item.cause == "over the cap" and provenance.as_written(entry.text) != entry.text:
        return False
    return _identity(entry.text, entry.under, lesson.subject) in present


def _identity(text: str, under: str, subject: str) -> tuple[str, ...]:
    return provenance.as_written(text), subject, *words(under)


def _with_reason(entry: Block, item: Item, today: date) -> str:
    """Later runs go by this reason, so no words of a model's are in it."""
    relevance = item.relevance
    scores = f"relevance {relevance.level}, freshness {item.freshness.level}"
    reasons = []
    if item.cause == "over the cap":
        reasons.append(f"{OVER_THE_CAP} — {scores}")
    elif item.cause == "low":
        reasons.append(f"{scores} — no upcoming work in this area")
    elif item.cause == "passive":
        reasons.append(f"relevance passive — {relevance.reason}")
    if item.dead:
        reasons.append(DEAD_REFERENCE)
    day = None if provenance.stated_date(entry.text) else item.freshness.day
    return provenance.with_note(
        entry.text, {"archived": today, "under": entry.under, "reason": "; ".join(reasons), "added": day}
    )
