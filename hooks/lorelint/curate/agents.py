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
from lorelint.knowledge.agents import HOST
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import plain_glob
from lorelint.markdown.escape import shortened
from lorelint.text import did_you_mean

TEAM_FILES = (f"{HOST.home}/team.yaml", f"{HOST.home}/team.yml")
BEADS_FILE = ".beads/issues.jsonl"
DOMAINS_FILE = "docs/domains.md"
_ARCHIVE = "archive.md"
_MEMORY_KINDS = ("agents", "epics", "scratch", "sessions", "team")
_USUAL_MEMORY_FOLDERS = (f"{HOST.home}/tackline/memory", f"{HOST.home}/memory", "memory")


class Member(NamedTuple):
    name: str
    role: str = ""
    owns: tuple[str, ...] = ()

    def owns_path(self, path: str) -> bool:
        """A folder is owned if what is in it is."""
        globs = tuple(map(plain_glob, self.owns))
        is_below = any(is_inside(path, each) for each in globs)
        return is_below or matches(path, globs) or matches(f"{path}/any", globs)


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


class Learner(NamedTuple):
    """An agent that keeps learnings, or is meant to."""

    member: Member
    learnings: str
    # False for a member of the team that has no learnings yet.
    has_learnings: bool
    # Its learnings are the MEMORY.md of a sub-agent, which has caps of its own.
    is_memory: bool = False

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
        for path in (*TEAM_FILES, DOMAINS_FILE, BEADS_FILE):
            self._tree.include(path)
        members = read_team(self.project)
        found = (each.path for each in self.project.layout.found if each.kind == "learnings")
        paths = [path for path in dict.fromkeys(found) if posixpath.basename(path) != _ARCHIVE]
        self.agents = [Learner(_member_for(members, path), path, True) for path in paths]
        self.memory_folder = _memory_folder(paths[0]) if paths else self._usual_memory_folder()
        memories = dict.fromkeys(each.path for each in self.project.layout.found if each.kind == "memory")
        self.agents += [Learner(self._sub_agent(members, path), path, True, True) for path in memories]
        known = {agent.name.casefold() for agent in self.agents}
        new = (member for member in members.values() if member.name.casefold() not in known)
        self.agents += [Learner(member, self._new_path(member, paths), False) for member in new]

    def named(self, name: str) -> Learner:
        """By name in any letter case, or by the path of its learnings or of their folder."""
        path = relative_path(os.path.realpath(name), os.path.realpath(self.project.root))
        for found in (
            # A MEMORY.md that shares its agent's name with a learnings file is named by its path.
            [agent for agent in self.agents if agent.name == name and not agent.is_memory],
            [agent for agent in self.agents if agent.name == name],
            [agent for agent in self.agents if agent.name.casefold() == name.casefold()],
            [agent for agent in self.agents if agent.learnings in (name, path)],
            [agent for agent in self.agents if posixpath.dirname(agent.learnings) == path],
        ):
            if len(found) == 1:
                self._tree.include(found[0].archive)
                return found[0]
            if found:
                choices = "".join(f"\n  lorelint curate {shlex.quote(agent.learnings)}" for agent in found)
                raise UsageError(f"several agents are called `{name}`. Name one by its path:{choices}")
        raise self._not_an_agent(name, path)

    def memory_of(self, agent: Learner | None) -> str:
        return _memory_folder(agent.learnings) if agent and not agent.is_memory else self.memory_folder

    def epics(self, agent: Learner | None) -> list[str]:
        folder = posixpath.join(self.memory_of(agent), "epics")
        self._tree.include(folder)
        is_epic = re.compile(rf"{re.escape(folder)}/[^/]+/epic\.md", re.IGNORECASE).fullmatch
        return sorted(filter(is_epic, self._tree.entries))

    def is_bookkeeping(self, path: str) -> bool:
        """Whether `path` records work instead of being work."""
        return path.startswith(self._records)

    @cached_property
    def _records(self) -> tuple[str, ...]:
        folders = {self.memory_folder, *map(self.memory_of, self.agents)} - {""}
        inside = (f"{folder}/{kind}/" for folder in folders for kind in _MEMORY_KINDS)
        beside = (f"{posixpath.dirname(agent.learnings)}/" for agent in self.agents)
        return (*TEAM_FILES, *inside, *beside, ".lorelint", ".beads/", ".tacks/")

    def _sub_agent(self, members: dict[str, Member], memory: str) -> Member:
        """Its role is the description in its definition, short of the examples that follow."""
        member = _member_for(members, memory)
        definition = self.project.document(posixpath.join(_memory_folder(memory), f"agents/{member.name}.md"))
        description = definition.field("description") if definition else ""
        role = re.split(r"\n|\\n|Examples?:|<example>", description)[0]
        return member._replace(role=member.role or shortened(role, 500))

    def _not_an_agent(self, name: str, path: str) -> UsageError:
        kind = next((each.kind for each in self.project.layout.found if path in (each.name, each.path)), None)
        if kind in ("instructions", "rule"):
            review = ", or `lorelint curate rules` to review all rules" if kind == "rule" else ""
            return UsageError(
                f"{name} holds instructions, not an agent's learnings. "
                f"Run `lorelint split {shlex.quote(name)}` to shorten it{review}."
            )
        names = sorted({agent.name for agent in self.agents})
        known = f" There are: {', '.join(names)}." if names else ""
        advice = did_you_mean(name, [*names, "rules"]) or known
        return UsageError(f"`{name}` has no learnings and is not in {TEAM_FILES[0]}.{advice}")

    def _usual_memory_folder(self) -> str:
        for folder in _USUAL_MEMORY_FOLDERS:
            if any(os.path.isdir(self._tree.disk_path(f"{folder}/{sign}")) for sign in _MEMORY_KINDS):
                return folder
        return _USUAL_MEMORY_FOLDERS[0]

    def _new_path(self, member: Member, others: list[str]) -> str:
        if re.search(r"[/\\\0]|^\.*$", member.name):
            raise UsageError(f"{TEAM_FILES[0]}: `{member.name}` cannot be the name of a folder")
        like = others[0] if others else f"{self.memory_folder}/agents/any/learnings.md"
        *above, _, file_name = like.split("/")
        return "/".join([*above, member.name, file_name])


def _member_for(team: dict[str, Member], learnings: str) -> Member:
    name = posixpath.basename(posixpath.dirname(learnings))
    same = (member for member in team.values() if member.name.casefold() == name.casefold())
    return next(same, Member(name))._replace(name=name)


def _memory_folder(learnings: str) -> str:
    return "/".join(learnings.split("/")[:-3])
