"""The one table of coding agents: which files each reads, when, and how much of them.

docs/reference/agents.md gives the evidence for every row. Every commit imports this module.
"""

import posixpath
import re
from functools import cache
from typing import Literal, NamedTuple

from lorelint import globs

Kind = Literal["instructions", "rule", "skill", "skill-file", "sub-agent", "command", "memory", "learnings"]
When = Literal["always", "scoped", "on-demand"]


class Scoping(NamedTuple):
    """How a rule's frontmatter decides when it loads."""

    # The keys that may hold its globs, and those for its mode. Of each, the first that is set counts.
    globs_keys: tuple[str, ...] = ()
    mode_keys: tuple[str, ...] = ()
    # The modes that settle it. Under any other, the rule loads with the files that its globs match.
    always: tuple[str, ...] = ()
    on_demand: tuple[str, ...] = ()
    # With neither mode nor globs.
    otherwise: When = "always"
    # Globs that make it load always.
    everything: tuple[str, ...] = ()
    # Another agent's key for globs, which authors write by mistake.
    ignored_key: str = ""


class Limit(NamedTuple):
    """Where an agent stops reading."""

    size: int
    unit: Literal["lines", "bytes", "characters"]
    # The key under `caps` that changes it, if there is one.
    key: str = ""
    # A chain is the file together with its like in the folders above it.
    of: Literal["file", "body", "chain"] = "file"


class Files(NamedTuple):
    kind: Kind
    # After a leading `**/` they may lie in any folder, and then apply below that folder only.
    glob: str
    scoping: Scoping = Scoping()
    limits: tuple[Limit, ...] = ()
    # Not read where one of these exists: in the same folder or, after a `/`, at the root.
    unless: tuple[str, ...] = ()


class Agent(NamedTuple):
    name: str
    title: str
    files: tuple[Files, ...]
    # Other agents' files, which it reads too. They do not show that it is in use.
    borrowed: tuple[Files, ...] = ()
    # The folder of its settings.
    home: str = ""
    # Whether it is in use wherever that folder is, even with none of its files.
    is_shown_by_home: bool = False
    # Its files are an open format, written for any agent.
    is_generic: bool = False
    import_hops: int = 0
    # Whether `*.py` matches in every folder.
    globs_match_anywhere: bool = True
    always_loaded_cap: str = "always_loaded_lines"
    # The folder that holds a plugin's manifest.
    plugin_folder: str = ""
    # The files that may hold its hooks.
    hook_files: tuple[str, ...] = ()
    # Variables that stand for a folder in a path, each with what that folder is the root of.
    variables: tuple[tuple[str, Literal["project", "plugin", "skill"]], ...] = ()


SKILL_FILE = "SKILL.md"
MEMORY_LINES = Limit(200, "lines", "memory_lines", "body")
MEMORY_BYTES = Limit(25_000, "bytes", "memory_bytes", "body")
CHAIN_BYTES = Limit(32 * 1024, "bytes", "codex_chain_bytes", "chain")
RULE_CHARACTERS = Limit(12_000, "characters", "windsurf_characters")

_CLAUDE_FILES = ("/CLAUDE.md", "/.claude/CLAUDE.md", "/CLAUDE.local.md")
_AGENTS_FILE = Files("instructions", "AGENTS.md")
_BY_PATHS = Scoping(("paths",), ignored_key="globs")
_BY_TRIGGER = Scoping(
    ("paths", "globs"), ("trigger", "alwaysApply"), ("always_on", "true"), ("manual", "model_decision")
)

