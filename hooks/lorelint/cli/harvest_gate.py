import argparse
import sys

from lorelint.cli.harvest_options import add_file, show, show_next
from lorelint.cli.model_options import add_model_options, open_model
from lorelint.cli.options import print_notes
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, UsageError
from lorelint.harvest import gates, judge
from lorelint.harvest import render as output
from lorelint.harvest.advice import gate_warnings, next_step
from lorelint.harvest.findings import Finding, Session
from lorelint.harvest.workspace import editing, load, locate, open_project
from lorelint.knowledge.project import Project
from lorelint.llm.model import ModelError

_ANSWERS = {"y": True, "yes": True, "д": True, "да": True, "n": False, "no": False, "н": False, "нет": False}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interactive", action="store_true", help="judge G3, G4 and G8 yourself")
    add_file(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    project = open_project()
    with editing(project, locate(project, args.file)) as session:
        if raw := session.having("raw"):
            raise UsageError(f"finding #{raw[0].number} is raw. Run `lorelint harvest classify` first.")
        gates.evaluate(session, project.config.harvest)
    notes = []
    if args.interactive:
        judge.ask_user(project, session, _ask)
    elif session.having("classified"):
        notes = _ask_model(project, session, args)
    session = load(project, session.path)
    show(output.gated(session), gate_warnings(session))
    print_notes(notes)
    show_next(project, session, next_step(session, project.config.harvest), args)
    return EXIT_INCOMPLETE if session.having("classified") else EXIT_OK


def _ask_model(project: Project, session: Session, args: argparse.Namespace) -> list[str]:
    try:
        answers = judge.ask_model(project, session, open_model(args))
    except ModelError as error:
        return [*str(error).split("\n"), "Or judge G3, G4 and G8 yourself, with --interactive."]
    failures = dict.fromkeys(f"A call failed: {failure}" for failure in answers.failures)
    return [*failures, f"The model used {answers.tokens_used}."]


def _ask(finding: Finding) -> dict[str, gates.Verdict]:
    show(output.for_judging(finding))
    verdicts = {}
    for gate in gates.unjudged(finding):
        while True:
            print(f"{gate}: {judge.QUESTIONS[gate]} [y, n and why, or Enter to skip] ", end="", flush=True)
            word, _, reason = sys.stdin.readline().strip().partition(" ")
            passed = _ANSWERS.get(word.lower().rstrip(",:."))
            if passed is not None:
                verdicts[gate] = gates.Verdict(passed, reason.strip())
            if passed is not None or not word:
                break
    show([""])
    return verdicts
