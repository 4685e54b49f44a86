import argparse
import posixpath
import shlex
import sys
from contextlib import nullcontext

from lorelint import files
from lorelint.cli.model_options import add_model_options, open_model
from lorelint.cli.options import add_format, add_reference_date, is_confirmed, print_notes, unreadable_notes
from lorelint.curate.agents import Team
from lorelint.curate.context import Context
from lorelint.curate.learnings import Curation, curate_learnings
from lorelint.curate.render import render_agents, render_checklist, render_markdown
from lorelint.curate.render_json import render_agents_json, render_json
from lorelint.curate.report import Basis, Report
from lorelint.curate.work import Work, tasks_in, upcoming_work
from lorelint.curate.writes import planned_writes
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, UnreadableError, UsageError
from lorelint.git.repo import Repo
from lorelint.knowledge.writes import Write, apply, render_diff
from lorelint.text import plural, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="AGENT|rules", help="default: list the agents")
    parser.add_argument(
        "--tasks", metavar="FILE", help="upcoming work, as text or JSON; - reads standard input"
    )
    basis = parser.add_mutually_exclusive_group()
    basis.add_argument("--judge", action="store_true", help="also archive what a model finds irrelevant")
    basis.add_argument("--prune", action="store_true", help="the same by shared words, with no model")
    parser.add_argument("--apply", action="store_true", help="show the diff, ask, and write")
    parser.add_argument("--yes", action="store_true", help="with --apply, do not ask")
    parser.add_argument("--keep-headings", action="store_true", help="drop no heading, and sort no entry")
    parser.add_argument("--include-ignored", action="store_true", help="send ignored and untracked docs too")
    add_format(parser, "markdown", "json")
    add_reference_date(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.yes and not args.apply:
        raise UsageError("--yes needs --apply")
    if (args.provider or args.model or args.base_url or args.llm_cmd) and not args.judge:
        raise UsageError("a model is used only with --judge")
    team = Team(Repo())
    if not args.name:
        sys.stdout.write((render_agents_json if args.format == "json" else render_agents)(team.agents))
        if args.apply:
            raise UsageError("--apply needs the name of an agent, or `rules`")
        return EXIT_OK
    agent = None if args.name.lower() == "rules" else team.named(args.name)
    given = None if args.tasks is None else _given_work(args.tasks)
    notes = [f"There are {given.description}."] if given and not given.tasks else []
    namesakes = (
        shlex.quote(each.learnings) for each in team.agents if each.name == args.name and each != agent
    )
    notes += [f"{args.name} has a MEMORY.md too: `lorelint curate {path}`" for path in namesakes if agent]
    work = upcoming_work(team, agent, given, args.today, notes)
    context = Context(team, work, args.today, args.include_ignored)
    model = open_model(args) if args.judge else None
    curation = None
    if agent:
        basis: Basis = "model" if args.judge else "wording" if args.prune else "proof"
        curation = curate_learnings(context, agent, basis, args.keep_headings, model)
        report = curation.report
    else:
        from lorelint.curate.rule_review import curate_rules

        report = curate_rules(context, model)
    notes += [*report.notes, *unreadable_notes(team.project)]
    _deliver(args, team, report._replace(notes=list(dict.fromkeys(notes))), curation)
    return EXIT_INCOMPLETE if team.project.reader.unreadable else EXIT_OK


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


def _deliver(args: argparse.Namespace, team: Team, report: Report, curation: Curation | None) -> None:
    """JSON comes last, whatever happens, since it says what was written."""
    written: list[str] = []
    if args.format == "markdown":
        sys.stdout.write(render_markdown(report))
        print_notes(report.notes)
    try:
        if args.apply:
            written = _write_back(args, team, report, curation)
    finally:
        if args.format == "json":
            sys.stdout.write(render_json(report, written))


def _write_back(args: argparse.Namespace, team: Team, report: Report, curation: Curation | None) -> list[str]:
    writes = planned_writes(team.project, curation) if curation else _checklist(team, report)
    if not writes:
        print("Nothing to change.", file=sys.stderr)
        return []
    stream = sys.stdout if args.format == "markdown" else sys.stderr
    print("\n" + render_diff(writes), file=stream, flush=True)
    paths = [write.path for write in writes]
    if not args.yes and not is_confirmed(printable(" and ".join(paths))):
        print("Nothing was written.", file=sys.stderr)
        return []
    apply(team.project, writes, appended=curation.agent.archive if curation else "")
    print(f"Wrote {printable(' and '.join(paths))}.", file=sys.stderr)
    return paths


def _checklist(team: Team, report: Report) -> list[Write]:
    path = posixpath.join(team.memory_folder, "scratch/rules-review.md")
    try:
        before = team.project.read_from_disk(path)
    except UnreadableError as error:
        raise UnreadableError(f"{path} {error}") from None
    after = render_checklist(report, before)
    return [Write(path, before, after)] if report.items and after != before else []