_TABLE = (
    Agent(
        "claude",
        "Claude Code",
        (
            Files("instructions", "**/CLAUDE.md"),
            Files("instructions", "**/.claude/CLAUDE.md"),
            Files("instructions", "**/CLAUDE.local.md"),
            Files("rule", "**/.claude/rules/**/*", _BY_PATHS),
            Files("memory", ".claude/agent-memory/*/MEMORY.md", limits=(MEMORY_LINES, MEMORY_BYTES)),
        ),
        borrowed=(Files("instructions", "**/AGENTS.md", unless=_CLAUDE_FILES),),
        home=".claude",
        is_shown_by_home=True,
        import_hops=4,
        globs_match_anywhere=False,
        plugin_folder=".claude-plugin",
        hook_files=(".claude/settings.json", ".claude/settings.local.json"),
        variables=(
            ("CLAUDE_PROJECT_DIR", "project"),
            ("CLAUDE_PLUGIN_ROOT", "plugin"),
            ("CLAUDE_SKILL_DIR", "skill"),
        ),
    ),
    Agent(
        "codex",
        "Codex",
        (
            Files("instructions", "**/AGENTS.md", limits=(CHAIN_BYTES,), unless=("AGENTS.override.md",)),
            Files("instructions", "**/AGENTS.override.md", limits=(CHAIN_BYTES,)),
        ),
        home=".codex",
        is_generic=True,
        plugin_folder=".codex-plugin",
    ),
    Agent(
        "cursor",
        "Cursor",
        (
            Files(
                "rule",
                "**/.cursor/rules/**/*.mdc",
                Scoping(("globs",), ("alwaysApply",), ("true",), otherwise="on-demand"),
            ),
            Files("rule", "**/.cursor/rules/**/*", Scoping(otherwise="on-demand")),
        ),
        borrowed=(_AGENTS_FILE,),
        home=".cursor",
        always_loaded_cap="cursor_always_loaded_lines",
        plugin_folder=".cursor-plugin",
    ),
    Agent(
        "copilot",
        "GitHub Copilot",
        (
            Files("instructions", ".github/copilot-instructions.md"),
            Files(
                "rule",
                ".github/instructions/**/*",
                Scoping(("applyTo",), otherwise="on-demand", everything=("**", "**/*")),
            ),
        ),
        borrowed=(_AGENTS_FILE,),
    ),
    Agent("gemini", "Gemini CLI", (Files("instructions", "**/GEMINI.md"),), home=".gemini", import_hops=5),
    Agent(
        "windsurf",
        "Windsurf",
        (Files("rule", "**/.windsurf/rules/**/*", _BY_TRIGGER, (RULE_CHARACTERS,)),),
        borrowed=(_AGENTS_FILE,),
        home=".windsurf",
    ),
    Agent(
        "generic",
        "An agent that reads .agents/rules",
        (Files("rule", "**/.agents/rules/**/*", _BY_TRIGGER),),
        borrowed=(_AGENTS_FILE,),
        home=".agents",
        is_generic=True,
    ),
)
AGENTS = {agent.name: agent for agent in _TABLE}
# The agent whose sub-agents keep learnings, and for which plugins' rules and harvested cards are written.
HOST = AGENTS["claude"]
HOST_RULES = Files("rule", "rules/*.md", _BY_PATHS)
# Files that are no one agent's own.
SHARED_FILES = (Files("skill", f"**/{SKILL_FILE}"),)
# How to read a rule that configuration names in a folder of no known agent.
ANY_SCOPING = _BY_TRIGGER
# From a plugin's root.
PLUGIN_FILES = (Files("sub-agent", "agents/**/*.md"), Files("command", "commands/**/*.md"))
PLUGIN_HOOK_FILE = "hooks/hooks.json"


class Use(NamedTuple):
    """One agent's way of reading one file."""

    agent: Agent
    files: Files
    # The folder that the file applies below; empty for the whole repo.
    folder: str
    is_borrowed: bool = False


def default_globs(*kinds: Kind) -> tuple[str, ...]:
    listed = [*(files for agent in _TABLE for files in agent.files), *SHARED_FILES]
    return tuple(dict.fromkeys(files.glob for files in listed if files.kind in kinds))


def instruction_names() -> set[str]:
    """The file names that mean something to an agent in any folder, such as `AGENTS.md`."""
    names = (glob.removeprefix("**/") for glob in default_globs("instructions"))
    return {name for name in names if "/" not in name and name.endswith(".md")}


def is_skill(path: str) -> bool:
    return posixpath.basename(path) == SKILL_FILE


@cache
def uses_of(name: str) -> tuple[Use, ...]:
    """One for each agent that reads a file of this name, its owner first."""
    found = [
        Use(agent, files, folder, is_borrowed)
        for literal, agent, files, is_borrowed in _rows()
        if literal in name and (folder := folder_of(name, files.glob)) is not None
    ]
    # `.claude/CLAUDE.md` is the root's, and no nested file of the folder `.claude`.
    outermost = min((use.folder for use in found), key=len, default="")
    by_agent: dict[str, Use] = {}
    for use in found:
        if use.folder == outermost:
            by_agent.setdefault(use.agent.name, use)
    return tuple(by_agent.values())


def folder_of(name: str, glob: str) -> str | None:
    """What a leading `**/` stands for in `name`; None if the glob does not match it."""
    if not glob.startswith("**/"):
        return "" if _matches(name, glob) else None
    parts = name.split("/")
    depths = (depth for depth in range(len(parts)) if _matches("/".join(parts[depth:]), glob[3:]))
    return next(("/".join(parts[:depth]) for depth in depths), None)


def longest_literal(glob: str) -> str:
    """Text that is in every match. Looking for it first spares a commit the compiling of most globs."""
    return "" if re.search(r"[?\[{\\]", glob) else max(re.split(r"/?\*\*/?|\*", glob), key=len)


def _matches(name: str, glob: str) -> bool:
    return globs.matches(name, (glob,)) if "*" in glob else name == glob


@cache
def _rows() -> list[tuple[str, Agent, Files, bool]]:
    own = [(agent, files, False) for agent in _TABLE for files in agent.files]
    borrowed = [(agent, files, True) for agent in _TABLE for files in agent.borrowed]
    return [(longest_literal(files.glob), agent, files, flag) for agent, files, flag in own + borrowed]
