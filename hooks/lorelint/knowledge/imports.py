"""Imports: what an author meant to pull into a doc, and what an agent really does pull in."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lorelint.knowledge.agents import AGENTS, Agent, Imports
from lorelint.knowledge.layout import Found, Layout
from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.markdown.document import Document
from lorelint.text import plural

IMPORTING_KINDS = ("instructions", "rule")
# Pointed to with `@`, but with no lines to load.
NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
# `@docs/a.md`, `(@docs/a.md)`, `**@docs/a\ b.md**`; not `me@example.org`.
_AT_PATH = r"@(?<![^\s(*_>]@)((?:\\ |[^\s`<>*])+)"
_IN_BRACKETS = r"#\[\[file:([^\]\n]+)\]\]"
_IN_BACKTICKS = r"(?s)(?<!`)(`++).*?\1"
_TRAILING_PUNCTUATION = ".,;:!?)\"'"
DirectImports = Callable[[Reader, str, Imports], list[str]]


class Import(NamedTuple):
    # As typed after the `@`, and where that starts in the doc's text.
    written: str
    offset: int
    # From the root. None for a path in the home folder or otherwise outside the repo.
    target: str | None
    # The character, if any, that clings to it, so that the agent does not take it for this path.
    obstacle: str = ""


def imports_in(document: Document) -> Iterator[Import]:
    """Everything shaped like `@path` outside code and comments, `@someone` included."""
    if "@" not in document.text:
        return
    for node in document.nodes:
        if node.kind == "Text" and "@" in node.value and not node.inside("CodeBlock"):
            yield from _at_paths(document.path, document.text, node.start, node.end)


def bracketed_imports(document: Document) -> Iterator[Import]:
    """Every `#[[file:path]]` outside backticks."""
    return _bracketed(_without_code(document.text) if "#[[" in document.text else "")


def importers(found: Found, layout: Layout) -> list[Agent]:
    """The agents that would open this file and follow its imports. It needs no frontmatter."""
    if found.kind not in IMPORTING_KINDS:
        return []
    return [use.agent for use in layout.uses(found) if use.agent.imports]


def imports_for(document: Document, imports: Imports) -> Iterator[Import]:
    """What is meant as an import where one agent looks for them."""
    if imports.syntax == "prose":
        yield from imports_in(document)
    elif imports.syntax == "brackets":
        yield from bracketed_imports(document)
    else:
        text = _without_code(document.text)
        for each in _at_paths(document.path, text, 0, len(text)):
            if "#" in each.written:
                yield each._replace(obstacle="#")
            elif not re.match(r"[./a-zA-Z]", each.written):
                yield each._replace(obstacle=each.written[0])
            else:
                yield each


def imported_files(reader: Reader, path: str, imports: Imports) -> list[str]:
    """The files that `path` imports directly, with symlinks followed."""
    document = reader.document(path) if possible_imports(reader, path, imports) else None
    found = imports_for(document, imports) if document else ()
    return _existing(reader, (each for each in found if not each.obstacle))


def possible_imports(reader: Reader, path: str, imports: Imports) -> list[str]:
    """Those, and what is spoiled or merely shown in a fence. It spares a commit the Markdown parser."""
    text = (reader.text(path) if is_markdown(path) else None) or ""
    if imports.syntax == "brackets":
        return _existing(reader, _bracketed(text))
    return _existing(reader, _at_paths(path, text, 0, len(text))) if "@" in text else []


def has_no_imports(reader: Reader, path: str) -> bool:
    """For any agent, whatever files the repo has."""
    text = reader.text(path) if is_markdown(path) else None
    return text is not None and "#[[" not in text and not ("@" in text and re.search(_AT_PATH, text))


def follow_imports(
    reader: Reader, path: str, imports: Imports | None, direct: DirectImports = imported_files
) -> dict[str, str]:
    """Each file that `path` pulls in, and the file that imports it."""
    if imports is None:
        return {}
    sources = {path: path}
    frontier = [path]
    for _ in range(imports.hops):
        reached = {target: source for source in frontier for target in direct(reader, source, imports)}
        frontier = [target for target in reached if target not in sources]
        sources.update((target, reached[target]) for target in frontier)
    del sources[path]
    return sources


def _existing(reader: Reader, imports: Iterable[Import]) -> list[str]:
    snapshot = reader.snapshot
    targets = dict.fromkeys(each.target for each in imports)
    return [snapshot.resolve(target) or target for target in targets if target and snapshot.is_file(target)]


def _at_paths(path: str, text: str, start: int, end: int) -> Iterator[Import]:
    for match in re.compile(_AT_PATH).finditer(text, start, end):
        written = match[1].rstrip(_TRAILING_PUNCTUATION)
        relative = written.partition("#")[0].replace("\\ ", " ")
        if relative:
            stop = match.start(1) + len(written)
            before = text[max(match.start() - 1, start) : match.start()].strip()
            # What follows an anchor is dropped with it.
            after = "" if "#" in written else text[stop : min(stop + 1, end)].strip()
            yield Import(written, match.start(1), _target(posixpath.dirname(path), relative), before or after)


def _without_code(text: str) -> str:
    return re.sub(_IN_BACKTICKS, lambda code: " " * len(code[0]), text)


def _bracketed(text: str) -> Iterator[Import]:
    for match in re.finditer(_IN_BRACKETS, text) if "#[[" in text else ():
        yield Import(match[1], match.start(1), _target("", match[1].strip()))


def _target(folder: str, relative: str) -> str | None:
    target = posixpath.normpath(posixpath.join(folder, relative))
    return None if relative.startswith("~") or target.split("/")[0] in ("", "..") else target


class SkippedImport(NamedTuple):
    """An import that names something real, which the agent does not load all the same."""

    # The sentence that goes on from the import as written, and the remedy.
    reason: str
    hint: str
    is_sure: bool = False


def skipped_imports(reader: Reader, layout: Layout) -> dict[tuple[str, int], SkippedImport]:
    """By the doc that holds each, and the offset of its path."""
    skipped: dict[tuple[str, int], SkippedImport] = {}
    followed: set[str] = set()
    for agent in (agent for agent in AGENTS.values() if agent.imports):
        roots = {found.path for found in layout.found if agent in importers(found, layout)}
        loaded = roots.union(*(follow_imports(reader, root, agent.imports) for root in roots))
        if agent.imports and agent.imports.syntax != "brackets":
            followed |= loaded
        if agent.imports and agent in layout.agents_in_use:
            for document in filter(None, map(reader.document, sorted(filter(is_markdown, loaded)))):
                for each in imports_for(document, agent.imports):
                    if why := _why_skipped(reader, document, each, agent, loaded):
                        skipped.setdefault((document.path, each.offset), why)
    for found in layout.found:
        owner = layout.owner(found)
        if owner and owner.is_sure and found.kind == "instructions" and found.path not in followed:
            skipped.update(_never_followed(reader, found.path, owner.agent))
    return skipped


def _why_skipped(
    reader: Reader, document: Document, each: Import, agent: Agent, loaded: set[str]
) -> SkippedImport | None:
    target = each.target and reader.snapshot.resolve(each.target)
    if not target or not agent.imports or target in loaded or target.lower().endswith(NOT_TEXT):
        return None
    if not reader.snapshot.is_file(target):
        is_folder = target in reader.snapshot.folders and _stands_alone(document, each)
        reason = f"is a folder, and {agent.title} imports only files."
        return SkippedImport(reason, "Import each file by its name.") if is_folder else None
    # A path to code is often only a pointer, which loses nothing by not being loaded.
    is_sure = agent.is_sure and is_markdown(target)
    if not each.obstacle:
        reason = (
            f"is not loaded: {agent.title} follows a chain of at most {plural(agent.imports.hops, 'import')}."
        )
        return SkippedImport(reason, "Import it from a file that is nearer the top of the chain.", is_sure)
    hint = "Leave white space on both sides of it. To point to the file without loading it, drop the `@`."
    reason = f"is not loaded: the `{each.obstacle}` keeps {agent.title} from reading it as that path."
    return SkippedImport(reason, hint, is_sure and each.obstacle in agent.imports.spoiled_by)


def _never_followed(
    reader: Reader, path: str, agent: Agent
) -> Iterator[tuple[tuple[str, int], SkippedImport]]:
    """In a sentence, `@path` points to a file. On a line of its own it is meant to pull the file in."""
    document = reader.document(path)
    for each in imports_in(document) if document else ():
        if document and _stands_alone(document, each) and _existing(reader, [each]):
            hint = "Tell the agent in words to read that file, or move its text here."
            yield (path, each.offset), SkippedImport(f"is not loaded: {agent.title} has no imports.", hint)


def _stands_alone(document: Document, each: Import) -> bool:
    return document.lines[document.line_at(each.offset) - 1].strip() == f"@{each.written}"
