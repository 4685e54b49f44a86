from typing import NamedTuple

from lorelint.config.types import Glob


class Locations(NamedTuple):
    instructions: tuple[Glob, ...] = (
        "**/CLAUDE.md",
        "**/CLAUDE.local.md",
        "**/AGENTS.md",
        "**/AGENTS.override.md",
        "**/GEMINI.md",
        "**/SKILL.md",
        ".github/copilot-instructions.md",
        ".claude/agent-memory/*/MEMORY.md",
    )
    rules: tuple[Glob, ...] = (
        "**/.claude/rules/**/*",
        "**/.cursor/rules/**/*",
        "**/.agents/rules/**/*",
        "**/.windsurf/rules/**/*",
        ".github/instructions/**/*",
    )
    # Rules only in a repo that also has CLAUDE.md, .claude/ or .claude-plugin/.
    plugin_rules: tuple[Glob, ...] = ("rules/*.md",)
    learnings: tuple[Glob, ...] = ("**/memory/agents/*/learnings.md",)
    vendored: tuple[str, ...] = ("node_modules", "vendor", "third_party", "fixtures", "testdata")
