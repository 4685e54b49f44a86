"""One move, as the writes that make it."""

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from lorelint import files
from lorelint.errors import UsageError
from lorelint.globs import is_inside
from lorelint.knowledge.budget import working_paths
from lorelint.knowledge.imports import imports_in
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import paths_within
from lorelint.knowledge.reader import is_markdown, is_prose
from lorelint.knowledge.writes import Write
from lorelint.markdown.document import Document
from lorelint.markdown.outline import Section
from lorelint.refs.places import folders_above
from lorelint.split.destination import Destination, readers_of
from lorelint.split.links import LinkMender, with_definitions
from lorelint.split.sections import moved_lines, pointer_to, without_section


class Move(NamedTuple):
    # The new file comes first and the source last, so that a crash leaves the section twice, never nowhere.
    writes: list[Write]
    notes: list[str]


def plan_move(project: Project, source: Document, section: Section, destination: Destination) -> Move:
    path = _real_path(project, destination.path)
    _require_free(project, source.path, path)
    readers = readers_of(project, source.path)
    pointer = pointer_to(section.title, source.path, path) if destination.needs_pointer(readers) else ""
    lines = moved_lines(source, section)
    text = "".join(source.lines[number - 1] + "\n" for number in lines)
    moved = Document(path, destination.frontmatter + with_definitions(text, source))
    kept = Document(source.path, with_definitions(without_section(source, lines, pointer), source))
    mender = LinkMender(project, source, source.line_starts[lines.start - 1], moved, kept)

    newline = files.encode_like("\n", project.snapshot.read(source.path)).decode()
    writes = [Write(path, None, mender.mended(moved), newline)]
    # A run that was cut short has left just this.
    if project.exists(path) and project.read_from_disk(path) != writes[0].after:
        raise UsageError(f"{path} exists, and nothing is overwritten. Name a new file.")
    notes = []
    for document in _linking_docs(project, source.path, path):
        if (mended := mender.mended(document)) == document.text:
            continue
        if document.path in project.layout.source_docs:
            notes.append(f"{document.path} links to this section, but it is a source doc and stays as it is.")
        else:
            writes.append(_rewrite(project, document, mended))
    writes.append(_rewrite(project, source, mender.mended(kept)))
    notes += _what_changes(project, source, destination, text)
    if project.repo.ignored({source.path, path}) == {source.path}:
        notes.append(f"git ignores {source.path} but not {path}, so the section may get committed.")
    return Move(writes, list(dict.fromkeys([*mender.notes, *notes])))


def _real_path(project: Project, path: str) -> str:
    """A folder of rules may be a symlink. Links and imports start from where the file really lies."""
    folder, name = posixpath.split(path)
    real = project.snapshot.resolve(folder) if folder else None
    return posixpath.normpath(posixpath.join(real, name)) if real else path


def _require_free(project: Project, source: str, path: str) -> None:
    on_disk = project.writable_path(path)
    if not is_prose(path) or os.path.isdir(on_disk):
        raise UsageError(f"--to takes the name of a new Markdown file, and {path or '.'} is none.")
    if path == source or os.path.islink(os.path.join(project.root, path)):
        raise UsageError(f"{path} exists, and nothing is overwritten. Name a new file.")
    if above := next((each for each in folders_above(path) if project.snapshot.is_file(each)), None):
        raise UsageError(f"{above} is a file, so nothing can lie below it.")
    if collection := next((each for each in project.layout.collections if is_inside(path, each.path)), None):
        raise UsageError(
            f"{collection.path} holds source docs, which no one may edit later. Name another place."
        )
    if project.repo.ignored({source, path}) == {path}:
        raise UsageError(
            f"git ignores {path}, so the section would be lost to everyone else. Name another place."
        )


def _rewrite(project: Project, document: Document, text: str) -> Write:
    """A file that ended without a newline still does."""
    before = project.reader.text(document.path) or ""
    return Write(document.path, before, text if before.endswith("\n") else text.removesuffix("\n"))


def _linking_docs(project: Project, source: str, destination: str) -> Iterator[Document]:
    snapshot = project.snapshot
    names = {source, *(link for link in snapshot.symlinks if snapshot.resolve(link) == source)}
    # Without its suffix, as a site's links have it, and up to where an escape could begin.
    stems = {posixpath.splitext(posixpath.basename(name))[0].partition(" ")[0] for name in names}
    for path in filter(is_markdown, working_paths(project)):
        if path not in (*names, destination) and not snapshot.is_symlink(path):
            text = project.reader.text(path) or ""
            if "#" in text and any(stem in text or "%" in text for stem in stems):
                yield from project.documents([path])


def _what_changes(project: Project, source: Document, destination: Destination, text: str) -> Iterator[str]:
    scopes = destination.scopes.values()
    if any(scope.when == "always" for scope in scopes):
        yield f"{destination.path} loads in every session too, so this makes no budget smaller."
    elif scopes and not any(paths_within(scope, working_paths(project)) for scope in scopes):
        yield f"No file of this repo makes {destination.path} load."
    pulled_in = {
        path for closure in project.imports.values() for path, by in closure.items() if by == source.path
    }
    targets = (each.target for each in imports_in(Document(source.path, text)))
    if not scopes and (lost := [each for each in targets if each in pulled_in]):
        yield f"Agents follow no import in a linked doc, so they no longer load {', '.join(lost)} from here."
