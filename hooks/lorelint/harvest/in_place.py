"""All that a new finding could repeat: the toolkit's entries, and the skills, commands and rules in place."""

import posixpath

from lorelint.errors import UsageError
from lorelint.harvest.blocks import top_blocks
from lorelint.harvest.entry import Entry
from lorelint.harvest.places import placed_files
from lorelint.harvest.toolkit import Toolkit, section_entry
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document


def toolkit_path(project: Project) -> str:
    path = project.config.harvest.toolkit
    return project.snapshot.resolve(path) or path


def entries_in_place(project: Project) -> list[Entry]:
    files = {found.path: "rules" for found in project.layout.found if found.kind == "rule"}
    files |= {found.path: "skills" for found in project.layout.found if found.name.endswith("/SKILL.md")}
    files |= placed_files(project.snapshot)
    paths = [toolkit_path(project), *sorted(files)]
    return [entry for path in paths for entry in entries_of(project, path, files.get(path, ""))]


def require_readable_toolkit(project: Project) -> None:
    """Without it every duplicate would pass."""
    path = toolkit_path(project)
    project.writable_path(path)
    if project.document(path) is None and path in project.reader.unreadable:
        raise UsageError(f"{path} {project.reader.unreadable[path]}")


def entries_of(project: Project, path: str, category: str) -> list[Entry]:
    """With no category, the file is the toolkit."""
    document = project.document(path)
    return entries_in(document, category) if document else []


def entries_in(document: Document, category: str) -> list[Entry]:
    return [file_entry(document, category)] if category else Toolkit(document).entries


def file_entry(document: Document, category: str) -> Entry:
    blocks = top_blocks(document)
    folder, name = posixpath.split(document.path)
    file_name = posixpath.basename(folder) if name == "SKILL.md" else name.partition(".")[0]
    starts = [at for at, node in enumerate(blocks) if node.kind == "Heading"][:2]
    titled = [section_entry(document, blocks[at:], category) for at in starts]
    # A card may follow the file's own title. A file that opens with `## Usage` has no title.
    by_title = [each for each in titled[:1] if each.blocks[0].value == "1"]
    untitled = Entry(document, file_name, category, blocks)
    untitled.heading = None
    entry = next((each for each in titled if each.is_card), by_title[0] if by_title else untitled)
    entry.category, entry.file_name = category, file_name
    entry.trigger = document.field("when_to_use") or document.field("description")
    return entry
