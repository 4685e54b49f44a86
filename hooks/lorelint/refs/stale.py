"""Finds stale references: the thing existed when the line was written, and a commit took it away."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from lorelint.git.history import Span
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.refs.commands import CommandJudge
from lorelint.refs.extract import MAX_REFERENCES, references_in
from lorelint.refs.history import MANY_SUSPECTS, read_history, whole_log
from lorelint.refs.judge import Judge
from lorelint.refs.lines import LineJudge
from lorelint.refs.links import LinkJudge
from lorelint.refs.mention import Mention, Sentence
from lorelint.refs.paths import PathJudge
from lorelint.refs.places import Places
from lorelint.refs.symbols import SymbolJudge
from lorelint.refs.verdict import Stale
from lorelint.refs.wording import is_example, is_to_be_written, says_it_is_gone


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


def mentions_in(document: Document, is_wanted: Callable[[str], bool] | None = None) -> list[Mention]:
    return [
        Mention(document.path, document.line_at(each.start), each)
        for each in references_in(document, is_wanted)
    ]


def judge_mentions(project: Project, mentions: list[Mention], span: Span | None = None) -> Findings:
    """With a span, only what its steps took away is stale."""
    whole = whole_log(project, is_likely_needed=not span and len(mentions) > 10 * MANY_SUSPECTS)
    suspects = {judge: judge.suspects(mentions) for judge in _judges(project)}
    crowded = (
        doc for doc, count in Counter(each.doc for each in mentions).items() if count >= MAX_REFERENCES
    )
    limits = [
        f"{doc} was checked only in part: the limit is {MAX_REFERENCES:,} references a doc."
        for doc in crowded
    ]
    if not any(suspects.values()):
        return Findings([], limits)
    sentences = {
        each: Sentence(document, each)
        for each in chain.from_iterable(suspects.values())
        if (document := project.document(each.doc))
    }
    history, notes = read_history(project, list(sentences.values()), span, whole)
    stale = (each for judge, found in suspects.items() for each in judge.convict(found, history))
    worded = ((each, sentences[Mention(*each[:3])]) for each in _without_generated(project, list(stale)))
    meant = (_weighed(*each) for each in worded if _is_meant(*each))
    return Findings(_once_a_line(_without_echoes(meant)), limits + notes)


def _judges(project: Project) -> list[Judge]:
    places = Places(project.snapshot)
    return [
        LinkJudge(project, places),
        PathJudge(places),
        LineJudge(places),
        SymbolJudge(project),
        CommandJudge(project),
    ]


def _without_generated(project: Project, found: list[Stale]) -> list[Stale]:
    """A file that left git for `.gitignore` is built on each machine, and still defines what it did."""
    homes = {
        each: each.step.old_path or ""
        for each in found
        if each.step and each.rule in ("refs/symbol", "refs/command")
    }
    ignored = project.repo.ignored({path for path in homes.values() if path not in project.snapshot.entries})
    return [each for each in found if homes.get(each) not in ignored]


def _weighed(stale: Stale, sentence: Sentence) -> Stale:
    is_unsure = stale.rule == "refs/path" and not stale.new_place and is_to_be_written(sentence)
    return stale._replace(is_doubtful=True) if is_unsure else stale


def _is_meant(stale: Stale, sentence: Sentence) -> bool:
    """A link is there to be followed, whatever the sentence says, unless it never had a target."""
    if stale.rule in ("refs/link", "refs/import"):
        return stale.step is not None or not is_example(sentence)
    return not says_it_is_gone(sentence) and (stale.rule == "refs/line" or not is_example(sentence))


def _once_a_line(found: list[Stale]) -> list[Stale]:
    repeats: dict[tuple[str, int, str], list[Stale]] = {}
    for stale in found:
        repeats.setdefault((stale.doc, stale.line, stale.message), []).append(stale)
    return [
        same[0]._replace(rewrites=tuple(rewrite for each in same for rewrite in each.rewrites))
        for same in repeats.values()
    ]


def _without_echoes(found: Iterable[Stale]) -> list[Stale]:
    """An import is also a path, and so is the last word of a path with spaces. One of each is enough."""
    kept: dict[tuple[str, int, bool], Stale] = {}
    for stale in sorted(found, key=lambda each: (each.doc, each.reference.start, each.rule)):
        kept.setdefault((stale.doc, stale.reference.end, stale.rule == "refs/line"), stale)
    return list(kept.values())
