"""Which agent loads a file, and when."""

import posixpath
from typing import Literal, NamedTuple

from lorelint.markdown.document import Document

# `generic` stands for the tools that share `.agents/rules`.
Agent = Literal["claude", "codex", "cursor", "copilot", "gemini", "windsurf", "generic"]
When = Literal["always", "scoped", "on-demand"]

_RULE_FOLDERS: dict[str, Agent] = {
    "/.claude/rules/": "claude",
    "/.cursor/rules/": "cursor",
    "/.windsurf/rules/": "windsurf",
    "/.agents/rules/": "generic",
    "/.github/instructions/": "copilot",
}
_INSTRUCTION_FILES: dict[str, Agent] = {
    "CLAUDE.md": "claude",
    "CLAUDE.local.md": "claude",
    "AGENTS.md": "codex",
    "AGENTS.override.md": "codex",
    "GEMINI.md": "gemini",
    "copilot-instructions.md": "copilot",
}
_ALSO_AT_ROOT = (".claude/CLAUDE.md", ".github/copilot-instructions.md")
_EVERY_FILE = ("**", "**/*")


class Scope(NamedTuple):
    # None where the file belongs to no one agent, as with skills and learnings.
    agent: Agent | None
    when: When
    # The folder that it applies below; empty for the whole repo.
    folder: str = ""
    # A scoped rule's patterns, relative to `folder`, and the frontmatter key that holds them.
    globs: tuple[str, ...] = ()
    globs_key: str = ""
    # Why a rule loads more often than its author may think.
    caveat: str = ""


def instruction_scope(name: str) -> Scope:
    folder, file_name = posixpath.split(name)
    agent = _INSTRUCTION_FILES.get(file_name)
    if agent is None:
        return Scope(None, "on-demand")
    if not folder or name in _ALSO_AT_ROOT:
        return Scope(agent, "always")
    return Scope(agent, "scoped", folder.removesuffix("/.claude") if agent == "claude" else folder)


def rule_scope(name: str, document: Document) -> Scope:
    marker = next((marker for marker in _RULE_FOLDERS if marker in "/" + name), None)
    agent = _RULE_FOLDERS[marker] if marker else "claude"
    folder = ("/" + name).partition(marker)[0].lstrip("/") if marker else ""
    scope = _frontmatter_scope(agent, name, document)._replace(folder=folder)
    return scope._replace(when="scoped") if folder and scope.when == "always" else scope


def _frontmatter_scope(agent: Agent, name: str, document: Document) -> Scope:
    if agent == "claude":
        scope = _by_globs(agent, document, "paths", otherwise="always")
        if scope.when == "always" and document.field("globs"):
            return scope._replace(caveat="Claude Code ignores `globs:`; write `paths:` to scope this rule.")
        return scope
    if agent == "copilot":
        scope = _by_globs(agent, document, "applyto", otherwise="on-demand")
        return Scope(agent, "always") if any(glob in _EVERY_FILE for glob in scope.globs) else scope
    if agent == "cursor":
        if not name.endswith(".mdc"):
            return Scope(agent, "on-demand")
        always = document.field("alwaysapply").lower() == "true"
        return Scope(agent, "always") if always else _by_globs(agent, document, "globs", "on-demand")
    trigger = document.field("trigger").lower() or document.field("alwaysapply").lower()
    if trigger in ("always_on", "true"):
        return Scope(agent, "always")
    if trigger in ("manual", "model_decision"):
        return Scope(agent, "on-demand")
    key = "paths" if document.field("paths") else "globs"
    return _by_globs(agent, document, key, otherwise="on-demand" if trigger else "always")


def _by_globs(agent: Agent, document: Document, key: str, otherwise: When) -> Scope:
    globs = tuple(document.field_list(key))
    return Scope(agent, "scoped", globs=globs, globs_key=key) if globs else Scope(agent, otherwise)
