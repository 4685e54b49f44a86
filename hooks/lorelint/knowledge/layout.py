"""Which files are knowledge, of what kind and for which agents, told from their paths."""

import glob
import os
import posixpath
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.errors import IncompleteError
from lorelint.git.snapshot import SUBMODULE, Snapshot, StagedSnapshot
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside, matches
from lorelint.knowledge import agents
from lorelint.knowledge.agent_settings import AgentSettings
from lorelint.knowledge.agents import AGENTS, HOST, Agent, Kind, Use
from lorelint.knowledge.collection import configured_collections
from lorelint.knowledge.reader import is_markdown, markdown_among
from lorelint.knowledge.settings import Locations

MAX_DOCS = 50_000
# From this many files on, a commit gains by keeping the layout in the cache.
MANY_FILES = 1000
# Where a memory folder lies: `memory`, `.firm/memory`, or a plugin's folder in the agent's own.
_MEMORY_PARENTS = ("", "*/", f"{HOST.home}/*/")
_PACKAGE_FILES = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
# Beside a skill, these tell of its past, and no agent is meant to follow them.
_RECORDS = ("changelog.", "history.", "license.")

# A name, its kind, and the file behind it, which is None outside the repo.
_Row = tuple[str, Kind, str | None]


class Found(NamedTuple):
    kind: Kind
    # The name that an agent opens, and the file behind any symlinks.
    name: str
    path: str


