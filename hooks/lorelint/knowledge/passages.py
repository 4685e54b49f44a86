"""The paragraphs, list items and entries of a living doc, each ready to be compared with others."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from lorelint.knowledge.card_lines import is_bookkeeping
from lorelint.knowledge.entries import Block, entries_in
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.project import Project
from lorelint.markdown.prose import Form, Prose, ends_in_colon, prose_in
from lorelint.text import one_line
from lorelint.wording.claims import Claim, claim_of
from lorelint.wording.negation import forbids, is_negated, rejects
from lorelint.wording.words import words

_SHOWS = re.compile(r"\b(?:examples?|bad|wrong|incorrect|mistakes?|non-goals?|out of scope)\b", re.IGNORECASE)
_MAX_INTRODUCTION = 60
# An input and what to make of it: `"5 needs 3" → task 5 depends on task 3`.
_SAMPLE_INPUT = re.compile(r"[\"“][^\"”]+[\"”] ?(?:→|->|=>)")
_BLANK_TO_FILL = re.compile(r"\A[*_]*(?:\{|\[[^\]]{2,}\](?![(\[]))|(?:\\?_){3}")


class Passage:
    def __init__(
        self,
        path: str,
        line: int,
        text: str,
        form: Form | Literal["entry"] = "entry",
        headings: tuple[str, ...] = (),
        lead_ins: tuple[str, ...] = (),
        has_details: bool = False,
        opening: str = "",
    ) -> None:
        self.path = path
        self.line = line
        self.text = one_line(text)
        self.form = form
        # Outermost first: the headings above it, and the lines that introduce its list.
        self.headings = headings
        self.lead_ins = lead_ins
        self.context = headings + lead_ins
        # A list or a code block completes it.
        self.has_details = has_details
        # The paragraph before its list.
        self.opening = opening

    @property
    def is_label(self) -> bool:
        """It says nothing without what follows."""
        return self.form != "entry" and _is_label(self.text)

    @cached_property
    def claim(self) -> Claim:
        """An item under "Never" gains that negation. Under "Failed" it matches only items there."""
        context = self.lead_ins if self.form == "entry" else self.context
        above, text = context[-1] if context else "", self.text
        if forbids(above):
            return claim_of(text if is_negated(text) else f"not {text}")
        is_doubted = rejects(above) or any(map(forbids, context[:-1]))
        if above and (self.form == "entry" or (is_doubted and not is_negated(text))):
            return claim_of(f"`under_{'_'.join(words(above[:200]))}` {text}")
        return claim_of(text)


def passages_of(project: Project, doc: LivingDoc) -> list[Passage]:
    document = project.document(doc.path)
    if document and doc.kind == "learnings":
        return [passage_of(doc.path, entry) for entry in entries_in(document)]
    return list(prose_passages(doc.path, prose_in(document))) if document else []


def passage_of(path: str, entry: Block) -> Passage:
    headings, lead_ins = ((text,) if text else () for text in (entry.heading, entry.under))
    return Passage(path, entry.line, entry.statement, "entry", headings, lead_ins)


def prose_passages(path: str, prose: Iterable[Prose]) -> Iterator[Passage]:
    """Tables, quotations, templates and what is introduced as an example are left out."""
    opening, section = "", 0
    for each in prose:
        if each.form == "row" or each.is_quoted:
            continue
        if each.form == "paragraph" or each.heading_line != section:
            opening, section = "", each.heading_line
        lead_ins = tuple(filter(None, each.lead_ins))
        passage = Passage(
            path, each.line, each.text, each.form, each.headings, lead_ins, each.has_details, opening
        )
        if not _is_only_shown(passage):
            yield passage
        if each.form == "paragraph":
            opening = each.text


def _is_label(text: str) -> bool:
    return ends_in_colon(text) or re.fullmatch(r"\*\*[^*.]{1,40}\*\*", text) is not None


def _is_only_shown(passage: Passage) -> bool:
    introduction = passage.context[-1] if passage.context else ""
    is_example = len(introduction) < _MAX_INTRODUCTION and _SHOWS.search(introduction)
    is_example = is_example or _SAMPLE_INPUT.match(passage.text)
    return bool(is_example or _BLANK_TO_FILL.search(passage.text) or is_bookkeeping(passage.text))
