"""Each cap: what is measured, and what to do when it is exceeded."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator

from lorelint.caps.settings import Caps
from lorelint.config.settings import CONFIG_FILE
from lorelint.diagnostic import Diagnostic, Place
from lorelint.knowledge.budget import AGENT_TITLES, budgets
from lorelint.knowledge.capped_sections import CORE, capped_sections
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document

_CODEX_CHAIN = "codex_chain_bytes"


def exceeded(project: Project) -> Iterator[Diagnostic]:
    for doc in project.living_docs.values():
        if document := project.document(doc.path):
            yield from _file_caps(doc, document, project.config.caps_for(doc.path))
    yield from _codex_chains(project)
    yield from _budgets(project)


def exceeded_by_learnings(project: Project, among: frozenset[str]) -> Iterator[Diagnostic]:
    paths = {found.path for found in project.layout.found if found.kind == "learnings"}
    for document in project.documents(sorted(paths & among)):
        doc = LivingDoc(document.path, "learnings", ())
        yield from _file_caps(doc, document, project.config.caps_for(doc.path))


def without_echoes(diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    """When one AGENTS.md overflows Codex's limit, so does every chain below it. The first is enough."""
    overflowing = {each.path for each in diagnostics if each.subject == _CODEX_CHAIN}
    for diagnostic in diagnostics:
        if diagnostic.subject != _CODEX_CHAIN or overflowing.isdisjoint(p.path for p in diagnostic.related):
            yield diagnostic


def learnings_lines(document: Document, caps: Caps) -> Iterator[Diagnostic]:
    path = document.path
    remedy = _curate(path)
    yield from _over("learnings", path, document.line_count, caps, "learnings_lines", "This file", remedy)
    if not re.search("core|relevant", document.text, re.IGNORECASE):
        return
    sections = capped_sections(document)
    for name in dict(sections):
        parts = [section for each, section in sections if each == name]
        size = sum(len(section.lines) for section in parts)
        key = "core_lines" if name == CORE else "task_relevant_lines"
        for found in _over("learnings-section", path, size, caps, key, f"The {name} section", remedy):
            yield found._replace(line=parts[0].heading_line)


def _file_caps(doc: LivingDoc, document: Document, caps: Caps) -> Iterator[Diagnostic]:
    path, lines, size = doc.path, document.line_count, document.byte_count
    if doc.kind == "learnings":
        yield from learnings_lines(document, caps)
        remedy = f"Shorten its longest entries. {_curate(path)}"
        yield from _over("bytes", path, size, caps, "learnings_bytes", "This file", remedy)
        return
    if posixpath.basename(path) == "MEMORY.md" and "agent-memory/" in path:
        yield from _memory(document, caps)
    elif always := [scope for scope in doc.scopes if scope.when == "always"]:
        only_cursor = all(scope.agent == "cursor" for scope in always)
        key = "cursor_always_loaded_lines" if only_cursor else "always_loaded_lines"
        remedy = (
            always[0].caveat or "Cut it, or move what only some tasks need into a scoped rule or a skill."
        )
        yield from _over("always-loaded", path, lines, caps, key, "This always-loaded file", remedy)
    else:
        remedy = "Split it by topic, or move reference material to a file that it links to."
        yield from _over("on-demand", path, lines, caps, "on_demand_lines", "This file", remedy)
    if any(scope.agent == "windsurf" for scope in doc.scopes):
        remedy = "Windsurf drops the rest without a word. Split the rule."
        yield from _over(
            "cut-off", path, len(document.text), caps, "windsurf_characters", "This rule", remedy
        )
    remedy = "Move data and long examples to a file that it links to."
    yield from _over("bytes", path, size, caps, "living_doc_bytes", "This file", remedy)


def _memory(document: Document, caps: Caps) -> Iterator[Diagnostic]:
    """Claude Code measures it without frontmatter and block comments."""
    blocks = (document.text[node.start : node.end] for node in document.nodes if node.kind == "HtmlBlock")
    comments = "".join(block for block in blocks if re.fullmatch(r"\s*<!--.*-->\s*", block, re.DOTALL))
    body = document.body.lstrip("\n")
    lines, size = body.count("\n") - comments.count("\n"), len(body.encode()) - len(comments.encode())
    remedy = "Claude Code drops the rest without a word. Move detail to topic files beside it."
    yield from _over("cut-off", document.path, lines, caps, "memory_lines", "This memory", remedy)
    yield from _over("cut-off", document.path, size, caps, "memory_bytes", "This memory", remedy)


def _codex_chains(project: Project) -> Iterator[Diagnostic]:
    by_folder: dict[str, Document] = {}
    for file_name in ("AGENTS.md", "AGENTS.override.md"):
        for found in project.layout.found:
            if posixpath.basename(found.name) == file_name and (document := project.document(found.path)):
                by_folder[posixpath.dirname(found.name)] = document
    remedy = "Codex drops the rest without a word, deepest file first. Cut this file or one above it."
    for folder, last in by_folder.items():
        parts = folder.split("/") if folder else []
        folders = ("/".join(parts[:depth]) for depth in range(len(parts)))
        above = [by_folder[each] for each in folders if each in by_folder]
        size = sum(document.byte_count for document in [*above, last])
        what = "This file, with the AGENTS.md files above it," if above else "This file"
        caps = project.config.caps_for(last.path)
        for diagnostic in _over("cut-off", last.path, size, caps, _CODEX_CHAIN, what, remedy):
            yield diagnostic._replace(related=tuple(Place(each.path) for each in above if each is not last))


def _budgets(project: Project) -> Iterator[Diagnostic]:
    for budget in budgets(project):
        largest = budget.files[:3]
        sizes = ", ".join(f"{file.path} ({file.lines:,})" for file in largest)
        caveats = "".join(f" {file.path}: {file.caveat}" for file in budget.files if file.caveat)
        remedy = f"Cut or scope the largest: {sizes}. `lorelint budget` lists them all.{caveats}"
        what = f"What {AGENT_TITLES[budget.agent]} always loads"
        caps = Caps(budget_lines=budget.cap)
        for diagnostic in _over(
            "budget", budget.entry_path, budget.lines, caps, "budget_lines", what, remedy
        ):
            yield diagnostic._replace(
                subject=budget.agent, related=tuple(Place(file.path) for file in largest)
            )


def _over(
    rule: str, path: str, size: int, caps: Caps, key: str, what: str, remedy: str
) -> Iterator[Diagnostic]:
    cap: int = getattr(caps, key)
    if size > cap:
        unit = key.rpartition("_")[2]
        override = f"overrides:\n  {json.dumps(path, ensure_ascii=False)}: {{caps: {{{key}: {size}}}}}"
        hint = f"{remedy}\nOr allow it in {CONFIG_FILE}:\n{override}"
        message = f"{what} is {size:,} {unit}; the cap is {cap:,}."
        yield Diagnostic(f"caps/{rule}", path, None, message, hint, subject=key, size=size)


def _curate(path: str) -> str:
    agent = shlex.quote(posixpath.basename(posixpath.dirname(path)))
    return f"Run `lorelint curate {agent} --apply` to archive what no longer earns its place."
