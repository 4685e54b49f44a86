"""The flags of the commands that ask a model for advice: `contradictions`, `research` and `verify`."""

import argparse

from lorelint.cli.model_options import add_model_options
from lorelint.cli.options import add_reference_date
from lorelint.contradictions.logs import Logs
from lorelint.engine.run import Run, pre_commit_range, run_since
from lorelint.errors import EXIT_OK, UsageError
from lorelint.git.repo import Repo
from lorelint.knowledge.folders import open_collections
from lorelint.text import printable


def add_advice_options(parser: argparse.ArgumentParser, default_tokens: int, report: str) -> None:
    """`report` is what the command calls one thing that it found."""
    parser.add_argument(
        "--max-tokens",
        type=positive,
        default=default_tokens,
        metavar="N",
        help="the most input that one run sends; default: %(default)s",
    )
    parser.add_argument("--include-ignored", action="store_true", help="send ignored and untracked docs too")
    parser.add_argument("--cache-dir", metavar="DIR", help="default: $LORELINT_CACHE_DIR, or inside .git")
    parser.add_argument("--strict", action="store_true", help=f"exit 1 if a {report} is open")
    add_model_options(parser)
    add_reference_date(parser)


def add_dismissal_options(parser: argparse.ArgumentParser, report: str) -> None:
    parser.add_argument("--dismiss", metavar="ID[,ID]", help=f"record that this {report} is wrong")
    parser.add_argument("--reason", metavar="TEXT", help="why, for --dismiss")


def chosen_change(args: argparse.Namespace) -> Run | None:
    """The change that `--base` names, or else the one that pre-commit does."""
    if args.base is not None:
        return run_since(Repo(), args.today, args.base)
    if refs := pre_commit_range():
        return run_since(Repo(), args.today, *refs)
    return None


def is_dismissal(args: argparse.Namespace) -> bool:
    return args.dismiss is not None or args.reason is not None


def dismiss(args: argparse.Namespace, folders: list[str], only_log: str | None = None) -> int:
    if not args.dismiss or not (args.reason or "").strip():
        raise UsageError("`--dismiss ID` and `--reason TEXT` go together, and neither may be empty")
    if args.dry_run or args.base is not None or args.format != "text":
        raise UsageError("`--dismiss` only appends to a log; leave out `--dry-run`, `--base` and `--format`")
    logs = Logs(*open_collections(folders), only_log)
    for written in args.dismiss.split(","):
        name = written.strip("` ").lower()
        log, is_new = logs.dismiss(name, args.reason, args.today)
        print(printable(f"{name} is {'now' if is_new else 'already'} dismissed in {log}."))
    return EXIT_OK


def positive(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or not int(digits):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(digits)
