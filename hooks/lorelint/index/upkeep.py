"""Judges one collection's INDEX.md, and regenerates it when asked to."""

import os
import shlex
from collections.abc import Iterable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.index import listing
from lorelint.index.facts import facts_of
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.project import AbsentFileError
from lorelint.markdown.escape import unescape_markdown
from lorelint.text import one_line, plural

_EXAMPLES_SHOWN = 3


def check_collection(run: Run, collection: Collection) -> Iterator[Diagnostic]:
    project, path = run.project, collection.index_path
    if not project.snapshot.is_tracked(path) and project.repo.ignored([path]):
        return
    if listing.has_namesake(project, collection):
        if run.scope == "all":
            run.note(f"{path} is not kept: the folder has an index.md, which is the same name on macOS.")
        return
    _note_unread_dates(run, collection)
    text = project.reader.text(path)
    if project.snapshot.is_symlink(path) or (text and text.strip() and not listing.is_generated(text)):
        yield _foreign(collection)
    elif path in project.reader.unreadable:
        return
    elif mistakes := _new_mistakes(run, collection, text or ""):
        yield _outdated(run, collection, mistakes, exists=text is not None)
    elif run.scope == "all":
        yield from _aged(run, collection, text or "")


def _new_mistakes(run: Run, collection: Collection, text: str) -> dict[str, str]:
    """A change answers for the docs that it touches, and for the whole index if it touches that."""
    if run.concerns(collection.index_path):
        return listing.mistakes(run.project, collection, text, among=None)
    found = listing.mistakes(run.project, collection, text, run.touched)
    for parent in run.parents if found else ():
        before = next((each for each in parent.project.collections if each.path == collection.path), None)
        old = listing.mistakes(parent.project, before, text, run.touched) if before else {}
        found = {path: mistake for path, mistake in found.items() if old.get(path) != mistake}
    return found


def _outdated(run: Run, collection: Collection, mistakes: dict[str, str], exists: bool) -> Diagnostic:
    path = collection.index_path
    examples = [f"{collection.relative(doc)} {mistake}" for doc, mistake in mistakes.items()]
    more = f"; and {len(examples) - _EXAMPLES_SHOWN:,} more" if len(examples) > _EXAMPLES_SHOWN else ""
    message = f"Out of date: {'; '.join(examples[:_EXAMPLES_SHOWN])}{more}."
    diagnostic = Diagnostic(
        "index/outdated",
        path,
        None,
        message if exists else "This collection has no index.",
        size=len(mistakes),
    )
    if not run.write_index or run.project.config.severity_of(diagnostic) == "off":
        return diagnostic._replace(hint=f"Run `lorelint check index --all --write-index`. {_staging(path)}")
    from lorelint.index.page import is_foreign_on_disk, render_page
    from lorelint.index.scoring import score

    try:
        if is_foreign_on_disk(run.project, collection):
            return _foreign(collection)
    except AbsentFileError as error:
        return diagnostic._replace(hint=f"It was not regenerated: {error.reason}")
    if run.scope == "base" and run.project.snapshot.commits != (run.project.repo.head,):
        return diagnostic._replace(
            hint="Check that commit out, and run `lorelint check index --write-index`."
        )
    tracked = collection._replace(docs=tuple(filter(run.project.snapshot.is_tracked, collection.docs)))
    scores = score(run.project, tracked, run.today)
    for note in scores.notes if run.project.repo.is_shallow else ():
        run.note(note)
    run.project.write(path, render_page(run.project, scores))
    run.rewritten.append(path)
    return diagnostic._replace(hint=f"It has been regenerated. {_staging(path)}")


def _staging(path: str) -> str:
    quoted = shlex.quote(path)
    # `git commit PATH` builds its commit in a temporary index, and leaves out what else is staged.
    if os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-"):
        return f"Run `git add {quoted}`, and add it to the paths of your `git commit`."
    return f"Stage it: git add {quoted}"


def _aged(run: Run, collection: Collection, text: str) -> Iterator[Diagnostic]:
    if run.project.repo.is_shallow:
        run.note("The classes in INDEX.md were not rechecked: the clone is shallow.")
        return
    listed = {entry.path: entry for entry in listing.entries_in(text, collection)}
    collection = collection._replace(docs=tuple(sorted(listed)))
    count = _count_changed if listing.has_details(text) else _count_aged
    if changed := count(run, collection, listed):
        docs = plural(changed, "doc has", "docs have")
        message = f"{docs} changed class or details since this index was written."
        hint = f"Run `lorelint index {shlex.quote(collection.path)}` when it suits you."
        yield Diagnostic("index/aged", collection.index_path, None, message, hint)


def _count_changed(run: Run, collection: Collection, listed: dict[str, listing.IndexEntry]) -> int:
    from lorelint.index.page import details_of
    from lorelint.index.scoring import score

    def unformatted(details: Iterable[str]) -> str:
        """As one text, since a tag or a path may itself hold the separator."""
        return one_line(unescape_markdown(listing.SEPARATOR.join(details)))

    return sum(
        listed[doc.path].status != doc.status
        or unformatted(listed[doc.path].details) != unformatted(details_of(doc, collection))
        for doc in score(run.project, collection, run.today).docs
    )


def _count_aged(run: Run, collection: Collection, listed: dict[str, listing.IndexEntry]) -> int:
    """An index in the first format judged references by another rule, so only time can outdate it."""
    from lorelint.index.scoring import by_age, score

    rank = list(listing.HEADINGS).index
    return sum(
        rank(by_age(doc, run.project.config.index)[0]) > rank(listed[doc.path].status or "current")
        for doc in score(run.project, collection, run.today, with_history=False).docs
        if not doc.is_decision
    )


def _foreign(collection: Collection) -> Diagnostic:
    message = "This index was not generated by lorelint, so it is not kept up to date."
    folder = shlex.quote(collection.path)
    hint = f"`lorelint index --force {folder}` replaces it. To keep it, turn this rule off."
    return Diagnostic("index/foreign", collection.index_path, None, message, hint)


def _note_unread_dates(run: Run, collection: Collection) -> None:
    for doc in filter(run.concerns, collection.docs):
        if (facts := facts_of(run.project, doc)) and facts.date_problem:
            run.note(f"{doc}: the date {facts.date_problem}.")
