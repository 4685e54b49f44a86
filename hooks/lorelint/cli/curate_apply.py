"""`curate --apply`: show the diff, ask, write."""

import argparse
import posixpath
import sys

from lorelint.cli.options import print_notes
from lorelint.curate.agents import Roster
from lorelint.curate.learnings import Curation
from lorelint.curate.render_checklist import render_checklist
from lorelint.curate.render_diff import render_diff
from lorelint.curate.report import Report, Write
from lorelint.curate.writes import apply, planned_writes
from lorelint.errors import UnreadableError, UsageError
from lorelint.text import printable


def write_back(
    args: argparse.Namespace, roster: Roster, report: Report, curation: Curation | None
) -> list[str]:
    writes = planned_writes(roster.project, curation) if curation else _checklist(roster, report)
    if not writes:
        print("Nothing to change.", file=sys.stderr)
        return []
    print(
        "\n" + render_diff(writes), file=sys.stdout if args.format == "markdown" else sys.stderr, flush=True
    )
    if curation and (dropped := curation.room.outline.dropped_headings(curation.room.placed)):
        print_notes([f"These headings go, unless you pass --keep-headings: {'; '.join(dropped)}."])
    paths = [write.path for write in writes]
    if not args.yes and not _is_confirmed(printable(" and ".join(paths))):
        print("Nothing was written.", file=sys.stderr)
        return []
    apply(roster.project, writes, appended=curation.agent.archive if curation else "")
    print(f"Wrote {printable(' and '.join(paths))}.", file=sys.stderr)
    return paths


def _checklist(roster: Roster, report: Report) -> list[Write]:
    path = posixpath.join(roster.memory_folder, "scratch/rules-review.md")
    try:
        before = roster.project.read_from_disk(path)
    except UnreadableError as error:
        raise UnreadableError(f"{path} {error}") from None
    after = render_checklist(report, before)
    return [Write(path, before, after)] if report.items and after != before else []


def _is_confirmed(what: str) -> bool:
    if not sys.stdin or not sys.stdin.isatty():
        raise UsageError(
            "nothing was written: there is no terminal to ask on. Pass --yes to write without asking."
        )
    print(f"Write {what}? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
