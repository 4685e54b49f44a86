"""The one table of coding agents: which files each reads, when, and how much of them.

docs/reference/agents.md gives the evidence for every row. Every commit imports this module.
"""

import posixpath
from functools import cache
from typing import Literal, NamedTuple

from lorelint import globs

Kind = Literal["instructions", "rule", "skill", "skill-file", "sub-agent", "command", "memory", "learnings"]
When = Literal["always", "scoped", "on-demand"]
# These are read only when they are called for. A repo may have hundreds.
CALLED_KINDS: tuple[Kind, ...] = ("skill", "skill-file", "sub-agent", "command")


class Scoping(NamedTuple):
    """How a rule's frontmatter decides when it loads."""

    # The keys that may hold its globs, and those for its mode. Of each, the first that is set counts.
    globs_keys: tuple[str, ...] = ()
    mode_keys: tuple[str, ...] = ()
    # The modes that settle it. Under any other, the rule loads with the files that its globs match.
    always: tuple[str, ...] = ()
    on_demand: tuple[str, ...] = ()
    # The mode of a rule that names none.
    default_mode: str = ""
    # With neither mode nor globs.
    otherwise: When = "always"
    # Globs that make it load always.
    everything: tuple[str, ...] = ()
    # Another agent's key for globs, which authors write by mistake.
    ignored_key: str = ""
    # The frontmatter of a new rule, with its globs as a `{list}`, or with commas as `{text}` or `{bare}`.
    scoped_form: str = ""


class Limit(NamedTuple):
    """Where an agent stops reading."""

    size: int
    unit: Literal["lines", "bytes", "characters"]
    # The key under `caps` that changes it, if there is one.
    key: str = ""
    # A body has no frontmatter. A chain is the file together with its like in the folders above it.
    of: Literal["file", "body", "chain", "description"] = "file"


class Files(NamedTuple):
    kind: Kind
    # After a leading `**/` they may lie in any folder, and then apply below that folder only.
    glob: str
    scoping: Scoping = Scoping()
    limits: tuple[Limit, ...] = ()
    # If set, a file whose name ends otherwise is passed over.
    ending: str = ""
    # The frontmatter keys without which it is passed over.
    needs: tuple[str, ...] = ()
    # Not read where one of these files or folders exists: beside it or, after a `/`, at the root.
    unless: tuple[str, ...] = ()
    # False where the evidence is second-hand, so that nothing fails on its account.
    is_sure: bool = True


class Imports(NamedTuple):
    hops: int
    # `@path` in prose; `@path` anywhere outside backticks; or `#[[file:path]]`, which starts at the root.
    syntax: Literal["prose", "raw", "brackets"]
    # Punctuation that is known to spoil a path that it follows. Of any other, that is second-hand.
    spoiled_by: str = ""


class Setting(NamedTuple):
    """A key in an agent's own settings file that changes what it reads."""

    path: str
    key: str
    # Names in place of its instruction files; names for folders with none; more files; files to drop;
    # or the size at which it cuts a chain off.
    gives: Literal["names", "fallback-names", "files", "excludes", "chain-limit"]


class Agent(NamedTuple):
    name: str
    title: str
    files: tuple[Files, ...] = ()
    # Other agents' files, which it reads too. They do not show that it is in use.
    borrowed: tuple[Files, ...] = ()
    # The folder of its settings, and whether that folder alone shows that it is in use.
    home: str = ""
    is_shown_by_home: bool = False
    settings: tuple[Setting, ...] = ()
    imports: Imports | None = None
    drops_comments: bool = False
    # False if it reads frontmatter line by line, so that this need not be YAML.
    parses_yaml: bool = True
    always_loaded_cap: str = "always_loaded_lines"
    # Its files are an open format, written for any agent.
    is_generic: bool = False
    # False where all the evidence is second-hand.
    is_sure: bool = True
    # The folder that holds a plugin's manifest, and the plugin's files, from its root.
    plugin_folder: str = ""
    plugin_files: tuple[Files, ...] = ()
    # The files that may hold its hooks.
    hook_files: tuple[str, ...] = ()
    # Variables that stand for a folder in a path, each with what that folder is the root of.
    variables: tuple[tuple[str, Literal["project", "plugin", "skill"]], ...] = ()
    # The commands, sub-agents and tools that come with it, separated by spaces.
    built_in: str = ""


