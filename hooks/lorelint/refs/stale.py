"""Finds stale references: the thing existed when the line was written, and a commit took it away."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from lorelint.git import trail
from lorelint.git.contents import read_object
from lorelint.git.trail import Span, Step
from lorelint.knowledge.document import Document
from lorelint.knowledge.project import Project
from lorelint.refs.commands import CommandJudge
from lorelint.refs.extract import references_in
from lorelint.refs.judge import History, Judge
from lorelint.refs.lines import LineJudge
from lorelint.refs.links import LinkJudge
from lorelint.refs.origins import Origin, Origins, Sought
from lorelint.refs.paths import PathJudge
from lorelint.refs.places import Places
from lorelint.refs.stated_origins import stated_origins
from lorelint.refs.symbols import SymbolJudge
from lorelint.refs.timeline import Timeline
from lorelint.refs.verdict import Stale
from lorelint.refs.wording import Mention, Sentences, Wording
from lorelint.text import plural


class Findings(NamedTuple):
    stale: list[Stale]
    # What could not be proved, and why.
    notes: list[str]


def find_stale(project: Project, docs: Iterable[str]) -> Findings:
    """Everything stale in `docs`. Give them all at once: any number takes the same few git calls."""
    if not project.in_repo:
        return Findings([], ["References were not checked: there is no git repository here."])
    return judge_mentions(
        project, [each for doc in project.documents(list(docs)) for each in mentions_in(doc)]
    )


def mentions_in(document: Document) -> list[Mention]:
    return [Mention(document.path, document.line_at(each.start), each) for each in references_in(document)]


def judge_mentions(project: Project, mentions: list[Mention], span: Span | None = None) -> Findings:
    places = Places(project.snapshot)
    judges: list[Judge] = [
        LinkJudge(project, places),
        PathJudge(places),
        LineJudge(places),
        SymbolJudge(project),
        CommandJudge(project),
    ]
    suspects = [(judge, judge.suspects(mentions)) for judge in judges]
    wordings = _wordings(project, chain.from_iterable(found for _, found in suspects))
    if not wordings:
        return Findings([], [])
    uncommitted = span.uncommitted if span else trail.uncommitted(project.snapshot)
    origins = _origins(project, wordings, uncommitted)
    cut_off = [each for each, origin in origins.items() if origin.is_cut_off]
    for mention in cut_off:
        del origins[mention]
    origins |= _in_parents(project, span, {each: wordings[each] for each in cut_off}) if span else {}
    history = History(origins, _timeline(project, span, uncommitted, origins))
    stale = [each for judge, found in suspects for each in judge.convict(found, history)]
    kept = (each for each in stale if _is_meant(each, wordings[Mention(*each[:3])]))
    notes = [] if span else list(_notes(project, cut_off, wordings.keys() - origins.keys()))
    return Findings(list(_without_echoes(kept)), notes)


def _wordings(project: Project, mentions: Iterable[Mention]) -> dict[Mention, Wording]:
    @cache
    def sentences(doc: str) -> Sentences:
        return Sentences(project.documents([doc])[0])

    return {each: sentences(each.doc).around(each) for each in mentions}


def _origins(
    project: Project, wordings: dict[Mention, Wording], uncommitted: list[Step]
) -> dict[Mention, Origin]:
    by_doc = defaultdict(list)
    untracked = []
    for mention, wording in wordings.items():
        if project.snapshot.is_tracked(mention.doc):
            line = project.documents([mention.doc])[0].lines[mention.line - 1]
            by_doc[mention.doc].append(Sought(mention, line, wording))
        else:
            untracked.append(mention)
    return Origins(project.snapshot, uncommitted).find(by_doc) | stated_origins(project, untracked)


def _in_parents(project: Project, span: Span, wordings: dict[Mention, Wording]) -> dict[Mention, Origin]:
    """Where history is cut off, it is enough that a mention was there, and true, before the change."""
    old_names = {step.new_path: step.old_path for step in span.steps if step.old_path}
    origins = {}
    for parent in span.parents:
        for mention, wording in wordings.items():
            doc = old_names.get(mention.doc, mention.doc)
            if wording.is_in(read_object(project.repo, f"{parent}:{doc}").decode(errors="replace")):
                origins[mention] = Origin(parent, doc)
    return origins


def _timeline(
    project: Project, span: Span | None, uncommitted: list[Step], origins: dict[Mention, Origin]
) -> Timeline:
    snapshot = project.snapshot
    commits = {origin.commit for origin in origins.values()}
    if span:
        return Timeline(snapshot, span.steps, span.commits, commits)
    log = trail.commits_since(project.repo, snapshot.commits, sorted(commits)) if commits else {}
    return Timeline(snapshot, [*uncommitted, *chain.from_iterable(log.values())], log, commits)


def _is_meant(stale: Stale, wording: Wording) -> bool:
    """A link is there to be followed, whatever the sentence says, unless it never had a target."""
    if stale.rule in ("refs/link", "refs/import"):
        return stale.step is not None or not wording.is_example
    return not wording.says_it_is_gone and not (wording.is_example and stale.rule != "refs/line")


def _without_echoes(found: Iterable[Stale]) -> Iterator[Stale]:
    """An import is also a path, and so is the last word of a path with spaces."""
    previous = None
    for stale in sorted(
        found, key=lambda each: (each.doc, each.rule == "refs/line", each.reference.start, each.rule)
    ):
        overlaps = (
            previous
            and previous.doc == stale.doc
            and previous.reference.start <= stale.reference.start < previous.reference.end
        )
        if not (
            overlaps
            and previous
            and stale.rule != "refs/command"
            and (stale.rule == "refs/line") == (previous.rule == "refs/line")
        ):
            previous = stale
            yield stale


def _notes(project: Project, cut_off: list[Mention], undated: set[Mention]) -> Iterator[str]:
    if cut_off:
        yield (
            "The clone is shallow, so paths, lines, symbols and commands in lines older than it could not be"
            " proved stale. Links and imports were checked. Run `git fetch --unshallow`."
        )
    untracked = {
        each.doc
        for each in undated
        if each.reference.kind == "path" and not project.snapshot.is_tracked(each.doc)
    }
    if untracked:
        yield (
            f"Some paths in {plural(len(untracked), 'doc')} that git does not have, such as {min(untracked)},"
            " could not be proved stale: nothing says when they were written."
        )
