"""Finds the entries that a finding mentions or builds on."""

import re
from collections.abc import Iterable, Iterator

from lorelint.harvest.entry import Entry
from lorelint.harvest.findings import TEXT_FIELDS, Finding, Json
from lorelint.wording.words import words

_EXTENDS = re.compile(r"\b(?:extend|builds? on|built on|based on|variant of|refin|расширя|на основе|развива)")
_CALL = re.compile(r"(?<![\w/.])/([\w-]++)(?!/)|`([\w-]++)`|(?<![\w-])([\w-]++) (?:skill|command)\b")
_WORDS_BEFORE = 5


class Names:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_opening: dict[tuple[str, ...], list[tuple[list[str], Entry]]] = {}
        self._by_call: dict[str, Entry] = {}
        for entry in entries:
            if entry.file_name:
                self._by_call[entry.file_name.lower()] = entry
            # A heading outside any category, such as Next steps, names nothing.
            for name in (words(entry.name), words(entry.file_name)) if entry.category else ():
                if len(name) > 1:
                    self._by_opening.setdefault(tuple(name[:2]), []).append((name, entry))

    def references(self, finding: Finding) -> list[Json]:
        found: dict[Entry, str] = {}
        for entry, relation in self._mentions("\n".join(map(finding.text, TEXT_FIELDS)).lower()):
            if found.get(entry) != "extends" and words(entry.name) != words(finding.title):
                found[entry] = relation
        return [{"entry": each.name, "path": each.path, "relation": how} for each, how in found.items()]

    def _mentions(self, text: str) -> Iterator[tuple[Entry, str]]:
        said = words(text)
        for at in range(len(said)):
            for name, entry in self._by_opening.get(tuple(said[at : at + 2]), ()):
                if said[at : at + len(name)] == name:
                    before = " ".join(said[max(at - _WORDS_BEFORE, 0) : at])
                    yield entry, "extends" if _EXTENDS.search(before) else "mentions"
        # A name of one word counts only where it is plainly a name.
        for names in _CALL.findall(text):
            if called := self._by_call.get("".join(names)):
                yield called, "mentions"