SKILL_FILE = "SKILL.md"
MEMORY_LINES = Limit(200, "lines", "memory_lines", "body")
MEMORY_BYTES = Limit(25_000, "bytes", "memory_bytes", "body")
CHAIN_BYTES = Limit(32 * 1024, "bytes", "codex_chain_bytes", "chain")
RULE_CHARACTERS = Limit(12_000, "characters", "windsurf_characters")
DESCRIPTION_CHARACTERS = Limit(1536, "characters", "description_characters", "description")

_EVERY_FILE = ("**", "**/*")
_BY_PLAIN_PATHS = Scoping(("paths",), scoped_form="paths: {list}")
_BY_PATHS = _BY_PLAIN_PATHS._replace(everything=_EVERY_FILE, ignored_key="globs")
_BY_TRIGGER = Scoping(
    ("paths", "globs"),
    ("trigger", "alwaysApply"),
    ("always_on", "true"),
    ("manual", "model_decision"),
    scoped_form="trigger: glob\nglobs: {bare}",
)
_ON_DEMAND = Scoping(otherwise="on-demand")
_NAMED = ("name", "description")
_MEMORY = (MEMORY_LINES, MEMORY_BYTES)
_DESCRIBED = (DESCRIPTION_CHARACTERS,)
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IF_NO_CLAUDE_FILE = (*_CLAUDE_FILES, *(f"/{name}" for name in _CLAUDE_FILES))
_ROOT_AGENTS_FILE = Files("instructions", "AGENTS.md")
_AGENTS_FILES = Files("instructions", "**/AGENTS.md")
_SHARED_SKILLS = Files("skill", ".agents/skills/*/SKILL.md", needs=_NAMED)
_PLUGIN_SUB_AGENTS = Files("sub-agent", "agents/**/*.md")

