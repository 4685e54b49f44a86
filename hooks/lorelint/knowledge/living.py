"""Living docs, with the agent that loads each, and when."""

from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.knowledge.agents import ANY_SCOPING, Kind, Scoping, Use, When
from lorelint.knowledge.imports import DirectImports, follow_imports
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


class LivingDoc(NamedTuple):
    path: str
    kind: Kind
    # One for each way in which its own agent loads it: by its name, through a symlink, or by an import.
    scopes: tuple[Scope, ...]

    @property
    def is_always_loaded(self) -> bool:
        return any(scope.when == "always" for scope in self.scopes)


def scope_of(reader: Reader, layout: Layout, found: Found) -> Scope:
    """For the agent that the file is written for."""
    if owner := layout.owner(found):
        return scope_for(reader, found, owner)
    document = reader.document(found.path) if found.kind == "rule" else None
    return _by_frontmatter(document, ANY_SCOPING) if document else Scope(None, "on-demand")


def scope_for(reader: Reader, found: Found, use: Use) -> Scope:
    scoping = use.files.scoping
    if found.kind == "instructions":
        scope = Scope(None, scoping.otherwise)
    elif found.kind == "rule" and (document := reader.document(found.path)):
        scope = _by_frontmatter(document, scoping)
        if scope.when == "always" and not scope.globs_key and document.field(scoping.ignored_key):
            advice = f"write `{scoping.globs_keys[0]}:` to scope this rule"
            scope = scope._replace(caveat=f"{use.agent.title} ignores `{scoping.ignored_key}:`; {advice}.")
    else:
        return Scope(None, "on-demand")
    when = "scoped" if use.folder and scope.when == "always" else scope.when
    return scope._replace(agent=use.agent.name, when=when, folder=use.folder)


def _by_frontmatter(document: Document, scoping: Scoping) -> Scope:
    modes = (document.field(key.lower()).lower() for key in scoping.mode_keys)
    mode = next(filter(None, modes), "")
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


def import_hops(found: Found, layout: Layout) -> int:
    """How deep any agent that opens this file follows its imports. It needs no frontmatter."""
    if found.kind not in ("instructions", "rule"):
        return 0
    uses = [use for use in layout.uses(found) if not (use.is_borrowed and use.folder)]
    return max((use.agent.import_hops for use in uses), default=0)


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
        add(found.path, found.kind, scope_of(reader, layout, found))
    for found, closure in imports.items():
        for path in closure:
            if is_markdown(path) and not is_left_out(path, config):
                add(path, "instructions", scope_of(reader, layout, found)._replace(globs_key="", caveat=""))
    return dict(sorted(docs.items()))
