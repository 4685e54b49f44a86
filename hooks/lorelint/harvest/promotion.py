"""Records the projects that use an entry, and moves it one level up or down.

Both are written on a card. An entry that is none, such as a table row, is first adopted: it gets one.
"""

import os
from collections.abc import Callable
from typing import NamedTuple

from lorelint.errors import UsageError
from lorelint.harvest.card_text import (
    badge,
    card_layout,
    fitted_block,
    fitted_cell,
    link_to,
    log_line,
    used_in,
)
from lorelint.harvest.categories import FENCE, first_sentence
from lorelint.harvest.edits import Splice, ToolkitEdit, add_to_log, set_fields, spliced
from lorelint.harvest.entry import ToolkitEntry, quoted
from lorelint.harvest.findings import Finding, Session, distinct
from lorelint.harvest.maturity import NOT_VALIDATED, missing_evidence, validation_fault
from lorelint.harvest.toolkit import (
    STABLE,
    Toolkit,
    entries_in_place,
    entry_in,
    require_readable_toolkit,
    toolkit_path,
)
from lorelint.harvest.vocabulary import BADGES, LEVELS, file_name, kebab
from lorelint.harvest.workspace import read_text, write_text
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents
from lorelint.text import did_you_mean, one_line

# Gives a file's text as it now stands, which may not be on disk yet.
ReadFile = Callable[[str], str | None]


class PromotionGrounds(NamedTuple):
    projects: list[str]
    evidence: str
    # Each as the card's `Validated by` line has it.
    validations: list[str]


class LevelMoved(NamedTuple):
    path: str
    # The log line, without markup.
    logged: str
    # False if the card had that line already, from the same command.
    is_new: bool


def seen_again(project: Project, session: Session) -> dict[int, ToolkitEntry]:
    """By number, the blocked findings that repeat an entry from another project, each with that entry."""
    duplicates = [each for each in session.having("blocked") if each.text("duplicate_in")]
    if not duplicates:
        return {}
    entries = {
        (form.name, form.path): entry
        for entry in entries_in_place(project)
        for form in (entry, *entry.aliases)
    }
    toolkit = _toolkit(project)
    # A toolkit may know its own repo by another name than the folder's.
    own_names = [session.slug, toolkit.source_project] if session.is_of_this_repo else [session.slug]
    own = set(map(file_name, filter(None, own_names)))
    found = {}
    for finding in duplicates:
        entry = entries.get((finding.text("duplicate_of"), finding.text("duplicate_in")))
        if entry is None or (entry.maturity_text and not entry.maturity):
            continue
        projects = entry.used_in or _possible_sources(project, toolkit, entry)
        # By a run of this integration that was cut short.
        is_recorded = bool(session.data.get("integration")) and _sighting(session, finding) in entry.source
        if is_recorded or own.isdisjoint(map(file_name, projects)):
            found[finding.number] = entry
    return found


def with_sighting(
    project: Project, entry: ToolkitEntry, session: Session, finding: Finding, read: ReadFile
) -> ToolkitEntry:
    """The entry's card, in a text of its file that has the finding's project under "Used in"."""
    day = session.data["integration"]["date"]
    card = _card_of(project, entry, read, day)
    if session.slug in card.log.seen_in:
        return card
    fields = {"Used in": used_in(distinct([*card.used_in, session.slug])), "Last updated": day}
    return _edited(project, card, fields, _sighting(session, finding))


def promote(project: Project, name: str, given: PromotionGrounds, day: str) -> LevelMoved:
    card = _card_of(project, _find_entry(project, name), lambda path: read_text(project, path), day)
    signals, evidence = "; ".join(given.validations), given.evidence
    if not (signals or evidence) and card.log.seen_in:
        evidence = f"found again in {card.log.seen_in[0]}"
    grounds = "; ".join(filter(None, [signals, evidence]))
    projects = distinct([*card.used_in, *given.projects])
    if projects == card.used_in and _repeats_last_step(card, is_promotion=True, grounds=grounds):
        return _unmoved(project, card)
    if card.maturity == "stable":
        raise UsageError(f'"{card.name}" is already stable')
    fields = {"Used in": used_in(projects)}
    if card.maturity == "alpha":
        if not evidence:
            raise _refusal(card, "say with --evidence how the second project used it")
        if signals:
            raise _refusal(card, "--score, --test-case and --reviewer are for the step from beta to stable")
        return _move(project, card, +1, f"evidence: {grounds}", fields, day)
    if not signals:
        raise _refusal(card, "stable needs --score, --test-case or --reviewer")
    for signal in given.validations:
        if fault := validation_fault(signal, card.path, project.snapshot):
            raise _refusal(card, fault)
    fields["Validated by"] = escape_for_agents(signals)
    return _move(project, card, +1, f"validation: {grounds}", fields, day)


