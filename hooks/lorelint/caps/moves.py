"""Moves that git does not call renames, as when CLAUDE.md becomes AGENTS.md and leaves a link behind."""

from lorelint.caps.limits import exceeded
from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Parent, Run
from lorelint.markdown.document import SAME_DOC_SHARE


def without_moved(run: Run, introduced: list[Diagnostic]) -> list[Diagnostic]:
    """Text that was already over its cap under another name may stay so."""
    remaining = list(introduced)
    for parent in run.parents if introduced else ():
        for old in _resolved(run, parent):
            # One old file excuses one new file, not every copy of it.
            if new := next((each for each in remaining if _has_moved(run, parent, old, each)), None):
                remaining.remove(new)
    return remaining


def _resolved(run: Run, parent: Parent) -> list[Diagnostic]:
    before = [each for each in exceeded(parent.project) if each.path not in parent.renames]
    still_over = {each.identity for each in exceeded(run.project)} if before else set()
    return [each for each in before if each.identity not in still_over]


def _has_moved(run: Run, parent: Parent, old: Diagnostic, new: Diagnostic) -> bool:
    if (old.rule, old.subject) != (new.rule, new.subject) or new.size > old.size:
        return False
    before, now = parent.project.document(old.path), run.project.document(new.path)
    return bool(before and now and now.share_of(before) >= SAME_DOC_SHARE)
