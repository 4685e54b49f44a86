import argparse

from lorelint.cli.harvest_options import add_file, finding_number, finding_numbers, show, show_next
from lorelint.errors import EXIT_OK, UsageError
from lorelint.harvest import render as output
from lorelint.harvest import review
from lorelint.harvest.advice import category_warnings, next_step
from lorelint.harvest.classify import compare_with_toolkit
from lorelint.harvest.findings import Session
from lorelint.harvest.vocabulary import CATEGORIES, category_named
from lorelint.harvest.workspace import editing, locate, open_project


def configure(parser: argparse.ArgumentParser) -> None:
    for flag, summary in {
        "--remove": "drop these findings",
        "--merge": "merge these findings into the first; with one number, accept its merge proposal",
        "--variant": "accept these merge proposals as variants below the existing entries",
        "--keep": "turn these merge proposals down, or bring these removed findings back",
    }.items():
        parser.add_argument(
            flag, type=finding_numbers, nargs="+", action="append", default=[], metavar="N", help=summary
        )
    parser.add_argument(
        "--reclassify",
        nargs=2,
        action="append",
        default=[],
        metavar=("N", "CATEGORY"),
        help=", ".join(CATEGORIES),
    )
    add_file(parser)


def run(args: argparse.Namespace) -> int:
    project = open_project()
    with editing(project, locate(project, args.file)) as session:
        before = _compared(session)
        _apply(session, args)
        changed = _compared(session) - before
        if numbers := {number for number, _, _ in changed}:
            compare_with_toolkit(project, session, [*map(session.numbered, sorted(numbers))])
    show(output.by_category(session), category_warnings(session))
    show_next(project, session, next_step(session, project.config.harvest), args)
    return EXIT_OK


def _compared(session: Session) -> set[tuple[int, str, str]]:
    """What the comparison with the toolkit depends on."""
    return {
        (each.number, each.category, each.digest)
        for each in session.having("classified", "approved", "blocked")
    }


def _apply(session: Session, args: argparse.Namespace) -> None:
    for number in _flat(*args.keep):
        review.keep(session.numbered(number))
    for number, category in map(_reclassification, args.reclassify):
        review.reclassify(session.numbered(number), category)
    for numbers in map(_flat, args.merge):
        if len(numbers) > 1:
            review.merge(session, numbers)
        else:
            review.accept(session.numbered(numbers[0]), "merge")
    for number in _flat(*args.variant):
        review.accept(session.numbered(number), "variant")
    for number in _flat(*args.remove):
        review.remove(session.numbered(number))


def _flat(*uses: list[list[int]]) -> list[int]:
    return [number for use in uses for word in use for number in word]


def _reclassification(words: list[str]) -> tuple[int, str]:
    try:
        if category := category_named(words[1]):
            return finding_number(words[0]), category
    except argparse.ArgumentTypeError as error:
        raise UsageError(str(error)) from None
    raise UsageError(f"there is no category `{words[1]}`. Choose from {', '.join(CATEGORIES)}.")
