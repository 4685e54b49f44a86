import argparse
import sys

from lorelint.caps.render import render_json, render_text
from lorelint.cli.options import add_format, print_notes, unreadable_notes
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.budget import budgets
from lorelint.knowledge.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    project = Project.on_disk(WorkTree(Repo()))
    found = budgets(project)
    notes = unreadable_notes(project)
    if args.format == "json":
        sys.stdout.write(render_json(found, notes))
    else:
        sys.stdout.write(render_text(found))
        print_notes(notes)
    return EXIT_INCOMPLETE if project.reader.unreadable else EXIT_OK
