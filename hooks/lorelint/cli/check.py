import argparse
import io
import os
import sys
from typing import TYPE_CHECKING

from lorelint.catalogue import CHECK_NAMES
from lorelint.cli.options import add_format, add_reference_date, print_notes
from lorelint.errors import EXIT_OK, IncompleteError, UsageError
from lorelint.git.log import start_reading_staged
from lorelint.git.repo import Repo
from lorelint.text import did_you_mean

if TYPE_CHECKING:
    from lorelint.engine.checks import Result
    from lorelint.engine.run import Run

_EXIT_HOOK_PROBLEMS = 2


def configure(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(CHECK_NAMES)
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="CHECK|PATH",
        help=f"checks to run ({names}), and files or folders to report on; default: all",
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--staged", action="store_true", help="what the staged change introduces or worsens")
    scope.add_argument("--base", metavar="REF", help="the same for your commits since they left REF")
    scope.add_argument("--all", action="store_true", help="everything in the working tree")
    scope.add_argument("--agent-hook", action="store_true", help="the file that Claude Code has just edited")
    parser.add_argument("--no-baseline", action="store_true", help="show the problems in the baseline too")
    parser.add_argument("--write-index", action="store_true", help="regenerate an outdated INDEX.md")
    parser.add_argument("--fix", action="store_true", help="repair references, and an outdated INDEX.md")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    add_format(parser, "text", "json", "github", "gitlab", "sarif")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    checks = [each for each in args.targets if each in CHECK_NAMES]
    typed_paths = [each for each in args.targets if each not in CHECK_NAMES]
    if args.agent_hook:
        return _run_as_agent_hook(args, checks, typed_paths)
    checked = _choose_scope(args, Repo())
    from lorelint.engine.checks import run_checks

    checked.paths = tuple(path for typed in typed_paths for path in _repo_paths(checked, typed))
    checked.fix = args.fix
    checked.write_index = args.write_index or args.fix
    result = run_checks(checked, checks, use_baseline=not args.no_baseline)
    sys.stdout.write(_render(checked, result, args))
    return result.exit_code(args.strict)


def _run_as_agent_hook(args: argparse.Namespace, checks: list[str], typed_paths: list[str]) -> int:
    """Claude Code shows stderr to the agent on exit 2, and its first line to the user on exit 1."""
    from lorelint.engine.agent_hook import check_edit
    from lorelint.formats.text import render_for_agent

    if args.fix or args.write_index or args.format != "text":
        raise UsageError("--agent-hook only reports, in text: it takes no --fix, --write-index or --format")
    if typed_paths:
        raise UsageError(f"there is no check `{typed_paths[0]}`, and --agent-hook takes no path.")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")
    result = check_edit("" if sys.stdin.isatty() else sys.stdin.read(), checks, args.today)
    if result is None:
        return EXIT_OK
    # The agent is told to mend all that it is shown.
    if failing := [each for each in result.diagnostics if args.strict or each.severity == "error"]:
        sys.stderr.write(render_for_agent(result._replace(diagnostics=failing)))
        return _EXIT_HOOK_PROBLEMS
    if result.is_incomplete:
        raise IncompleteError("\n".join(dict.fromkeys([*result.failures, *result.notes])))
    return EXIT_OK


def _choose_scope(args: argparse.Namespace, repo: Repo) -> "Run":
    """With no flag: the staged change in a commit's hook, else pre-commit's range, else everything."""
    has_flag = args.staged or args.base is not None or args.all
    is_staged = args.staged if has_flag else bool(os.environ.get("GIT_INDEX_FILE"))
    if is_staged:
        start_reading_staged(repo)
    from lorelint.engine.run import pre_commit_range, run_on_all, run_on_staged, run_since

    if is_staged:
        return run_on_staged(repo, args.today)
    if args.base is not None:
        run = run_since(repo, args.today, args.base)
        run.seals_base = True
        return run
    refs = None if has_flag else pre_commit_range()
    return run_since(repo, args.today, *refs) if refs else run_on_all(repo, args.today)


def _repo_paths(checked: "Run", typed: str) -> list[str]:
    """What a typed path is called in the repo, and the file behind it if it is a symlink."""
    from lorelint.knowledge.folders import relative_to

    snapshot = checked.project.snapshot
    path = relative_to(snapshot.root, typed)
    if path is None:
        raise UsageError(f"{typed} is outside the repo.")
    is_in_git = path in snapshot.entries or path in snapshot.folders or path in checked.touched
    if is_in_git or os.path.lexists(typed):
        return [path, snapshot.resolve(path) or path]
    advice = did_you_mean(typed, CHECK_NAMES) or f" The checks are {', '.join(CHECK_NAMES)}."
    raise UsageError(f"there is no check `{typed}`, and no such file or folder.{advice}")


def _render(checked: "Run", result: "Result", args: argparse.Namespace) -> str:
    if args.format == "json":
        from lorelint.formats import json_format

        return json_format.render(result)
    if args.format == "github":
        from lorelint.formats import annotations

        return annotations.render(result)
    if args.format == "gitlab":
        from lorelint.formats import gitlab

        # The format has no place for them.
        print_notes(result.notes)
        return gitlab.render(result)
    if args.format == "sarif":
        from lorelint.formats import sarif

        return sarif.render(result, checked.project.reader.text)
    from lorelint.formats import text

    return text.render(result, [*args.targets, *(["--no-baseline"] if args.no_baseline else [])], args.strict)
