"""Source docs are not rewritten once they are on the default branch."""

from collections.abc import Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.git.blobs import MissingObjectError
from lorelint.knowledge.reader import is_markdown


def check(run: Run) -> Iterator[Diagnostic]:
    # Which folders are sealed is for the sealed side to say, so any Markdown that was there before may be.
    changes = (change for parent in run.parents for change in parent.changes)
    if run.scope == "all" or any(is_markdown(each.old_path or each.new_path or "") for each in changes):
        from lorelint.immutable.report import report

        try:
            yield from report(run)
        except MissingObjectError:
            # As in a shallow clone: CI must not pass unchecked, and a commit must not wait for the network.
            say = run.give_up if run.scope in ("base", "all") else run.note
            say("Sealed docs were not compared: this clone lacks the folders of the commit that sealed them.")
