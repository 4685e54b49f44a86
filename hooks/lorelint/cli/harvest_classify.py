import argparse

from lorelint.cli.harvest_options import add_file, show, show_next
from lorelint.cli.options import print_notes, unreadable_notes
from lorelint.errors import EXIT_OK
from lorelint.harvest import render as output
from lorelint.harvest.advice import category_warnings, next_step
from lorelint.harvest.classify import classify
from lorelint.harvest.workspace import editing, locate, open_project


def configure(parser: argparse.ArgumentParser) -> None:
    add_file(parser)


def run(args: argparse.Namespace) -> int:
    project = open_project()
    with editing(project, locate(project, args.file)) as session:
        classify(project, session)
    show(output.by_category(session), category_warnings(session))
    print_notes(unreadable_notes(project))
    step = next_step(session, project.config.harvest)
    show(["`lorelint harvest review` removes, reclassifies or merges findings."] * (step == "gate"))
    show_next(project, session, step, args)
    return EXIT_OK
