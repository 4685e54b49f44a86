"""The docs that may be compared and their statements, with the date and scope needed to judge them."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lorelint.ids import digest
from lorelint.knowledge import source_doc
from lorelint.knowledge.agents import AGENTS
from lorelint.knowledge.card_lines import is_bookkeeping
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.living import LivingDoc, Scope
from lorelint.knowledge.privacy import is_named_like_secret
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.prose import prose_in
from lorelint.markdown.sentences import may_have_several, sentences, sentences_by_line, unwrapped
from lorelint.wording.negation import forbids

MAX_CHARACTERS = 600
_PIECE = re.compile(rf"\S.{{0,{MAX_CHARACTERS - 1}}}(?= |$)|\S{{{MAX_CHARACTERS}}}")
_RANKS = {"learnings": 1, "memory": 1, "sub-agent": 2, "command": 3, "skill": 4, "skill-file": 4}


class Source:
    """A living doc, or else a source doc of `collection`."""

    def __init__(self, document: Document, living: LivingDoc | None, collection: Collection | None) -> None:
        self.document = document
        self.path = document.path
        self.living = living
        self.collection = collection

    @property
    def slug(self) -> str:
        """The name by which research-curate's protocol and log know a doc."""
        return (self.collection.relative(self.path) if self.collection else self.path).removesuffix(".md")

    @property
    def is_plan(self) -> bool:
        return self.collection is not None and self.collection.policy == "checklist"

    @property
    def is_always_loaded(self) -> bool:
        return self.living is not None and self.living.is_always_loaded

    @property
    def rank(self) -> tuple[bool, int, str]:
        """Lower for a living doc that agents read more often. A skill's files stay together."""
        return not self.is_always_loaded, _RANKS.get(self.living.kind, 0) if self.living else 0, self.path

    @cached_property
    def date(self) -> str:
        if self.living:
            return "in force today"
        day = source_doc.stated_date(self.document)
        return day.isoformat() if day else "undated"

    @cached_property
    def scope(self) -> str:
        if self.living is None:
            return "plan" if self.is_plan else "record"
        folder = posixpath.basename(posixpath.dirname(self.path))
        if self.living.kind in ("learnings", "memory"):
            return f"learnings of the agent {folder}"
        if self.living.kind == "skill":
            return f"the skill {folder}"
        if self.living.kind == "skill-file":
            return "a reference file of a skill"
        if self.living.kind in ("sub-agent", "command"):
            return f"the {self.living.kind} {posixpath.basename(self.path).partition('.')[0]}"
        return " and ".join(dict.fromkeys(map(_describe, self.living.scopes)))

    @cached_property
    def key(self) -> str:
        """Without the path, so that a moved doc is not paid for again."""
        return digest(self.date, self.scope)


def homes(project: Project, collections: Iterable[Collection]) -> dict[str, Collection | None]:
    """Every doc's path and its innermost collection; None for a living doc. Nothing is parsed yet."""
    by_depth = sorted(collections, key=lambda collection: len(collection.path))
    found: dict[str, Collection | None] = {doc: each for each in by_depth for doc in each.docs}
    found |= dict.fromkeys(project.living_docs)
    # A link named AGENTS.md makes a living doc of any file.
    return {
        path: found[path]
        for path in sorted(found)
        if not (project.is_generated(path) or is_named_like_secret(path))
    }


def read_sources(project: Project, docs: dict[str, Collection | None]) -> Iterator[Source]:
    for path, collection in docs.items():
        document = project.document(path)
        if document and not is_superseded(document):
            yield Source(document, project.living_docs.get(path), collection)


def is_superseded(document: Document) -> bool:
    # Looking for a status can mean parsing the whole doc.
    says_so = any(part in document.text for part in ("uperseded", "uperceded", "UPERSEDED", "UPERCEDED"))
    return says_so and source_doc.is_superseded(document)


def _describe(scope: Scope) -> str:
    reader = "any agent" if scope.agent is None or AGENTS[scope.agent].is_generic else scope.agent
    if scope.globs:
        return (
            f"rules for {reader} in {', '.join(posixpath.join(scope.folder, glob) for glob in scope.globs)}"
        )
    if scope.folder:
        return f"rules for {reader} in {scope.folder}/"
    return f"rules for {reader}, {'everywhere' if scope.when == 'always' else 'on demand'}"


class DocStatement(NamedTuple):
    source: Source
    # One sentence or table row, on one line, with its inline Markdown.
    text: str
    line: int
    # Outermost first.
    headings: tuple[str, ...]
    # The sentence that introduces its list, such as "Never:", or its table's header.
    lead_in: str

    @property
    def trail(self) -> tuple[str, ...]:
        """What it stands under, outermost first."""
        return (*self.headings, self.lead_in) if self.lead_in else self.headings

    @property
    def gist(self) -> str:
        """Its text, negated if a living doc lists it under "Never:" or "Don't"."""
        if self.source.living and self.trail and forbids(self.trail[-1]):
            return f"Never {self.text}"
        return self.text

    @property
    def key(self) -> str:
        """It changes with what a model is told about the passage, but not with its line or its path."""
        return digest(self.source.key, *self.trail, self.text)


def statements_of(source: Source) -> list[DocStatement]:
    """Its sentences and table rows, in order. Code blocks and comments are left out."""
    found = []
    lead_ins: tuple[str, ...] = ()
    lead_in = ""
    for text, line, form, headings, above, _, _, _ in prose_in(source.document):
        if above is not lead_ins:
            lead_ins, lead_in = above, above[-1] if above else ""
            if lead_in and form != "row":
                lead_in = sentences(lead_in)[-1]
        if form != "row" and may_have_several(text):
            for start, sentence in sentences_by_line(text, line):
                found.append(DocStatement(source, sentence, start, headings, lead_in))
        else:
            found.append(DocStatement(source, unwrapped(text), line, headings, lead_in))
    if source.living:
        found = [each for each in found if not is_bookkeeping(each.text)]
    return _in_pieces(found)


def _in_pieces(statements: list[DocStatement]) -> list[DocStatement]:
    pieces = []
    for each in statements:
        if len(each.text) <= MAX_CHARACTERS:
            pieces.append(each)
        else:
            pieces += [each._replace(text=piece) for piece in _PIECE.findall(each.text)]
    return pieces


def line_as_statement(source: Source, line: int) -> DocStatement:
    """For what is not prose, such as a line of a code block."""
    return DocStatement(source, source.document.lines[line - 1], line, (), "")
