"""Narrows the search for duplicates to what a change wrote, and to the docs that share its words."""

from collections import Counter

from lorelint.checks.run import Parent, Run
from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.passages import Passage, passages_of
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import loads_unasked
from lorelint.knowledge.sieve import Sieve


def introduced(run: Run) -> list[Diagnostic]:
    docs = run.project.living_docs
    touched = [doc for path, doc in docs.items() if path in run.touched or _is_linked_anew(run, path)]
    new = [passage for doc in touched for passage in _new_passages(run.project, doc, run.parents[0])]
    if any("@" in passage.text for passage in new):
        imported = run.project.loaded_paths - run.parents[0].project.loaded_paths
        new += [each for path in docs if path in imported for each in passages_of(run.project, docs[path])]
    if not new:
        return []
    from lorelint.checks.duplicates_pairs import find

    paths = _worth_reading(run.project, new) | run.touched
    focus = {passage.claim.words for passage in new}
    return run.introduced(lambda project: find(project, sorted(paths & project.living_docs.keys()), focus))


def _is_linked_anew(run: Run, path: str) -> bool:
    return any(found.path == path for found in run.project.layout.found if found.name in run.touched)


def _new_passages(project: Project, doc: LivingDoc, parent: Parent) -> list[Passage]:
    """All of them if the doc is new or moved, or its frontmatter, which sets its scope, has changed."""
    passages = passages_of(project, doc)
    document, old = project.document(doc.path), parent.project.document(doc.path)
    if not document or not old or document.metadata != old.metadata:
        return passages
    before, now = (
        Counter((each.context, each.text) for each in listed)
        for listed in (passages_of(parent.project, doc), passages)
    )
    return [each for each in passages if now[each.context, each.text] > before[each.context, each.text]]


def _worth_reading(project: Project, new: list[Passage]) -> set[str]:
    """Parsing is most of the cost, and a plain search rules out most docs for a new entry."""
    docs = project.living_docs
    paths = {path for path, doc in docs.items() if loads_unasked(doc)}
    written = {passage.path for passage in new}
    if any(docs[path].kind != "learnings" for path in written):
        return written | paths | {path for path in docs if docs[path].kind == "learnings" and paths & written}
    listed = sorted(paths)
    sieve = Sieve(
        (project.reader.text(path) or "" for path in listed), project.config.duplicates.repeat_share
    )
    return written | {listed[number] for passage in new for number in sieve.may_match(passage.claim)}
