"""Carries out each step of a harvest, and prints its result."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from datetime import date, datetime

from lorelint.cli.model_options import open_model
from lorelint.cli.options import print_notes, unreadable_notes
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, EXIT_PROBLEMS, UsageError
from lorelint.files import relative_path
from lorelint.harvest import gates, render, review
from lorelint.harvest.classify import classify, compare_with_toolkit
from lorelint.harvest.findings import Finding, Session, waiting
from lorelint.harvest.report import category_warnings, gate_warnings, next_step
from lorelint.harvest.workspace import editing, findings_files, load, locate, locked_project, open_project
from lorelint.knowledge.folders import relative_to
from lorelint.knowledge.project import Project
from lorelint.llm.model import ModelError
from lorelint.text import printable

_ANSWERS = {"y": True, "yes": True, "д": True, "да": True, "n": False, "no": False, "н": False, "нет": False}
_MEMORY_FLAGS = ("domain", "reward", "reward_label")


def _extract(args: Namespace) -> int:
    from lorelint.harvest.extract import ExtractOptions, extract

    project = open_project()
    scopes = [] if "all" in (args.only or ()) else list(dict.fromkeys(args.only or ()))
    path = locate(project, args.file) if args.file else None
    options = ExtractOptions(args.folder, scopes, args.max_tokens, _now_on(args.today), path)
    result = extract(project, options, lambda: open_model(args))
    _show(render.extracted(result))
    _show_next(project, result.session, args)
    return EXIT_INCOMPLETE if result.failed else EXIT_OK


def _classify(args: Namespace) -> int:
    project = open_project()
    with editing(project, locate(project, args.file)) as session:
        classify(project, session)
    _show(render.by_category(session), category_warnings(session))
    print_notes(unreadable_notes(project))
    if next_step(session, project.config.harvest) == "gate":
        _show(["`lorelint harvest review` removes, reclassifies or merges findings."])
    _show_next(project, session, args)
    return EXIT_OK


def _review(args: Namespace) -> int:
    project = open_project()
    with editing(project, locate(project, args.file)) as session:
        before = _compared(session)
        _apply_review(session, args)
        changed = _compared(session) - before
        if numbers := {number for number, _, _ in changed}:
            compare_with_toolkit(project, session, [*map(session.numbered, sorted(numbers))])
    _show(render.by_category(session), category_warnings(session))
    _show_next(project, session, args)
    return EXIT_OK


def _compared(session: Session) -> set[tuple[int, str, str]]:
    """What the comparison with the toolkit depends on."""
    return {
        (each.number, each.category, each.digest)
        for each in session.having("classified", "approved", "blocked")
    }


def _apply_review(session: Session, args: Namespace) -> None:
    for number in _flat(*args.keep):
        review.keep(session.numbered(number))
    for number, category in args.reclassify:
        review.reclassify(session.numbered(number), category)
    for numbers in map(_flat, args.merge):
        if len(numbers) > 1:
            review.merge(session, numbers)
        else:
            review.accept(session.numbered(numbers[0]), "merge")
    for number in _flat(*args.variant):
        review.accept(session.numbered(number), "variant")
    for number in _flat(*args.remove):
        review.remove(session.numbered(number))


def _flat(*uses: list[list[int]]) -> list[int]:
    return [number for use in uses for word in use for number in word]


def _gate(args: Namespace) -> int:
    from lorelint.harvest import judge

    project = open_project()
    with editing(project, locate(project, args.file)) as session:
        if raw := session.having("raw"):
            raise UsageError(f"finding #{raw[0].number} is raw. Run `lorelint harvest classify` first.")
        gates.evaluate(session, project.config.harvest)
    notes = []
    if args.interactive:
        judge.ask_user(project, session, _ask_user)
    elif session.having("classified"):
        notes = _ask_model(project, session, args)
    session = load(project, session.path)
    _show(render.gated(session), gate_warnings(session))
    print_notes(notes)
    _show_next(project, session, args)
    return EXIT_INCOMPLETE if session.having("classified") else EXIT_OK


def _ask_model(project: Project, session: Session, args: Namespace) -> list[str]:
    from lorelint.harvest import judge

    try:
        answers = judge.ask_model(project, session, open_model(args))
    except ModelError as error:
        return [*str(error).split("\n"), "Or judge G3, G4 and G8 yourself, with --interactive."]
    failures = dict.fromkeys(f"A call failed: {failure}" for failure in answers.failures)
    return [*failures, f"The model used {answers.tokens_used}."]


def _ask_user(finding: Finding) -> dict[str, gates.GateVerdict]:
    _show(render.for_judging(finding))
    verdicts = {}
    for gate in gates.unjudged(finding):
        while True:
            print(f"{gate}: {gates.QUESTIONS[gate]} [y, n and why, or Enter to skip] ", end="", flush=True)
            word, _, reason = sys.stdin.readline().strip().partition(" ")
            passed = _ANSWERS.get(word.lower().rstrip(",:."))
            if passed is not None:
                verdicts[gate] = gates.GateVerdict(passed, reason.strip())
            if passed is not None or not word:
                break
    _show([""])
    return verdicts


def _override(args: Namespace) -> int:
    project = open_project()
    named = [gate for word in args.gates for gate in word]
    with editing(project, locate(project, args.file)) as session:
        gates.override(session.numbered(args.number), named, args.reason, _now_on(args.today).isoformat())
    _show([f"#{args.number}: {', '.join(named)} overridden.", *render.gated(session)], gate_warnings(session))
    _show_next(project, session, args)
    return EXIT_OK


def _integrate(args: Namespace) -> int:
    from lorelint.caps.limits import exceeded
    from lorelint.harvest.integrate import integrate

    supplied = {key: value for key in _MEMORY_FLAGS if (value := getattr(args, key)) is not None}
    with locked_project() as project:
        result = integrate(project, locate(project, args.file), exceeded, args.today, supplied, args.dry_run)
    session = result.session
    _show(render.integrated(result, args.dry_run), result.warnings)
    print_notes(unreadable_notes(project))
    if waiting(session):
        step = next_step(session, project.config.harvest)
        # A collision or a cap would only hold the finding again.
        _show_next(project, session, args, "review" if step == "integrate" else step)
        return EXIT_PROBLEMS
    if args.dry_run:
        _show_next(project, session, args, "integrate")
    elif session.having("integrated"):
        _show(["Next: commit the cards. Once another project uses one, `lorelint harvest promote NAME`."])
    else:
        _show(["Next: commit the report. There was no card to place."])
    return EXIT_OK


def _promote(args: Namespace) -> int:
    from lorelint.harvest.promotion import PromotionGrounds, promote

    with locked_project() as project:
        test_case = args.test_case
        if test_case and os.path.isfile(test_case):
            test_case = relative_to(project.root, test_case) or test_case
        signals = {"score": args.score, "test case": test_case, "reviewer": args.reviewer}
        validations = [f"{kind} {value}" for kind, value in signals.items() if value is not None]
        projects = [name for word in args.used_in for name in word.split(",")]
        grounds = PromotionGrounds(projects, args.evidence or "", validations)
        _show(render.moved(promote(project, args.name, grounds, args.today.isoformat())))
    return EXIT_OK


def _demote(args: Namespace) -> int:
    from lorelint.harvest.promotion import demote

    with locked_project() as project:
        _show(render.moved(demote(project, args.name, args.reason, args.today.isoformat())))
    return EXIT_OK


def _now_on(today: date) -> datetime:
    return datetime.combine(today, datetime.now().time().replace(microsecond=0)).astimezone()


def _show(lines: Iterable[str], warnings: Iterable[str] = ()) -> None:
    sys.stdout.write("".join(f"{printable(line)}\n" for line in lines))
    sys.stdout.flush()
    sys.stderr.write("".join(f"warning: {printable(warning)}\n" for warning in warnings))


def _show_next(project: Project, session: Session, args: Namespace, step: str = "") -> None:
    command = ["lorelint", "harvest", step or next_step(session, project.config.harvest)]
    if args.file or findings_files(project) != [session.path]:
        command += ["--file", args.file or relative_path(os.path.join(project.root, session.path))]
    _show([f"Next: {shlex.join(command)}"])


STEPS: dict[str, Callable[[Namespace], int]] = {
    "extract": _extract,
    "classify": _classify,
    "review": _review,
    "gate": _gate,
    "override": _override,
    "integrate": _integrate,
    "promote": _promote,
    "demote": _demote,
}
