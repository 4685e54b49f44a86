import argparse
import sys
from contextlib import nullcontext

from lorelint import files
from lorelint.cli.options import add_format, add_reference_date, print_notes, unreadable_notes
from lorelint.curate.agents import Roster
from lorelint.curate.learnings import Curation, curate_learnings
from lorelint.curate.render import render_agents, render_markdown
from lorelint.curate.render_json import render_agents_json, render_json
from lorelint.curate.report import Report
from lorelint.curate.study import Study
from lorelint.curate.tasks import tasks_in
from lorelint.curate.work import Work, upcoming_work
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, UnreadableError, UsageError
from lorelint.git.repo import Repo
from lorelint.text import plural


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="AGENT|rules", help="default: list the agents")
    parser.add_argument(
        "--tasks", metavar="FILE", help="upcoming work, as text or JSON; - reads standard input"
    )
    parser.add_argument("--apply", action="store_true", help="show the diff, ask, and write")
    parser.add_argument("--yes", action="store_true", help="with --apply, do not ask")
    parser.add_argument(
        "--keep-headings", action="store_true", help="do not sort into Core and Task-Relevant"
    )
    add_format(parser, "markdown", "json")
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    if args.yes and not args.apply:
        raise UsageError("--yes needs --apply")
    roster = Roster(Repo())
    if not args.name:
        sys.stdout.write((render_agents_json if args.format == "json" else render_agents)(roster.agents))
        if args.apply:
            raise UsageError("--apply needs the name of an agent, or `rules`")
        return EXIT_OK
    agent = None if args.name.lower() == "rules" else roster.named(args.name)
    given = None if args.tasks is None else _given_work(args.tasks)
    study = Study(roster, upcoming_work(roster, agent, given, args.today), args.today)
    curation = curate_learnings(study, agent, args.keep_headings) if agent else None
    report = curation.report if curation else _curate_rules(study)
    report.notes.extend(unreadable_notes(roster.project))
    if given and not given.tasks:
        report.notes.append(f"There are {given.description}.")
    _deliver(args, roster, report, curation)
    return EXIT_INCOMPLETE if roster.project.reader.unreadable else EXIT_OK


def _curate_rules(study: Study) -> Report:
    from lorelint.curate.rules import curate_rules

    return curate_rules(study)


def _given_work(source: str) -> Work:
    name = "stdin" if source == "-" else source
    try:
        # Read as a stream, so that `<(gh issue list)` works too.
        with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file:
            data = file.read(files.MAX_FILE_BYTES + 1)
        if len(data) > files.MAX_FILE_BYTES:
            raise UnreadableError(files.TOO_LARGE)
        tasks = tasks_in(files.decode(data), name)
    except OSError as error:
        raise UsageError(f"{name} cannot be opened: {error.strerror}") from None
    except UnreadableError as error:
        raise UsageError(f"{name} {error}") from None
    return Work(tasks, f"{plural(len(tasks), 'open task')} in {name}")


def _deliver(args: argparse.Namespace, roster: Roster, report: Report, curation: Curation | None) -> None:
    """JSON comes last, whatever happens, since it says what was written."""
    written: list[str] = []
    if args.format == "markdown":
        sys.stdout.write(render_markdown(report))
        print_notes(report.notes)
    try:
        if args.apply:
            from lorelint.cli.curate_apply import write_back

            written = write_back(args, roster, report, curation)
    finally:
        if args.format == "json":
            sys.stdout.write(render_json(report, written))
