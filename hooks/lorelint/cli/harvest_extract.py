import argparse

from lorelint.cli.harvest_options import add_file, now_on, show, show_next
from lorelint.cli.model_options import add_model_options, open_model
from lorelint.cli.options import add_reference_date
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK
from lorelint.harvest import render as output
from lorelint.harvest.advice import next_step
from lorelint.harvest.lenses import SCOPES
from lorelint.harvest.workspace import locate, open_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="PATH", help="the folder to read")
    parser.add_argument("--only", type=_scopes, action="extend", metavar="SCOPE,…", help=", ".join(SCOPES))
    parser.add_argument(
        "--max-tokens", type=int, default=250_000, metavar="N", help="to send in all; default: %(default)s"
    )
    add_file(parser)
    add_reference_date(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    from lorelint.harvest.extract import Order, extract

    project = open_project()
    scopes = [] if "all" in (args.only or ()) else list(dict.fromkeys(args.only or ()))
    path = locate(project, args.file) if args.file else None
    order = Order(args.folder, scopes, args.max_tokens, now_on(args.today), path)
    result = extract(project, order, lambda: open_model(args))
    show(output.extracted(result))
    show_next(project, result.session, next_step(result.session, project.config.harvest), args)
    return EXIT_INCOMPLETE if result.failed else EXIT_OK


def _scopes(text: str) -> list[str]:
    scopes = [scope.strip().lower() for scope in text.split(",")]
    if unknown := [scope for scope in scopes if scope not in SCOPES]:
        raise argparse.ArgumentTypeError(
            f"there is no scope `{unknown[0]}`. Choose from {', '.join(SCOPES)}."
        )
    return scopes
