"""Carries out each step of a harvest, and prints its result."""

import os
import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import TYPE_CHECKING

from lorelint.cli.model_options import open_model
from lorelint.cli.options import print_notes, unreadable_notes
from lorelint.errors import EXIT_INCOMPLETE, EXIT_OK, EXIT_PROBLEMS, UsageError
from lorelint.files import relative_path
from lorelint.harvest import gates, render
from lorelint.harvest.classify import classify
from lorelint.harvest.findings import Finding, Session, waiting
from lorelint.harvest.promotion import PromotionGrounds, demote, promote, seen_again
from lorelint.harvest.report import category_warnings, gate_warnings, next_step
from lorelint.harvest.review import ReviewEdits, review
from lorelint.harvest.toolkit import require_readable_toolkit
from lorelint.harvest.workspace import editing, findings_files, load, locate, locked_project, open_project
from lorelint.knowledge.folders import relative_to
from lorelint.knowledge.project import Project
from lorelint.llm.model import ModelError
from lorelint.text import printable

if TYPE_CHECKING:
    from lorelint.harvest.extract import Extracted
    from lorelint.harvest.integrate import Integrated

_REVIEW_PROMPT = "Place these? [y/N, or: show N, remove N, keep N, merge N, variant N] "
_ANSWERS = {"y": True, "yes": True, "д": True, "да": True, "n": False, "no": False, "н": False, "нет": False}
_MEMORY_FLAGS = ("domain", "reward", "reward_label")


def _run(args: Namespace) -> int:
    # Before the model is paid for.
    require_readable_toolkit(open_project())
    extracted = _extracted(args)
    _show(render.extracted(extracted))
    project, path = open_project(), extracted.session.path
    with editing(project, path) as session:
        classify(project, session)
    print_notes(_gated(project, path, args))
    code = _integrate_file(path, args) if args.yes or _is_accepted(project, path, args) else EXIT_OK
    is_unjudged = os.path.exists(project.writable_path(path)) and load(project, path).having("classified")
    return EXIT_INCOMPLETE if extracted.failed or is_unjudged else code


def _is_accepted(project: Project, path: str, args: Namespace) -> bool:
    """The stop for review. With no terminal to ask on, the run ends here."""
    _show_plan(path, args)
    while _has_terminal():
        print(_REVIEW_PROMPT, end="", flush=True)
        answer = sys.stdin.readline().strip().lower()
        if not answer or answer in _ANSWERS:
            if _ANSWERS.get(answer):
                return True
            break
        try:
            _review_at_prompt(project, path, answer, args)
        except UsageError as error:
            _show([str(error)])
    _show(["Nothing is placed yet. `lorelint harvest review` shows, removes or merges findings."])
    _show_next(project, load(project, path), args)
    return False


def _has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _review_at_prompt(project: Project, path: str, answer: str, args: Namespace) -> None:
    if not (match := re.fullmatch(r"(show|remove|keep|variant|merge)((?:[ ,#]+[0-9]{1,9})+)", answer)):
        raise UsageError("That is none of the choices. N is a finding's number.")
    action, numbers = match[1], [int(number) for number in re.findall("[0-9]+", match[2])]
    if action == "show":
        _show_findings(load(project, path), numbers)
        return
    edits = {
        "remove": ReviewEdits(remove=numbers),
        "keep": ReviewEdits(keep=numbers),
        "merge": ReviewEdits(merge=[numbers]),
        "variant": ReviewEdits(variant=numbers),
    }
    with editing(project, path) as session:
        review(project, session, edits[action])
    print_notes(_gated(project, path, args))
    _show_plan(path, args)


def _show_plan(path: str, args: Namespace) -> None:
    plan = _integrated(path, args, dry_run=True)
    warnings = [*category_warnings(plan.session), *gate_warnings(plan.session), *plan.warnings]
    _show(render.for_review(plan), warnings)


def _extract(args: Namespace) -> int:
    result = _extracted(args)
    _show(render.extracted(result))
    _show_next(open_project(), result.session, args)
    return EXIT_INCOMPLETE if result.failed else EXIT_OK


