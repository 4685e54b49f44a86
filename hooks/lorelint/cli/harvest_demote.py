import argparse

from lorelint.cli.harvest_options import show, some_words
from lorelint.cli.options import add_reference_date
from lorelint.errors import EXIT_OK
from lorelint.harvest import render as output
from lorelint.harvest.promotion import demote
from lorelint.harvest.workspace import locked_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a card's title, or its file's name")
    parser.add_argument("--reason", type=some_words, required=True, metavar="TEXT", help="what went wrong")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    with locked_project() as project:
        show(output.moved(demote(project, args.name, args.reason, args.today.isoformat())))
    return EXIT_OK