_TABLE = (
    Agent(
        "claude",
        "Claude Code",
        (
            *(Files("instructions", f"**/{name}") for name in _CLAUDE_FILES),
            Files("instructions", "**/.claude/AGENTS.md", unless=_IF_NO_CLAUDE_FILE),
            Files("rule", "**/.claude/rules/**/*", _BY_PATHS, ending=".md"),
            Files("skill", "**/.claude/skills/*/SKILL.md", limits=_DESCRIBED),
            Files("command", "**/.claude/commands/**/*.md", limits=_DESCRIBED),
            Files("sub-agent", "**/.claude/agents/**/*.md", needs=_NAMED),
            Files("memory", ".claude/agent-memory/*/MEMORY.md", limits=_MEMORY),
            Files("memory", ".claude/agent-memory-local/*/MEMORY.md", limits=_MEMORY),
        ),
        borrowed=(_AGENTS_FILES._replace(unless=_IF_NO_CLAUDE_FILE),),
        home=".claude",
        is_shown_by_home=True,
        settings=(
            Setting(".claude/settings.json", "claudeMdExcludes", "excludes"),
            Setting(".claude/settings.local.json", "claudeMdExcludes", "excludes"),
        ),
        imports=Imports(4, "prose", spoiled_by=":,"),
        drops_comments=True,
        plugin_folder=".claude-plugin",
        plugin_files=(
            Files("skill", "**/SKILL.md", limits=_DESCRIBED),
            Files("command", "commands/**/*.md", limits=_DESCRIBED),
            _PLUGIN_SUB_AGENTS,
        ),
        hook_files=(".claude/settings.json", ".claude/settings.local.json"),
        variables=(
            ("CLAUDE_PROJECT_DIR", "project"),
            ("CLAUDE_PLUGIN_ROOT", "plugin"),
            ("CLAUDE_SKILL_DIR", "skill"),
        ),
        built_in="add-dir agents bug clear compact config context cost debug doctor exit explore export "
        "feedback general-purpose help hooks init login logout loop mcp memory model permissions plan plugin "
        "pr-comments resume review rewind security-review simplify status usage "
        "AskUserQuestion Bash Edit ExitPlanMode Glob Grep MultiEdit NotebookEdit Read Skill Task TodoWrite "
        "WebFetch WebSearch Write",
    ),
    Agent(
        "codex",
        "Codex",
        (
            _AGENTS_FILES._replace(limits=(CHAIN_BYTES,), unless=("AGENTS.override.md",)),
            Files("instructions", "**/AGENTS.override.md", limits=(CHAIN_BYTES,)),
            Files("skill", ".codex/skills/*/SKILL.md", needs=_NAMED, is_sure=False),
        ),
        borrowed=(_SHARED_SKILLS._replace(is_sure=False),),
        home=".codex",
        settings=(
            Setting(".codex/config.toml", "project_doc_fallback_filenames", "fallback-names"),
            Setting(".codex/config.toml", "project_doc_max_bytes", "chain-limit"),
        ),
        is_generic=True,
        plugin_folder=".codex-plugin",
        built_in="apply_patch update_plan view_image",
    ),
    Agent(
        "cursor",
        "Cursor",
        (
            Files(
                "rule",
                "**/.cursor/rules/**/*",
                Scoping(
                    ("globs",),
                    ("alwaysApply",),
                    ("true",),
                    otherwise="on-demand",
                    scoped_form="description: {description}\nglobs: {bare}\nalwaysApply: false",
                ),
                ending=".mdc",
            ),
            Files("instructions", ".cursorrules", is_sure=False),
            Files("command", ".cursor/commands/**/*.md", is_sure=False),
            Files("sub-agent", ".cursor/agents/*.md", is_sure=False),
        ),
        borrowed=(_AGENTS_FILES, Files("instructions", "CLAUDE.md", is_sure=False)),
        home=".cursor",
        parses_yaml=False,
        always_loaded_cap="cursor_always_loaded_lines",
        plugin_folder=".cursor-plugin",
        plugin_files=(Files("command", "commands/**/*.md"), _PLUGIN_SUB_AGENTS),
        hook_files=(".cursor/hooks.json",),
    ),
    Agent(
        "copilot",
        "GitHub Copilot",
        (
            Files("instructions", ".github/copilot-instructions.md"),
            Files(
                "rule",
                ".github/instructions/**/*",
                Scoping(
                    ("applyTo",), otherwise="on-demand", everything=_EVERY_FILE, scoped_form="applyTo: {text}"
                ),
                ending=".instructions.md",
            ),
            Files("command", ".github/prompts/**/*.prompt.md", is_sure=False),
            Files("sub-agent", ".github/agents/*.agent.md", is_sure=False),
            Files("sub-agent", ".github/agents/*.md", is_sure=False),
        ),
        borrowed=(
            _ROOT_AGENTS_FILE,
            *(Files("instructions", name) for name in _CLAUDE_FILES),
            Files("rule", ".claude/rules/**/*", _BY_PATHS, ending=".md"),
        ),
        built_in="explain fix new tests create_file file_search grep_search list_dir read_file "
        "replace_string_in_file run_in_terminal semantic_search",
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        (
            Files("instructions", "**/GEMINI.md"),
            Files("skill", ".gemini/skills/*/SKILL.md", needs=_NAMED),
            Files("command", ".gemini/commands/**/*.toml"),
        ),
        borrowed=(_SHARED_SKILLS,),
        home=".gemini",
        settings=(Setting(".gemini/settings.json", "context.fileName", "names"),),
        imports=Imports(5, "raw", spoiled_by=".,;:!?()\"'*_>#"),
        hook_files=(".gemini/settings.json",),
        variables=(("GEMINI_PROJECT_DIR", "project"),),
        built_in="google_web_search read_file read_many_files run_shell_command web_fetch write_file",
    ),
    Agent(
        "windsurf",
        "Windsurf",
        (
            Files("rule", "**/.windsurf/rules/**/*", _BY_TRIGGER, (RULE_CHARACTERS,)),
            Files("rule", "**/.devin/rules/**/*", _BY_TRIGGER, (RULE_CHARACTERS,), is_sure=False),
            Files("instructions", ".windsurfrules", limits=(Limit(6000, "characters"),), is_sure=False),
        ),
        borrowed=(_ROOT_AGENTS_FILE,),
        home=".windsurf",
        parses_yaml=False,
    ),
    Agent(
        "generic",
        "An agent that reads .agents/rules",
        (
            Files("rule", "**/.agents/rules/**/*", _BY_TRIGGER),
            Files("rule", "**/.agent/rules/**/*", _BY_TRIGGER, is_sure=False),
        ),
        borrowed=(_ROOT_AGENTS_FILE, Files("instructions", "GEMINI.md", is_sure=False)),
        home=".agents",
        parses_yaml=False,
        is_generic=True,
    ),
    Agent(
        "cline",
        "Cline",
        (
            Files("instructions", ".clinerules"),
            Files("command", ".clinerules/workflows/*.md", is_sure=False),
            Files("rule", ".clinerules/*.md", _BY_PLAIN_PATHS),
            Files("rule", ".clinerules/*.txt", _BY_PLAIN_PATHS),
        ),
        borrowed=(
            _ROOT_AGENTS_FILE,
            Files("instructions", ".cursorrules"),
            Files("instructions", ".windsurfrules"),
        ),
    ),
    Agent(
        "roo",
        "Roo Code",
        (
            Files("rule", ".roo/rules/**/*"),
            Files("rule", ".roo/rules-*/**/*", _ON_DEMAND),
            Files("instructions", ".roorules", unless=(".roo/rules",)),
            Files("rule", ".roorules-*", _ON_DEMAND),
        ),
        borrowed=(_ROOT_AGENTS_FILE, Files("instructions", "AGENT.md", unless=("AGENTS.md",))),
        home=".roo",
    ),
    Agent(
        "kiro",
        "Kiro",
        (
            Files(
                "rule",
                ".kiro/steering/**/*.md",
                Scoping(
                    ("fileMatchPattern",),
                    ("inclusion",),
                    ("always",),
                    ("manual", "auto"),
                    default_mode="always",
                    scoped_form="inclusion: fileMatch\nfileMatchPattern: {list}",
                ),
            ),
        ),
        borrowed=(_AGENTS_FILES,),
        home=".kiro",
        imports=Imports(1, "brackets"),
        is_sure=False,
    ),
    Agent(
        "amazon-q",
        "Amazon Q",
        (
            Files("rule", ".amazonq/rules/**/*.md", unless=(".kiro",)),
            Files("instructions", "AmazonQ.md", is_sure=False),
        ),
        borrowed=(_ROOT_AGENTS_FILE, Files("instructions", "README.md")),
        home=".amazonq",
    ),
    Agent(
        "junie",
        "Junie",
        (
            Files("instructions", ".junie/AGENTS.md"),
            Files("instructions", ".junie/guidelines.md", unless=(".junie/AGENTS.md", "AGENTS.md")),
            Files("rule", ".junie/guidelines/**/*.md", unless=(".junie/AGENTS.md", "AGENTS.md")),
        ),
        borrowed=(_ROOT_AGENTS_FILE._replace(unless=(".junie/AGENTS.md",)),),
        home=".junie",
        is_sure=False,
    ),
    Agent(
        "opencode",
        "OpenCode",
        borrowed=(_ROOT_AGENTS_FILE, Files("instructions", "CLAUDE.md", unless=("AGENTS.md",))),
        home=".opencode",
        is_shown_by_home=True,
        settings=(
            Setting("opencode.json", "instructions", "files"),
            Setting("opencode.jsonc", "instructions", "files"),
        ),
        is_sure=False,
    ),
    Agent("aider", "Aider", settings=(Setting(".aider.conf.yml", "read", "files"),)),
    Agent(
        "augment",
        "Augment",
        (
            Files(
                "rule",
                ".augment/rules/**/*.md",
                Scoping((), ("type",), ("always_apply", "always"), ("agent_requested", "manual")),
            ),
        ),
        home=".augment",
        is_sure=False,
    ),
    Agent(
        "qwen",
        "Qwen Code",
        (Files("instructions", "QWEN.md"), Files("rule", ".qwen/rules/**/*.md", _BY_PLAIN_PATHS)),
        home=".qwen",
        is_sure=False,
    ),
    Agent(
        "kilo",
        "Kilo",
        (Files("rule", ".kilo/rules/**/*", _ON_DEMAND),),
        home=".kilo",
        settings=(
            Setting("kilo.json", "instructions", "files"),
            Setting("kilo.jsonc", "instructions", "files"),
        ),
        is_sure=False,
    ),
    Agent("zed", "Zed", (Files("instructions", ".rules"),), is_sure=False),
    Agent(
        "warp",
        "Warp",
        (Files("instructions", "WARP.md"),),
        borrowed=(_ROOT_AGENTS_FILE._replace(unless=("WARP.md",)),),
        is_sure=False,
    ),
    Agent("goose", "Goose", (Files("instructions", ".goosehints"),), (_ROOT_AGENTS_FILE,), is_sure=False),
)
AGENTS = {agent.name: agent for agent in _TABLE}
# The agent whose sub-agents keep learnings, and for which plugins' rules and harvested cards are written.
HOST = AGENTS["claude"]
HOST_RULES = Files("rule", "rules/*.md", _BY_PATHS)
# The agent whose links start with `mdc:`, and are read from the folder that holds its own.
MDC_AGENT = AGENTS["cursor"]
# Files that are no one agent's own. The last is spec-kit's.
SHARED_FILES = (
    Files("skill", f"**/{SKILL_FILE}"),
    Files("instructions", "AGENT.md"),
    Files("instructions", ".specify/memory/constitution.md"),
)
# How to read a rule that configuration names in a folder of no known agent.
ANY_SCOPING = _BY_TRIGGER
MANIFESTS = ("plugin.json", "marketplace.json")
# The folders of a plugin that hold what is called for.
PLUGIN_FOLDERS = ("agents", "commands", "skills")
# The folder of a plugin's scripts that are called like slash commands.
PLUGIN_WORKFLOWS = "workflows"
PLUGIN_HOOK_FILE = "hooks/hooks.json"
_GLOB_SIGNS = frozenset("*?[{\\")


