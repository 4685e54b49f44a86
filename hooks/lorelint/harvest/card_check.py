"""Judges the cards that a change adds or edits."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.run import Parent, Run
from lorelint.harvest.entry import ToolkitEntry
from lorelint.harvest.gates import GateFacts, failures
from lorelint.harvest.matching import EntryMatcher
from lorelint.harvest.maturity import is_on_trust, log_faults, missing_evidence
from lorelint.harvest.places import card_files
from lorelint.harvest.toolkit import entries_in_place, entries_of
from lorelint.harvest.vocabulary import FINAL_GATES

_FIELD_OF_GATE = {"G5": "confidence", "G7": "maturity"}
_OVERRIDE_LINE = "`- OVERRIDDEN: {} — reason: …`"


def card_problems(run: Run, files: dict[str, str]) -> Iterator[Diagnostic]:
    """`files` gives each path's category, which is empty for the toolkit."""
    entries = entries_in_place(run.project)
    earlier = [_cards_in(run, parent, files) for parent in run.parents]
    cards = [each for each in entries if each.path in files and each.is_card]
    unchanged = {card for before in earlier for card in _unchanged(cards, before)}
    changed = [card for card in cards if card not in unchanged and run.selects(card.path)]
    if not changed:
        return
    matcher = EntryMatcher(entries)
    by_name = [{card.name: card for card in cards} for cards in earlier]
    # Of two alike that are both judged, the new one is the duplicate, or else the later.
    changed.sort(key=lambda card: not any(card.name in cards for cards in by_name))
    later = set(changed)
    for card in changed:
        later.remove(card)
        matches = matcher.matches(card, run.project.config.harvest.duplicate_similarity)
        others = (each.entry for each in matches if each.entry not in later)
        yield from _gates(run, card, next(others, None))
        yield from _overrides(card)
        yield from _maturity(run, card, [cards.get(card.name) for cards in by_name])


def _cards_in(run: Run, parent: Parent, files: dict[str, str]) -> list[ToolkitEntry]:
    """Those of every touched file, since a card may have moved from one to another."""
    earlier = card_files(parent.project.snapshot, run.project.config.harvest, run.touched)
    earlier |= {old: files[new] for old, new in parent.renames.items() if new in files}
    entries = (entries_of(parent.project, *each) for each in sorted(earlier.items()))
    return [entry for each in entries for entry in each if entry.is_card]


def _unchanged(cards: list[ToolkitEntry], before: list[ToolkitEntry]) -> set[ToolkitEntry]:
    """An earlier card answers for only one of today's, so a pasted copy is new."""
    found = set()
    # Most are the same to the letter, which is far quicker to tell.
    for key in map(attrgetter, ("source", "wording")):
        unpaired = defaultdict(list)
        for old in before:
            unpaired[key(old)].append(old)
        for card in cards:
            if card not in found and (alike := unpaired.get(key(card))):
                alike.pop()
                found.add(card)
        before = [old for alike in unpaired.values() for old in alike]
        if not before:
            break
    return found


def _gates(run: Run, card: ToolkitEntry, original: ToolkitEntry | None) -> Iterator[Diagnostic]:
    when, when_not = card.part("when to use"), card.part("when not to use")
    facts = GateFacts(when, when_not, card.confidence, original.name if original else "", card.maturity)
    for gate, reason in failures(facts, run.project.config.harvest).items():
        # An adopted entry was in place before it was a card, and becoming one made it no worse.
        if card.log.is_adopted and gate != "G7":
            continue
        problem = _problem("gate", card, _FIELD_OF_GATE.get(gate, ""), f"fails {gate}: {reason}", gate)
        if gate == "G6" and original:
            hint = "Fold what is new into that entry, and delete this card."
            yield problem._replace(hint=hint, related=(Place(original.path, original.line),))
        elif gate not in card.log.overrides:
            yield problem._replace(hint=f"Mend it, or add to its changelog: {_OVERRIDE_LINE.format(gate)}")


def _overrides(card: ToolkitEntry) -> Iterator[Diagnostic]:
    for gate, reason in card.log.overrides.items():
        if gate in FINAL_GATES:
            problem = _problem("override", card, "", f"overrides {gate}, which can never be overridden", gate)
            yield problem._replace(hint="Delete the card, or rework it until it passes.")
        elif not reason:
            problem = _problem("override", card, "", f"overrides {gate} without a reason", gate)
            yield problem._replace(hint=f"Write it as {_OVERRIDE_LINE.format(gate)}")


def _maturity(run: Run, card: ToolkitEntry, versions: list[ToolkitEntry | None]) -> Iterator[Diagnostic]:
    if not card.maturity:
        return
    name = shlex.quote(card.name)
    hint = f"Put its level back, and move it with `lorelint harvest promote {name}` or `demote`."
    for fault in () if is_on_trust(card) else missing_evidence(card, card.maturity, run.project.snapshot):
        problem = _problem("maturity", card, "maturity", f"is {card.maturity}, but {fault}", fault[:24])
        yield problem._replace(hint=f"Add the evidence, or run `lorelint harvest demote {name}`.")
    # In a merge, the log need only follow on from one side.
    known = [version for version in versions if version or not any(versions)]
    faults = [next(log_faults(card, before), "") for before in known or [None]]
    if all(faults):
        yield _problem("maturity", card, "maturity", f"is {card.maturity}, but {faults[0]}", "log")._replace(
            hint=hint
        )


def _problem(rule: str, card: ToolkitEntry, label: str, predicate: str, subject: str) -> Diagnostic:
    line = card.document.line_at(card.fields[label].start) if label in card.fields else card.line
    message = f'The card "{card.name}" {predicate}.'
    return Diagnostic(f"harvest/{rule}", card.path, line, message, subject=f"{card.name} {subject}")
