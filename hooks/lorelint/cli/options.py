"""Flags and messages that several commands share."""

import argparse
import sys
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

from lorelint.errors import UsageError
from lorelint.text import printable

if TYPE_CHECKING:
    from lorelint.knowledge.project import Project


def add_reference_date(parser: argparse.ArgumentParser) -> None:
    """Sets `args.today`."""
    parser.add_argument(
        "--reference-date",
        dest="today",
        type=_iso_date,
        default=date.today(),
        metavar="YYYY-MM-DD",
        help="take this as today's date",
    )


def add_format(parser: argparse.ArgumentParser, *formats: str) -> None:
    parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")


def typed_path(project: "Project", typed: str) -> str:
    """What a path that was typed in the current folder is called in the repo. It need not exist."""
    from lorelint.knowledge.folders import relative_to

    path = relative_to(project.root, typed)
    if path is None:
        raise UsageError(f"{typed} is outside the repo.")
    return path


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {printable(note)}", file=sys.stderr)


def is_confirmed(what: str) -> bool:
    if not sys.stdin or not sys.stdin.isatty():
        raise UsageError(
            "nothing was written: there is no terminal to ask on. Pass --yes to write without asking."
        )
    print(f"Write {what}? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def unreadable_notes(project: "Project") -> list[str]:
    outside = dict.fromkeys(project.layout.outside, "is behind a tracked symlink that leaves the repo")
    reasons = {**outside, **project.layout.refused, **project.reader.unreadable}
    return [f"{path} was not read: it {reason}." for path, reason in reasons.items()]


def _iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"`{text}` is not a date in the form YYYY-MM-DD") from None
