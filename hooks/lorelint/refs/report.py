"""Stale references as diagnostics."""

from collections.abc import Callable
from functools import lru_cache

from lorelint.diagnostic import Diagnostic
from lorelint.engine.ignore_comments import is_ignored
from lorelint.engine.run import Run
from lorelint.markdown.document import Document
from lorelint.refs.judging import Files, RuleSet
from lorelint.refs.verdict import HINT_GONE, HINT_MOVED, Judgement, Stale
from lorelint.refs.watched import Watched


def everything(run: Run) -> list[Diagnostic]:
    from lorelint.refs.recheck import judge_files
    from lorelint.refs.rules import obsolete

    project = run.project
    rules = RuleSet(project)
    watched = Watched(rules)

    def judge(files: Files) -> Judgement:
        purpose = "all" if files.keys() <= watched.files.keys() else "moved"
        return judge_files(rules, files, purpose, watched.context, keeps=not run.paths)

    found = report(run, rules, watched, judge, watched.files)
    heard = (
        stale
        for stale, diagnostic in found.items()
        if project.config.severity_of(diagnostic) != "off" and not is_ignored(project, diagnostic)
    )
    headings = {
        doc: Diagnostic("refs/obsolete", doc, None, message, obsolete.HINT, cause=f"obsolete:{doc}")
        for doc, message in obsolete.obsolete_among(rules, watched.files, heard).items()
    }
    # Under the doc's heading, each place still needs its own evidence.
    return [*headings.values()] + [
        each._replace(cause=headings[each.path].cause, brief="") if each.path in headings else each
        for each in found.values()
    ]


def report(
    run: Run, rules: RuleSet, watched: Watched, judge: Callable[[Files], Judgement], files: Files
) -> dict[Stale, Diagnostic]:
    """A doc that moved is checked with the link to it, so that one `--fix` mends both."""
    stale, notes = judge({path: names for path, names in files.items() if run.selects(path)})
    moved = {each.new_place for each in stale if each.new_place and each.doc in watched.instructions}
    linked = {each for each in moved - watched.files.keys() if watched.may_be_linked(each)}
    if selected := {each for each in linked if run.selects(each) and run.project.snapshot.is_file(each)}:
        more = judge(rules.files_among(selected))
        stale, notes = stale + more.stale, notes + more.notes
    for note in notes:
        run.note(note)
    return {
        each: _diagnostic(run, each, each.doc in watched.only_linked or each.doc in linked) for each in stale
    }


@lru_cache(1)
def _lines_of(text: str) -> Document:
    """Its frontmatter is left unread, which spares a run that judged nothing the YAML parser."""
    return Document("", text, has_frontmatter=False)


def _diagnostic(run: Run, stale: Stale, is_only_linked: bool) -> Diagnostic:
    document = _lines_of(run.project.reader.text(stale.doc) or "")
    reference = stale.reference
    # In a backlog or an index of decisions, a path in prose may tell of the past.
    edits = () if is_only_linked and reference.kind not in ("link", "url") else stale.edits(document)
    column = reference.start - document.line_starts[stale.line - 1]
    # A link's destination may be spelled with escapes.
    is_as_written = reference.text and document.lines[stale.line - 1].startswith(reference.text, column)
    return Diagnostic(
        stale.rule,
        stale.doc,
        stale.line,
        stale.message,
        HINT_GONE if stale.hint == HINT_MOVED and not edits else stale.hint,
        subject=reference.target or reference.text,
        severity="warning" if stale.is_doubtful or is_only_linked else None,
        edits=edits,
        columns=(column, column + len(reference.text)) if is_as_written else None,
        cause=stale.cause,
        brief=stale.brief,
    )
