"""`check --agent-hook`. Claude Code shows stderr to the agent on exit 2, and to the user on exit 1."""

import argparse
import io
import sys

from lorelint.cli.main import EXIT_HOOK_FAILED
from lorelint.cli.options import print_notes
from lorelint.engine.agent_hook import check_edit
from lorelint.errors import EXIT_OK, UsageError
from lorelint.formats.text import render_for_agent

_EXIT_HOOK_PROBLEMS = 2


def run(args: argparse.Namespace) -> int:
    if args.fix or args.write_index or args.format != "text":
        raise UsageError("--agent-hook only reports, in text: it takes no --fix, --write-index or --format")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")
    result = check_edit("" if sys.stdin.isatty() else sys.stdin.read(), args.checks, args.today)
    if result is None:
        return EXIT_OK
    # The agent is told to mend all that it is shown.
    if failing := [each for each in result.diagnostics if args.strict or each.severity == "error"]:
        sys.stderr.write(render_for_agent(result._replace(diagnostics=failing)))
        return _EXIT_HOOK_PROBLEMS
    if result.is_incomplete:
        print_notes(result.notes)
        return EXIT_HOOK_FAILED
    return EXIT_OK
