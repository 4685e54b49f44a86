"""Which pairs of alike passages are worth a warning, and on which of the two it goes."""

import posixpath
import shlex
from collections.abc import Collection, Iterator
from functools import cache

from lorelint.diagnostic import Diagnostic, Place
from lorelint.duplicates.alike_bullets import sections_with_alike_bullets
from lorelint.duplicates.surroundings import (
    are_introduced_apart,
    are_side_by_side,
    share_a_setting,
    stands_alone,
)
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage, passages_of, prose_passages
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import Reach, loads_unasked, overlap
from lorelint.markdown.escape import shortened
from lorelint.markdown.prose import prose_in
from lorelint.wording.similarity import Difference, Words, covers


def find(project: Project, paths: list[str], focus: Collection[Words] | None = None) -> Iterator[Diagnostic]:
    """Among the docs at `paths`. With `focus`, only pairs of which one side has those words."""
    pairs = _Pairs(project, paths, focus)
    for path in paths:
        for passage in pairs.passages[path]:
            yield from pairs.repeat(passage)
            yield from pairs.conflicts(passage)


def stands_apart(doc: LivingDoc) -> bool:
    """Whether it is compared with no other doc."""
    return doc.kind != "learnings" and not loads_unasked(doc)


class _Pairs:
    def __init__(self, project: Project, paths: list[str], focus: Collection[Words] | None) -> None:
        docs = self._docs = project.living_docs
        self._focus = focus
        self._share = project.config.duplicates.repeat_share
        self.passages = {path: _comparable(project, docs[path]) for path in paths}
        self._own = {path: PassageIndex(self.passages[path], self._share) for path in paths}
        shared = sorted((path for path in paths if loads_unasked(docs[path])), key=self._authority)
        self._shared = PassageIndex((each for path in shared for each in self.passages[path]), self._share)
        self._nothing = PassageIndex([], self._share)
        self._apart = {path for path in paths if stands_apart(docs[path])}
        reach = Reach(project)
        self._is_loaded_with = cache(lambda path, other: reach.is_loaded_with(docs[path], docs[other]))
        self._overlap = cache(lambda path, other: overlap(docs[path], docs[other]))
        self._reported: set[frozenset[Passage]] = set()

    def repeat(self, passage: Passage) -> Iterator[Diagnostic]:
        if passage.is_label or passage.has_details:
            return
        in_file = self._own[passage.path].covering(passage.claim)
        elsewhere = (
            each for each in self._beyond(passage).covering(passage.claim) if each.path != passage.path
        )
        for other in (*elsewhere, *in_file):
            if self._in_focus(passage, other) and self._is_redundant(passage, other):
                yield _repeat(passage, other, self._docs[passage.path])
                return

    def conflicts(self, passage: Passage) -> Iterator[Diagnostic]:
        elsewhere = (
            each for each in self._beyond(passage).opposing(passage.claim) if each[0].path != passage.path
        )
        for other, kind, assertion in (*self._own[passage.path].opposing(passage.claim), *elsewhere):
            pair = frozenset((passage, other))
            is_new = pair not in self._reported and self._in_focus(passage, other)
            if is_new and self._are_about_the_same(passage, other):
                self._reported.add(pair)
                shown, cited = sorted(pair, key=self._blame, reverse=True)
                yield _conflict(shown, cited, kind, _subject(assertion.subject))

    def _beyond(self, passage: Passage) -> PassageIndex:
        """What lies in other files. Nothing there repeats or denies a skill."""
        return self._nothing if passage.path in self._apart else self._shared

    def _in_focus(self, *passages: Passage) -> bool:
        return self._focus is None or any(passage.claim.words in self._focus for passage in passages)

    def _is_redundant(self, passage: Passage, other: Passage) -> bool:
        """Of two that say the same, only one is."""
        if other.is_label or not self._is_there_anyway(other, passage):
            return False
        is_mutual = covers(passage.claim, other.claim, self._share) and self._is_there_anyway(passage, other)
        is_mutual = is_mutual and not other.has_details
        return not is_mutual or self._seniority(other) < self._seniority(passage)

    def _is_there_anyway(self, passage: Passage, other: Passage) -> bool:
        if passage.path != other.path:
            return stands_alone(other) and self._is_loaded_with(passage.path, other.path)
        if are_side_by_side(passage, other):
            return True
        is_rule = loads_unasked(self._docs[passage.path]) and passage.form == other.form
        return is_rule and other.form != "step" and stands_alone(other) and share_a_setting(passage, other)

    def _are_about_the_same(self, passage: Passage, other: Passage) -> bool:
        if passage.is_label or other.is_label:
            return False
        if passage.path != other.path:
            return self._overlap(passage.path, other.path) and share_a_setting(passage, other)
        is_rule = loads_unasked(self._docs[passage.path]) and "step" not in (passage.form, other.form)
        is_comparable = is_rule or are_side_by_side(passage, other)
        return is_comparable and share_a_setting(passage, other) and not are_introduced_apart(passage, other)

    def _authority(self, path: str) -> tuple[bool, bool, str]:
        doc = self._docs[path]
        return not doc.is_always_loaded, doc.kind != "instructions", path

    def _seniority(self, passage: Passage) -> tuple[object, ...]:
        return self._authority(passage.path), -len(passage.claim.words), passage.line

    def _blame(self, passage: Passage) -> tuple[object, ...]:
        """A conflict is shown on the side that the change wrote, else on the narrower and later one."""
        return self._in_focus(passage), self._authority(passage.path), passage.line


def _comparable(project: Project, doc: LivingDoc) -> list[Passage]:
    """Skills are procedures, whose branches repeat one another on purpose. Only a list can be at fault."""
    if doc.kind == "learnings" or loads_unasked(doc):
        return passages_of(project, doc)
    # Reference material is made of items that are alike on purpose.
    if doc.kind == "skill-file":
        return []
    document, share = project.document(doc.path), project.config.duplicates.repeat_share
    prose = sections_with_alike_bullets(prose_in(document), share) if document else []
    return [each for each in prose_passages(doc.path, prose) if each.form == "bullet"]


def _repeat(passage: Passage, other: Passage, doc: LivingDoc) -> Diagnostic:
    loaded = "" if other.path == passage.path else ", which is loaded anyway"
    message = f"This repeats {_where(other, passage)}{loaded}: “{shortened(other.text)}”"
    agent = shlex.quote(posixpath.basename(posixpath.dirname(doc.path)))
    hint = "Delete one of the two."
    if doc.kind == "learnings":
        hint = f"Delete it, or run `lorelint curate {agent} --apply` to archive the spare one."
    related, subject = (Place(other.path, other.line),), _subject(passage.claim.words)
    return Diagnostic("duplicates/repeat", passage.path, passage.line, message, hint, related, subject)


def _conflict(passage: Passage, other: Passage, kind: Difference, subject: str) -> Diagnostic:
    message = f"This differs in a {kind} from {_where(other, passage)}: “{shortened(other.text)}”"
    hint = "Correct the one that is wrong, or say where each applies."
    related = (Place(other.path, other.line),)
    return Diagnostic("duplicates/conflict", passage.path, passage.line, message, hint, related, subject)


def _subject(words: Words) -> str:
    return shortened(" ".join(words), 120)


def _where(other: Passage, seen_from: Passage) -> str:
    return f"line {other.line}" if other.path == seen_from.path else f"{other.path}:{other.line}"
