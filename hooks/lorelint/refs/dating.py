"""Dates mentions by whatever evidence there is, and says which could not be dated."""

from collections.abc import Iterator

from lorelint.git.contents import read_object
from lorelint.git.trail import Span, Step
from lorelint.knowledge.project import Project
from lorelint.refs.mention import Mention, Sentence
from lorelint.refs.origins import Origin, Origins
from lorelint.refs.stated_origins import stated_origins
from lorelint.text import plural

_SHALLOW = (
    "The clone is shallow, so paths, lines, symbols and commands in older lines could not be proved stale."
    " Links and imports were checked. Run `git fetch --unshallow`."
)


def date_mentions(
    project: Project, sentences: list[Sentence], uncommitted: list[Step], span: Span | None
) -> tuple[dict[Mention, Origin], list[str]]:
    """The origins, and notes."""
    is_tracked = project.snapshot.is_tracked
    found = Origins(project.snapshot, uncommitted).find(
        each for each in sentences if is_tracked(each.mention.doc)
    )
    origins = {mention: origin for mention, origin in found.items() if not origin.is_cut_off}
    cut_off = [each for each in sentences if each.mention in found and each.mention not in origins]
    if span:
        return origins | dict(_in_parents(project, span, cut_off)), []
    untracked = [each.mention for each in sentences if not is_tracked(each.mention.doc)]
    origins |= stated_origins(project, untracked)
    undated = {each.doc for each in untracked if each not in origins and each.reference.kind == "path"}
    return origins, [_SHALLOW] * bool(cut_off) + ([_untracked_note(undated)] if undated else [])


def _in_parents(project: Project, span: Span, sentences: list[Sentence]) -> Iterator[tuple[Mention, Origin]]:
    """Where history is cut off, it is enough that a mention was there, and true, before the change."""
    old_names = {step.new_path: step.old_path for step in span.steps if step.old_path}
    for parent in span.parents:
        for sentence in sentences:
            doc = old_names.get(sentence.mention.doc, sentence.mention.doc)
            if sentence.line_in(read_object(project.repo, f"{parent}:{doc}").decode(errors="replace")):
                yield sentence.mention, Origin(parent, doc)


def _untracked_note(docs: set[str]) -> str:
    return (
        f"Some paths in {plural(len(docs), 'doc')} that git does not have, such as {min(docs)},"
        " could not be proved stale: nothing says when they were written."
    )
