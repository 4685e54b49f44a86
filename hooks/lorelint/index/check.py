"""INDEX.md lists exactly the docs that git has. Time alone never fails a commit."""

from collections.abc import Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.globs import is_inside


def check(run: Run) -> Iterator[Diagnostic]:
    project = run.project
    for collection in project.collections:
        concerned = run.scope == "all" or any(is_inside(path, collection.path) for path in run.touched)
        if concerned and any(map(project.snapshot.is_tracked, collection.docs)):
            from lorelint.index.upkeep import check_collection

            yield from check_collection(run, collection)
            project.cache.save()
