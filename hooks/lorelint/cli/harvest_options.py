"""Flags and messages that the steps of a harvest share."""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterable
from datetime import date, datetime

from lorelint.harvest.findings import Session
from lorelint.harvest.render import render
from lorelint.harvest.workspace import findings_files
from lorelint.knowledge.project import Project
from lorelint.text import one_line


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", metavar="FILE", help="the findings file; default: the only one there is")


def finding_numbers(text: str) -> list[int]:
    if not re.fullmatch(r"#?[0-9]{1,9}(?:, ?#?[0-9]{1,9})*", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a finding's number")
    return [int(number) for number in re.findall("[0-9]+", text)]


def finding_number(text: str) -> int:
    if len(numbers := finding_numbers(text)) > 1:
        raise argparse.ArgumentTypeError(f"name one finding, not `{text}`")
    return numbers[0]


def some_words(text: str) -> str:
    if not re.search(r"\w", text):
        raise argparse.ArgumentTypeError("it cannot be empty")
    return one_line(text)


def now_on(today: date) -> datetime:
    return datetime.combine(today, datetime.now().time().replace(microsecond=0)).astimezone()


def show(lines: Iterable[str], warnings: Iterable[str] = ()) -> None:
    sys.stdout.write(render(lines))
    sys.stdout.flush()
    sys.stderr.write(render(f"warning: {warning}" for warning in warnings))


def show_next(project: Project, session: Session, step: str, args: argparse.Namespace) -> None:
    named = args.file or (None if findings_files(project) == [session.path] else _from_here(project, session))
    show([f"Next: {shlex.join(['lorelint', 'harvest', step, *(['--file', named] if named else [])])}"])


def _from_here(project: Project, session: Session) -> str:
    return os.path.relpath(os.path.join(project.root, session.path))
