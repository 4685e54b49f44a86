import argparse
import sys

from lorelint.cli.options import add_format, add_reference_date
from lorelint.engine.checks import CHECKS, Result, run_checks
from lorelint.engine.run import Run, run_for_environment, run_on_all, run_on_staged, run_since
from lorelint.git.repo import Repo
from lorelint.text import did_you_mean


def configure(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(CHECKS)
    parser.add_argument("checks", nargs="*", type=_check_name, metavar="CHECK", help=f"{names}; default: all")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--staged", action="store_true", help="what the staged change introduces or worsens")
    scope.add_argument("--base", metavar="REF", help="the same for HEAD, since its merge base with REF")
    scope.add_argument("--all", action="store_true", help="everything in the working tree")
    scope.add_argument("--agent-hook", action="store_true", help="the file that Claude Code has just edited")
    parser.add_argument("--no-baseline", action="store_true", help="show the problems in the baseline too")
    parser.add_argument("--write-index", action="store_true", help="regenerate an outdated INDEX.md")
    parser.add_argument("--fix", action="store_true", help="that, and repair references where git proves how")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    add_format(parser, "text", "json", "github", "sarif")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    if args.agent_hook:
        from lorelint.cli import agent_hook

        return agent_hook.run(args)
    checked = _choose_scope(args, Repo())
    checked.fix = args.fix
    checked.write_index = args.write_index or args.fix
    result = run_checks(checked, args.checks, use_baseline=not args.no_baseline)
    sys.stdout.write(_render(checked, result, args))
    return result.exit_code(args.strict)


def _choose_scope(args: argparse.Namespace, repo: Repo) -> Run:
    if args.staged:
        return run_on_staged(repo, args.today)
    if args.base is not None:
        return run_since(repo, args.today, args.base)
    return run_on_all(repo, args.today) if args.all else run_for_environment(repo, args.today)


def _render(checked: Run, result: Result, args: argparse.Namespace) -> str:
    if args.format == "json":
        from lorelint.formats import json_format

        return json_format.render(result)
    if args.format == "github":
        from lorelint.formats import annotations

        return annotations.render(result)
    if args.format == "sarif":
        from lorelint.formats import sarif

        return sarif.render(result, checked.project.reader.text)
    from lorelint.formats import text

    return text.render(result, [*args.checks, *["--no-baseline"] * args.no_baseline], args.strict)


def _check_name(name: str) -> str:
    if name not in CHECKS:
        advice = did_you_mean(name, CHECKS) or f" Choose from {', '.join(CHECKS)}."
        raise argparse.ArgumentTypeError(f"there is no check `{name}`.{advice}")
    return name
