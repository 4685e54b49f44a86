"""Words the immutable check's diagnostics and notes."""

import os
import shlex
from collections.abc import Iterator

from lorelint.checks.run import Run
from lorelint.checks.seal_point import sealed_project
from lorelint.config.settings import CONFIG_FILE
from lorelint.diagnostic import Diagnostic, Place
from lorelint.immutable.audit import Audit, Violation
from lorelint.text import plural

AMEND_VARIABLE = "LORELINT_AMEND"


def report(run: Run) -> Iterator[Diagnostic]:
    sealed = sealed_project(run)
    if sealed is None:
        if run.scope == "all" and run.project.collections:
            run.note("immutable had nothing to compare: there are no commits yet.")
        return
    audit = Audit(sealed, run.project, [parent.commit for parent in run.parents if parent.commit])
    violations = list(audit.violations())
    if run.scope == "all":
        _note_coverage(run, audit, bool(violations))
    if violations and run.scope != "staged" and run.project.repo.is_shallow:
        run.note("The clone is shallow, so a Lore-Amend line in a commit that was cut off is not seen.")
    for violation in violations:
        diagnostic = _diagnostic(run, violation)
        severity = sealed.config.severity_of(diagnostic._replace(path=violation.doc.path))
        if severity == "off":
            continue
        if run.scope == "staged" and os.environ.get(AMEND_VARIABLE) == "1":
            run.note(f"Amending a sealed doc. Put this in the commit message: {_trailer(violation)}")
        else:
            yield diagnostic._replace(severity=severity)


def _note_coverage(run: Run, audit: Audit, found_any: bool) -> None:
    sealed = audit.sealed
    if open_docs := sum(map(audit.is_open, audit.docs)):
        run.note(f"{plural(open_docs, 'source doc is', 'source docs are')} open, and so not sealed.")
    if not audit.docs and any(collection.policy != "off" for collection in run.project.collections):
        run.note("immutable had nothing to compare: no source doc is on the default branch.")
    elif audit.docs and not found_any and sealed.snapshot.commits == run.project.snapshot.commits:
        run.note(
            "immutable had nothing to compare but uncommitted edits, as HEAD is the seal point. "
            "`--base REF` checks the commits since REF."
        )


def _diagnostic(run: Run, violation: Violation) -> Diagnostic:
    doc, path, breach, _ = violation
    renames = {old: new for parent in run.parents for old, new in parent.renames.items()}
    what = "sealed doc" if doc.collection else "append-only log"
    removal = "replaced by a symlink" if path else "deleted, or moved out of its collection"
    if not path and doc.path in renames:
        removal = f"moved out of its place, to {renames[doc.path]}"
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
    hint = "\n".join(_remedies(run, violation))
    return Diagnostic(f"immutable/{rule}", path or doc.path, breach.line, message, hint, related)


def _remedies(run: Run, violation: Violation) -> Iterator[str]:
    doc, path, breach, commit = violation
    if path and path != doc.path:
        yield f"Restore it: git show {shlex.quote(f'{commit[:12]}:{doc.path}')} > {shlex.quote(path)}"
    elif doc.collection or breach.kind == "removed":
        yield f"Restore it: git restore --source={commit[:12]} --staged --worktree -- {shlex.quote(doc.path)}"
    else:
        yield f"Put back what this shows as removed: git diff {commit[:12]} -- {shlex.quote(doc.path)}"
    if doc.collection and breach.kind == "removed":
        yield "Or supersede it: a doc with `status: superseded` on the default branch may be deleted."
    elif doc.collection:
        yield "Or supersede it: write a new doc, and set `status: superseded` in this one."
    locally = "" if run.scope == "base" else f"commit with {AMEND_VARIABLE}=1, and "
    yield f"Or amend it on purpose: {locally}put this line in the commit message:"
    yield f"  {_trailer(violation)}"
    if breach.kind == "appended":
        yield f"To allow follow-ups, land this in {CONFIG_FILE} on the default branch first:"
        yield f"  collections: {{{doc.collection}: {{policy: append-only}}}}"


def _trailer(violation: Violation) -> str:
    return f"Lore-Amend: {violation.doc.path}: <reason>"
