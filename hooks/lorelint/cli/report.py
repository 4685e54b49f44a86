import argparse

from lorelint.cli.options import add_reference_date, print_notes, unreadable_notes
from lorelint.engine.run import run_on_all
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK
from lorelint.git.repo import Repo
from lorelint.report.destination import destination
from lorelint.report.health import examine
from lorelint.report.render import render_page
from lorelint.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", metavar="FILE", default="lorelint-report.html", help="default: %(default)s"
    )
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    checked = run_on_all(Repo(), args.today)
    project = checked.project
    path = destination(project, args.output)
    health = examine(checked)
    health = health._replace(notes=list(dict.fromkeys([*unreadable_notes(project), *health.notes])))
    with project.locked():
        project.write(path, render_page(health))
    print(printable(f"Wrote {args.output}."))
    print_notes(health.notes)
    return EXIT_INCOMPLETE if health.is_incomplete else EXIT_OK
