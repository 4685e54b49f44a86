import argparse
import os
import sys

from lorelint.caps.render import BudgetView, render_json, render_text
from lorelint.cli.options import add_format, print_notes, typed_path, unreadable_notes
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside
from lorelint.knowledge.budget import agent_contexts
from lorelint.knowledge.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="also show what loads when an agent works on these"
    )
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    project = Project.on_disk(WorkTree(Repo()))
    named = list(dict.fromkeys(typed_path(project, path) for path in args.paths))
    paths = sorted({file for path in named for file in _files_at(project, path)})
    views = [BudgetView(project, context, paths) for context in agent_contexts(project)]
    missing = (path for path in named if not os.path.lexists(os.path.join(project.root, path)))
    notes = [
        *unreadable_notes(project),
        *(f"{path} does not exist; it was taken for a new file." for path in missing),
    ]
    shown = [path or "." for path in named]
    if args.format == "json":
        sys.stdout.write(render_json(views, shown, notes))
    else:
        sys.stdout.write(render_text(views, shown))
        print_notes(notes)
    return EXIT_INCOMPLETE if project.reader.unreadable else EXIT_OK


def _files_at(project: Project, path: str) -> list[str]:
    """A folder stands for all the files below it."""
    return [file for file in project.snapshot.entries if is_inside(file, path)] or [path]
