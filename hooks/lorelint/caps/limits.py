"""Each cap: what is measured, and what to do when it is exceeded."""

import json
import posixpath
import re
import shlex
from collections.abc import Collection, Iterator

from lorelint.caps.settings import Caps
from lorelint.config.settings import CONFIG_FILE
from lorelint.diagnostic import Diagnostic, Place
from lorelint.knowledge.agents import CALLED_KINDS, CHAIN_BYTES
from lorelint.knowledge.budget import AgentContext, Budget, budgets, loaded_lines
from lorelint.knowledge.capped_sections import CORE, capped_sections
from lorelint.knowledge.cut_off import Cut, find_cuts
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.text import plural, printable

_SECOND_HAND = ", second-hand"


def exceeded(project: Project, touched: Collection[str] | None = None) -> Iterator[Diagnostic]:
    """With `touched`, a skill, sub-agent or command is measured only if it is among those."""
    layout = project.layout
    skipped = frozenset() if touched is None else layout.called_paths.difference(touched)
    for doc in project.living_docs.values():
        is_skipped = doc.path in skipped and all(scope.when == "on-demand" for scope in doc.scopes)
        if not is_skipped and (document := project.document(doc.path)):
            yield from file_caps(project, doc, document)
    cuts = find_cuts(project, (found for found in layout.found if found.path not in skipped))
    yield from map(_cut_off, cuts)
    for budget in budgets(project):
        yield from _budget(budget)


def exceeded_alone(project: Project, touched: Collection[str]) -> Iterator[Diagnostic]:
    """For files that are in no budget. It needs no rule's scope, which spares it their frontmatter."""
    kinds = ("learnings", "memory", *CALLED_KINDS)
    found = [each for each in project.layout.found if each.path in touched and each.kind in kinds]
    for path, kind in {each.path: each.kind for each in found}.items():
        if document := project.document(path):
            yield from file_caps(project, LivingDoc(path, kind, ()), document)
    yield from map(_cut_off, find_cuts(project, found))


