"""The passive context: what each agent loads before the user has said a word."""

from typing import NamedTuple

from lorelint.knowledge.agents import Agent
from lorelint.knowledge.imports import follow_imports
from lorelint.knowledge.layout import Found
from lorelint.knowledge.living import Scope, scope_for
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document

BYTES_PER_TOKEN = 4
# Pointed to with `@`, but with no lines to count.
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")


class LoadedFile(NamedTuple):
    path: str
    lines: int
    bytes: int
    imported_by: str | None
    caveat: str

    @property
    def tokens(self) -> int:
        return -(-self.bytes // BYTES_PER_TOKEN)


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
    """One for each agent that the repo has files for."""
    return [_budget(project, agent) for agent in project.layout.agents_in_use]


def _budget(project: Project, agent: Agent) -> Budget:
    scopes = _scopes(project, agent)
    roots = sorted((found for found in scopes if scopes[found].when == "always"), key=lambda each: each.kind)
    files = _measure(project, {found.path: scopes[found].caveat for found in roots}, agent.import_hops)
    entries = [found.path for found in roots if found.kind == "instructions"]
    entries += [file.path for file in files if not file.imported_by]
    return Budget(agent, files, _cap(project, roots), next(iter(entries), ""))


def _scopes(project: Project, agent: Agent) -> dict[Found, Scope]:
    return {
        found: scope_for(project.reader, found, use)
        for found in project.layout.found
        for use in project.layout.uses(found)
        if use.agent is agent
    }


def _cap(project: Project, roots: list[Found]) -> int:
    """An override on any of the files counts, so that adding a rule does not make it lapse."""
    usual = project.config.caps.budget_lines
    return max({project.config.caps_for(found.path).budget_lines for found in roots} - {usual}, default=usual)


def _text_of(project: Project, path: str) -> Document | None:
    """An excluded import is loaded all the same, so it counts, but it need not be readable."""
    if path.lower().endswith(_NOT_TEXT):
        return None
    document = project.document(path)
    if document is None and project.config.excludes(path):
        project.reader.forget(path)
    return document


def _measure(project: Project, caveats: dict[str, str], hops: int) -> list[LoadedFile]:
    importers: dict[str, str | None] = dict.fromkeys(caveats)
    for root in caveats:
        importers = {**follow_imports(project.reader, root, hops), **importers}
    files = [
        LoadedFile(path, document.line_count, document.byte_count, importer, caveats.get(path, ""))
        for path, importer in importers.items()
        if (document := _text_of(project, path))
    ]
    return sorted(files, key=lambda file: (-file.lines, file.path))
