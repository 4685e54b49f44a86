"""Moves a card one level up or down, and keeps the table of stable findings in step."""

from typing import NamedTuple

from lorelint.errors import UsageError
from lorelint.harvest.card_text import badge, fitted_cell, log_line, used_in
from lorelint.harvest.categories import FENCE, first_sentence
from lorelint.harvest.edits import ToolkitEdit, add_to_log, set_fields, spliced
from lorelint.harvest.entry import ToolkitEntry, quoted
from lorelint.harvest.findings import distinct
from lorelint.harvest.maturity import NOT_VALIDATED, missing_evidence, validation_fault
from lorelint.harvest.toolkit import (
    STABLE,
    entries_in,
    entries_in_place,
    require_readable_toolkit,
    toolkit_path,
)
from lorelint.harvest.vocabulary import LEVELS, file_name, kebab
from lorelint.harvest.workspace import read_text, write_text
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents
from lorelint.text import did_you_mean, one_line


class PromotionGrounds(NamedTuple):
    projects: list[str]
    source: str
    # Each as the card's `Validated by` line has it.
    validations: list[str]


class LevelMoved(NamedTuple):
    path: str
    # The log line, without markup.
    logged: str
    # False if the card had that line already, from the same command.
    is_new: bool


def promote(project: Project, name: str, evidence: PromotionGrounds, day: str) -> LevelMoved:
    card = _find_card(project, name)
    signals = "; ".join(evidence.validations)
    grounds = "; ".join(filter(None, [signals, evidence.source]))
    projects = distinct([*card.used_in, *evidence.projects])
    if projects == card.used_in and _repeats_last_step(card, is_promotion=True, grounds=grounds):
        return _unmoved(project, card)
    if card.maturity == "stable":
        raise UsageError(f'"{card.name}" is already stable')
    fields = {"Used in": used_in(projects)}
    if card.maturity == "alpha":
        _require(card, bool(evidence.source), "say with --evidence how the second project used it")
        _require(
            card, not signals, "--score, --test-case and --reviewer are for the step from beta to stable"
        )
        return _move(project, card, +1, f"evidence: {grounds}", fields, day)
    _require(card, bool(signals), "stable needs --score, --test-case or --reviewer")
    for signal in evidence.validations:
        fault = validation_fault(signal, card.path, project.snapshot)
        _require(card, not fault, fault)
    fields["Validated by"] = escape_for_agents(signals)
    return _move(project, card, +1, f"validation: {grounds}", fields, day)


def demote(project: Project, name: str, reason: str, day: str) -> LevelMoved:
    card = _find_card(project, name)
    if _repeats_last_step(card, is_promotion=False, grounds=reason):
        return _unmoved(project, card)
    if card.maturity == "alpha":
        raise UsageError(f'"{card.name}" is already alpha')
    fields = {"Demotion reason": escape_for_agents(reason), "Validated by": NOT_VALIDATED}
    return _move(project, card, -1, f"reason: {reason}", fields, day)


def _find_card(project: Project, name: str) -> ToolkitEntry:
    """By its title or its file's name."""
    require_readable_toolkit(project)
    entries = entries_in_place(project)
    named = [
        each for each in entries if each.name.casefold() == one_line(name).casefold() or each.path == name
    ]
    named = named or [
        each for each in entries if kebab(name) in (each.file_name or None, file_name(each.name))
    ]
    cards = [each for each in named if each.is_card]
    if len(cards) > 1:
        places = [f"{each.path}:{each.line}: {each.name}" for each in cards]
        raise UsageError("\n".join([f"several cards answer to `{name}`:", *places]))
    if not cards and named:
        raise UsageError(
            f'"{named[0].name}" in {named[0].path} is not a card: it needs Maturity and Confidence lines'
        )
    if not cards:
        raise UsageError(
            f"there is no card `{name}`.{did_you_mean(name, (e.name for e in entries if e.is_card))}"
        )
    if not cards[0].maturity:
        raise UsageError(f'the maturity of "{cards[0].name}" in {cards[0].path} is not alpha, beta or stable')
    return cards[0]


def _repeats_last_step(card: ToolkitEntry, is_promotion: bool, grounds: str) -> bool:
    last = card.log.steps[-1:]
    return [(each.is_promotion, each.end, each.grounds) for each in last] == [
        (is_promotion, card.maturity, grounds)
    ]


def _require(card: ToolkitEntry, condition: bool, fault: str) -> None:
    if not condition:
        raise UsageError(f'"{card.name}" stays {card.maturity}: {fault}')


def _move(
    project: Project, card: ToolkitEntry, by: int, grounds: str, fields: dict[str, str], day: str
) -> LevelMoved:
    level = LEVELS[LEVELS.index(card.maturity) + by]
    kind, name = "PROMOTED" if by > 0 else "DEMOTED", quoted(card.name)
    line = log_line(
        day, kind, f"{escape_for_agents(name)} {card.maturity} -> {level} — {escape_for_agents(grounds)}"
    )
    splices = set_fields(card, {"Maturity": badge(level), **fields, "Last updated": day})
    text = spliced(card.document.text, [*splices, add_to_log(card, [line])])
    entries = entries_in(Document(card.path, text), card.category if card.file_name else "")
    moved = next(each for each in entries if each.line == card.line)
    for fault in missing_evidence(moved, level, project.snapshot) if by > 0 else ():
        _require(card, False, f"{fault}. Name more with --used-in.")
    write_text(project, card.path, text)
    _update_stable_table(project, moved)
    return LevelMoved(card.path, f"{kind}: {name} {card.maturity} -> {level} — {grounds}", True)


def _unmoved(project: Project, card: ToolkitEntry) -> LevelMoved:
    """The earlier run may have been stopped before it reached the table."""
    _update_stable_table(project, card)
    return LevelMoved(card.path, f"{quoted(card.name)} is {card.maturity}", False)


def _update_stable_table(project: Project, card: ToolkitEntry) -> None:
    path = toolkit_path(project)
    before = read_text(project, path)
    edit = ToolkitEdit(path, before, project.config.harvest.language)
    unedited = edit.text

    def is_its_row(cells: list[str]) -> bool:
        return cells[0].removesuffix("[STABLE]").strip() == card.name

    if card.maturity == "stable":
        summary = fitted_cell(first_sentence(FENCE.sub("", card.content)))
        edit.put_row(STABLE, [f"{escape_for_agents(card.name)} [STABLE]", card.category, summary], is_its_row)
    else:
        edit.drop_rows(STABLE, is_its_row)
    if edit.text != unedited:
        write_text(project, path, edit.text)
