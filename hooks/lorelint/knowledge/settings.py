from typing import NamedTuple

from lorelint.config.types import Glob
from lorelint.knowledge.agents import HOST_RULES, default_globs


class Locations(NamedTuple):
    instructions: tuple[Glob, ...] = default_globs("instructions", "skill", "memory")
    rules: tuple[Glob, ...] = default_globs("rule")
    sub_agents: tuple[Glob, ...] = default_globs("sub-agent")
    commands: tuple[Glob, ...] = default_globs("command")
    # The rules that the repo ships, if it is itself a plugin.
    plugin_rules: tuple[Glob, ...] = (HOST_RULES.glob,)
    learnings: tuple[Glob, ...] = ("**/memory/agents/*/learnings.md",)
    vendored: tuple[str, ...] = ("node_modules", "vendor", "third_party", "fixtures", "testdata")
