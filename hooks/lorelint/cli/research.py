import argparse
import sys

from lorelint.cli import index
from lorelint.cli.contradictions import add_pass_options, pass_options
from lorelint.cli.model_options import deferred_model
from lorelint.cli.options import print_notes, unreadable_notes
from lorelint.contradictions.render import render_text
from lorelint.formats.text import render_lines
from lorelint.research.render import summary_lines
from lorelint.research.run import research


def configure(parser: argparse.ArgumentParser) -> None:
    add_pass_options(parser)
    parser.add_argument("--skip-contradictions", action="store_true", help="only refresh the indexes")
    parser.add_argument("--dry-run", action="store_true", help="index to a temporary folder; call nothing")
    parser.add_argument("--force", action="store_true", help="replace an INDEX.md that was not generated")
    parser.add_argument("--git-dir", metavar="DIR", help="the working tree in which references resolve")


def run(args: argparse.Namespace) -> int:
    model = None if args.skip_contradictions else deferred_model(args)
    done = research(model, pass_options(args)._replace(git_dir=args.git_dir), args.today, args.force)
    # Scripts read the summary lines, so all else goes to stderr.
    sys.stdout.write(render_lines(summary_lines(done)))
    sys.stdout.flush()
    index.finish(done.project, [each.scores.collection for each in done.indexes], done.indexes)
    if done.outcome:
        said = unreadable_notes(done.project)
        print_notes(note for note in done.outcome.notes if note not in said)
        sys.stderr.write(render_text(done.outcome))
    return done.exit_code(args.strict)
