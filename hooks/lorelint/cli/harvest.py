"""The steps of a harvest. Each has a module `harvest_<step>` with `configure(parser)` and `run(args)`."""

import argparse
from importlib import import_module
from types import ModuleType

_STEPS = {
    "extract": "Ask a model for the reusable knowledge in a folder",
    "classify": "Give findings a category, and set them against the toolkit",
    "review": "List the findings; remove, reclassify or merge some",
    "gate": "Put the findings through the eight quality gates",
    "override": "Overrule a gate that blocked a finding",
    "integrate": "Place the approved findings as cards",
    "promote": "Raise a card's maturity by one level",
    "demote": "Lower a card's maturity by one level",
}


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    for name, summary in _STEPS.items():
        _step(name).configure(
            steps.add_parser(name, help=summary, description=summary + ".", allow_abbrev=False)
        )


def run(args: argparse.Namespace) -> int:
    return int(_step(args.step).run(args))


def _step(name: str) -> ModuleType:
    return import_module(f"lorelint.cli.harvest_{name}")
