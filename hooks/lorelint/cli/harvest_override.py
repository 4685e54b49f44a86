import argparse

from lorelint.cli.harvest_options import add_file, finding_number, now_on, show, show_next, some_words
from lorelint.cli.options import add_reference_date
from lorelint.errors import EXIT_OK
from lorelint.harvest import render as output
from lorelint.harvest.advice import gate_warnings, next_step
from lorelint.harvest.gates import override
from lorelint.harvest.vocabulary import GATES
from lorelint.harvest.workspace import editing, locate, open_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("number", type=finding_number, metavar="N", help="a blocked finding")
    parser.add_argument(
        "gates", type=_gates, nargs="+", metavar="GATE", help="gates it fails; never G6 or G8"
    )
    parser.add_argument("--reason", type=some_words, required=True, metavar="TEXT", help="kept on its card")
    add_file(parser)
    add_reference_date(parser)


def run(args: argparse.Namespace) -> int:
    project = open_project()
    gates = [gate for word in args.gates for gate in word]
    with editing(project, locate(project, args.file)) as session:
        override(session.numbered(args.number), gates, args.reason, now_on(args.today).isoformat())
    show([f"#{args.number}: {', '.join(gates)} overridden.", *output.gated(session)], gate_warnings(session))
    show_next(project, session, next_step(session, project.config.harvest), args)
    return EXIT_OK


def _gates(text: str) -> list[str]:
    gates = [gate.strip() for gate in text.upper().strip(",").split(",")]
    if unknown := [gate for gate in gates if gate not in GATES]:
        raise argparse.ArgumentTypeError(f"there is no gate `{unknown[0]}`. They are G1 to G8.")
    return gates