def _extracted(args: Namespace) -> "Extracted":
    from lorelint.harvest.extract import ExtractOptions, extract

    project = open_project()
    scopes = [] if "all" in (args.only or ()) else list(dict.fromkeys(args.only or ()))
    path = locate(project, args.file) if args.file else None
    options = ExtractOptions(args.folder, scopes, args.max_tokens, _now_on(args.today), path)
    return extract(project, options, lambda: open_model(args))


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
    merges = [*map(_flat, args.merge)]
    edits = ReviewEdits(_flat(*args.keep), args.reclassify, merges, _flat(*args.variant), _flat(*args.remove))
    with editing(project, locate(project, args.file)) as session:
        review(project, session, edits)
        _show_findings(session, _flat(*args.show))
    if not args.show:
        _show(render.by_category(session), category_warnings(session))
    _show_next(project, session, args)
    return EXIT_OK


def _show_findings(session: Session, numbers: list[int]) -> None:
    findings = [session.numbered(number) for number in numbers]
    _show(line for finding in findings for line in (*render.as_placed(finding), ""))


def _flat(*uses: list[list[int]]) -> list[int]:
    return [number for use in uses for word in use for number in word]


def _gate(args: Namespace) -> int:
    project = open_project()
    path = locate(project, args.file)
    notes = _gated(project, path, args, args.interactive)
    session = load(project, path)
    _show(render.gated(session, seen_again(project, session)), gate_warnings(session))
    print_notes(notes)
    _show_next(project, session, args)
    return EXIT_INCOMPLETE if session.having("classified") else EXIT_OK


def _gated(project: Project, path: str, args: Namespace, is_interactive: bool = False) -> list[str]:
    """Puts the findings through the gates, and gives the notes on how the model did."""
    from lorelint.harvest import judge

    with editing(project, path) as session:
        if raw := session.having("raw"):
            raise UsageError(f"finding #{raw[0].number} is raw. Run `lorelint harvest classify` first.")
        gates.evaluate(session, project.config.harvest)
    if is_interactive:
        judge.ask_user(project, session, _ask_user)
    if is_interactive or not session.having("classified"):
        return []
    try:
        answers = judge.ask_model(project, session, open_model(args))
    except ModelError as error:
        return [*str(error).split("\n"), "Or judge G3, G4 and G8 yourself, with `gate --interactive`."]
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
    return _integrate_file(locate(open_project(), args.file), args, args.dry_run)


def _integrate_file(path: str, args: Namespace, dry_run: bool = False) -> int:
    result = _integrated(path, args, dry_run)
    project, session = open_project(), result.session
    _show(render.integrated(result, dry_run), result.warnings)
    if waiting(session):
        step = next_step(session, project.config.harvest)
        # A collision or a cap would only hold the finding again.
        _show_next(project, session, args, "review" if step == "integrate" else step)
        return EXIT_PROBLEMS
    if dry_run:
        _show_next(project, session, args, "integrate")
    elif session.having("integrated") or result.suggestions:
        _show(["Next: commit the cards. Once another project uses one, `lorelint harvest promote NAME`."])
    else:
        _show(["Next: commit the report. There was no card to place."])
    return EXIT_OK


def _integrated(path: str, args: Namespace, dry_run: bool) -> "Integrated":
    from lorelint.caps.limits import exceeded
    from lorelint.harvest.integrate import integrate

    supplied = {key: value for key in _MEMORY_FLAGS if (value := getattr(args, key)) is not None}
    with locked_project() as project:
        result = integrate(project, path, exceeded, args.today, supplied, dry_run)
    print_notes(unreadable_notes(project))
    return result


def _promote(args: Namespace) -> int:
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
    "run": _run,
    "extract": _extract,
    "classify": _classify,
    "review": _review,
    "gate": _gate,
    "override": _override,
    "integrate": _integrate,
    "promote": _promote,
    "demote": _demote,
}
