import argparse
import sys
from functools import cache

from lorelint.adoption.offers import offered_collections
from lorelint.adoption.render import render_found, render_offer, render_setup
from lorelint.adoption.setup import set_up
from lorelint.adoption.source import find_source
from lorelint.cli.options import print_notes, unreadable_notes
from lorelint.errors import EXIT_OK
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.immutable.replay import replay
from lorelint.index.listing import has_namesake
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="guard every folder of records that is offered")
    parser.add_argument("--github", action="store_true", help="add the GitHub workflows too")
    parser.add_argument("--repo-url", metavar="URL", help="lorelint's git URL; default: as installed")
    parser.add_argument("--rev", help="its tag or commit; default: as installed")


def run(args: argparse.Namespace) -> int:
    project = Project.on_disk(WorkTree(Repo()))
    sys.stdout.write(render_found(project))
    accepted = [offer for offer in offered_collections(project) if _is_accepted(project, offer, args.yes)]
    setup = set_up(project, accepted, args.github, cache(lambda: find_source(args.repo_url, args.rev)))
    needs_index = any(
        each.index_path not in project.snapshot.entries and not has_namesake(project, each)
        for each in project.collections + accepted
    )
    sys.stdout.write(render_setup(setup, needs_index))
    print_notes(unreadable_notes(project))
    return EXIT_OK


def _is_accepted(project: Project, offer: Collection, yes: bool) -> bool:
    past = replay(project.repo, project.config, offer.path, offer.policy)
    gets_index = not has_namesake(project, offer)
    sys.stdout.write(render_offer(offer, gets_index, past, project.repo.blobs.found_missing))
    if yes:
        return True
    if not sys.stdin.isatty():
        print("To make it one, run `lorelint init --yes`.")
        return False
    print("Make it one? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
