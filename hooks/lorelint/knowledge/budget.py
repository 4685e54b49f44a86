"""What each agent has in its context: before the user has said a word, and when it works on certain files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import NamedTuple

from lorelint.knowledge.agents import Agent, Kind
from lorelint.knowledge.imports import NOT_TEXT, follow_imports
from lorelint.knowledge.layout import Found, is_left_out
from lorelint.knowledge.living import Scope, scope_for
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import paths_within
from lorelint.knowledge.reader import is_markdown
from lorelint.markdown.document import Document
from lorelint.text import tokens_in


def loaded_lines(document: Document, drops_comments: bool, body_only: bool = False) -> dict[int, str]:
    """The lines that reach an agent, by their number, each with its newline."""
    lines = {number: line + "\n" for number, line in enumerate(document.lines, 1)}
    for block in document.outline.blocks if drops_comments and "<!--" in document.text else ():
        text = document.text[block.start : block.end]
        if block.kind == "HtmlBlock" and re.fullmatch(r"(?s)(?:\s*(?><!--.*?-->))+\s*", text):
            for number in range(document.line_at(block.start), document.line_at(block.end - 1) + 1):
                del lines[number]
    for number in list(lines) if body_only else ():
        if document.line_starts[number - 1] >= document.body_start and lines[number] != "\n":
            break
        del lines[number]
    return lines


def listed_description(document: Document) -> str:
    """What an agent is told of a skill, command or sub-agent in every session."""
    return " ".join(filter(None, (document.field("description"), document.field("when_to_use"))))


class LoadedFile(NamedTuple):
    path: str
    lines: int
    bytes: int
    imported_by: str | None
    caveat: str
    is_sure: bool
    # The glob or folder that brought it in; empty for a file that always loads.
    matched: str = ""

    @property
    def tokens(self) -> int:
        return tokens_in(self.bytes)


class Description(NamedTuple):
    path: str
    kind: Kind
    tokens: int
    # A plugin's are loaded only where it is installed.
    plugin: str | None


class Budget(NamedTuple):
    agent: Agent
    # Largest first.
    files: list[LoadedFile]
    cap: int
    # The file that stands for the whole budget in diagnostics: its instruction file, else its largest rule.
    entry_path: str

    @property
    def lines(self) -> int:
        return sum(file.lines for file in self.files)

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files)


def budgets(project: Project) -> list[Budget]:
    """What is always loaded, for each agent that the repo has files for."""
    return [context.budget() for context in agent_contexts(project)]


def agent_contexts(project: Project) -> list["AgentContext"]:
    return [AgentContext(project, agent) for agent in project.layout.agents_in_use]


def working_paths(project: Project) -> list[str]:
    """The files that an agent may be asked to work on, sorted."""
    return sorted(path for path in project.snapshot.entries if not is_left_out(path, project.config))


def costliest(tokens: dict[str, int]) -> str:
    """Of paths that cost the same, code stands for them better than a doc or a dot-file does."""
    return min(
        tokens, key=lambda path: (-tokens[path], is_markdown(path) or "/." in f"/{path}", len(path), path)
    )


class AgentContext:
    def __init__(self, project: Project, agent: Agent) -> None:
        self._project = project
        self.agent = agent
        layout = project.layout
        self._uses = {
            found: use for found in layout.found for use in layout.uses(found) if use.agent is agent
        }
        self._scopes = {found: scope_for(project.reader, found, use) for found, use in self._uses.items()}

    def budget(self, paths: Sequence[str] = ()) -> Budget:
        """With `paths`, which are sorted, also all that loads when the agent works on them."""
        files = dict(self._always)
        for scope, loaded in self._scoped.items() if paths else ():
            if matched := next(iter(paths_within(scope, paths).values()), None):
                for file in loaded.values():
                    files.setdefault(file.path, file if file.imported_by else file._replace(matched=matched))
        by_size = sorted(files.values(), key=lambda file: (-file.lines, file.path))
        roots = self._roots("always")
        entries = [found.path for found in roots if found.kind == "instructions" and self._is_sure(found)]
        entries += [file.path for file in by_size if not file.imported_by]
        return Budget(self.agent, by_size, self._cap(roots), next(iter(entries), ""))

    @property
    def most_tokens(self) -> int:
        """What no path can exceed."""
        scoped = {file.path: file for loaded in self._scoped.values() for file in loaded.values()}
        return sum(file.tokens for file in (scoped | self._always).values())

    def paths_that_load(self, files: AbstractSet[str], paths: Sequence[str]) -> Sequence[str]:
        """Those of the sorted `paths` whose context holds one of the `files`."""
        if not files.isdisjoint(self._always):
            return paths
        scopes = (scope for scope, loaded in self._scoped.items() if not files.isdisjoint(loaded))
        return sorted({path for scope in scopes for path in paths_within(scope, paths)})

    def tokens_by_path(self, paths: Sequence[str]) -> dict[str, int]:
        """The whole context for each of the sorted `paths` that brings in more than what always loads."""
        # Many paths bring in the same files, so each combination is added up once.
        brought: dict[str, tuple[int, ...]] = {}
        for position, scope in enumerate(self._scoped):
            for path in paths_within(scope, paths):
                brought[path] = (*brought.get(path, ()), position)
        loads = list(self._scoped.values())
        always = sum(file.tokens for file in self._always.values())
        extra = {}
        for each in set(brought.values()):
            files = {path: file for position in each for path, file in loads[position].items()}
            extra[each] = sum(file.tokens for path, file in files.items() if path not in self._always)
        return {path: always + extra[each] for path, each in brought.items() if extra[each]}

    def descriptions(self, paths: Sequence[str] = ()) -> list[Description]:
        """Largest first. Those of a folder's own skills count for `paths` in that folder."""
        found: dict[str, Description] = {}
        for (kind, _, path), use in self._uses.items():
            is_near = not use.folder or any(each.startswith(use.folder + "/") for each in paths)
            limits = [limit for limit in use.files.limits if limit.of == "description"]
            is_listed = kind in ("skill", "sub-agent") or limits
            document = self._project.document(path) if is_near and is_listed else None
            if document is None or document.field("disable-model-invocation").lower() == "true":
                continue
            text = listed_description(document)
            for limit in limits:
                text = text[: getattr(self._project.config.caps_for(path), limit.key)]
            if text and (path not in found or use.plugin is None):
                found[path] = Description(path, kind, tokens_in(len(text.encode())), use.plugin)
        return sorted(found.values(), key=lambda each: (-each.tokens, each.path))

    @cached_property
    def _always(self) -> dict[str, LoadedFile]:
        return self._measure(self._roots("always"))

    @cached_property
    def _scoped(self) -> dict[Scope, dict[str, LoadedFile]]:
        roots: dict[Scope, list[Found]] = defaultdict(list)
        for found in self._roots("scoped"):
            roots[self._scopes[found]].append(found)
        return {scope: self._measure(found) for scope, found in roots.items()}

    def _roots(self, when: str) -> list[Found]:
        return [found for found, scope in self._scopes.items() if scope.when == when]

    def _cap(self, roots: list[Found]) -> int:
        """An override on any of the files counts, so that adding a rule does not make it lapse."""
        config = self._project.config
        usual = config.caps.budget_lines
        return max({config.caps_for(found.path).budget_lines for found in roots} - {usual}, default=usual)

    def _measure(self, roots: list[Found]) -> dict[str, LoadedFile]:
        # A file that is loaded in several ways is described by the surest and most direct.
        scopes = {found.path: self._scopes[found] for found in sorted(roots, key=self._is_sure)}
        files = {path: self._load(path, None, scope) for path, scope in scopes.items()}
        for root, scope in reversed(scopes.items()):
            for path, importer in follow_imports(self._project.reader, root, self.agent.imports).items():
                if path not in files:
                    files[path] = self._load(path, importer, scope._replace(caveat=""))
        return {path: file for path, file in files.items() if file}

    def _is_sure(self, found: Found) -> bool:
        return self._scopes[found].is_sure

    def _load(self, path: str, importer: str | None, scope: Scope) -> LoadedFile | None:
        project = self._project
        document = None if path.lower().endswith(NOT_TEXT) else project.document(path)
        if document is None:
            # An excluded import is loaded all the same, so it counts, but it need not be readable.
            if project.config.excludes(path):
                project.reader.forget(path)
            return None
        lines = loaded_lines(document, self.agent.drops_comments)
        size = len("".join(lines.values()).encode())
        return LoadedFile(path, len(lines), size, importer, scope.caveat, scope.is_sure)
