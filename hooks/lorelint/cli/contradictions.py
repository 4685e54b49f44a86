import argparse
import os
import sys
from typing import get_args

from lorelint.cli.model_options import add_model_options, deferred_model
from lorelint.cli.options import add_format, add_reference_date, print_notes
from lorelint.contradictions import render as output
from lorelint.contradictions.corpus import Change
from lorelint.contradictions.logs import Logs
from lorelint.contradictions.options import DEFAULT_MAX_TOKENS, Method, Options
from lorelint.contradictions.run import find_contradictions
from lorelint.engine.run import run_since
from lorelint.errors import EXIT_OK, UsageError
from lorelint.git.repo import Repo
from lorelint.knowledge.folders import open_collections


def configure(parser: argparse.ArgumentParser) -> None:
    add_pass_options(parser)
    parser.add_argument("--base", metavar="REF", help="only what HEAD added since REF; writes no log")
    parser.add_argument(
        "--dry-run", action="store_true", help="show the calls and the best pairs; call nothing"
    )
    parser.add_argument("--dismiss", metavar="ID", help="record that this is no contradiction")
    parser.add_argument("--reason", metavar="TEXT", help="why, for --dismiss")
    add_format(parser, "text", "json", "github")


def add_pass_options(parser: argparse.ArgumentParser) -> None:
    """Those that `research` takes too."""
    parser.add_argument("folders", nargs="*", metavar="DIR", help="default: the collections and living docs")
    parser.add_argument(
        "--max-tokens",
        type=_positive,
        default=DEFAULT_MAX_TOKENS,
        metavar="N",
        help="the most input that one run sends; default: %(default)s",
    )
    parser.add_argument("--only", choices=get_args(Method), help="default: both")
    parser.add_argument("--include-ignored", action="store_true", help="send ignored and untracked docs too")
    parser.add_argument("--contradictions-dest", metavar="PATH", help="append to this log instead")
    parser.add_argument("--cache-dir", metavar="DIR", help="default: $LORELINT_CACHE_DIR, or inside .git")
    parser.add_argument("--strict", action="store_true", help="exit 1 if a contradiction is open")
    add_model_options(parser)
    add_reference_date(parser)


def pass_options(args: argparse.Namespace) -> Options:
    return Options(
        folders=args.folders,
        include_ignored=args.include_ignored,
        max_tokens=args.max_tokens,
        only=args.only,
        cache_dir=args.cache_dir,
        log_path=args.contradictions_dest,
        dry_run=args.dry_run,
    )


def run(args: argparse.Namespace) -> int:
    if args.dismiss is not None or args.reason is not None:
        return _dismiss(args)
    outcome = find_contradictions(deferred_model(args), pass_options(args), args.today, _change(args))
    if args.format == "json":
        sys.stdout.write(output.render_json(outcome))
    elif args.format == "github":
        sys.stdout.write(output.render_annotations(outcome, "error" if args.strict else "warning"))
    else:
        sys.stdout.write(output.render_text(outcome))
        print_notes(outcome.notes)
    return outcome.exit_code(args.strict)


def _change(args: argparse.Namespace) -> Change | None:
    base, head = args.base, "HEAD"
    if base is None:
        base, head = (
            os.environ.get("PRE_COMMIT_FROM_REF") or None,
            os.environ.get("PRE_COMMIT_TO_REF") or head,
        )
    if base is None:
        return None
    since = run_since(Repo(), args.today, base, head)
    return Change(since.parents[0].project, since.project)


def _dismiss(args: argparse.Namespace) -> int:
    if not args.dismiss or not (args.reason or "").strip():
        raise UsageError("`--dismiss ID` and `--reason TEXT` go together, and neither may be empty")
    if args.dry_run or args.base is not None or args.format != "text":
        raise UsageError("`--dismiss` only appends to a log; leave out `--dry-run`, `--base` and `--format`")
    name = args.dismiss.strip("` ").lower()
    logs = Logs(*open_collections(args.folders), args.contradictions_dest)
    log, is_new = logs.dismiss(name, args.reason, args.today)
    sys.stdout.write(output.render_lines([f"{name} is {'now' if is_new else 'already'} dismissed in {log}."]))
    return EXIT_OK


def _positive(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or not int(digits):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(digits)