class Use(NamedTuple):
    """One agent's way of reading one file."""

    agent: Agent
    files: Files
    # The folder that the file applies below; empty for the whole repo.
    folder: str = ""
    is_borrowed: bool = False
    # The root of the plugin that ships it. The agent then reads it only where that plugin is installed.
    plugin: str | None = None

    @property
    def is_sure(self) -> bool:
        return self.agent.is_sure and self.files.is_sure


def listed_globs(*kinds: Kind) -> list[str]:
    """Those of the agents' own files; with no kind, all."""
    listed = [*(files for agent in _TABLE for files in agent.files), *SHARED_FILES]
    return list(dict.fromkeys(files.glob for files in listed if files.kind in kinds or not kinds))


def default_globs(*kinds: Kind) -> tuple[str, ...]:
    """Without those, like `.claude/CLAUDE.md`, that a file name in any folder covers."""
    listed = listed_globs(*kinds)
    anywhere = {glob: f"**/{posixpath.basename(glob)}" for glob in listed}
    return tuple(glob for glob in listed if anywhere[glob] == glob or anywhere[glob] not in listed)


def instruction_names() -> set[str]:
    """The file names that mean something to an agent in any folder, such as `AGENTS.md`."""
    return {glob.removeprefix("**/") for glob in default_globs("instructions") if glob.startswith("**/")}


