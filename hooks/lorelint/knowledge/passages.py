"""The paragraphs, list items and entries of a living doc, each ready to be compared with others."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Literal

from lorelint.knowledge.card_lines import is_bookkeeping
from lorelint.knowledge.entries import Block, entries_in
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.project import Project
from lorelint.knowledge.qualifiers import claim_below
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.text import one_line
from lorelint.wording.claims import Claim

# A step is numbered, has a box to tick, or is nested in another item.
Form = Literal["entry", "bullet", "step", "paragraph"]

_BLOCKS = ("Paragraph", "List", "CodeBlock", "HtmlBlock", "BlockQuote", "Table", "Heading", "Rule")
_SHOWS = re.compile(r"\b(?:examples?|bad|wrong|incorrect|mistakes?|non-goals?|out of scope)\b", re.IGNORECASE)
_MAX_INTRODUCTION = 60
_BLANK_TO_FILL = re.compile(r"\A[*_]*(?:\{|\[[^\]]{2,}\](?![(\[]))|(?:\\?_){3}")


class Passage:
    def __init__(
        self,
        path: str,
        line: int,
        text: str,
        form: Form = "entry",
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
        is_entry = self.form == "entry"
        return claim_below(self.lead_ins if is_entry else self.context, self.text, is_entry)


def passages_of(project: Project, doc: LivingDoc) -> list[Passage]:
    document = project.document(doc.path)
    if document and doc.kind == "learnings":
        return [passage_of(doc.path, entry) for entry in entries_in(document)]
    return prose_passages(document) if document else []


def passage_of(path: str, entry: Block) -> Passage:
    headings, lead_ins = ((text,) if text else () for text in (entry.heading, entry.under))
    return Passage(path, entry.line, entry.statement, "entry", headings, lead_ins)


def prose_passages(document: Document) -> list[Passage]:
    """Code, tables, quotations, templates and what is introduced as an example are left out."""
    return [each for each in _prose(document) if not _is_only_shown(each)]


def _prose(document: Document) -> Iterator[Passage]:
    headings: dict[int, str] = {}
    lead_ins: dict[Node | None, tuple[str, ...]] = {}
    # By the item that it is in, or None: the line that would introduce a list there.
    introductions: dict[Node | None, tuple[str, ...]] = {}
    opening = ""
    for node in document.nodes:
        if node.kind == "Heading":
            level = int(node.value)
            headings = {**{each: headings[each] for each in headings if each < level}, level: node.text}
            introductions.clear()
            opening = ""
        elif node.kind in ("List", "Item", "Paragraph"):
            introduction = introductions.get(node.parent, ()) if node.kind == "List" else ()
            lead_ins[node] = lead_ins.get(node.parent, ()) + introduction
            inline = list(takewhile(lambda child: child.kind not in _BLOCKS, node.children))
            if node.kind != "List" and inline and not node.inside("BlockQuote"):
                text = document.text[inline[0].start : inline[-1].end].strip()
                item = node if node.kind == "Item" else node.parent
                introductions[item] = (text,) if item or _is_label(text) else ()
                details = bool(item) and any(each.kind in ("List", "CodeBlock") for each in _last_in(item))
                line, form = document.line_at(inline[0].start), _form(document, item)
                context = (*headings.values(),), lead_ins[node]
                yield Passage(document.path, line, text, form, *context, details, opening if item else "")
                opening = opening if item else text


def _last_in(item: Node | None) -> list[Node]:
    return item.children[-3:] if item else []


def _form(document: Document, item: Node | None) -> Form:
    if item is None:
        return "paragraph"
    is_step = re.match(r"\s*(?:\d|. \[[ xX]\])", document.text[item.start : item.start + 12])
    return "step" if is_step or item.inside("Item") else "bullet"


def _is_label(text: str) -> bool:
    return text.rstrip("*_").endswith(":") or re.fullmatch(r"\*\*[^*.]{1,40}\*\*", text) is not None


def _is_only_shown(passage: Passage) -> bool:
    introduction = passage.context[-1] if passage.context else ""
    is_example = len(introduction) < _MAX_INTRODUCTION and _SHOWS.search(introduction)
    return bool(is_example or _BLANK_TO_FILL.search(passage.text) or is_bookkeeping(passage.text))
