import argparse
import os

from lorelint.cli.harvest_options import show, some_words
from lorelint.cli.options import add_reference_date
from lorelint.errors import EXIT_OK
from lorelint.harvest import render as output
from lorelint.harvest.promotion import Evidence, promote
from lorelint.harvest.workspace import locked_project
from lorelint.knowledge.folders import relative_to


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a card's title, or its file's name")
    parser.add_argument("--used-in", action="append", default=[], metavar="PROJECT,…", help="more projects")
    parser.add_argument("--evidence", type=some_words, metavar="TEXT", help="for beta: how one used it")
    stable = parser.add_argument_group("for stable, at least one of")
    stable.add_argument("--score", type=float, metavar="SCORE", help="a /bto-test score of 7 or more")
    stable.add_argument("--test-case", metavar="PATH", help="a file in a references/ or examples/ folder")
    stable.add_argument("--reviewer", type=some_words, metavar="NAME", help="a second person who approved it")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    with locked_project() as project:
        evidence = _evidence(args, project.root)
        show(output.moved(promote(project, args.name, evidence, args.today.isoformat())))
    return EXIT_OK


def _evidence(args: argparse.Namespace, root: str) -> Evidence:
    test_case = args.test_case
    if test_case and os.path.isfile(test_case):
        test_case = relative_to(root, test_case) or test_case
    signals = {"score": args.score, "test case": test_case, "reviewer": args.reviewer}
    validations = [f"{kind} {value}" for kind, value in signals.items() if value is not None]
    names = [name for word in args.used_in for name in word.split(",")]
    return Evidence(names, args.evidence or "", validations)
