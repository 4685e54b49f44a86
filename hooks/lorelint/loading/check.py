"""What an author believes is in force does load."""

from collections.abc import Iterable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.knowledge.project import Project


def check(run: Run) -> Iterator[Diagnostic]:
    project = run.project
    if project.snapshot.symlinks and (run.scope == "all" or _may_break_a_symlink(run)):
        from lorelint.loading.symlinks import dangling_symlinks

        yield from run.introduced(dangling_symlinks)
    paths = {each.path for each in project.layout.found if run.concerns(each.path) or run.concerns(each.name)}
    if paths and run.scope == "all":
        from lorelint.engine.remembered import remembered

        yield from remembered(project, "loading", lambda: _unloaded(project, paths), sorted(paths))
    elif paths:
        old_paths = {old for parent in run.parents for old, new in parent.renames.items() if new in paths}
        yield from run.introduced(lambda state: _unloaded(state, paths | old_paths))


def _unloaded(project: Project, paths: set[str]) -> Iterable[Diagnostic]:
    from lorelint.loading.files import unloaded_files

    return unloaded_files(project, paths)


def _may_break_a_symlink(run: Run) -> bool:
    """Only a change that touches one, or takes a file away, can."""
    snapshot = run.project.snapshot
    return any(path in snapshot.symlinks or path not in snapshot.entries for path in run.touched)