def without_echoes(diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    """When one file overflows the limit on a chain, so does every chain below it. The first is enough.

    So is one diagnostic for each budget.
    """
    overflowing = {each.path for each in diagnostics if each.subject == CHAIN_BYTES.key}
    echoes = {each.subject + _SECOND_HAND for each in diagnostics if each.rule == "caps/budget"}
    for diagnostic in diagnostics:
        above = (place.path for place in diagnostic.related if diagnostic.subject == CHAIN_BYTES.key)
        if overflowing.isdisjoint(above) and diagnostic.subject not in echoes:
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


def file_caps(project: Project, doc: LivingDoc, document: Document) -> Iterator[Diagnostic]:
    path, caps = doc.path, project.config.caps_for(doc.path)
    if doc.kind == "learnings":
        yield from learnings_lines(document, caps)
        remedy = f"Shorten its longest entries. {_curate(path)}"
        yield from _over("bytes", path, document.byte_count, caps, "learnings_bytes", "This file", remedy)
        return
    if not doc.has_caps:
        return
    lines = loaded_lines(document, doc.drops_comments)
    split = f"`lorelint split {printable(shlex.quote(path))}` proposes the sections to move out."
    if always := [scope for scope in doc.scopes if scope.when == "always"]:
        remedy = always[0].caveat or f"Keep only what every task needs: {split}"
        if always[0].globs_key:
            remedy = f"Its globs match every file. Narrow them, or cut it: {split}"
        is_sure = any(scope.is_sure for scope in always)
        what = "This always-loaded file"
        for found in _over("always-loaded", path, len(lines), caps, doc.line_cap_key, what, remedy):
            yield found._replace(severity=None if is_sure else "warning")
    elif doc.kind != "memory":
        remedy = f"Split it by topic, or link to its reference material: {split}"
        yield from _over("on-demand", path, len(lines), caps, doc.line_cap_key, "This file", remedy)
    remedy = "Move data and long examples to a file that it links to."
    size = len("".join(lines.values()).encode())
    yield from _over("bytes", path, size, caps, "living_doc_bytes", "This file", remedy)


def path_budget(project: Project, context: AgentContext, path: str, touched: Collection[str]) -> Diagnostic:
    """It is shown on the largest file that `path` brings in, with the next two and those that changed."""
    budget = context.budget([path])
    always = {file.path for file in context.budget().files}
    added = sorted((file for file in budget.files if file.path not in always), key=lambda file: -file.tokens)
    sizes = ", ".join(f"{printable(file.path)} ({file.tokens:,})" for file in added[:3])
    tokens, cap = budget.tokens, project.config.caps_for(path).path_budget_tokens
    message = (
        f"To work on {path}, {context.agent.title} loads about {tokens:,} tokens from "
        f"{plural(len(budget.files), 'file')}; the cap is {cap:,}."
    )
    command = f"lorelint budget {printable(shlex.quote(path))}"
    remedy = f"Cut the largest, or narrow their globs: {sizes}. `{command}` lists them all."
    hint = f"{remedy}\nOr allow it in {CONFIG_FILE}:\ncaps: {{path_budget_tokens: {tokens}}}"
    shown = [*added[1:3], *(file for file in added[3:] if file.path in touched)]
    related = tuple(Place(file.path) for file in shown)
    return Diagnostic(
        "caps/path-budget", added[0].path, None, message, hint, related, context.agent.name, tokens
    )


def _cut_off(cut: Cut) -> Diagnostic:
    limit, kind, title = cut.limit, cut.use.files.kind, cut.use.agent.title
    what, effect = f"This {kind}", f"{title} stops reading at line {cut.line:,}."
    if limit.of == "description":
        what, effect = f"This {kind}'s description", f"{title} cuts it off there."
        remedy = "Shorten it, and put first when to use it."
    elif limit.of == "chain":
        above = f", with the {posixpath.basename(cut.above[0])} files above it," if cut.above else ""
        what = f"This file{above}"
        remedy = "It drops the rest without a word, deepest file first. Cut this file or one above it."
    elif kind == "memory":
        remedy = f"It drops the rest without a word. {_curate(cut.path)}"
    else:
        what = "This rule" if kind == "rule" else "This file"
        remedy = "It drops the rest without a word. Split it into several rules."
    return Diagnostic(
        "caps/cut-off",
        cut.path,
        cut.line,
        f"{what} is {cut.size:,} {limit.unit}; the cap is {cut.cap:,}. {effect}",
        _with_override(remedy, cut.path, limit.key, cut.size) if limit.key else remedy,
        tuple(Place(path) for path in cut.above if path != cut.path),
        limit.key or limit.unit,
        cut.size,
        severity=None if cut.use.is_sure and limit.of != "description" else "warning",
    )


def _budget(budget: Budget) -> Iterator[Diagnostic]:
    largest = budget.files[:3]
    sizes = ", ".join(f"{printable(file.path)} ({file.lines:,})" for file in largest)
    caveats = "".join(f" {printable(file.path)}: {file.caveat}" for file in budget.files if file.caveat)
    remedy = f"Cut or scope the largest: {sizes}. `lorelint budget` lists them all.{caveats}"
    what = f"What {budget.agent.title} always loads"
    caps = Caps(budget_lines=budget.cap)
    name, sure_lines = budget.agent.name, sum(file.lines for file in budget.files if file.is_sure)
    for found in _over("budget", budget.entry_path, budget.lines, caps, "budget_lines", what, remedy):
        found = found._replace(related=tuple(Place(file.path) for file in largest))
        # Only the growth of what is sure to load may fail a change.
        if sure_lines > budget.cap:
            yield found._replace(subject=name, size=sure_lines)
        if sure_lines < budget.lines:
            yield found._replace(subject=name + _SECOND_HAND, severity="warning")


def _over(
    rule: str, path: str, size: int, caps: Caps, key: str, what: str, remedy: str
) -> Iterator[Diagnostic]:
    cap: int = getattr(caps, key)
    if size > cap:
        message = f"{what} is {size:,} {key.rpartition('_')[2]}; the cap is {cap:,}."
        hint = _with_override(remedy, path, key, size)
        yield Diagnostic(f"caps/{rule}", path, None, message, hint, subject=key, size=size)


def _with_override(remedy: str, path: str, key: str, size: int) -> str:
    override = f"overrides:\n  {json.dumps(path, ensure_ascii=False)}: {{caps: {{{key}: {size}}}}}"
    return f"{remedy}\nOr allow it in {CONFIG_FILE}:\n{override}"


def _curate(path: str) -> str:
    agent = shlex.quote(posixpath.basename(posixpath.dirname(path)))
    return f"Run `lorelint curate {printable(agent)} --apply` to archive what no longer earns its place."
