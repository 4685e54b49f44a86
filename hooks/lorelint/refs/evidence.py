"""For the index: which references in a source doc are broken and since when, and how its lines aged."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from lorelint.git.log import Commit
from lorelint.knowledge.citations import Citation, citations_in
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.refs.judging import RuleSet
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.verdict import Stale

_RULES = ["link", "import", "path", "line", "symbol", "command"]


class Broken(NamedTuple):
    reference: str
    line: int
    # None if it never resolved, or if the change that broke it is not committed or not in this clone.
    since: Commit | None = None
    new_place: str = ""


class Evidence(NamedTuple):
    broken: list[Broken]
    # Distinct citations whose text is now on other lines, and those whose text has changed or gone.
    moved_citations: int
    changed_citations: int


def gather_evidence(
    project: Project, unresolved: Mapping[str, list[Citation]]
) -> tuple[dict[str, Evidence], list[str]]:
    """`unresolved` has every doc, with its citations that lead nowhere today. Notes come second."""
    documents = project.documents(list(unresolved)) if project.in_repo else []
    rules = RuleSet(project)
    mentions = [mention for each in documents for mention in _mentions(rules, each)]
    stale, notes = rules.judge(mentions) if documents else ([], [])
    by_doc: dict[str, list[Stale]] = defaultdict(list)
    for each in stale:
        by_doc[each.doc] += [each] if each.step else []
    evidence = dict.fromkeys(unresolved, Evidence([], 0, 0))
    return evidence | {
        each.path: _evidence(each, by_doc[each.path], unresolved[each.path]) for each in documents
    }, notes


def _mentions(rules: RuleSet, document: Document) -> list[Mention]:
    """The index also counts citations in code blocks and in the labels of links."""
    mentions = rules.extract({document.path: _RULES})
    known = {each.reference.end for each in mentions}
    for path, lines, start, end in citations_in(document.text, document.body_start):
        if end not in known:
            reference = Reference("path", document.text[start:end], path, start, lines)
            mentions += [
                Mention(rule, document.path, document.line_at(start), reference) for rule in ("path", "line")
            ]
    return mentions


def _evidence(document: Document, stale: list[Stale], unresolved: list[Citation]) -> Evidence:
    broken: dict[tuple[str, str], Broken] = {}
    is_moved = {}
    for each in stale:
        key = (each.reference.target or each.reference.text, each.reference.lines)
        if each.rule == "refs/line":
            is_moved[key] = bool(each.new_place)
        else:
            broken.setdefault(key, Broken(each.reference.text, each.line, each.commit, each.new_place))
    for path, lines, start, end in unresolved:
        broken.setdefault((path, lines), Broken(document.text[start:end], document.line_at(start)))
    moved = sum(is_moved.values())
    return Evidence(sorted(broken.values(), key=lambda each: each.line), moved, len(is_moved) - moved)
