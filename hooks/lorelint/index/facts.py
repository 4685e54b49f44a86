"""What the index takes from one doc's text. It is cached, so a doc is parsed once in its life."""

from datetime import date
from typing import Any, NamedTuple

from lorelint.knowledge import source_doc
from lorelint.knowledge.citations import Citation, citations_in
from lorelint.knowledge.project import Project
from lorelint.knowledge.source_doc import Standing, Successor
from lorelint.markdown.document import Document


class DocFacts(NamedTuple):
    path: str
    topic: str
    tags: list[str]
    stated_date: date | None
    # Why the date that it gives was passed over, if it was.
    date_problem: str | None
    word_count: int
    standing: Standing
    # The distinct ones.
    citations: list[Citation]
    # Its ticked boxes and all its boxes, if it has any.
    boxes: tuple[int, int] | None


def facts_of(project: Project, path: str) -> DocFacts | None:
    """None if the doc cannot be read. The caller saves the cache."""
    table, key = project.cache.table("source-docs"), f"{project.reader.content_id(path)} {path}"
    if row := table.get(key):
        return _from_json(row)
    document = project.document(path)
    if document is None:
        return None
    facts = facts_in(document)
    table.put(key, facts)
    return facts


def facts_in(document: Document) -> DocFacts:
    has_boxes = any(box in document.text for box in ("[ ]", "[x]", "[X]", "[\t]"))
    ticks = [node.value for node in document.nodes if node.kind == "TaskListMarker"] if has_boxes else []
    citations = {each[:2]: each for each in citations_in(document.text, document.body_start)}
    return DocFacts(
        document.path,
        source_doc.topic(document),
        source_doc.tags(document),
        source_doc.stated_date(document),
        source_doc.unread_date(document),
        len(document.body.split()),
        source_doc.standing(document),
        list(citations.values()),
        (ticks.count("x"), len(ticks)) if ticks else None,
    )


def _from_json(row: list[Any]) -> DocFacts:
    plain = DocFacts(*row)
    standing = Standing(*plain.standing)
    return plain._replace(
        stated_date=plain.stated_date and date.fromisoformat(str(plain.stated_date)),
        standing=standing._replace(successors=tuple(Successor(*each) for each in standing.successors)),
        citations=[Citation(*each) for each in plain.citations],
        boxes=plain.boxes and (plain.boxes[0], plain.boxes[1]),
    )
