"""Judges one file that an agent has just edited, as Claude Code's PostToolUse hook reports it."""

import json
import os
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from lorelint.diagnostic import Diagnostic
from lorelint.engine.checks import BASELINE_FILE, Result, run_checks
from lorelint.engine.run import Parent, Run, parent_commits
from lorelint.errors import UsageError
from lorelint.git.log import FileChange, changes_between
from lorelint.git.repo import Repo
from lorelint.git.snapshot import StagedSnapshot
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.agents import AGENTS, PLUGIN_HOOK_FILE
from lorelint.knowledge.folders import find_repo, relative_to
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown

_HOOK_FILES = {PLUGIN_HOOK_FILE, *(path for agent in AGENTS.values() for path in agent.hook_files)}


class _AfterEdit(WorkTree):
    def __init__(self, repo: Repo, name: str) -> None:
        super().__init__(repo)
        self.edited = name

    def content_id(self, path: str) -> str | None:
        """Other docs count as git has them, which spares comparing every sealed one after every edit."""
        is_other_doc = path != self.edited and is_markdown(path) and self.is_tracked(path)
        return self.entries[path][1] if is_other_doc else None


class _BeforeEdit(Parent):
    """A commit from which only the edited file counts as changed."""

    def __init__(self, commit: str | None, child: Project, path: str) -> None:
        super().__init__(commit, child)
        self._path = path

    @cached_property
    def changes(self) -> list[FileChange]:
        if old_oid := self._snapshot.content_id(self._path):
            return [FileChange(self._path, self._path, (old_oid,), "")]
        for staged in changes_between(self._snapshot, StagedSnapshot(self.project.repo)):
            if staged.old_path and staged.new_path == self._path:
                return [staged._replace(new_oid="")]
        return [FileChange(None, self._path, (), "")]


def check_edit(event: str, checks: Sequence[str], today: date) -> Result | None:
    """What the file has introduced or worsened since HEAD. None if it is none of lorelint's business."""
    file, folder = _edited_file(event)
    place = _locate(file, folder) if _may_be_knowledge(file) and os.path.isfile(file) else None
    if place is None:
        return None
    project, path = place
    # The whole working tree is read, so that a link to another file that is not yet committed resolves.
    run = Run("edit", project, [_BeforeEdit(each, project, path) for each in parent_commits(project)], today)
    result = run_checks(run, checks)
    found = [each for each in result.diagnostics if _is_about(project, each, path)]
    # git has no earlier version of an ignored file, so only the baseline can tell what is old in it.
    if found and not project.snapshot.is_tracked(path) and BASELINE_FILE in project.snapshot.entries:
        from lorelint.engine.baseline import Comparison

        comparison = Comparison(run, found)
        found = [each for each in found if not comparison.covers(each)]
    return result._replace(diagnostics=found)


def _edited_file(event: str) -> tuple[str, str]:
    """Its path, which is empty after a tool that names no file, and the agent's working folder."""
    try:
        fields = json.loads(event.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("tool_input"), dict):
        raise UsageError("--agent-hook needs a PostToolUse event on stdin: JSON with `tool_input.file_path`")
    folder, file = str(fields.get("cwd") or "."), fields["tool_input"].get("file_path")
    return os.path.abspath(os.path.join(folder, str(file))) if file else "", folder


def _may_be_knowledge(file: str) -> bool:
    """It spares code the search for its repo. `.clinerules` counts at the root, not yet known here."""
    names = file.split(os.sep)
    endings = ("/".join(names[start:]) for start in range(len(names)))
    return any(is_markdown(ending) or ending in _HOOK_FILES for ending in endings)


def _locate(file: str, agent_folder: str) -> tuple[Project, str] | None:
    # The file's own repo comes first, as it may be a worktree inside the agent's.
    # The agent's is for a folder that is symlinked in from elsewhere.
    for folder in filter(os.path.isdir, (os.path.dirname(file), agent_folder)):
        repo = find_repo(folder)
        if repo and (name := relative_to(repo.root, file)):
            repo.blobs.stay_offline()
            tree = _AfterEdit(repo, name)
            project = Project.on_disk(tree)
            tree.edited = tree.resolve(name) or ""
            return (project, tree.edited) if tree.edited in tree.entries else None
    return None


def _is_about(project: Project, diagnostic: Diagnostic, path: str) -> bool:
    """Other files that are not yet committed may have problems too, which this edit did not cause."""
    if diagnostic.rule.startswith("refs/"):
        return True  # That check starts from the change.
    if diagnostic.rule == "caps/budget":
        return path in project.living_docs and project.living_docs[path].is_always_loaded
    return path in (diagnostic.path, *(place.path for place in diagnostic.related))
