"""The events between an earlier run and this one, in commits and in files that are not committed."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from lorelint import files
from lorelint.git.cache import fingerprint
from lorelint.git.history import changes_apart, graft_stamp, uncommitted_changes
from lorelint.git.log import FileChange
from lorelint.git.snapshot import SUBMODULE
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.diff import LOST, events_either_way, folders_of, path_events

# Past this many changed files, it is as quick to judge everything again.
_MAX_CHANGES = 300
_DELETED = "deleted"


class Since:
    def __init__(self) -> None:
        self.events: set[str] = set()
        self.paths: set[str] = set()
        # Docs whose lines may have other dates than they had.
        self.redated: set[str] = set()
        # Code changed from a version that git never had, so it may have lost or gained any word.
        self.is_any_word = False

    def among(self, watched: Iterable[str]) -> set[str]:
        """Those of the watched events that happened."""
        events = set(watched)
        any_word = {event for event in events if event.startswith(LOST)} if self.is_any_word else set()
        return (events & self.events) | any_word


class RepoState:
    def __init__(self, project: Project, context: object) -> None:
        self._project = project
        self._snapshot = project.snapshot
        self._context = context
        self.changes = uncommitted_changes(project.snapshot)

    @cached_property
    def as_json(self) -> dict[str, Any]:
        return {"setting": self._setting(), "commits": list(self._snapshot.commits), "stamps": self._stamps}

    def since(self, earlier: dict[str, Any]) -> Since | None:
        """None if anything may have changed."""
        committed = self._committed_since(earlier["commits"])
        if earlier["setting"] != self.as_json["setting"] or committed is None:
            return None
        then, now = earlier["stamps"], self._stamps
        was_committed = {step.path for step in committed}
        newly = [self._uncommitted[path] for path in now.keys() - then.keys()]
        again = [
            path
            for path in then
            if then[path] != now.get(path) and not (path in was_committed and then[path] == self._stamp(path))
        ]
        changes = committed + newly
        paths = {path for change in changes for path in change[:2] if isinstance(path, str)}.union(again)
        if len(changes) + len(again) > _MAX_CHANGES or any(path.endswith(".gitignore") for path in paths):
            return None
        since = Since()
        since.paths = paths | {path for path in then if paths and then[path] == _DELETED}
        lasting = (
            folders_of(self._snapshot.entries.keys() - paths - then.keys() - now.keys()) if paths else set()
        )
        since.events = events_either_way(self._snapshot, changes, lasting)
        since.events.update(*(path_events(path, lasting) for path in again))
        # A deletion that is not committed may since have become half of a rename.
        since.events.update(*(path_events(path) for path in then if paths and then[path] == _DELETED))
        since.is_any_word = not all(map(is_markdown, again))
        # A line that is not committed is dated by the doc that it came from, or by the last commit of a day.
        has_moved = earlier["commits"] != self.as_json["commits"]
        tracked = set(filter(self._snapshot.is_tracked, now))
        since.redated = paths | (tracked if paths else set()) | (now.keys() if has_moved else set())
        return since

    def _committed_since(self, earlier: list[str]) -> list[FileChange] | None:
        commits = list(self._snapshot.commits)
        if commits == earlier:
            return []
        return (
            changes_apart(self._project.repo, *earlier, *commits)
            if len(commits) == 1 and len(earlier) == 1
            else None
        )

    @cached_property
    def _uncommitted(self) -> dict[str, FileChange]:
        """By path, with a rename as a deletion and an addition."""
        snapshot, changes = self._snapshot, {}
        for change in self.changes:
            if change.old_path and change.new_path and change.old_path != change.new_path:
                changes[change.old_path] = change._replace(new_path=None)
                change = change._replace(old_path=None, old_oids=())
            changes[change.path] = change
        for path, (_, oid) in snapshot.entries.items():
            if not oid or not snapshot.commits:
                changes[path] = FileChange(None, path, (), oid)
        return changes

    @cached_property
    def _stamps(self) -> dict[str, str]:
        return {path: self._stamp(path) for path in self._uncommitted}

    def _stamp(self, path: str) -> str:
        if path not in self._snapshot.entries:
            return _DELETED
        return self._snapshot.content_id(path) or files.stamp(os.path.join(self._project.root, path))

    def _setting(self) -> str:
        """What any verdict may depend on."""
        project, repo = self._project, self._project.repo
        submodules = [path for path, (mode, _) in self._snapshot.entries.items() if mode == SUBMODULE]
        own_files = [files.stamp(os.path.join(repo.common_dir, name)) for name in ("config", "info/exclude")]
        symlinks = self._snapshot.symlinks
        return fingerprint(self._context, project.config, symlinks, submodules, own_files, graft_stamp(repo))
