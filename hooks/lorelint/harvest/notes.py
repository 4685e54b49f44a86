"""Carries out an accepted merge proposal: adds the finding below the entry, and rewrites none of its text."""

from lorelint.harvest import markup
from lorelint.harvest.card_log import quoted
from lorelint.harvest.card_text import PARTS, log_line, used_in
from lorelint.harvest.edits import add_to_log, block_after, set_fields, spliced, sub_heading
from lorelint.harvest.entry import Entry
from lorelint.harvest.findings import Finding, Session, distinct
from lorelint.harvest.toolkit import Toolkit
from lorelint.wording.words import words


def new_parts(finding: Finding, entry: Entry) -> dict[str, str]:
    """The finding's texts that the entry does not hold, by their headings."""
    known = " ".join(words(entry.source))
    parts = {title: finding.text(key) for key, title in PARTS.items()}
    return {title: text for title, text in parts.items() if " ".join(words(text)) not in known}


def with_note(entry: Entry, session: Session, finding: Finding, decision: str, day: str) -> str:
    """The text of the entry's file. It is unchanged if the note is there already."""
    text = entry.document.text
    title, slug = markup.inline(finding.title), markup.inline(session.slug)
    opening = (
        f"{'Variant' if decision == 'variant' else 'Merged'}: {title}\n\n**Last updated:** {day}, from {slug}"
    )
    logged = log_line(day, "MERGED", f"{markup.inline(quoted(finding.title))} from {slug}")
    if opening in text or logged in entry.source:
        return text
    parts = [f"**{label}:**\n\n{markup.block(part)}" for label, part in new_parts(finding, entry).items()]
    if not entry.is_section:
        section = next(
            branch for each, branch in Toolkit(entry.document).listed_in.items() if each.line == entry.line
        )
        head = f"{'#' * min(section.level + 1, 6)} {opening}, for “{markup.inline(entry.name)}”."
        return spliced(text, [block_after(text, section.blocks, "\n\n".join([head, *parts]))])
    note = "\n\n".join([f"{sub_heading(entry)} {opening}.", *parts])
    if not entry.is_card:
        return spliced(text, [block_after(text, entry.blocks, note)]) if entry.blocks else f"{text}\n{note}\n"
    projects = distinct([*entry.used_in, session.slug, *finding.used_in])
    splices = set_fields(entry, {"Used in": used_in(projects), "Last updated": day})
    log = entry.part_blocks("changelog")
    above_log = entry.blocks[: entry.blocks.index(log[0]) - 1] if log else entry.own_blocks
    splices += [block_after(text, above_log, note)] if parts else []
    return spliced(text, [*splices, add_to_log(entry, [logged])])
