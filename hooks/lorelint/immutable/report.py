"""Words the immutable check's diagnostics and notes."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lorelint.config.settings import CONFIG_FILE, Config
from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.run import Run
from lorelint.globs import is_inside
from lorelint.immutable.seal import amended_paths, guarded_docs, may_have_past_edits, sealed_projects
from lorelint.knowledge.project import Project
from lorelint.text import plural

if TYPE_CHECKING:
    from lorelint.immutable.audit import Audit, Violation

AMEND_VARIABLE = "LORELINT_AMEND"
# From this many removals in one collection, one amendment is offered for them all.
_CLEAR_OUT = 4


def report(run: Run) -> Iterator[Diagnostic]:
    if run.scope == "all":
        _note_empty_collections(run)
    seals = sealed_projects(run)
    if not seals and run.scope == "all" and run.project.collections:
        run.note("immutable had nothing to compare: there are no commits yet.")
    reported: set[str] = set()
    for sealed in seals:
        found = [each for each in _against(run, sealed, sealed is seals[-1]) if each.path not in reported]
        reported.update(each.path for each in found)
        yield from found


def _against(run: Run, sealed: Project, is_last: bool) -> Iterator[Diagnostic]:
    # Most repos have nothing to guard. In a merge, the other side may have.
    if not (run.project.collections or run.parents[1:] or any(guarded_docs(sealed))):
        return
    from lorelint.immutable.audit import Audit

    audit = Audit(sealed, run.project, [parent.commit for parent in run.parents if parent.commit])
    violations = list(audit.violations())
    if run.scope == "all" and is_last:
        _note_coverage(run, audit, bool(violations))
    _note_lost_evidence(run, sealed, bool(violations))
    is_uncommitted = run.scope in ("staged", "edit")
    prepared = amended_paths(run.project.repo.prepared_message()) if violations and is_uncommitted else []
    renames = {old: new for parent in run.parents for old, new in parent.renames.items()}
    removals = Counter(each.doc.collection for each in violations if each.path is None)
    for violation in violations:
        doc = violation.doc
        is_clear_out = violation.path is None and removals[doc.collection] >= _CLEAR_OUT
        trailer = f"Lore-Amend: {(is_clear_out and doc.collection) or doc.path}: <reason>"
        diagnostic = _diagnostic(run, violation, renames.get(doc.path), trailer)
        severity = sealed.config.severity_of(diagnostic._replace(path=doc.path))
        if severity == "off":
            continue
        if any(is_inside(name, path) for name in (doc.path, diagnostic.path) for path in prepared):
            run.note(
                "Amending a sealed doc. Keep the Lore-Amend line that git has put in the commit message."
            )
        elif is_uncommitted and os.environ.get(AMEND_VARIABLE) == "1":
            run.note(f"Amending a sealed doc. Put this in the commit message: {trailer}")
        else:
            yield diagnostic._replace(severity=severity)


def _note_empty_collections(run: Run) -> None:
    """A mistyped folder would otherwise pass for a guarded one."""
    project = run.project
    in_use = {collection.path for collection in project.collections}
    for path in project.config.collections:
        if path not in Config().collections and project.snapshot.resolve(path) not in in_use:
            run.note(f"{CONFIG_FILE} names the collection {path}, but no such folder holds docs.")


def _note_lost_evidence(run: Run, sealed: Project, found_any: bool) -> None:
    for path in sealed.reader.unreadable:
        if run.concerns(path) and run.project.document(path):
            run.note(f"{path} was not compared: its sealed version cannot be read.")
    if found_any and run.scope in ("base", "all") and run.project.repo.is_shallow:
        run.note("The clone is shallow, so a Lore-Amend line in a commit that was cut off is not seen.")


def _note_coverage(run: Run, audit: "Audit", found_any: bool) -> None:
    sealed = audit.sealed
    if open_docs := sum(map(audit.is_open, audit.docs)):
        run.note(f"{plural(open_docs, 'source doc is', 'source docs are')} open, and so not sealed.")
    if not audit.docs and any(collection.policy != "off" for collection in run.project.collections):
        run.note("immutable had nothing to compare: the default branch has no source doc in its collections.")
    is_sealed_at_head = sealed.snapshot.commits == run.project.snapshot.commits
    if audit.docs and not found_any and is_sealed_at_head and may_have_past_edits(sealed, audit.docs):
        run.note(
            "Past commits were not checked for edits to sealed docs. "
            "To check those after COMMIT, run `lorelint check immutable --base COMMIT`."
        )


def _diagnostic(run: Run, violation: "Violation", moved_to: str | None, trailer: str) -> Diagnostic:
    doc, path, breach, _ = violation
    what = "sealed doc" if doc.collection else "append-only log"
    removal = "replaced by a symlink" if path else "deleted, or moved out of its collection"
    if not path and moved_to:
        removal = f"moved out of its place, to {moved_to}"
    message = {
        "edited": f"This {what} was changed here."
        if doc.collection
        else "Old text in this log was changed here.",
        "appended": f"Text was appended to this {what}.",
        "frontmatter": f"The `{breach.key}` of this {what} was changed.",
        "reopened": f"This {what} was reopened.",
        "removed": f"This {what} was {removal}.",
    }[breach.kind]
    rule = "edited" if breach.kind == "appended" else breach.kind
    related = (Place(doc.path),) if path and path != doc.path else ()
    hint = "\n".join(_remedies(run, violation, trailer))
    return Diagnostic(f"immutable/{rule}", path or doc.path, breach.line, message, hint, related)


def _remedies(run: Run, violation: "Violation", trailer: str) -> Iterator[str]:
    doc, _, breach, _ = violation
    yield _restoring(violation)
    if doc.collection and breach.kind == "removed":
        yield "Or supersede it: a doc with `status: superseded` on the default branch may be deleted."
    elif doc.policy == "decision":
        yield "Or add a section `## Amendment` at the end, or supersede it with a new record."
    elif doc.collection:
        yield "Or supersede it: write a new doc, and put `status: superseded` in this one's frontmatter."
    locally = "" if run.scope == "base" else f"commit with {AMEND_VARIABLE}=1, and "
    yield f"Or amend it on purpose: {locally}put this line in the commit message:"
    yield f"  {trailer}"
    if breach.kind == "appended":
        yield f"To allow follow-ups, land this in {CONFIG_FILE} on the default branch first:"
        yield f"  collections: {{{doc.collection}: {{policy: append-only}}}}"


def _restoring(violation: "Violation") -> str:
    doc, path, breach, commit = violation
    commit, sealed_path = commit[:12], shlex.quote(doc.path)
    restore = f"git restore --source={commit} --staged --worktree -- {sealed_path}"
    if breach.kind == "removed":
        return f"Restore it: {restore}"
    if path and path != doc.path:
        restore = f"git show {commit}:{sealed_path} > {shlex.quote(path)} && git add {shlex.quote(path)}"
    elif doc.policy == "append-only" and breach.kind == "edited":
        # Restoring the whole file would drop the new entries, in a merge the other side's.
        return f"Restore what this shows as removed: git diff {commit} -- {sealed_path}"
    return f"Restore it, which discards the edit: {restore}"
