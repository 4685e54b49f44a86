"""Reads as much history as the suspects need, and says what it could not date."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from lorelint.git.contents import read_object
from lorelint.git.history import Span, all_commits, commits_since, uncommitted_changes
from lorelint.git.log import CommitLog, FileChange
from lorelint.knowledge.citations import PathFinder
from lorelint.knowledge.project import Project
from lorelint.refs.judge import History
from lorelint.refs.mention import Mention, Sentence
from lorelint.refs.origins import Origin, Origins
from lorelint.refs.places import folders_above
from lorelint.refs.stated_origins import stated_origins
from lorelint.refs.timeline import Timeline
from lorelint.text import plural

# With many suspects and a short history, reading all of it first spares most of them their dating.
MANY_SUSPECTS = 200
_SHORT_HISTORY = 5000
_SHALLOW = (
    "The clone is shallow, so paths, lines, symbols and commands in older lines could not be proved stale."
    " Links and imports were checked. Run `git fetch --unshallow`."
)


def whole_log(project: Project, is_likely_needed: bool) -> Callable[[], CommitLog | None]:
    """All of a short history, when asked for. If that is likely, git reads it while we search the code."""
    read = partial(all_commits, project.repo, project.snapshot.commits, _SHORT_HISTORY)
    if not is_likely_needed or project.repo.is_shallow:
        return read
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1).submit(read).result


def read_history(
    project: Project, sentences: list[Sentence], span: Span | None, whole: Callable[[], CommitLog | None]
) -> tuple[History, list[str]]:
    """With notes."""
    if span:
        return _of_change(project, sentences, span), []
    snapshot = project.snapshot
    uncommitted = uncommitted_changes(snapshot)
    is_many = len(sentences) > MANY_SUSPECTS and not project.repo.is_shallow
    log = whole() if is_many else None
    tracked = [each for each in sentences if snapshot.is_tracked(each.mention.doc)]
    if log:
        tracked = _that_may_be_stale(tracked, _steps(uncommitted, log))
    found = Origins(snapshot, uncommitted).find(tracked, log)
    untracked = [each.mention for each in sentences if not snapshot.is_tracked(each.mention.doc)]
    origins = _certain(found) | stated_origins(project, untracked)
    commits = {origin.commit for origin in origins.values()}
    log = log or (commits_since(project.repo, snapshot.commits, sorted(commits)) if commits else {})
    undated = {each.doc for each in untracked if each not in origins and each.reference.kind == "path"}
    notes = [_SHALLOW] if found.keys() - origins.keys() else []
    notes += [_untracked_note(undated)] if undated else []
    return History(origins, Timeline(snapshot, _steps(uncommitted, log), log, commits)), notes


def _of_change(project: Project, sentences: list[Sentence], span: Span) -> History:
    found = Origins(project.snapshot, span.uncommitted).find(sentences)
    origins = _certain(found)
    cut_off = [each for each in sentences if each.mention in found and each.mention not in origins]
    origins.update(_in_parents(project, span, cut_off))
    commits = {origin.commit for origin in origins.values()}
    return History(origins, Timeline(project.snapshot, span.steps, span.commits, commits))


def _steps(uncommitted: list[FileChange], log: CommitLog) -> list[FileChange]:
    return [*uncommitted, *chain.from_iterable(log.values())]


def _certain(origins: dict[Mention, Origin]) -> dict[Mention, Origin]:
    return {mention: origin for mention, origin in origins.items() if not origin.is_cut_off}


def _that_may_be_stale(sentences: list[Sentence], steps: list[FileChange]) -> list[Sentence]:
    """A path cannot be, unless something that ends that way was once deleted or renamed."""
    files = {step.old_path for step in steps if step.old_path and step.old_path != step.new_path}
    left = PathFinder(files.union(*map(folders_above, files)))
    references = ((each, each.mention.reference) for each in sentences)
    return [each for each, it in references if it.kind != "path" or it.lines or left.find(it.target, "")]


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
