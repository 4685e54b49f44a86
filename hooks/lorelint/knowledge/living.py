"""Living docs, with the agent that loads each, and when."""

from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.knowledge.agents import AGENTS, ANY_SCOPING, Kind, Scoping, Use, When
from lorelint.knowledge.imports import DirectImports, follow_imports, importers
from lorelint.knowledge.layout import Found, Layout, is_left_out
from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.markdown.document import Document


class Scope(NamedTuple):
    # A key of `AGENTS`. None where the file belongs to no one agent, as with skills and learnings.
    agent: str | None
    when: When
    # The folder that it applies below; empty for the whole repo.
    folder: str = ""
    # A scoped rule's patterns, relative to `folder`, and the frontmatter key that holds them.
    globs: tuple[str, ...] = ()
    globs_key: str = ""
    # Why a rule loads more often than its author may think.
    caveat: str = ""
    # False where it is second-hand that the agent loads it.
    is_sure: bool = True


class LivingDoc(NamedTuple):
    path: str
    kind: Kind
    # One for each way in which its own agent loads it: by its name, through a symlink, or by an import.
    scopes: tuple[Scope, ...]

    @property
    def is_always_loaded(self) -> bool:
        return any(scope.when == "always" for scope in self.scopes)

    @property
    def has_caps(self) -> bool:
        """Long text belongs beside a skill. A folder named `rules` may hold the rules of chess."""
        is_unclaimed = all(scope.when == "on-demand" and scope.agent is None for scope in self.scopes)
        return not (is_unclaimed and self.kind in ("skill-file", "rule"))

    @property
    def line_cap_key(self) -> str:
        """The key under `caps` for its lines."""
        names = {scope.agent for scope in self.scopes if scope.when == "always"}
        keys = {AGENTS[name].always_loaded_cap if name else "always_loaded_lines" for name in names}
        if len(keys) == 1:
            return keys.pop()
        return "always_loaded_lines" if keys else "on_demand_lines"

    @property
    def drops_comments(self) -> bool:
        """Whether no agent that it is written for gets its block comments."""
        names = {scope.agent for scope in self.scopes}
        return bool(names) and all(name and AGENTS[name].drops_comments for name in names)


def scope_of(reader: Reader, layout: Layout, found: Found) -> Scope:
    """For the agent that the file is written for."""
    if owner := layout.owner(found):
        if layout.is_dropped(found.name, owner):
            return Scope(owner.agent.name, "on-demand", owner.folder)
        return scope_for(reader, found, owner)
    document = reader.document(found.path) if found.kind == "rule" else None
    if document is None:
        return Scope(None, "on-demand")
    # Agents differ on whether `alwaysApply` outranks `paths`, and this rule's agent is not known.
    scoping = ANY_SCOPING._replace(always=()) if document.field_list("paths") else ANY_SCOPING
    scope = _by_frontmatter(document, scoping)
    return Scope(None, "on-demand") if scope.when == "always" and layout.may_be_no_rule(found) else scope


def scope_for(reader: Reader, found: Found, use: Use) -> Scope:
    """Only a rule has to be read."""
    return scope_in(reader.document(found.path) if use.files.kind == "rule" else None, use)


def scope_in(document: Document | None, use: Use) -> Scope:
    scoping = use.files.scoping
    if use.files.kind == "instructions":
        scope = Scope(None, scoping.otherwise)
    elif use.files.kind == "rule" and document:
        scope = _by_frontmatter(document, scoping)
        if scope.when == "always" and not scope.globs_key and document.field(scoping.ignored_key):
            advice = f"write `{scoping.globs_keys[0]}:` to scope this rule"
            scope = scope._replace(caveat=f"{use.agent.title} ignores `{scoping.ignored_key}:`; {advice}.")
    else:
        return Scope(None, "on-demand")
    when = "scoped" if use.folder and scope.when == "always" else scope.when
    return scope._replace(agent=use.agent.name, when=when, folder=use.folder, is_sure=use.is_sure)


def _by_frontmatter(document: Document, scoping: Scoping) -> Scope:
    modes = (document.field(key.lower()).lower() for key in scoping.mode_keys)
    mode = next(filter(None, modes), scoping.default_mode)
    if mode in scoping.always:
        return Scope(None, "always")
    if mode in scoping.on_demand:
        return Scope(None, "on-demand")
    for key in map(str.lower, scoping.globs_keys):
        if globs := tuple(document.field_list(key)):
            if any(glob in scoping.everything for glob in globs):
                return Scope(None, "always", globs_key=key)
            return Scope(None, "scoped", globs=globs, globs_key=key)
    return Scope(None, "on-demand" if mode else scoping.otherwise)


def find_imports(
    reader: Reader, layout: Layout, among: list[Found], direct: DirectImports
) -> dict[Found, dict[str, str]]:
    """For each file that imports any: what it pulls in, for any agent, and through which file."""
    closures: dict[Found, dict[str, str]] = {}
    for found in among:
        for agent in importers(found, layout):
            if closure := follow_imports(reader, found.path, agent.imports, direct):
                closures[found] = closure | closures.get(found, {})
    return closures


def find_living_docs(
    reader: Reader, layout: Layout, imports: dict[Found, dict[str, str]], config: Config
) -> dict[str, LivingDoc]:
    docs: dict[str, LivingDoc] = {}

    def add(path: str, kind: Kind, scope: Scope) -> None:
        known = docs.get(path, LivingDoc(path, kind, ()))
        if known.kind == "skill-file":
            known = known._replace(kind=kind)
        if path not in layout.source_docs:
            docs[path] = known._replace(scopes=tuple(dict.fromkeys((*known.scopes, scope))))

    for found in layout.found:
        # An agent's settings may name code, which counts in its budget but is no doc.
        if is_markdown(found.name):
            add(found.path, found.kind, scope_of(reader, layout, found))
    for found, closure in imports.items():
        for path in closure:
            if is_markdown(path) and not is_left_out(path, config):
                add(path, "instructions", scope_of(reader, layout, found)._replace(globs_key="", caveat=""))
    return dict(sorted(docs.items()))
