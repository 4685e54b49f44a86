from collections.abc import Iterable

from lorelint.checks.run import Run
from lorelint.diagnostic import Diagnostic


def check(run: Run) -> Iterable[Diagnostic]:
    return ()