def instruction_stems() -> list[str]:
    """Those names in lower case and without their suffixes, such as `agents`."""
    return sorted({name.partition(".")[0].lower() for name in instruction_names()})


@cache
def built_in_names() -> set[str]:
    return {name for agent in _TABLE for name in agent.built_in.split()}


def is_skill(path: str) -> bool:
    return posixpath.basename(path) == SKILL_FILE


def changes_what_is_read(path: str) -> bool:
    """Whether to add, edit or delete this file can make an agent read other files."""
    return path.endswith(deciding_names())


@cache
def deciding_names() -> tuple[str, ...]:
    rivals = (name.lstrip("/") for _, _, files, _ in _rows() for name in files.unless)
    settings = (setting.path for agent in _TABLE for setting in agent.settings)
    manifests = (
        f"{agent.plugin_folder}/{name}" for agent in _TABLE if agent.plugin_folder for name in MANIFESTS
    )
    return tuple({*rivals, *settings, *manifests})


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
        return "" if is_match(name, glob) else None
    parts = name.split("/")
    depths = (depth for depth in range(len(parts)) if is_match("/".join(parts[depth:]), glob[3:]))
    return next(("/".join(parts[:depth]) for depth in depths), None)


def longest_literal(glob: str) -> str:
    """Looking for it first spares a commit the compiling of most globs."""
    return max(globs.literals(glob), key=len)


def is_match(name: str, glob: str) -> bool:
    """The commonest globs, a path and `**/` before a path, need no regex."""
    path = glob.removeprefix("**/")
    if not _GLOB_SIGNS.isdisjoint(path):
        return globs.matches(name, (glob,))
    return name == path or (path != glob and name.endswith(f"/{path}"))


@cache
def _rows() -> list[tuple[str, Agent, Files, bool]]:
    own = [(agent, files, False) for agent in _TABLE for files in agent.files]
    borrowed = [(agent, files, True) for agent in _TABLE for files in agent.borrowed]
    return [(longest_literal(files.glob), agent, files, flag) for agent, files, flag in own + borrowed]
