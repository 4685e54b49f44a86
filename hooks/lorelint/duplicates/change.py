"""Narrows the search for duplicates to what a change wrote, and to the docs that share its words."""

from collections import Counter

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Parent, Run
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import RuleSieve, Sieve
from lorelint.knowledge.passages import Passage, passages_of
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import loads_unasked


def introduced(run: Run) -> list[Diagnostic]:
    project = run.project
    learnings = {found.path for found in project.layout.found if found.kind == "learnings"}
    if learnings.issuperset(run.touched & project.loaded_paths):
        new, paths = _new_entries(run, learnings)
    else:
        new = _new_anywhere(run)
        paths = _within_reach(project, {passage.path for passage in new})
    if not new or not paths:
        return []
    from lorelint.duplicates.pairs import find

    focus = {passage.claim.words for passage in new}
    paths |= run.touched
    return run.introduced(lambda state: find(state, sorted(paths & state.living_docs.keys()), focus))


def _new_entries(run: Run, learnings: set[str]) -> tuple[list[Passage], set[str]]:
    """And the docs that could match one. Mostly none does, and then no rule needs parsing."""
    project, share = run.project, run.project.config.duplicates.repeat_share
    new, paths = [], set()
    for doc in (LivingDoc(path, "learnings", ()) for path in sorted(learnings & run.touched)):
        entries = passages_of(project, doc)
        added = _new_passages(project, doc, entries, run.parents[0])
        new += added
        if _may_match_within(entries, added, share):
            paths.add(doc.path)
    if new:
        rules = RuleSieve(project)
        paths.update(path for entry in new for path in rules.may_match(entry.claim))
    return new, paths


def _may_match_within(entries: list[Passage], added: list[Passage], share: float) -> bool:
    """An old entry may cover a new one, or be covered by it."""
    sieve = Sieve((each.text for each in added), share)
    if any(added[number] is not each for each in entries for number in sieve.may_match(each.claim)):
        return True
    sieve = Sieve((each.text for each in entries), share)
    return any(entries[number] is not each for each in added for number in sieve.may_match(each.claim))


def _new_anywhere(run: Run) -> list[Passage]:
    project, parent = run.project, run.parents[0]
    docs = project.living_docs
    links = (found for found in project.layout.found if found.path != found.name)
    linked_anew = {link.path for link in links if link.name in run.touched}
    touched = (doc for path, doc in docs.items() if path in run.touched)
    new = [
        passage
        for doc in touched
        for passage in _new_passages(project, doc, passages_of(project, doc), parent)
    ]
    imported = (
        project.loaded_paths - parent.project.loaded_paths if any("@" in each.text for each in new) else ()
    )
    whole = sorted(docs.keys() & {*linked_anew, *imported})
    return new + [passage for path in whole for passage in passages_of(project, docs[path])]


def _within_reach(project: Project, written: set[str]) -> set[str]:
    """A skill is compared only with itself."""
    docs = project.living_docs
    if not any(docs[path].kind == "learnings" or loads_unasked(docs[path]) for path in written):
        return written
    return written | {path for path, doc in docs.items() if doc.kind == "learnings" or loads_unasked(doc)}


def _new_passages(project: Project, doc: LivingDoc, passages: list[Passage], parent: Parent) -> list[Passage]:
    """All of them if the doc is new or moved, or its frontmatter, which sets its scope, has changed."""
    document, old = project.document(doc.path), parent.project.document(doc.path)
    if not document or not old or document.metadata != old.metadata:
        return passages
    before, now = (
        Counter((each.context, each.text) for each in listed)
        for listed in (passages_of(parent.project, doc), passages)
    )
    return [each for each in passages if now[each.context, each.text] > before[each.context, each.text]]
