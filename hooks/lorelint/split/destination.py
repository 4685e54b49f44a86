"""The new file: the frontmatter that it needs, and whether agents find it by themselves."""

import json
import posixpath
from collections.abc import Sequence
from functools import cached_property

from lorelint.errors import UsageError
from lorelint.globs import compile_globs
from lorelint.knowledge.agents import Agent, Use, is_skill
from lorelint.knowledge.budget import agent_contexts, working_paths
from lorelint.knowledge.layout import Found
from lorelint.knowledge.living import Scope, scope_in
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document


def readers_of(project: Project, path: str) -> list[Agent]:
    """The agents in use that load the file unasked: always, with certain files, or through an import."""
    paths = working_paths(project)
    return [
        context.agent
        for context in agent_contexts(project)
        if any(file.path == path for file in context.budget(paths).files)
    ]


class Destination:
    def __init__(self, project: Project, path: str, title: str, globs: Sequence[str] = ()) -> None:
        self.path = path
        self.title = title
        self.globs = tuple(globs)
        found = Found("instructions", path, path)
        self._owner = project.layout.owner(found)
        self._uses = project.layout.uses(found)

    @cached_property
    def frontmatter(self) -> str:
        """With the blank line below it. Raises UsageError if this place cannot do what is asked."""
        keys = self._scope_keys(self._owner) if self.globs else self._unscoped_keys(self._owner)
        return f"---\n{keys}\n---\n\n" if keys else ""

    @cached_property
    def scopes(self) -> dict[str, Scope]:
        """By agent, for those that would load it unasked."""
        document = Document(self.path, self.frontmatter)
        scopes = {use.agent.name: scope_in(document, use) for use in self._uses}
        return {name: scope for name, scope in scopes.items() if scope.when != "on-demand"}

    def needs_pointer(self, readers: list[Agent]) -> bool:
        return not readers or any(agent.name not in self.scopes for agent in readers)

    def _scope_keys(self, owner: Use | None) -> str:
        if owner is None or not owner.files.scoping.scoped_form:
            raise UsageError(f"--paths needs a place for scoped rules, and {self.path} is none.")
        self._require_ending(owner)
        compile_globs(self.globs)
        if any(not glob.strip() or not glob.isprintable() for glob in self.globs):
            raise UsageError("--paths takes globs, such as 'db/**'.")
        joined = ",".join(self.globs)
        return owner.files.scoping.scoped_form.format(
            list=_quoted(self.globs), text=_quoted(joined), bare=joined, description=_quoted(self.title)
        )

    def _unscoped_keys(self, owner: Use | None) -> str:
        description = f"description: {_quoted(self.title)}"
        if is_skill(self.path):
            return f"name: {_quoted(posixpath.basename(posixpath.dirname(self.path)))}\n{description}"
        if owner is None:
            return ""
        self._require_ending(owner)
        if "name" in owner.files.needs:
            return f"name: {_quoted(posixpath.basename(self.path).partition('.')[0])}\n{description}"
        scoping = owner.files.scoping
        return description if scoping.globs_keys and scoping.otherwise == "on-demand" else ""

    def _require_ending(self, owner: Use) -> None:
        if not self.path.endswith(owner.files.ending):
            raise UsageError(f"{owner.agent.title} reads only `{owner.files.ending}` files in that folder.")


def _quoted(value: object) -> str:
    """JSON is YAML."""
    return json.dumps(value, ensure_ascii=False)