class Layout:
    def __init__(self, snapshot: Snapshot, config: Config) -> None:
        self._snapshot = snapshot
        self._config = config
        self._settings = AgentSettings(snapshot)
        self._uses: dict[str, list[Use]] = {}
        self._plugin_files = cache(self._settings.plugin_files)
        markdown = markdown_among(snapshot.entries)
        self.collections = configured_collections(snapshot, config, markdown)
        self.source_docs = frozenset(doc for collection in self.collections for doc in collection.docs)
        self.found: list[Found] = []
        # Knowledge behind a tracked symlink that leaves the repo, which is never read.
        self.outside = [path for path in config.collections if snapshot.resolve(path) is None]
        # Symlinks to files that do not exist.
        self.dangling: list[str] = []
        # Whether it is worth keeping in the cache.
        self.is_kept = isinstance(snapshot, StagedSnapshot) and len(snapshot.entries) >= MANY_FILES
        for name, kind, path in self._kept(markdown) if self.is_kept else self._find(markdown):
            if path is None:
                self.outside.append(name)
            elif path not in snapshot.entries or snapshot.entries[path][0] == SUBMODULE:
                self.dangling.append(name)
            elif not config.excludes(path):
                self.found.append(Found(kind, name, path))
        refuse_too_many(len(self.found) + len(self.source_docs))

    @property
    def plugins(self) -> dict[str, Agent]:
        """Each plugin's root, which is empty for the repo's own, and the agent that it is written for."""
        return self._settings.plugins

    @property
    def chain_limits(self) -> dict[str, int]:
        return self._settings.chain_limits

    @cached_property
    def refused(self) -> dict[str, str]:
        """Why a settings file, or a file that configuration names, is not read. The words follow "it"."""
        locations, usual = self._config.locations, Locations()
        keys = (key for key in locations._fields if key != "vendored")
        patterns = [
            each for key in keys for each in getattr(locations, key) if each not in getattr(usual, key)
        ]
        patterns = [each for each in patterns if not each.endswith("*")]
        reasons = {}
        for name in sorted(_matching(patterns, list(self._snapshot.entries))) if patterns else ():
            if is_left_out(name, self._config):
                if name in patterns:
                    reasons[name] = "is under `exclude` or `locations.vendored`"
            elif not is_markdown(name):
                reasons[name] = "is not Markdown, nor a file of an agent that lorelint knows"
            elif name in patterns and name in self.source_docs:
                reasons[name] = "is a source doc, so it cannot be a living doc too"
        return reasons | self._settings.unreadable

    def owner(self, found: Found) -> Use | None:
        """The agent that the file is written for, even if something keeps that agent from reading it."""
        return next((use for use in self._listed_uses(found.name) if not use.is_borrowed), None)

    def uses(self, found: Found) -> list[Use]:
        """Every agent that would read the file, whether or not the repo uses that agent."""
        return [use for use in self._listed_uses(found.name) if self._is_read(found.name, use)]

    def is_dropped(self, name: str, use: Use) -> bool:
        """Whether the file's name or the agent's settings keep it from loading."""
        if not name.endswith(use.files.ending):
            return True
        if use.files.kind not in ("instructions", "rule"):
            return False
        is_renamed = use.files in use.agent.files and self._settings.has_renamed_instructions(use.agent)
        return (is_renamed and (use.agent, use.files) not in self._settings.named_files) or (
            self._settings.excludes(use.agent, name)
        )

    def may_be_no_rule(self, found: Found) -> bool:
        """Whether it lies where a plugin's rules would, in a repo that nothing shows to be a plugin."""
        locations = self._config.locations
        is_listed = self.owner(found) is not None or matches(found.name, locations.rules)
        return found.kind == "rule" and not is_listed

    @cached_property
    def agents_in_use(self) -> list[Agent]:
        """A plugin's files show nothing: they are for the repos that install it."""
        owners = (self.owner(found) for found in self.found)
        names = {use.agent.name for use in owners if use and use.plugin is None}
        names.update(agent.name for agent, _ in self._settings.named_files)
        return [agent for agent in AGENTS.values() if agent.name in names or self._has_home(agent)]

    @cached_property
    def called_paths(self) -> frozenset[str]:
        """Skills, sub-agents and commands under all their names, unless they are also more than that."""
        called: set[str] = set()
        others: set[str] = set()
        for kind, name, path in self.found:
            (called if kind in agents.CALLED_KINDS else others).update((name, path))
        return frozenset(called - others)

    def plugin_root(self, path: str) -> str | None:
        """That of the innermost plugin that holds `path`, which need not exist."""
        return max((root for root in self.plugins if is_inside(path, root)), key=len, default=None)

    def plugin_names(self) -> dict[str, set[str]]:
        """Each with its roots. A repo may have one plugin several times, once for each agent."""
        return self._settings.plugin_names()

    def invocable_name(self, path: str) -> tuple[Kind, str] | None:
        """What a skill, command or sub-agent at `path` is called, unless its frontmatter says otherwise.

        The path need not exist. A command in a sub-folder is `folder:name`.
        """
        if agents.is_skill(path):
            return "skill", posixpath.basename(posixpath.dirname(path))
        for use in self._listed_uses(path):
            if use.files.kind in ("command", "sub-agent") and not _is_readme(path):
                pattern = use.files.glob.removeprefix("**/")
                if "*" not in pattern:
                    pattern = posixpath.join(posixpath.dirname(pattern), "*.md")
                start = posixpath.join(use.plugin or use.folder, pattern.partition("*")[0])
                parts = path.removeprefix(start).removesuffix(pattern.rpartition("*")[2]).split("/")
                return use.files.kind, ":".join(parts) if use.files.kind == "command" else parts[-1]
        return None

    @cached_property
    def hook_files(self) -> list[str]:
        """The settings files, a plugin's too, that exist and may hold hooks."""
        paths = [path for agent in AGENTS.values() for path in agent.hook_files]
        paths += [posixpath.join(root, agents.PLUGIN_HOOK_FILE) for root in self.plugins]
        return [
            path for path in paths if self._snapshot.is_file(path) and not is_left_out(path, self._config)
        ]

    def _find(self, markdown: list[str]) -> list[_Row]:
        snapshot = self._snapshot
        names = markdown + _through_linked_folders(snapshot, markdown)
        kinds = self._classify([name for name in names if name not in self.source_docs])
        return [(name, kind, snapshot.resolve(name)) for name, kind in sorted(kinds.items())]

    def _kept(self, markdown: list[str]) -> list[_Row]:
        """The last answer holds while the paths that count are the same, and the few files that it read."""
        from lorelint.git.cache import fingerprint

        snapshot = self._snapshot
        table = snapshot.repo.cache.table("layout")
        names = agents.deciding_names() + _PACKAGE_FILES
        deciding = [path for path in snapshot.entries if path[0] == "." or path.endswith(names)]
        paths = snapshot.entries if self._settings.named_files else markdown + deciding
        key = fingerprint(self._config, "\0".join(paths), snapshot.symlinks)
        last_key, read, rows = table.get("staged") or ("", {}, [])
        if last_key != key or any(snapshot.content_id(path) != oid for path, oid in read.items()):
            rows = self._find(markdown)
            real_paths = (snapshot.resolve(path) or path for path in self._settings.texts)
            if not self._settings.unreadable:
                table.put("staged", (key, {path: snapshot.content_id(path) for path in real_paths}, rows))
                snapshot.repo.cache.save()
        return list(rows)

    def _classify(self, names: list[str]) -> dict[str, Kind]:
        locations = self._config.locations
        listed: list[tuple[Kind, Sequence[str]]] = [
            ("command", locations.commands),
            ("sub-agent", locations.sub_agents),
            ("rule", locations.rules),
            ("instructions", locations.instructions),
        ]
        kinds = self._in_plugins(names)
        if (plugin_rules := _matching(locations.plugin_rules, names)) and self._uses_host():
            kinds |= dict.fromkeys(plugin_rules, "rule")
        for kind, patterns in listed:
            kinds |= {name: _kind_of(name, kind) for name in _matching(patterns, names)}
        kinds |= dict.fromkeys(_matching(locations.learnings, names), "learnings")
        kinds = {
            name: kind
            for name, kind in kinds.items()
            if not (kind in ("command", "sub-agent") and _is_readme(name))
        }
        kinds = _beside_skills(self._snapshot, names, kinds) | kinds
        if named := [files.glob for _, files in self._settings.named_files]:
            others = [name for name in self._snapshot.entries if name not in self.source_docs]
            for name in _matching(named, others):
                kinds.setdefault(name, "instructions")
        return {name: kind for name, kind in kinds.items() if not is_left_out(name, self._config)}

    def _in_plugins(self, names: list[str]) -> dict[str, Kind]:
        starts = {
            posixpath.join(root, files.glob.partition("*")[0]): files.kind
            for root in self.plugins
            for files in self._plugin_files(root)
            if files.kind != "skill"
        }
        any_start = tuple(starts)
        inside = (name for name in names if name.startswith(any_start) and name.endswith(".md"))
        return {
            name: kind
            for name in inside
            for start, kind in starts.items()
            if name.startswith(start) and self._is_part(name, start, kind)
        }

    def _is_part(self, name: str, start: str, kind: Kind) -> bool:
        """A repo that is a plugin may have code in `agents/`, with docs of its own."""
        if kind != "sub-agent" or "/" not in name.removeprefix(start):
            return True
        return self._settings.has_frontmatter(name)

    def _listed_uses(self, name: str) -> list[Use]:
        if name not in self._uses:
            uses = [*agents.uses_of(name)] or self._plugin_uses(name)
            for agent, files in self._settings.named_files:
                if (folder := agents.folder_of(name, files.glob)) is not None:
                    uses = [use for use in uses if use.agent is not agent]
                    uses.append(Use(agent, files, folder, any(not use.is_borrowed for use in uses)))
            self._uses[name] = uses
        return self._uses[name]

    def _plugin_uses(self, name: str) -> list[Use]:
        rules = self._config.locations.plugin_rules
        # To set the key, even to its usual glob, is to say that they are a plugin's rules.
        is_set = rules is not Locations().plugin_rules
        if ("" in self.plugins or is_set) and _matching(rules, [name]):
            return [Use(HOST, agents.HOST_RULES)]
        root = self.plugin_root(name)
        if root is None:
            return []
        below = name[len(root) :].lstrip("/")
        fitting = (
            each for each in self._plugin_files(root) if agents.folder_of(below, each.glob) is not None
        )
        return [Use(self.plugins[root], files, plugin=root) for files in islice(fitting, 1)]

    def _is_read(self, name: str, use: Use) -> bool:
        snapshot = self._snapshot
        rivals = (posixpath.join(use.folder, each).lstrip("/") for each in use.files.unless)
        is_shadowed = any(
            snapshot.is_file(path) or (not path.endswith(".md") and path in snapshot.folders)
            for path in rivals
        )
        return not is_shadowed and not self.is_dropped(name, use)

    def _uses_host(self) -> bool:
        names = (files.glob.removeprefix("**/") for files in HOST.files)
        return self._has_home(HOST) or any(name in self._snapshot.entries for name in names)

    def _has_home(self, agent: Agent) -> bool:
        if not agent.is_shown_by_home:
            return False
        folders = (f"{agent.home}/", f"{agent.plugin_folder}/")
        entries = self._snapshot.entries
        return any(each.path in entries for each in agent.settings) or any(
            path.startswith(folders) for path in entries
        )


