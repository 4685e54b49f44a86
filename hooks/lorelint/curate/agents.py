"""The agents of a repo: who they are, and where their files are."""

import os
import posixpath
import re
import shlex
from functools import cached_property
from typing import Any, NamedTuple

from lorelint.errors import UsageError
from lorelint.files import relative_path
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside, matches
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import plain_glob
from lorelint.text import did_you_mean

TEAM_FILES = (".claude/team.yaml", ".claude/team.yml")


class Member(NamedTuple):
    name: str
    role: str = ""
    owns: tuple[str, ...] = ()

    def owns_path(self, path: str) -> bool:
        """A folder is owned if what is in it is."""
        globs = tuple(map(plain_glob, self.owns))
        return (
            any(is_inside(path, each) for each in globs)
            or matches(path, globs)
            or matches(f"{path}/\0", globs)
        )


def read_team(project: Project) -> dict[str, Member]:
    for path in TEAM_FILES:
        text = project.reader.text(path)
        if path in project.reader.unreadable:
            raise UsageError(f"{path} {project.reader.unreadable[path]}")
        if text is not None:
            from lorelint.config.yaml_nodes import compose

            return {member.name: member for member in _members(compose(text, path), path)}
    return {}


def _members(root: Any, path: str) -> list[Member]:
    listed = _fields(root, path, "the file").get("members") if root else None
    if listed is None or listed.value == "":
        return []
    if listed.id == "mapping":
        return [_member(node, path, _text(name, path, "name")) for name, node in listed.value]
    if listed.id != "sequence":
        raise _mistake(listed, path, "`members` must be a list.")
    return [Member(node.value) if node.id == "scalar" else _member(node, path) for node in listed.value]


def _member(node: Any, path: str, name: str = "") -> Member:
    fields = _fields(node, path, "a member")
    name = _text(fields.get("name"), path, "name") or name
    if not name:
        raise _mistake(node, path, "a member needs a `name`.")
    owns = fields.get("owns")
    if owns and owns.id == "sequence":
        patterns = [_text(each, path, "owns") for each in owns.value]
    else:
        written = _text(owns, path, "owns")
        patterns = [written] if "{" in written else written.split(",")
    cleaned = (pattern.strip().replace("\\", "/").removeprefix("./").strip("/") for pattern in patterns)
    return Member(name, _text(fields.get("role"), path, "role"), tuple(filter(None, cleaned)))


def _fields(node: Any, path: str, what: str) -> dict[str, Any]:
    if node.id != "mapping" and node.value != "":
        raise _mistake(node, path, f"{what} must hold `key: value` pairs.")
    return {key.value.lower(): value for key, value in node.value if key.id == "scalar"}


def _text(node: Any, path: str, key: str) -> str:
    if node and node.id != "scalar":
        raise _mistake(node, path, f"`{key}` must be text.")
    return " ".join(node.value.split()) if node else ""


def _mistake(node: Any, path: str, message: str) -> UsageError:
    return UsageError(f"{path}:{node.start_mark.line + 1}: {message}")


DOMAINS_FILE = "docs/domains.md"
_ARCHIVE = "archive.md"
_MEMORY_KINDS = ("agents", "epics", "scratch", "sessions", "team")
_USUAL_MEMORY_FOLDERS = (".claude/tackline/memory", ".claude/memory", "memory")


class Agent(NamedTuple):
    member: Member
    learnings: str
    # False for a member of the team that has no learnings yet.
    has_learnings: bool

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def archive(self) -> str:
        return posixpath.join(posixpath.dirname(self.learnings), _ARCHIVE)


