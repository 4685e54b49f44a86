"""Living docs: instructions, what they import, rules and learnings."""

from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.knowledge.imports import DirectImports, follow_imports
from lorelint.knowledge.layout import Found, Kind, Layout, is_left_out
from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.knowledge.scope import Agent, Scope, instruction_scope, rule_scope

IMPORT_HOPS: dict[Agent | None, int] = {"claude": 4, "gemini": 5}


class LivingDoc(NamedTuple):
    path: str
    kind: Kind
    # One for each way in which it is loaded: by its own name, through a symlink, or by an import.
    scopes: tuple[Scope, ...]

    @property
    def is_always_loaded(self) -> bool:
        return any(scope.when == "always" for scope in self.scopes)


def scope_of(reader: Reader, found: Found) -> Scope:
    if found.kind == "instructions":
        return instruction_scope(found.name)
    document = reader.document(found.path) if found.kind == "rule" else None
    return rule_scope(found.name, document) if document else Scope(None, "on-demand")


def import_hops(found: Found, layout: Layout) -> int:
    """How deep the agent that opens this file follows its imports. It needs no frontmatter."""
    if found.kind == "rule":
        return (
            IMPORT_HOPS["claude"] if ".claude/rules/" in found.name or found.name.startswith("rules/") else 0
        )
    if found.name == "AGENTS.md" and claude_reads_agents_file(layout):
        return IMPORT_HOPS["claude"]
    return IMPORT_HOPS.get(instruction_scope(found.name).agent, 0)


def claude_reads_agents_file(layout: Layout) -> bool:
    return not any(
        each.name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md") for each in layout.found
    )


def find_imports(reader: Reader, layout: Layout, direct: DirectImports) -> dict[Found, dict[str, str]]:
    """For each file that imports any: what it pulls in, and through which file."""
    closures = {
        each: follow_imports(reader, each.path, import_hops(each, layout), direct) for each in layout.found
    }
    return {found: closure for found, closure in closures.items() if closure}


def find_living_docs(
    reader: Reader, layout: Layout, imports: dict[Found, dict[str, str]], config: Config
) -> dict[str, LivingDoc]:
    docs: dict[str, LivingDoc] = {}

    def add(path: str, kind: Kind, scope: Scope) -> None:
        known = docs.get(path, LivingDoc(path, kind, ()))
        if path not in layout.source_docs and scope not in known.scopes:
            docs[path] = known._replace(scopes=(*known.scopes, scope))

    for found in layout.found:
        add(found.path, found.kind, scope_of(reader, found))
    for found, closure in imports.items():
        for path in closure:
            if is_markdown(path) and not is_left_out(path, config):
                add(path, "instructions", scope_of(reader, found)._replace(globs_key="", caveat=""))
    return dict(sorted(docs.items()))
