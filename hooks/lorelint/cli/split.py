import argparse
import os
import sys

from lorelint import files
from lorelint.cli.options import is_confirmed, print_notes, typed_path
from lorelint.errors import EXIT_OK, UsageError
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_prose
from lorelint.knowledge.writes import apply, render_diff
from lorelint.markdown.document import Document
from lorelint.split.destination import Destination
from lorelint.split.move import plan_move
from lorelint.split.proposals import Planner
from lorelint.split.render import render_plan
from lorelint.split.sections import find_section
from lorelint.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the doc that is too long")
    parser.add_argument("--section", metavar="HEADING", help="the section to move; default: propose some")
    parser.add_argument("--to", metavar="PATH", help="the new file")
    parser.add_argument(
        "--paths",
        nargs="+",
        action="extend",
        metavar="GLOB",
        help="make it a rule that loads with these files",
    )
    parser.add_argument("--apply", action="store_true", help="show the diff, ask, and write")
    parser.add_argument("--yes", action="store_true", help="with --apply, do not ask")


def run(args: argparse.Namespace) -> int:
    if args.yes and not args.apply:
        raise UsageError("--yes needs --apply")
    is_move = args.section is not None and args.to is not None
    if not is_move and (args.section or args.to or args.paths or args.apply):
        raise UsageError(
            "a move needs both --section and --to. Without flags, `lorelint split FILE` proposes some."
        )
    tree = WorkTree(Repo())
    project = Project.on_disk(tree)
    source = _source(project, tree, args.file)
    if is_move:
        _move(args, project, source)
    else:
        planner = Planner(project, source)
        sys.stdout.write(render_plan(planner, lambda path: files.relative_path(tree.disk_path(path))))
    return EXIT_OK


def _source(project: Project, tree: WorkTree, typed: str) -> Document:
    """The file behind any symlink."""
    name = typed_path(project, typed)
    project.writable_path(name)
    if not os.path.isfile(typed) or not is_prose(name):
        raise UsageError(
            f"{typed} is not a Markdown file." if os.path.exists(typed) else f"{typed} does not exist."
        )
    tree.include(name)
    path = tree.resolve(name) or name
    document = project.document(path)
    if document is None:
        raise UsageError(f"{path} {project.reader.unreadable[path]}.")
    if path in project.living_docs and project.living_docs[path].kind == "learnings":
        raise UsageError(f"{path} holds learnings. `lorelint curate` is the way to shorten those.")
    return document


def _move(args: argparse.Namespace, project: Project, source: Document) -> None:
    section = find_section(source, args.section)
    destination = Destination(project, typed_path(project, args.to), section.title, args.paths or ())
    move = plan_move(project, source, section, destination)
    print(render_diff(move.writes), flush=True)
    print_notes(move.notes)
    paths = printable(", ".join(write.path for write in move.writes))
    if not args.apply:
        print("Nothing was written. Add --apply to make this move.", file=sys.stderr)
    elif args.yes or is_confirmed(paths):
        apply(project, move.writes)
        print(f"Wrote {paths}. Commit them together: the first needs `git add`.", file=sys.stderr)
    else:
        print("Nothing was written.", file=sys.stderr)
