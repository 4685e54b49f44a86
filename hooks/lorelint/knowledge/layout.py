"""Which files are knowledge, of what kind and for which agents, told from their paths."""

import glob
import os
import posixpath
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.errors import IncompleteError
from lorelint.git.snapshot import Snapshot
from lorelint.git.worktree import WorkTree
from lorelint.globs import compile_globs, is_inside, matches
from lorelint.knowledge import agents
from lorelint.knowledge.agents import AGENTS, HOST, Agent, Kind, Use
from lorelint.knowledge.collection import configured_collections
from lorelint.knowledge.reader import MARKDOWN_SUFFIXES

MAX_DOCS = 50_000
# Where a memory folder lies: `memory`, `.firm/memory`, or a plugin's folder in the agent's own.
_MEMORY_PARENTS = ("", "*/", f"{HOST.home}/*/")


class Found(NamedTuple):
    kind: Kind
    # The name that an agent opens, and the file behind any symlinks.
    name: str
    path: str


class Layout:
    def __init__(self, snapshot: Snapshot, config: Config) -> None:
        self._snapshot = snapshot
        self._config = config
        markdown = [path for path in snapshot.entries if path.lower().endswith(MARKDOWN_SUFFIXES)]
        self.collections = configured_collections(snapshot, config, markdown)
        self.source_docs = frozenset(doc for collection in self.collections for doc in collection.docs)
        self.found: list[Found] = []
        # Knowledge behind a tracked symlink that leaves the repo, which is never read.
        self.outside = [path for path in config.collections if snapshot.resolve(path) is None]
        names = markdown + _through_linked_folders(snapshot, markdown)
        kinds = self._classify([name for name in names if name not in self.source_docs])
        for name, kind in sorted(kinds.items()):
            path = snapshot.resolve(name)
            if path is None:
                self.outside.append(name)
            elif snapshot.is_file(path) and not config.excludes(path):
                self.found.append(Found(kind, name, path))
        refuse_too_many(len(self.found) + len(self.source_docs))

    def owner(self, found: Found) -> Use | None:
        """The agent that the file is written for, even if another file keeps it from being read."""
        return next((use for use in self._listed_uses(found) if not use.is_borrowed), None)

    def uses(self, found: Found) -> list[Use]:
        """Every agent that would read the file, whether or not the repo uses that agent."""
        return [use for use in self._listed_uses(found) if not self._is_shadowed(use)]

    @cached_property
    def agents_in_use(self) -> list[Agent]:
        owners = (self.owner(found) for found in self.found)
        names = {use.agent.name for use in owners if use and not use.folder and use.files.kind != "memory"}
        return [agent for agent in AGENTS.values() if agent.name in names or self._has_home(agent)]

    @cached_property
    def plugins(self) -> dict[str, Agent]:
        """Each plugin's root, which is empty for the repo's own, and the agent that it is written for."""
        manifests = [path for path in self._snapshot.entries if path.endswith("/plugin.json")]
        plugins: dict[str, Agent] = {}
        for agent in AGENTS.values():
            for manifest in manifests:
                root, folder = posixpath.split(posixpath.dirname(manifest))
                if folder == agent.plugin_folder:
                    plugins.setdefault(root, agent)
        return plugins

    def plugin_root(self, path: str) -> str | None:
        """That of the innermost plugin that holds `path`, which need not exist."""
        return max((root for root in self.plugins if is_inside(path, root)), key=len, default=None)

    def invocable_name(self, path: str) -> tuple[Kind, str] | None:
        """What a skill, command or sub-agent at `path` is called, unless its frontmatter says otherwise.

        The path need not exist. A command in a sub-folder is `folder:name`.
        """
        if agents.is_skill(path):
            return "skill", posixpath.basename(posixpath.dirname(path))
        places = [(use.files, use.folder) for use in agents.uses_of(path)]
        if (root := self.plugin_root(path)) is not None:
            places += [(files, root) for files in agents.PLUGIN_FILES]
        for files, folder in places:
            below = path[len(folder) :].lstrip("/")
            pattern = files.glob.removeprefix("**/")
            if files.kind in ("command", "sub-agent") and matches(below, (pattern,)):
                start, end = pattern.partition("*")[0], pattern.rpartition("*")[2]
                parts = below.removeprefix(start).removesuffix(end).split("/")
                return files.kind, ":".join(parts) if files.kind == "command" else parts[-1]
        return None

    @cached_property
    def hook_files(self) -> list[str]:
        """The settings files, a plugin's too, that exist and may hold hooks."""
        paths = [path for agent in AGENTS.values() for path in agent.hook_files]
        paths += [posixpath.join(root, agents.PLUGIN_HOOK_FILE) for root in self.plugins]
        return [
            path for path in paths if self._snapshot.is_file(path) and not is_left_out(path, self._config)
        ]

    def _classify(self, names: list[str]) -> dict[str, Kind]:
        locations = self._config.locations
        kinds: dict[str, Kind] = dict.fromkeys(_matching(locations.rules, names), "rule")
        plugin_rules = _matching(locations.plugin_rules, names)
        if plugin_rules and self._uses_host():
            kinds |= dict.fromkeys(plugin_rules, "rule")
        kinds |= {name: _instruction_kind(name) for name in _matching(locations.instructions, names)}
        kinds |= dict.fromkeys(_matching(locations.learnings, names), "learnings")
        return {name: kind for name, kind in kinds.items() if not is_left_out(name, self._config)}

    def _listed_uses(self, found: Found) -> list[Use]:
        uses = [use for use in agents.uses_of(found.name) if use.files.kind == found.kind]
        if not uses and found.kind == "rule" and matches(found.name, self._config.locations.plugin_rules):
            return [Use(HOST, agents.HOST_RULES, "")]
        return uses

    def _is_shadowed(self, use: Use) -> bool:
        paths = (posixpath.join(use.folder, name).lstrip("/") for name in use.files.unless)
        return any(map(self._snapshot.is_file, paths))

    def _uses_host(self) -> bool:
        return self._has_home(HOST) or HOST.files[0].glob.removeprefix("**/") in self._snapshot.entries

    def _has_home(self, agent: Agent) -> bool:
        folders = (f"{agent.home}/", f"{agent.plugin_folder}/")
        return agent.is_shown_by_home and any(path.startswith(folders) for path in self._snapshot.entries)


