"""Gives each finding a category and a maturity, and sets it against the others and against the toolkit."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from lorelint.harvest.card_text import as_entry
from lorelint.harvest.categories import category_of
from lorelint.harvest.edits import new_parts
from lorelint.harvest.entry import ToolkitEntry
from lorelint.harvest.findings import TEXT_FIELDS, Finding, Json, Session
from lorelint.harvest.matching import EntryMatch, EntryMatcher, FindingWords
from lorelint.harvest.maturity import first_level
from lorelint.harvest.settings import Harvest
from lorelint.harvest.toolkit import entries_in_place, require_readable_toolkit, toolkit_path
from lorelint.knowledge.project import Project
from lorelint.wording.words import words


def classify(project: Project, session: Session) -> None:
    """A category that is already there stays: it may be the user's choice."""
    raw = session.having("raw")
    for finding in raw:
        finding.data["category"] = finding.category or category_of(finding)
        finding.data["maturity"] = first_level(finding.used_in)
    _remove_repeats(session, project.config.harvest.repeat_similarity)
    for finding in session.having("raw"):
        finding.data["status"] = "classified"
    compare_with_toolkit(project, session, [each for each in session.findings if each.is_open])
    if raw:
        session.data["status"] = "classifying"


def compare_with_toolkit(project: Project, session: Session, findings: list[Finding]) -> None:
    require_readable_toolkit(project)
    settings = project.config.harvest
    entries = entries_in_place(project)
    matcher, names = EntryMatcher(entries), CrossReferences(entries)
    for finding in findings:
        # An integration that was cut short may have placed it already, and it would meet its own card.
        if finding.status == "approved" and "integration" in session.data:
            continue
        before = finding.data.get("duplicate_of")
        entry = as_entry(session, finding, toolkit_path(project))
        matches = matcher.matches(entry, min(settings.merge_similarity, settings.duplicate_similarity))
        finding.data["see_also"] = names.references(finding)
        _record_match(finding, entry, matches[0] if matches else None, settings)
        if finding.data["duplicate_of"] != before:
            finding.data["status"] = "classified"


def _remove_repeats(session: Session, threshold: float) -> None:
    def likeness(finding: Finding) -> FindingWords:
        return FindingWords.of(finding.title, finding.text("content"))

    kept = [(each, likeness(each)) for each in session.having("classified", "approved", "integrated")]
    for finding in sorted(session.having("raw"), key=lambda each: -(each.confidence or 0)):
        own = likeness(finding)
        scores = ((own.similarity(theirs, threshold), other) for other, theirs in kept)
        score, original = max(scores, key=lambda pair: pair[0], default=(0, None))
        if original and score >= threshold:
            finding.data["status"] = "removed"
            finding.data["repeats"] = {"number": original.number, "similarity": round(score, 2)}
        else:
            kept.append((finding, own))


def _record_match(finding: Finding, own: ToolkitEntry, match: EntryMatch | None, settings: Harvest) -> None:
    # Another tool or a person may know of a duplicate that we cannot see.
    if finding.data.get("duplicate_of") and "duplicate_in" not in finding.data:
        return
    if finding.is_judged_duplicate:
        return
    earlier = finding.proposal
    finding.drop("duplicate_in", "merge_proposal", "judged_duplicate")
    finding.data["duplicate_of"] = None
    if match is None:
        return
    if _is_proven_copy(finding, own, match.entry):
        finding.data["maturity"] = match.entry.maturity
    elif match.score >= settings.duplicate_similarity:
        finding.data.update(duplicate_of=match.entry.name, duplicate_in=match.entry.path)
        return
    proposal = _proposal(finding, match)
    if earlier and (earlier["entry"], earlier["path"]) == (proposal["entry"], proposal["path"]):
        proposal = {**earlier, **proposal, "decision": earlier.get("decision")}
    finding.data["merge_proposal"] = proposal


def _is_proven_copy(finding: Finding, own: ToolkitEntry, entry: ToolkitEntry) -> bool:
    """A word-for-word copy of a beta or stable entry's description, which brings new text in other parts."""
    is_proven = entry.is_section and entry.maturity in ("beta", "stable")
    return is_proven and words(own.content) == words(entry.content) and bool(new_parts(finding, entry))


def _proposal(finding: Finding, match: EntryMatch) -> Json:
    parts = ", ".join(new_parts(finding, match.entry)).lower()
    adds = f"it brings new text ({parts})" if parts else "it adds a project that uses it"
    return {
        "entry": match.entry.name,
        "path": match.entry.path,
        "similarity": round(match.score, 2),
        "reason": f"{match.score:.2f} alike by {match.by}, and {adds}",
        "decision": None,
    }


_EXTENDS = re.compile(r"\b(?:extend|builds? on|built on|based on|variant of|refin|расширя|на основе|развива)")
_CALL = re.compile(r"(?<![\w/.])/([\w-]++)(?!/)|`([\w-]++)`|(?<![\w-])([\w-]++) (?:skill|command)\b")
_WORDS_BEFORE = 5


class CrossReferences:
    def __init__(self, entries: Iterable[ToolkitEntry]) -> None:
        self._by_opening: dict[tuple[str, ...], list[tuple[list[str], ToolkitEntry]]] = {}
        self._by_call: dict[str, ToolkitEntry] = {}
        for entry in entries:
            if entry.call_name:
                self._by_call[entry.call_name.lower()] = entry
            # A heading outside any category, such as Next steps, names nothing.
            for name in (words(entry.name), words(entry.call_name)) if entry.category else ():
                if len(name) > 1:
                    self._by_opening.setdefault(tuple(name[:2]), []).append((name, entry))

    def references(self, finding: Finding) -> list[Json]:
        found: dict[ToolkitEntry, str] = {}
        for entry, relation in self._mentions("\n".join(map(finding.text, TEXT_FIELDS)).lower()):
            if found.get(entry) != "extends" and words(entry.name) != words(finding.title):
                found[entry] = relation
        return [{"entry": each.name, "path": each.path, "relation": how} for each, how in found.items()]

    def _mentions(self, text: str) -> Iterator[tuple[ToolkitEntry, str]]:
        said = words(text)
        for at, opening in enumerate(pairwise(said)):
            for name, entry in self._by_opening.get(opening, ()):
                if said[at : at + len(name)] == name:
                    before = " ".join(said[max(at - _WORDS_BEFORE, 0) : at])
                    yield entry, "extends" if _EXTENDS.search(before) else "mentions"
        # A name of one word counts only where it is plainly a name.
        for names in _CALL.findall(text):
            if called := self._by_call.get("".join(names)):
                yield called, "mentions"
