import argparse
import sys

from lorelint.adoption.baseline import record, render_file, render_text
from lorelint.cli.options import add_reference_date, print_notes
from lorelint.engine.checks import BASELINE_FILE
from lorelint.engine.run import run_on_all
from lorelint.errors import EXIT_OK, EXIT_PROBLEMS
from lorelint.git.repo import Repo


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prune", action="store_true", help="drop what has been mended; accept nothing new")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    checked = run_on_all(Repo(), args.today)
    project = checked.project
    with project.locked():
        recording = record(checked, args.prune)
        has_file = bool(recording.entries) or BASELINE_FILE in project.snapshot.entries
        has_changed = has_file and project.write(BASELINE_FILE, render_file(recording))
    sys.stdout.write(render_text(recording, has_file, has_changed))
    print_notes(recording.notes)
    return EXIT_PROBLEMS if any(each.severity == "error" for each in recording.remaining) else EXIT_OK
