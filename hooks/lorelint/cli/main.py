"""Picks the command, and is the one place where failures become messages and exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from lorelint.errors import EXIT_INCOMPLETE, LorelintError
from lorelint.text import printable

# Each has a module in this package with `configure(parser)` and `run(args) -> int`. Only one is imported.
COMMANDS = {
    "check": "Find problems in CLAUDE.md, AGENTS.md and the other docs that agents read",
    "init": "Set lorelint up in this repo",
    "baseline": "Record today's problems, so that only new ones fail",
    "verify": "Ask a model whether the docs are true of the code",
    "contradictions": "Ask a model for contradictions between docs",
    "budget": "Show what each agent loads, always or for certain files",
    "split": "Move sections out of a doc that is too long",
    "curate": "Make room in an agent's own notes, or review the rule files",
    "index": "List research and plans in INDEX.md, by how far they can be trusted",
    "research": "Run index, then contradictions",
    "harvest": "Carry one project's lessons to the next",
    "report": "Write a health report as one HTML file",
}
_AGENT_HOOK = "--agent-hook"
_EXIT_HOOK_FAILED = 1
_EXIT_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    # There, exit 2 tells an agent that its edit is at fault, so no failure of ours may end in it.
    is_agent_hook = _AGENT_HOOK in argv
    try:
        code = _dispatch(argv)
        sys.stdout.flush()
    except SystemExit as stop:
        if is_agent_hook and stop.code:
            return _EXIT_HOOK_FAILED
        raise
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Keep Python from flushing into the pipe again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_INCOMPLETE
    except Exception as error:
        code = report_failure(error)
        return _EXIT_HOOK_FAILED if is_agent_hook else code
    return code


def report_failure(error: Exception) -> int:
    """The cause comes first, since Claude Code shows only the first line of a failed hook."""
    if not isinstance(error, LorelintError | OSError):
        import traceback

        print(f"lorelint: this is a bug in lorelint; the run did not finish: {error!r}", file=sys.stderr)
        traceback.print_exception(error)
        return EXIT_INCOMPLETE
    for line in str(error).split("\n"):
        print(f"lorelint: {printable(line)}", file=sys.stderr)
    return error.exit_code if isinstance(error, LorelintError) else EXIT_INCOMPLETE


def command_parser(name: str) -> argparse.ArgumentParser:
    # argparse makes a formatter for each flag, and one with no width imports shutil to find it.
    fixed_width = partial(argparse.HelpFormatter, width=80)
    parser = argparse.ArgumentParser(
        f"lorelint {name}", description=COMMANDS[name] + ".", formatter_class=fixed_width, allow_abbrev=False
    )
    import_module(f"lorelint.cli.{name}").configure(parser)
    parser.formatter_class = argparse.HelpFormatter
    return parser


def _dispatch(argv: Sequence[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _overview_parser().parse_args(argv)
    parser = command_parser(argv[0])
    if _AGENT_HOOK in argv:
        # Without the usage, which would be the only line shown.
        parser.usage = argparse.SUPPRESS
    args, left_over = parser.parse_known_args(argv[1:])
    if left_over:
        # Only there may a flag stand between two words of one list, as in `check refs --all docs`.
        parse = parser.parse_intermixed_args if argv[0] == "check" else parser.parse_args
        args = parse(argv[1:])
    return int(import_module(f"lorelint.cli.{argv[0]}").run(args))


def _overview_parser() -> argparse.ArgumentParser:
    from importlib.metadata import version

    description = "Keeps what coding agents are told short, true and consistent."
    parser = argparse.ArgumentParser("lorelint", description=description)
    parser.add_argument("--version", action="version", version=f"lorelint {version('lorelint')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
