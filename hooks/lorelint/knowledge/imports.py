"""Imports: what an author meant to pull into a doc, and what an agent really does pull in."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lorelint.knowledge.agents import Imports
from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.markdown.document import Document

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


def imports_for(document: Document, imports: Imports) -> Iterator[Import]:
    """What is meant as an import where one agent looks for them."""
    if imports.syntax == "prose":
        yield from imports_in(document)
    elif imports.syntax == "brackets":
        yield from _bracketed(document.text)
    else:
        text = re.sub(_IN_BACKTICKS, lambda code: " " * len(code[0]), document.text)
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


def follow_imports(
    reader: Reader, path: str, imports: Imports | None, direct: DirectImports = imported_files
) -> dict[str, str]:
    """Each file that `path` pulls in, and the file that imports it."""
    if imports is None:
        return {}
    importers = {path: path}
    frontier = [path]
    for _ in range(imports.hops):
        reached = {target: source for source in frontier for target in direct(reader, source, imports)}
        frontier = [target for target in reached if target not in importers]
        importers.update((target, reached[target]) for target in frontier)
    del importers[path]
    return importers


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


def _bracketed(text: str) -> Iterator[Import]:
    for match in re.finditer(_IN_BRACKETS, text) if "#[[" in text else ():
        yield Import(match[1], match.start(1), _target("", match[1].strip()))


def _target(folder: str, relative: str) -> str | None:
    target = posixpath.normpath(posixpath.join(folder, relative))
    return None if relative.startswith("~") or target.split("/")[0] in ("", "..") else target