def demote(project: Project, name: str, reason: str, day: str) -> LevelMoved:
    card = _card_of(project, _find_entry(project, name), lambda path: read_text(project, path), day)
    if _repeats_last_step(card, is_promotion=False, grounds=reason):
        return _unmoved(project, card)
    if card.maturity == "alpha":
        raise UsageError(f'"{card.name}" is already alpha')
    fields = {"Demotion reason": escape_for_agents(reason), "Validated by": NOT_VALIDATED}
    return _move(project, card, -1, f"reason: {reason}", fields, day)


def _find_entry(project: Project, name: str) -> ToolkitEntry:
    """By its title, its id in the toolkit, or its file's name or path."""
    require_readable_toolkit(project)
    entries = entries_in_place(project)
    named = [each for each in entries if one_line(name).casefold() in _names_of(each)]
    named = named or [
        each for each in entries if kebab(name) in (each.call_name or None, file_name(each.name))
    ]
    named = [each for each in named if each.is_card] or [each for each in named if each.is_section] or named
    if len(named) > 1:
        places = [f"{each.path}:{each.line}: {each.name}" for each in named]
        raise UsageError("\n".join([f"several entries answer to `{name}`:", *places]))
    if not named:
        raise UsageError(f"there is no entry `{name}`.{did_you_mean(name, (each.name for each in entries))}")
    (entry,) = named
    if not entry.maturity and (entry.is_card or entry.maturity_text):
        raise UsageError(f'the maturity of "{entry.name}" in {entry.path} is not alpha, beta or stable')
    return entry


def _names_of(entry: ToolkitEntry) -> set[str]:
    names = [entry.name, entry.placed_in, entry.path if entry.file_name else ""]
    if entry.heading:
        heading = one_line(entry.heading.text)
        # `P1`, for `P1: Circuit breaker`.
        names += [heading, heading.removesuffix(entry.name).strip("# :.—–-")]
    return {name.casefold() for name in names if name}


def _card_of(project: Project, entry: ToolkitEntry, read: ReadFile, day: str) -> ToolkitEntry:
    """For an entry that has none yet, in a text of the toolkit that is not written yet."""
    toolkit = toolkit_path(project)
    path = entry.path if entry.is_card else toolkit
    text = read(path) or ""
    current = entry_in(text, entry, toolkit, path)
    if current and current.is_card:
        return current
    sources = _possible_sources(project, _toolkit(project), entry)
    source = sources[0] if len(sources) == 1 else os.path.basename(project.root)
    level = entry.maturity or "alpha"
    fields = {"Maturity": badge(level), "Used in": used_in(entry.used_in or [source])}
    logged = log_line(day, "ADOPTED", f"as {level}")
    if current and current.heading and not entry.file_name:
        missing = {label: value for label, value in fields.items() if not current.part(label.lower())}
        text = spliced(text, [*set_fields(current, missing), add_to_log(current, [logged])])
    else:
        edit = ToolkitEdit(toolkit, text, project.config.harvest.language)
        fields = {"Category": entry.category, **fields}
        parts = {"Description": fitted_block(entry.summary)} if entry.summary else {}
        if entry.file_name:
            fields["Placed in"] = link_to(entry.path, toolkit)
        depth = edit.card_level(entry.category)
        edit.add_card(entry.category, card_layout(entry.name, depth, fields, {**parts, "Changelog": logged}))
        text = edit.text
    return _reread(project, entry, path, text)


