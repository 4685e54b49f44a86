"""Living docs and budgets stay within their caps; what is already over may not grow."""

import os
from collections.abc import Iterable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.agents import AGENTS
from lorelint.knowledge.layout import learnings_on_disk
from lorelint.knowledge.project import Project

# Deleting one of these makes an agent load another file instead.
_SHADOWING_FILES = tuple(
    name.lstrip("/")
    for agent in AGENTS.values()
    for files in agent.files + agent.borrowed
    for name in files.unless
)


def check(run: Run) -> Iterator[Diagnostic]:
    if run.scope == "staged":
        yield from _ignored_learnings(run.project)
    if run.scope == "all" or _changes_what_loads(run.project, run.touched):
        from lorelint.caps import limits, moves

        if run.scope != "all" and _changes_only_learnings(run):
            introduced = run.introduced(lambda each: limits.exceeded_by_learnings(each, run.touched))
        else:
            introduced = run.introduced(limits.exceeded)
        yield from limits.without_echoes(moves.without_moved(run, introduced))


def _changes_only_learnings(run: Run) -> bool:
    """An agent's commonest commit. It needs no rule's scope, which spares it the YAML parser."""
    project = run.project
    learnings = {found.path for found in project.layout.found if found.kind == "learnings"}
    outside_budgets = learnings.difference(*project.imports.values(), project.snapshot.symlinks)
    return not _changes_what_loads(project, run.touched - outside_budgets)


def _changes_what_loads(project: Project, paths: Iterable[str]) -> bool:
    return any(
        path in project.loaded_paths or path in project.snapshot.symlinks or path.endswith(_SHADOWING_FILES)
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
