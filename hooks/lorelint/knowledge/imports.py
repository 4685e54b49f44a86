"""`@path` imports, read as Claude Code and Gemini CLI read them."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.markdown.document import Document

_IMPORT = re.compile(r"@(?<![^\s(*_>]@)((?:\\ |[^\s`<>*])+)")
_TRAILING_PUNCTUATION = ".,;:!?)\"'"
DirectImports = Callable[[Reader, str], list[str]]


class Import(NamedTuple):
    # As typed after the `@`, and where that starts in the doc's text.
    written: str
    offset: int
    # From the root. None for a path in the home folder or otherwise outside the repo.
    target: str | None


def imports_in(document: Document) -> Iterator[Import]:
    """Everything shaped like an import outside code and comments, `@someone` included."""
    if "@" not in document.text:
        return
    for node in document.nodes:
        if node.kind == "Text" and "@" in node.value and not node.inside("CodeBlock"):
            yield from _candidates(document.path, document.text, node.start, node.end)


def imported_files(reader: Reader, path: str) -> list[str]:
    """The files that `path` imports directly, with symlinks followed."""
    document = reader.document(path) if possible_imports(reader, path) else None
    return _existing(reader, imports_in(document)) if document else []


def possible_imports(reader: Reader, path: str) -> list[str]:
    """Those, and what is merely shown in a fence or comment. It spares a commit the Markdown parser."""
    text = reader.text(path) if is_markdown(path) else None
    return _existing(reader, _candidates(path, text)) if text else []


def follow_imports(
    reader: Reader, path: str, hops: int, direct: DirectImports = imported_files
) -> dict[str, str]:
    """Each file that `path` pulls in within `hops`, and the file that imports it."""
    importers = {path: path}
    frontier = [path]
    for _ in range(hops):
        reached = {target: source for source in frontier for target in direct(reader, source)}
        frontier = [target for target in reached if target not in importers]
        importers.update((target, reached[target]) for target in frontier)
    del importers[path]
    return importers


def _existing(reader: Reader, imports: Iterator[Import]) -> list[str]:
    snapshot = reader.snapshot
    targets = dict.fromkeys(each.target for each in imports)
    return [snapshot.resolve(target) or target for target in targets if target and snapshot.is_file(target)]


def _candidates(path: str, text: str, start: int = 0, end: int | None = None) -> Iterator[Import]:
    for match in _IMPORT.finditer(text, start, len(text) if end is None else end):
        written = match[1].rstrip(_TRAILING_PUNCTUATION)
        relative = written.partition("#")[0].replace("\\ ", " ")
        if relative:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
            is_outside = relative[0] == "~" or target.split("/")[0] in ("", "..")
            yield Import(written, match.start(1), None if is_outside else target)