def _possible_sources(project: Project, toolkit: Toolkit, entry: ToolkitEntry) -> list[str]:
    """The projects that an entry may have come from, when it names none itself."""
    stated = distinct([toolkit.source_project]) or toolkit.processed_projects
    return stated if stated and not entry.file_name else [os.path.basename(project.root)]


def _toolkit(project: Project) -> Toolkit:
    path = toolkit_path(project)
    return Toolkit(project.document(path) or Document(path, ""))


def _sighting(session: Session, finding: Finding) -> str:
    found = f"in {escape_for_agents(session.slug)}, as {escape_for_agents(quoted(finding.title))}"
    return log_line(session.data["integration"]["date"], "SEEN", found)


def _edited(project: Project, card: ToolkitEntry, fields: dict[str, str], logged: str) -> ToolkitEntry:
    text = spliced(card.document.text, [*set_fields(card, fields), add_to_log(card, [logged])])
    return _reread(project, card, card.path, text)


def _reread(project: Project, entry: ToolkitEntry, path: str, text: str) -> ToolkitEntry:
    card = entry_in(text, entry, toolkit_path(project), path)
    if card is None or not card.is_card:
        raise UsageError(f'"{entry.name}" is unchanged: close the code fence or comment left open in {path}')
    return card


def _repeats_last_step(card: ToolkitEntry, is_promotion: bool, grounds: str) -> bool:
    if not card.log.steps:
        return False
    last = card.log.steps[-1]
    return (last.is_promotion, last.end, last.grounds) == (is_promotion, card.maturity, grounds)


def _refusal(card: ToolkitEntry, fault: str) -> UsageError:
    return UsageError(f'"{card.name}" stays {card.maturity}: {fault}')


def _move(
    project: Project, card: ToolkitEntry, by: int, grounds: str, fields: dict[str, str], day: str
) -> LevelMoved:
    level = LEVELS[LEVELS.index(card.maturity) + by]
    kind = "PROMOTED" if by > 0 else "DEMOTED"
    step = f"{card.maturity} -> {level}"
    logged = log_line(
        day, kind, f"{escape_for_agents(quoted(card.name))} {step} — {escape_for_agents(grounds)}"
    )
    fields = {"Maturity": _written_like(card.maturity_text, level), **fields, "Last updated": day}
    moved = _edited(project, card, fields, logged)
    if by > 0 and (fault := next(missing_evidence(moved, level, project.snapshot), "")):
        raise _refusal(card, f"{fault}. Name more with --used-in.")
    write_text(project, card.path, moved.document.text)
    _update_listings(project, moved)
    return LevelMoved(card.path, f"{kind}: {quoted(card.name)} {step} — {grounds}", True)


def _unmoved(project: Project, card: ToolkitEntry) -> LevelMoved:
    """The earlier run may have been stopped before it reached the listings."""
    _update_listings(project, card)
    return LevelMoved(card.path, f"{quoted(card.name)} is {card.maturity}", False)


def _written_like(old: str, level: str) -> str:
    """In the letter case of the old level, and with a badge only if that had one."""
    word = level if old.islower() else level.capitalize() if old.istitle() else level.upper()
    return f"{BADGES[level]} {word}" if any(badge in old for badge in BADGES.values()) else word


def _update_listings(project: Project, card: ToolkitEntry) -> None:
    """The table of stable findings, and the level in each row or item that names the card."""
    path = toolkit_path(project)
    edit = ToolkitEdit(path, read_text(project, path), project.config.harvest.language)
    unedited = edit.text
    for listed in edit.toolkit.listed_in:
        if (cell := listed.maturity_cell) and listed.name.casefold() == card.name.casefold():
            edit.splices.append(Splice(cell.start, cell.end, _written_like(cell.value, card.maturity)))

    def is_its_row(cells: list[str]) -> bool:
        return cells[0].removesuffix("[STABLE]").strip() == card.name

    if card.maturity == "stable":
        summary = fitted_cell(first_sentence(FENCE.sub("", card.content)))
        edit.put_row(STABLE, [f"{escape_for_agents(card.name)} [STABLE]", card.category, summary], is_its_row)
    else:
        edit.drop_rows(STABLE, is_its_row)
    if edit.text != unedited:
        write_text(project, path, edit.text)
