"""What agents' own settings files and plugins' manifests say about the files that they read."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

from lorelint import files
from lorelint.errors import UnreadableError
from lorelint.git.snapshot import Snapshot
from lorelint.globs import MAX_LENGTH, GlobLimitError, compile_globs, matches
from lorelint.knowledge.agents import AGENTS, MANIFESTS, Agent, Files, Kind, Setting

# A string, which is kept, or else what strict JSON lacks: `// this`, `/* this */` and the comma in `[1,]`.
_JSON_EXTRAS = r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=(?:\s|//[^\n]*\n)*+[\]}])'
_MANIFEST_KEYS: dict[Kind, str] = {"command": "commands", "sub-agent": "agents"}
_Value = TypeVar("_Value")


class AgentSettings:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # Why a file that was needed could not be read.
        self.unreadable: dict[str, str] = {}
        self._manifests: dict[str, str] = {}
        # Each file that has been read.
        self.texts: dict[str, str] = {}

    @cached_property
    def named_files(self) -> list[tuple[Agent, Files]]:
        """What settings tell an agent to read besides, or instead of, its usual files."""
        return [
            (agent, each)
            for agent in AGENTS.values()
            for setting in agent.settings
            if setting.gives in ("names", "fallback-names", "files")
            for each in _files_of(agent, setting, self._paths(setting.path, setting.key))
        ]

    @cached_property
    def chain_limits(self) -> dict[str, int]:
        """By the agent's name, where its settings move the point at which it stops reading."""
        return {
            agent.name: size
            for agent in AGENTS.values()
            for setting in agent.settings
            if setting.gives == "chain-limit"
            for size in self._values(setting.path, setting.key, int)
            if size > 0
        }

    def has_renamed_instructions(self, agent: Agent) -> bool:
        return any(each.gives == "names" and self._paths(each.path, each.key) for each in agent.settings)

    def excludes(self, agent: Agent, name: str) -> bool:
        """The agent holds these globs against absolute paths."""
        absolute = posixpath.join(self._snapshot.root.replace("\\", "/"), name)
        settings = (each for each in agent.settings if each.gives == "excludes")
        return any(
            matches(absolute, globs) for each in settings if (globs := self._paths(each.path, each.key))
        )

    @cached_property
    def plugins(self) -> dict[str, Agent]:
        """Each plugin's root, which is empty for the repo's own, and the agent that it is written for."""
        plugins: dict[str, Agent] = {}
        for agent, root, path in self._manifests_and_marketplaces:
            if path.endswith("/plugin.json"):
                self._manifests.setdefault(root, path)
                plugins.setdefault(root, agent)
            else:
                for _, source in self._offered(root, path):
                    plugins.setdefault(source, agent)
        return plugins

    def plugin_names(self) -> dict[str, set[str]]:
        roots: dict[str, set[str]] = {}
        for _, root, path in self._manifests_and_marketplaces:
            if path.endswith("/plugin.json"):
                named = [(name, root) for name in self._values(path, "name", str)]
            else:
                named = list(self._offered(root, path))
            for name, source in named:
                roots.setdefault(name, set()).add(source)
        return roots

    @cached_property
    def _manifests_and_marketplaces(self) -> list[tuple[Agent, str, str]]:
        """Each file, after its agent and the folder that it speaks for."""
        listed = [path for path in self._snapshot.entries if path.endswith(MANIFESTS)]
        places = {path: posixpath.split(posixpath.dirname(path)) for path in listed}
        return [
            (agent, root, path)
            for agent in AGENTS.values()
            for path, (root, folder) in places.items()
            if folder == agent.plugin_folder
        ]

    def _offered(self, root: str, marketplace: str) -> Iterator[tuple[str, str]]:
        """The name and the root of each plugin that it lists in this repo."""
        for plugin in self._values(marketplace, "plugins", dict):
            source = plugin.get("source")
            if isinstance(source, str) and (source.startswith("./") or source == "."):
                yield str(plugin.get("name", "")), posixpath.normpath(f"/{root}/{source}").strip("/")

    def plugin_files(self, root: str) -> list[Files]:
        """From the plugin's root: its usual files, and those that its manifest names."""
        found = list(self.plugins[root].plugin_files)
        for usual in self.plugins[root].plugin_files:
            if root in self._manifests and usual.kind in _MANIFEST_KEYS:
                for path in self._paths(self._manifests[root], _MANIFEST_KEYS[usual.kind]):
                    found.append(usual._replace(glob=path if path.endswith(".md") else f"{path}/**/*.md"))
        return found

    def has_frontmatter(self, path: str) -> bool:
        try:
            return self._text(path).startswith("---")
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return False

    def _text(self, path: str) -> str:
        if path not in self.texts:
            self.texts[path] = files.decode(self._snapshot.read(path))
        return self.texts[path]

    def _paths(self, path: str, key: str) -> tuple[str, ...]:
        paths = tuple(posixpath.normpath(each) for each in self._values(path, key, str) if each)
        try:
            compile_globs(tuple(each for each in paths if "{" in each or len(each) > MAX_LENGTH))
        except GlobLimitError as error:
            self.unreadable[path] = f"is over a limit: {error}"
            return ()
        return paths

    def _values(self, path: str, key: str, kind: type[_Value]) -> list[_Value]:
        """Those of one kind under a dotted key. Lists on the way are flattened."""
        if not self._snapshot.is_file(path):
            return []
        try:
            found = [self._load(path, key)]
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return []
        except (ValueError, RecursionError) as error:
            self.unreadable[path] = f"cannot be parsed: {error}"
            return []
        for part in key.split("."):
            inner = (each.get(part) for each in found if isinstance(each, dict))
            found = [item for each in inner for item in (each if isinstance(each, list) else [each])]
        return [each for each in found if isinstance(each, kind)]

    def _load(self, path: str, key: str) -> object:
        """Most commits find that the key is not there, and need no parser."""
        text = self._text(path)
        if key.rpartition(".")[2] not in text:
            return None
        if path.endswith(".yml"):
            return {key: _yaml_list(text, key)}
        if path.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        import json

        try:
            return json.loads(text)
        except ValueError:
            return json.loads(re.sub(_JSON_EXTRAS, r"\1", text, flags=re.DOTALL))


def _files_of(agent: Agent, setting: Setting, values: tuple[str, ...]) -> Iterator[Files]:
    usual = [each for each in agent.files if each.kind == "instructions"]
    earlier = [posixpath.basename(each.glob) for each in usual]
    for value in values:
        if setting.gives == "files":
            yield Files("instructions", value)
        else:
            unless = tuple(earlier) if setting.gives == "fallback-names" else ()
            yield usual[0]._replace(glob=f"**/{value}", unless=unless)
            earlier.append(value)


def _yaml_list(text: str, key: str) -> list[str]:
    """`key: a`, `key: [a, b]`, or `- a` on the lines below. Every commit asks, so no library is loaded."""
    uncommented = re.sub(r"(?m)(?:^|[ \t])#.*", "", text)
    block = re.search(rf"(?m)^{key}[ \t]*:(.*(?:\n(?:[ \t\]-].*)?$)*)", uncommented)
    items = (each.strip().removeprefix("- ") for each in re.split(r"[\[\],\n]", block[1] if block else ""))
    return [value for each in items if (value := each.strip("\"' "))]
