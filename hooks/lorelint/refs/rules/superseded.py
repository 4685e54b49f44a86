"""refs/superseded: a living doc cites a record as in force, and the record says that it is superseded."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorelint.knowledge.reader import is_markdown
from lorelint.knowledge.source_doc import Standing, standing
from lorelint.refs.diff import Diff, edited, gone, last_part, numbered, record_number
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.extract.wording import is_example, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import Stale

_BY_NUMBER = regex(r"(?<![\w/-])ADR[ -]?#?0*(\d{1,5})\b(?![/-]\w|\.\d)")
_DECISION = regex(r"(?i)(?:^|/)(?:adrs?|decisions|decision[-_]records)/|(?:^|/)adr[-_]?\d")
_AS_HISTORY = regex(
    r"(?i)\b(?:super[sc]ed|replac|amend|deprecat|obsolet|retired|histor|former|previous|original|earlier"
    r"|no longer|old\b|legacy|revers)"
)


class SupersededRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for each in (*parts.links, *parts.paths):
            if is_markdown(each.target):
                yield each
        for piece in parts.pieces if "ADR" in parts.text else ():
            for match in () if piece.in_label or "ADR" not in piece.text else _BY_NUMBER.finditer(piece.text):
                yield Reference("record", match[0], f"ADR-{match[1]}", piece.start + match.start())

    def watches(self, mention: Mention) -> Iterable[str]:
        reference = mention.reference
        if reference.kind == "record":
            return [numbered(record_number(reference.target))]
        return [edited(reference.name), gone(reference.name)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        return mentions if any(self._is_record(change.path) for change in diff.changes) else []

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        standing_of = cache(self._standing)
        for mention in mentions if self._records else ():
            # Records cite each other to tell their history.
            path = None if self._is_record(mention.doc) else self._record(mention)
            found = standing_of(path) if path else None
            if (
                path
                and found
                and found.is_superseded
                and _cites_as_in_force(self.surroundings(mention), found)
            ):
                yield _stale(mention, path, found)

    def _is_record(self, path: str) -> bool:
        return path in self.project.layout.source_docs or (is_markdown(path) and bool(_DECISION.search(path)))

    def _record(self, mention: Mention) -> str | None:
        reference = mention.reference
        if reference.kind == "record":
            paths = self._records.get(record_number(reference.target), [])
        elif reference.name in self._records:
            exact = self.places.exact(reference.target, mention.doc)
            paths = [exact] if exact else self.places.by_suffix(reference.target, mention.doc)
        else:
            return None
        return paths[0] if len(paths) == 1 and self._is_record(paths[0]) else None

    def _standing(self, path: str) -> Standing | None:
        may_say_so = re.search(r"(?i)super[sc]eded|replaced", self.project.reader.text(path) or "")
        document = self.project.document(path) if may_say_so else None
        return standing(document) if document else None

    @cached_property
    def _records(self) -> dict[str, list[str]]:
        """By their file names, and decisions also by their numbers."""
        decisions = {
            doc for each in self.project.collections if each.policy == "decision" for doc in each.docs
        }
        records = defaultdict(list)
        for path in filter(self._is_record, filter(is_markdown, self.snapshot.entries)):
            records[last_part(path)].append(path)
            if (number := record_number(path)) and (path in decisions or _DECISION.search(path)):
                records[number].append(path)
        return records


def _cites_as_in_force(around: Surroundings, record: Standing) -> bool:
    """One who names the successor beside it knows."""
    text = f"{around.line} {around.before} {around.after}".replace(around.reference, " ")
    if _AS_HISTORY.search(text) or says_it_is_gone(around) or is_example(around):
        return False
    cited = set(_BY_NUMBER.findall(text))
    for successor in record.successors:
        name = posixpath.basename(successor.link or successor.name)
        if (record_number(name) or record_number(successor.name)) in cited or (
            is_markdown(name) and name in text
        ):
            return False
    return True


def _stale(mention: Mention, path: str, record: Standing) -> Stale:
    successors = " and ".join(f"`{each.name}`" for each in record.successors if not each.is_partial)
    message = f"{path} is cited as in force, but it is superseded{f' by {successors}' if successors else ''}."
    return Stale(mention, message, "Cite the record that replaced it, or say that it is superseded.")


RULE = SupersededRule
