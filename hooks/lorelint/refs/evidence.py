"""For the index: which references in a source doc are broken and since when, and how its lines aged."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from lorelint.git.log import Commit
from lorelint.knowledge.citations import Citation, citations_in
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.refs.judging import RuleSet
from lorelint.refs.recheck import judge_files
from lorelint.refs.reference import Reference
from lorelint.refs.verdict import Stale

if TYPE_CHECKING:
    from lorelint.refs.extract.parts import DocParts

_RULES = ["link", "import", "path", "line", "symbol", "command"]
_CITING = ("path", "line")


class BrokenReference(NamedTuple):
    # As written, and without its line numbers or anchor.
    reference: str
    target: str
    line: int
    # None if it never resolved, or if the change that broke it is not committed or not in this clone.
    since: Commit | None = None
    new_place: str = ""


class DocEvidence(NamedTuple):
    broken: list[BrokenReference]
    # Distinct citations whose text is now on other lines, and those whose text has changed or gone.
    moved_citations: int
    changed_citations: int


def gone_references(project: Project, docs: list[str]) -> tuple[dict[str, list[BrokenReference]], list[str]]:
    """For each doc, the paths and links whose targets git saw leave. Notes come second."""
    by_doc, notes = _proved(project, docs, ["link", "path"])
    return {doc: _distinct(by_doc[doc]) for doc in docs}, notes


def gather_evidence(
    project: Project, unresolved: Mapping[str, list[Citation]]
) -> tuple[dict[str, DocEvidence], list[str]]:
    """`unresolved` has every doc, with its citations that lead nowhere today. Notes come second."""
    by_doc, notes = _proved(project, list(unresolved), _RULES)
    evidence = dict.fromkeys(unresolved, DocEvidence([], 0, 0))
    for document in project.documents(list(unresolved)):
        evidence[document.path] = _evidence(document, by_doc[document.path], unresolved[document.path])
    return evidence, notes


def _proved(project: Project, docs: list[str], names: list[str]) -> tuple[dict[str, list[Stale]], list[str]]:
    """The verdicts of those rules that name the change which is to blame."""
    by_doc: dict[str, list[Stale]] = defaultdict(list)
    if not project.in_repo:
        return by_doc, []
    purpose = " ".join([*names, min((doc.rpartition("/")[0] for doc in docs), default="")])
    stale, notes = judge_files(_SourceDocRules(project), dict.fromkeys(docs, names), purpose)
    for each in stale:
        if each.step:
            by_doc[each.doc].append(each)
    return by_doc, notes


class _SourceDocRules(RuleSet):
    name = "evidence"

    def references(self, name: str, parts: "DocParts") -> Iterable[Reference]:
        """The index also counts citations in code blocks and in the labels of links."""
        yield from super().references(name, parts)
        if name in _CITING:
            known = {each.end for each in (*parts.links, *parts.paths)}
            for path, lines, start, end in citations_in(parts.text, parts.document.body_start):
                if end not in known:
                    yield Reference("path", parts.text[start:end], path, start, lines)


def _distinct(stale: Iterable[Stale]) -> list[BrokenReference]:
    broken: dict[tuple[str, str], BrokenReference] = {}
    for each in stale:
        found = BrokenReference(each.reference.text, _target(each), each.line, each.commit, each.new_place)
        broken.setdefault((found.target, each.reference.lines), found)
    return list(broken.values())


def _target(stale: Stale) -> str:
    return stale.reference.target or stale.reference.text


def unproved(document: Document, citation: Citation) -> BrokenReference:
    text = document.text[citation.start : citation.end]
    return BrokenReference(text, citation.path, document.line_at(citation.start))


def _evidence(document: Document, stale: list[Stale], unresolved: list[Citation]) -> DocEvidence:
    is_moved = {
        (_target(each), each.reference.lines): bool(each.new_place)
        for each in stale
        if each.rule == "refs/line"
    }
    others = [each for each in stale if each.rule != "refs/line"]
    proved = {(_target(each), each.reference.lines) for each in others}
    broken = _distinct(others)
    broken += [unproved(document, each) for each in unresolved if (each.path, each.lines) not in proved]
    moved = sum(is_moved.values())
    return DocEvidence(sorted(broken, key=lambda each: each.line), moved, len(is_moved) - moved)
