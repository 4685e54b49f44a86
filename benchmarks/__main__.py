"""Runs every module here that has `run(bench)`, and prints one Markdown table."""

import argparse
import compileall
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks
import lorelint
from benchmarks.harness import Bench


def main() -> int:
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name != "__main__"]
    suites = {
        name: run for name in names if (run := getattr(import_module(f"benchmarks.{name}"), "run", None))
    }
    parser = argparse.ArgumentParser("python -m benchmarks", description=benchmarks.__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(suites)}; default: all")
    parser.add_argument(
        "--clone", nargs="+", type=Path, default=[], metavar="PATH", help="real repos to measure as well"
    )
    parser.add_argument("--runs", type=int, default=9, help="the best of this many counts; default: 9")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, which suits a busy machine")
    args = parser.parse_args()
    if unknown := set(args.suites) - suites.keys():
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    # pip does this on install, but an editable checkout may never have been compiled.
    compileall.compile_dir(lorelint.__path__[0], quiet=1)
    missed = 0
    print("| Case | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="lorelint-bench-") as scratch:
        bench = Bench(Path(scratch), args.clone, args.runs, args.cpu)
        for name in args.suites or suites:
            for row in suites[name](bench):
                missed += not row.is_met
                target = row.target if row.is_met else f"{row.target} (**missed**)"
                print(f"| {row.case} | {row.measured} | {target} |", flush=True)
    return 1 if missed else 0


sys.exit(main())
