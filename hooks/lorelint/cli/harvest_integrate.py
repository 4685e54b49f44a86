import argparse

from lorelint.caps import limits as caps_limits
from lorelint.cli.harvest_options import add_file, show, show_next
from lorelint.cli.options import add_reference_date, print_notes, unreadable_notes
from lorelint.errors import EXIT_OK, EXIT_PROBLEMS
from lorelint.harvest import render as output
from lorelint.harvest.advice import next_step
from lorelint.harvest.findings_fields import share
from lorelint.harvest.integrate import integrate
from lorelint.harvest.tally import waiting
from lorelint.harvest.workspace import locate, locked_project

_SUPPLIED = ("domain", "reward", "reward_label")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would be placed, and write nothing")
    memory = parser.add_argument_group("memory record")
    memory.add_argument("--domain", metavar="TEXT", help="the project's field")
    memory.add_argument(
        "--reward", type=_share, metavar="SHARE", help="how good the harvest was, from 0 to 1"
    )
    memory.add_argument("--reward-label", metavar="TEXT", help="the same in a word")
    add_file(parser)
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    supplied = {key: value for key in _SUPPLIED if (value := getattr(args, key)) is not None}
    with locked_project() as project:
        path = locate(project, args.file)
        result = integrate(project, path, caps_limits.exceeded, args.today, supplied, args.dry_run)
    show(output.integrated(result, args.dry_run), result.warnings)
    print_notes(unreadable_notes(project))
    if waiting(result.session):
        step = next_step(result.session, project.config.harvest)
        # A collision or a cap would only hold the finding again.
        show_next(project, result.session, "review" if step == "integrate" else step, args)
    elif args.dry_run:
        show_next(project, result.session, "integrate", args)
    elif result.session.having("integrated"):
        show(["Next: commit the cards. Once another project uses one, `lorelint harvest promote NAME`."])
    else:
        show(["Next: commit the report. There was no card to place."])
    return EXIT_PROBLEMS if waiting(result.session) else EXIT_OK


def _share(text: str) -> float:
    try:
        return share(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
