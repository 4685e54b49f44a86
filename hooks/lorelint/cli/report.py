import argparse
import os
import sys
from pathlib import Path

from lorelint.cli.options import add_reference_date, print_notes, unreadable_notes
from lorelint.engine.run import run_on_all
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, UsageError
from lorelint.git.repo import Repo
from lorelint.knowledge.project import Project
from lorelint.report.health import examine
from lorelint.report.render import render_page
from lorelint.report.sources import SourceLines
from lorelint.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", metavar="FILE", default="lorelint-report.html", help="- for stdout; default: %(default)s"
    )
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    checked = run_on_all(Repo(), args.today)
    project = checked.project
    path = None if args.output == "-" else _destination(project, args.output)
    health = examine(checked)
    health = health._replace(notes=list(dict.fromkeys([*unreadable_notes(project), *health.notes])))
    page = render_page(health, SourceLines(project))
    if path is None:
        sys.stdout.write(page)
    else:
        with project.locked():
            project.write(path, page)
        print(printable(f"Wrote {args.output}."))
    print_notes(health.notes)
    return EXIT_INCOMPLETE if health.is_incomplete else EXIT_OK


def _destination(project: Project, output: str) -> str:
    """`output` as `Project.write` takes it: from the root if it is in the repo, so that guards apply."""
    path = Path(os.path.abspath(output))
    is_page = Path(os.path.realpath(path)).suffix.lower() in (".html", ".htm")
    if path.exists() and not (path.is_file() and (is_page or not path.stat().st_size)):
        raise UsageError(f"will not write over {output}: it is not an .html file")
    return path.relative_to(project.root).as_posix() if path.is_relative_to(project.root) else str(path)