class Team:
    """The repo on disk, with those of curate's inputs that git ignores."""

    def __init__(self, repo: Repo) -> None:
        self._tree = WorkTree(repo)
        self.project = Project.on_disk(self._tree)
        for path in (*TEAM_FILES, DOMAINS_FILE):
            self._tree.include(path)
        members = read_team(self.project)
        found = (each.path for each in self.project.layout.found if each.kind == "learnings")
        paths = [path for path in dict.fromkeys(found) if posixpath.basename(path) != _ARCHIVE]
        self.agents = [Agent(_member_for(members, path), path, True) for path in paths]
        self.memory_folder = _memory_folder(paths[0]) if paths else self._usual_memory_folder()
        known = {agent.name.casefold() for agent in self.agents}
        new = (member for member in members.values() if member.name.casefold() not in known)
        self.agents += [Agent(member, self._new_path(member, paths), False) for member in new]

    def named(self, name: str) -> Agent:
        """By name in any letter case, or by the path of its learnings."""
        path = relative_path(os.path.realpath(name), os.path.realpath(self.project.root))
        for found in (
            [agent for agent in self.agents if agent.name == name],
            [agent for agent in self.agents if agent.name.casefold() == name.casefold()],
            [agent for agent in self.agents if agent.learnings in (name, path, f"{path}/learnings.md")],
        ):
            if len(found) == 1:
                self._tree.include(found[0].archive)
                return found[0]
            if found:
                choices = "".join(f"\n  lorelint curate {shlex.quote(agent.learnings)}" for agent in found)
                raise UsageError(f"several agents are called `{name}`. Name one by its path:{choices}")
        names = sorted({agent.name for agent in self.agents})
        advice = did_you_mean(name, [*names, "rules"]) or (
            f" There are: {', '.join(names)}." if names else ""
        )
        raise UsageError(f"`{name}` has no learnings and is not in {TEAM_FILES[0]}.{advice}")

    def memory_of(self, agent: Agent | None) -> str:
        return _memory_folder(agent.learnings) if agent else self.memory_folder

    def epics(self, agent: Agent | None) -> list[str]:
        folder = posixpath.join(self.memory_of(agent), "epics")
        self._tree.include(folder)
        is_epic = re.compile(rf"{re.escape(folder)}/[^/]+/epic\.md", re.IGNORECASE).fullmatch
        return sorted(filter(is_epic, self._tree.entries))

    def is_bookkeeping(self, path: str) -> bool:
        """Whether `path` records work instead of being work."""
        return path in self._own_files or path.startswith(self._record_folders)

    @cached_property
    def _own_files(self) -> set[str]:
        return {*TEAM_FILES, *(path for agent in self.agents for path in (agent.learnings, agent.archive))}

    @cached_property
    def _record_folders(self) -> tuple[str, ...]:
        folders = {self.memory_folder, *(self.memory_of(agent) for agent in self.agents)} - {""}
        inside = (f"{folder}/{kind}/" for folder in folders for kind in _MEMORY_KINDS)
        return (*inside, ".lorelint", ".beads/", ".tacks/")

    def _usual_memory_folder(self) -> str:
        for folder in _USUAL_MEMORY_FOLDERS:
            if any(os.path.isdir(self._tree.disk_path(f"{folder}/{sign}")) for sign in _MEMORY_KINDS):
                return folder
        return _USUAL_MEMORY_FOLDERS[0]

    def _new_path(self, member: Member, others: list[str]) -> str:
        if re.search(r"[/\\\0]|^\.*$", member.name):
            raise UsageError(f"{TEAM_FILES[0]}: `{member.name}` cannot be the name of a folder")
        like = others[0] if others else f"{self.memory_folder}/agents/any/learnings.md"
        return posixpath.join(
            posixpath.dirname(posixpath.dirname(like)), member.name, posixpath.basename(like)
        )


def _member_for(team: dict[str, Member], learnings: str) -> Member:
    name = posixpath.basename(posixpath.dirname(learnings))
    same = (member for member in team.values() if member.name.casefold() == name.casefold())
    return next(same, Member(name))._replace(name=name)


def _memory_folder(learnings: str) -> str:
    return "/".join(learnings.split("/")[:-3])