def refuse_too_many(docs: int) -> None:
    if docs > MAX_DOCS:
        raise IncompleteError(
            f"{docs:,} docs is over the limit of {MAX_DOCS:,}. Leave some out with `exclude`."
        )


def is_left_out(path: str, config: Config) -> bool:
    is_vendored = not set(config.locations.vendored).isdisjoint(path.split("/")[:-1])
    return is_vendored or config.excludes(path)


def _kind_of(name: str, configured: Kind) -> Kind:
    """The table knows better than the key of `locations` that a file is listed under."""
    if agents.is_skill(name):
        return "skill"
    if _is_readme(name):
        return configured
    return next((use.files.kind for use in agents.uses_of(name)), configured)


def _is_readme(name: str) -> bool:
    return posixpath.basename(name).lower() == "readme.md"


def _beside_skills(snapshot: Snapshot, names: list[str], kinds: dict[str, Kind]) -> dict[str, Kind]:
    folders = tuple(_skill_folder(snapshot, name) for name in kinds if kinds[name] == "skill")
    beside = (name for name in names if name.startswith(folders))
    return {
        name: "skill-file" for name in beside if not posixpath.basename(name).lower().startswith(_RECORDS)
    }


def _skill_folder(snapshot: Snapshot, skill: str) -> str:
    """A repo, a package or a manual may offer a skill. Then only its references are part of that skill."""
    folder = skill.removesuffix(agents.SKILL_FILE)
    if "/skills/" in f"/{folder}":
        return folder
    is_package = any(folder + name in snapshot.entries for name in _PACKAGE_FILES)
    return (
        f"{folder}references/"
        if is_package or f"/{folder}".endswith(("/docs/", "/doc/")) or not folder
        else folder
    )


def _matching(patterns: Iterable[str], names: list[str]) -> set[str]:
    """Plain searches rule out most patterns and most names, before any glob is compiled."""
    text = "\n".join(names)
    found: set[str] = set()
    for pattern in patterns:
        if (literal := agents.longest_literal(pattern)) in text:
            found.update(each for each in names if literal in each and agents.is_match(each, pattern))
    return found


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
    patterns = [*locations.instructions, *locations.rules, *locations.plugin_rules]
    patterns += [*locations.sub_agents, *locations.commands]
    usual = [pattern.removeprefix("**/") for pattern in [*patterns, *agents.listed_globs()]]
    settings = [setting.path for agent in AGENTS.values() for setting in agent.settings]
    for path in [*sorted(_matching(patterns, _on_disk(tree.root, usual))), *settings]:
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
