"""Living docs and budgets stay within their caps; what is already over may not grow."""

import os
from collections.abc import Iterable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.agents import changes_what_is_read
from lorelint.knowledge.layout import learnings_on_disk
from lorelint.knowledge.project import Project


def check(run: Run) -> Iterator[Diagnostic]:
    if run.scope == "staged":
        yield from _ignored_learnings(run.project)
    if run.scope == "all":
        yield from _everything(run)
        return
    if not _changes_what_loads(run.project, run.touched):
        return
    from lorelint.caps import change, limits

    if _changes_budgets(run):
        found = change.worsened(run, lambda project: limits.exceeded(project, run.touched))
        found += change.paths_over_budget(run)
    else:
        found = change.worsened(run, lambda project: limits.exceeded_alone(project, run.touched))
    yield from limits.without_echoes(found)


def _everything(run: Run) -> list[Diagnostic]:
    from lorelint.engine.remembered import remembered, remembered_value

    project = run.project

    def exceeded() -> Iterator[Diagnostic]:
        from lorelint.caps import limits

        return limits.without_echoes(list(limits.exceeded(project)))

    def paths_over_budget() -> Iterator[Diagnostic]:
        from lorelint.caps import change

        return change.paths_over_budget(run)

    def may_pass_a_path_budget() -> bool:
        from lorelint.caps import change

        return bool(change.contexts_that_may_pass(project))

    found = remembered(project, "caps", exceeded)
    if not remembered_value(project, "may pass a path budget", may_pass_a_path_budget):
        return found
    return found + remembered(project, "path budgets", paths_over_budget, sorted(project.snapshot.entries))


def _changes_budgets(run: Run) -> bool:
    """An agent's commonest commits, to its learnings and its skills, do not."""
    project, layout = run.project, run.project.layout
    in_budgets = {each.path for each in layout.found if each.kind in ("instructions", "rule")}
    others = {each.path for each in layout.found} - in_budgets
    outside_budgets = others.difference(*project.imports.values(), project.snapshot.symlinks)
    return _changes_what_loads(project, run.touched - outside_budgets)


def _changes_what_loads(project: Project, paths: Iterable[str]) -> bool:
    return any(
        path in project.loaded_paths or path in project.snapshot.symlinks or changes_what_is_read(path)
        for path in paths
    )


def _ignored_learnings(project: Project) -> Iterator[Diagnostic]:
    """No commit ever carries these, so this is the only moment at which anyone hears of them."""
    snapshot = project.snapshot
    real_paths = (snapshot.resolve(path) for path in learnings_on_disk(project.root, project.config))
    untracked = [path for path in real_paths if path and path not in snapshot.entries]
    if not untracked:
        return
    from lorelint.caps import limits

    tree = WorkTree(project.repo)
    tree.entries = {}
    for path in untracked:
        tree.include(path)
    over: dict[str, Diagnostic] = {}
    for document in Project(tree, project.config).documents(untracked):
        for found in limits.learnings_lines(document, project.config.caps_for(document.path)):
            over.setdefault(document.path, found)
    ignored = project.repo.ignored(over)
    for path, diagnostic in over.items():
        on_disk = os.path.join(os.path.realpath(project.root), os.path.normpath(path))
        if path in ignored or os.path.realpath(on_disk) != on_disk:
            yield diagnostic._replace(rule="caps/ignored-learnings")
