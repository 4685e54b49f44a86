"""The steps of a harvest and their flags. `harvest_steps` carries them out."""

import argparse
import re

from lorelint.cli.model_options import add_model_options
from lorelint.cli.options import add_reference_date
from lorelint.errors import UsageError
from lorelint.harvest.findings_format import share
from lorelint.harvest.vocabulary import CATEGORIES, GATES, SCOPES, category_named
from lorelint.text import one_line

_NAME_HELP = "an entry's title or id, or its file's name"


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    for name, add_flags, summary in (
        ("run", _run, "Do a whole harvest, and stop once for your review"),
        ("extract", _extract, "Ask a model for the lessons in a folder, which are called findings"),
        ("classify", _add_file, "Give each finding a category, and compare it with what you have"),
        ("review", _review, "List the findings; remove, reclassify or merge some"),
        ("gate", _gate, "Put the findings through eight quality tests, the gates"),
        ("override", _override, "Overrule a gate that blocked a finding"),
        ("integrate", _integrate, "Write the findings that passed into this repo"),
        ("promote", _promote, "Raise an entry's maturity by one level"),
        ("demote", _demote, "Lower an entry's maturity by one level"),
    ):
        add_flags(steps.add_parser(name, help=summary, description=summary + ".", allow_abbrev=False))


def run(args: argparse.Namespace) -> int:
    from lorelint.cli.harvest_steps import STEPS

    if args.step == "review":
        args.reclassify = [*map(_reclassification, args.reclassify)]
    return STEPS[args.step](args)


def _run(parser: argparse.ArgumentParser) -> None:
    _extract(parser)
    parser.add_argument(
        "--yes", action="store_true", help="place what passes the gates, with no stop for review"
    )
    _add_memory_record(parser)


def _extract(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="PATH", help="the folder to read")
    parser.add_argument("--only", type=_scopes, action="extend", metavar="SCOPE,…", help=", ".join(SCOPES))
    parser.add_argument(
        "--max-tokens", type=int, default=70_000, metavar="N", help="to send in all; default: %(default)s"
    )
    _add_file(parser)
    add_reference_date(parser)
    add_model_options(parser)


def _review(parser: argparse.ArgumentParser) -> None:
    for flag, summary in {
        "--remove": "drop these findings",
        "--merge": "merge these findings into the first; with one number, accept its merge proposal",
        "--variant": "accept these merge proposals as variants below the existing entries",
        "--keep": "turn these merge proposals down, or bring back what was removed or judged a repeat",
        "--show": "print these findings whole, as they would be placed",
    }.items():
        parser.add_argument(
            flag, type=_numbers, nargs="+", action="append", default=[], metavar="N", help=summary
        )
    parser.add_argument(
        "--reclassify",
        nargs=2,
        action="append",
        default=[],
        metavar=("N", "CATEGORY"),
        help=", ".join(CATEGORIES),
    )
    _add_file(parser)


def _gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interactive", action="store_true", help="judge G3, G4 and G8 yourself")
    _add_file(parser)
    add_model_options(parser)


def _override(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("number", type=_number, metavar="N", help="a blocked finding")
    parser.add_argument(
        "gates", type=_gates, nargs="+", metavar="GATE", help="gates it fails; never G6 or G8"
    )
    parser.add_argument("--reason", type=_some_words, required=True, metavar="TEXT", help="kept on its card")
    _add_file(parser)
    add_reference_date(parser)


def _integrate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would be placed, and write nothing")
    _add_memory_record(parser)
    _add_file(parser)
    add_reference_date(parser)


def _promote(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=_NAME_HELP)
    parser.add_argument("--used-in", action="append", default=[], metavar="PROJECT,…", help="more projects")
    parser.add_argument("--evidence", type=_some_words, metavar="TEXT", help="for beta: how one used it")
    stable = parser.add_argument_group("for stable, at least one of")
    stable.add_argument("--score", type=float, metavar="SCORE", help="a review's score, from 7 to 10")
    stable.add_argument("--test-case", metavar="PATH", help="a file in a references/ or examples/ folder")
    stable.add_argument(
        "--reviewer", type=_some_words, metavar="NAME", help="a second person who approved it"
    )
    add_reference_date(parser)


def _demote(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=_NAME_HELP)
    parser.add_argument("--reason", type=_some_words, required=True, metavar="TEXT", help="what went wrong")
    add_reference_date(parser)


def _add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", metavar="FILE", help="the findings file; default: the only one there is")


def _add_memory_record(parser: argparse.ArgumentParser) -> None:
    memory = parser.add_argument_group("memory record")
    memory.add_argument("--domain", metavar="TEXT", help="the project's field")
    memory.add_argument(
        "--reward", type=_share, metavar="SHARE", help="how good the harvest was, from 0 to 1"
    )
    memory.add_argument("--reward-label", metavar="TEXT", help="the same in a word")


def _reclassification(words: list[str]) -> tuple[int, str]:
    if not (category := category_named(words[1])):
        raise UsageError(f"there is no category `{words[1]}`. Choose from {', '.join(CATEGORIES)}.")
    try:
        return _number(words[0]), category
    except argparse.ArgumentTypeError as error:
        raise UsageError(str(error)) from None


def _numbers(text: str) -> list[int]:
    if not re.fullmatch(r"#?[0-9]{1,9}(?:, ?#?[0-9]{1,9})*", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a finding's number")
    return [int(number) for number in re.findall("[0-9]+", text)]


def _number(text: str) -> int:
    if len(numbers := _numbers(text)) > 1:
        raise argparse.ArgumentTypeError(f"name one finding, not `{text}`")
    return numbers[0]


def _some_words(text: str) -> str:
    if not re.search(r"\w", text):
        raise argparse.ArgumentTypeError("it cannot be empty")
    return one_line(text)


def _scopes(text: str) -> list[str]:
    scopes = [scope.strip().lower() for scope in text.split(",")]
    if unknown := [scope for scope in scopes if scope not in SCOPES]:
        raise argparse.ArgumentTypeError(
            f"there is no scope `{unknown[0]}`. Choose from {', '.join(SCOPES)}."
        )
    return scopes


def _gates(text: str) -> list[str]:
    gates = [gate.strip() for gate in text.upper().strip(",").split(",")]
    if unknown := [gate for gate in gates if gate not in GATES]:
        raise argparse.ArgumentTypeError(f"there is no gate `{unknown[0]}`. They are G1 to G8.")
    return gates


def _share(text: str) -> float:
    try:
        return share(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
