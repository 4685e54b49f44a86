"""Each cap: what is measured, and what to do when it is exceeded."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator

from lorelint.caps.settings import Caps
from lorelint.config.settings import CONFIG_FILE
from lorelint.diagnostic import Diagnostic, Place
from lorelint.knowledge.agents import AGENTS, CHAIN_BYTES, Limit, Use
from lorelint.knowledge.budget import budgets
from lorelint.knowledge.capped_sections import CORE, capped_sections
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document


def exceeded(project: Project) -> Iterator[Diagnostic]:
    for doc in project.living_docs.values():
        if document := project.document(doc.path):
            yield from _file_caps(doc, document, project.config.caps_for(doc.path))
    yield from _cut_off(project)
    yield from _budgets(project)


def exceeded_by_learnings(project: Project, among: frozenset[str]) -> Iterator[Diagnostic]:
    paths = {found.path for found in project.layout.found if found.kind == "learnings"}
    for document in project.documents(sorted(paths & among)):
        doc = LivingDoc(document.path, "learnings", ())
        yield from _file_caps(doc, document, project.config.caps_for(doc.path))


def without_echoes(diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    """When one file overflows the limit on a chain, so does every chain below it. The first is enough."""
    overflowing = {each.path for each in diagnostics if each.subject == CHAIN_BYTES.key}
    for diagnostic in diagnostics:
        if diagnostic.subject != CHAIN_BYTES.key or overflowing.isdisjoint(
            p.path for p in diagnostic.related
        ):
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
    if always := [scope for scope in doc.scopes if scope.when == "always"]:
        keys = {AGENTS[each.agent].always_loaded_cap if each.agent else "" for each in always}
        key = (len(keys) == 1 and keys.pop()) or "always_loaded_lines"
        remedy = (
            always[0].caveat or "Cut it, or move what only some tasks need into a scoped rule or a skill."
        )
        yield from _over("always-loaded", path, lines, caps, key, "This always-loaded file", remedy)
    elif doc.kind != "memory":
        remedy = "Split it by topic, or move reference material to a file that it links to."
        yield from _over("on-demand", path, lines, caps, "on_demand_lines", "This file", remedy)
    remedy = "Move data and long examples to a file that it links to."
    yield from _over("bytes", path, size, caps, "living_doc_bytes", "This file", remedy)


def _cut_off(project: Project) -> Iterator[Diagnostic]:
    chains: dict[tuple[str, Limit], dict[str, Document]] = {}
    for found in project.layout.found:
        for use in project.layout.uses(found):
            for limit in use.files.limits:
                document = project.document(found.path)
                if document is None:
                    continue
                if limit.of == "chain":
                    chains.setdefault((use.agent.title, limit), {})[use.folder] = document
                else:
                    yield from _cut_file(project, document, use, limit)
    for (title, limit), by_folder in chains.items():
        yield from _cut_chains(project, title, limit, by_folder)


def _cut_file(project: Project, document: Document, use: Use, limit: Limit) -> Iterator[Diagnostic]:
    text = _without_comments(document) if limit.of == "body" else document.text
    size = {"lines": text.count("\n"), "bytes": len(text.encode()), "characters": len(text)}[limit.unit]
    advice = "Move detail to topic files beside it." if use.files.kind == "memory" else "Split the rule."
    remedy = f"{use.agent.title} drops the rest without a word. {advice}"
    caps = project.config.caps_for(document.path)
    return _over("cut-off", document.path, size, caps, limit.key, f"This {use.files.kind}", remedy)


def _without_comments(document: Document) -> str:
    body = document.body
    for node in document.nodes:
        block = document.text[node.start : node.end]
        if node.kind == "HtmlBlock" and re.fullmatch(r"\s*<!--.*-->\s*", block, re.DOTALL):
            body = body.replace(block, "", 1)
    return body.lstrip("\n")


def _cut_chains(
    project: Project, title: str, limit: Limit, by_folder: dict[str, Document]
) -> Iterator[Diagnostic]:
    remedy = f"{title} drops the rest without a word, deepest file first. Cut this file or one above it."
    for folder, last in by_folder.items():
        parts = folder.split("/") if folder else []
        folders = ("/".join(parts[:depth]) for depth in range(len(parts)))
        above = [by_folder[each] for each in folders if each in by_folder]
        size = sum(document.byte_count for document in [*above, last])
        what = (
            f"This file, with the {posixpath.basename(above[0].path)} files above it,"
            if above
            else "This file"
        )
        caps = project.config.caps_for(last.path)
        for diagnostic in _over("cut-off", last.path, size, caps, limit.key, what, remedy):
            yield diagnostic._replace(related=tuple(Place(each.path) for each in above if each is not last))


def _budgets(project: Project) -> Iterator[Diagnostic]:
    for budget in budgets(project):
        largest = budget.files[:3]
        sizes = ", ".join(f"{file.path} ({file.lines:,})" for file in largest)
        caveats = "".join(f" {file.path}: {file.caveat}" for file in budget.files if file.caveat)
        remedy = f"Cut or scope the largest: {sizes}. `lorelint budget` lists them all.{caveats}"
        what = f"What {budget.agent.title} always loads"
        caps = Caps(budget_lines=budget.cap)
        for diagnostic in _over(
            "budget", budget.entry_path, budget.lines, caps, "budget_lines", what, remedy
        ):
            yield diagnostic._replace(
                subject=budget.agent.name, related=tuple(Place(file.path) for file in largest)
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