def refuse_too_many(docs: int) -> None:
    if docs > MAX_DOCS:
        raise IncompleteError(
            f"{docs:,} docs is over the limit of {MAX_DOCS:,}. Leave some out with `exclude`."
        )


def is_left_out(path: str, config: Config) -> bool:
    is_vendored = not set(config.locations.vendored).isdisjoint(path.split("/")[:-1])
    return is_vendored or config.excludes(path)


def _instruction_kind(name: str) -> Kind:
    if agents.is_skill(name):
        return "skill"
    return "memory" if any(use.files.kind == "memory" for use in agents.uses_of(name)) else "instructions"


def _matching(patterns: Iterable[str], names: list[str]) -> list[str]:
    text = "\n".join(names)
    likely = tuple(pattern for pattern in patterns if agents.longest_literal(pattern) in text)
    return list(filter(compile_globs(likely).fullmatch, names)) if likely else []


def _through_linked_folders(snapshot: Snapshot, markdown: list[str]) -> list[str]:
    """The second names of files, as when an agent's folder of rules is a symlink to a shared one."""
    names = []
    for link in snapshot.symlinks:
        target = snapshot.resolve(link)
        if target and target not in snapshot.entries:
            names += [link + path[len(target) :] for path in markdown if path.startswith(target + "/")]
    return names


def learnings_on_disk(root: str, config: Config) -> list[str]:
    """Also those that git ignores."""
    patterns = [
        parent + pattern.removeprefix("**/")
        for pattern in config.locations.learnings
        for parent in (_MEMORY_PARENTS if pattern.startswith("**/") else ("",))
    ]
    return [path for path in _on_disk(root, patterns) if not is_left_out(path, config)]


def include_ignored_knowledge(tree: WorkTree, config: Config) -> None:
    """It is looked for only at its usual places, so that no ignored tree is walked."""
    locations = config.locations
    patterns = locations.instructions + locations.rules + locations.plugin_rules
    usual = [
        *(pattern.removeprefix("**/") for pattern in patterns),
        f"{HOST.home}/skills/*/{agents.SKILL_FILE}",
    ]
    for path in _matching(patterns, _on_disk(tree.root, usual)):
        tree.include(path)
    for path in learnings_on_disk(tree.root, config):
        tree.include(path)
        tree.include(path.rpartition("/")[0] + "/archive.md")
    for path in config.collections:
        tree.include(path)


def _on_disk(root: str, patterns: list[str]) -> list[str]:
    # `**` becomes a few fixed depths: it would follow symlinks without end.
    bounded = {pattern.replace("**/", "*/" * depth) for pattern in patterns for depth in range(3)}
    found = {path for each in bounded for path in glob.glob(each, root_dir=root, include_hidden=True)}
    return sorted(path.replace(os.sep, "/") for path in found if not path.startswith(".git" + os.sep))
