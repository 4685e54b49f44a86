import argparse
import sys

from lorelint.cli.options import add_format, add_reference_date, print_notes, unreadable_notes
from lorelint.errors import EXIT_OK, EXIT_PROBLEMS
from lorelint.index.refresh import Refreshed, refresh
from lorelint.index.render import render_json, summary_line
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.folders import open_collections
from lorelint.knowledge.project import Project
from lorelint.refs.evidence import gather_evidence


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", metavar="DIR", help="default: the configured collections")
    parser.add_argument("--dry-run", action="store_true", help="write to a temporary folder instead")
    parser.add_argument("--force", action="store_true", help="replace an INDEX.md that was not generated")
    parser.add_argument("--git-dir", metavar="DIR", help="the working tree in which references resolve")
    add_format(parser, "text", "json")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    project, collections = open_collections(args.folders, args.git_dir)
    results = [refresh(project, each, args.today, args.dry_run, args.force) for each in collections]
    if args.format == "json":
        _print_json(project, results)
    else:
        sys.stdout.writelines(summary_line(result) + "\n" for result in results)
    return finish(project, collections, results)


def _print_json(project: Project, results: list[Refreshed]) -> None:
    unresolved = {doc.path: doc.unresolved for result in results for doc in result.scores.docs}
    evidence, notes = gather_evidence(project, unresolved)
    sys.stdout.write(render_json(results, evidence))
    said = {note for result in results for note in result.scores.notes}
    print_notes(note for note in notes if note not in said)


def finish(project: Project, collections: list[Collection], results: list[Refreshed]) -> int:
    """Say what was passed over, and give the exit code."""
    notes = [note for result in results for note in result.scores.notes] + unreadable_notes(project)
    kept = [result.scores.collection.index_path for result in results if result.is_kept]
    notes += [f"{path} was not generated, so it was left alone. `--force` replaces it." for path in kept]
    if not collections:
        notes.append(f"There are no docs in {' or '.join(project.config.collections)}. Name a folder.")
    print_notes(dict.fromkeys(notes))
    return EXIT_PROBLEMS if kept or project.reader.unreadable else EXIT_OK
