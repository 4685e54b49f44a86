"""The summary lines of `lorelint research`, in research-curate's form."""

import posixpath

from lorelint.contradictions.run import PassResult
from lorelint.index.render import summary_line
from lorelint.research.run import Researched
from lorelint.text import printable


def summary_lines(researched: Researched) -> list[str]:
    """Two for each collection, and one for any other log that grew. A dry run has only the index's."""
    outcome = researched.outcome
    if outcome is None or outcome.options.dry_run:
        return list(map(summary_line, researched.indexes))
    lines = []
    others = dict(outcome.appended)
    for index in researched.indexes:
        collection, chosen = index.scores.collection, outcome.options.log_path
        appended = others.pop(chosen or collection.log_path, 0)
        lines += [
            summary_line(index),
            _line(outcome, collection.path, appended, chosen or collection.log_path),
        ]
    return lines + [_line(outcome, posixpath.dirname(log), count, log) for log, count in others.items()]


def _line(outcome: PassResult, folder: str, appended: int, log: str) -> str:
    clusters = outcome.clusters_by_collection.get(folder, 0)
    return printable(f"{folder or '.'}: contradictions clusters={clusters} appended={appended} → {log}")
