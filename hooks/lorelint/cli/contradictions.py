import argparse
import sys
from typing import get_args

from lorelint.cli.advice import (
    add_advice_options,
    add_dismissal_options,
    chosen_change,
    dismiss,
    is_dismissal,
    positive,
)
from lorelint.cli.model_options import deferred_model
from lorelint.cli.options import add_format, print_notes
from lorelint.contradictions import render as output
from lorelint.contradictions.corpus import Change
from lorelint.contradictions.options import (
    DEFAULT_CALL_TOKENS,
    DEFAULT_CALL_TOKENS_FOR_A_CHANGE,
    DEFAULT_MAX_TOKENS,
    Method,
    Options,
)
from lorelint.contradictions.run import find_contradictions


def configure(parser: argparse.ArgumentParser) -> None:
    add_pass_options(parser)
    parser.add_argument("--base", metavar="REF", help="only what HEAD added since REF; writes no log")
    parser.add_argument(
        "--dry-run", action="store_true", help="show the calls and the best pairs; call nothing"
    )
    add_dismissal_options(parser, "contradiction")
    add_format(parser, "text", "json", "github")


def add_pass_options(parser: argparse.ArgumentParser) -> None:
    """Those that `research` takes too."""
    parser.add_argument("folders", nargs="*", metavar="DIR", help="default: the collections and living docs")
    parser.add_argument("--only", choices=get_args(Method), help="default: all three")
    parser.add_argument(
        "--max-call-tokens",
        type=positive,
        metavar="N",
        help=f"the most of the living docs in one call; default: {DEFAULT_CALL_TOKENS}, "
        f"or {DEFAULT_CALL_TOKENS_FOR_A_CHANGE} for a change",
    )
    parser.add_argument("--contradictions-dest", metavar="PATH", help="append to this log instead")
    add_advice_options(parser, DEFAULT_MAX_TOKENS, "contradiction")


def pass_options(args: argparse.Namespace) -> Options:
    return Options(
        folders=args.folders,
        include_ignored=args.include_ignored,
        max_tokens=args.max_tokens,
        max_call_tokens=args.max_call_tokens,
        only=args.only,
        cache_dir=args.cache_dir,
        log_path=args.contradictions_dest,
        dry_run=args.dry_run,
    )


def run(args: argparse.Namespace) -> int:
    if is_dismissal(args):
        return dismiss(args, args.folders, args.contradictions_dest)
    model, since = deferred_model(args), chosen_change(args)
    change = Change(since.parents[0].project, since.project) if since else None
    outcome = find_contradictions(model, pass_options(args), args.today, change)
    if args.format == "json":
        sys.stdout.write(output.render_json(outcome))
    elif args.format == "github":
        sys.stdout.write(output.render_annotations(outcome, "error" if args.strict else "warning"))
    else:
        sys.stdout.write(output.render_text(outcome))
        print_notes(outcome.notes)
    return outcome.exit_code(args.strict)
