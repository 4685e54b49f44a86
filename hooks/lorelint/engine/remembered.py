"""Keeps what a check found in the living docs, for as long as none of them changes."""

from collections.abc import Callable, Iterable
from typing import Any

from lorelint.diagnostic import Diagnostic, Edit, Place
from lorelint.git.cache import fingerprint
from lorelint.knowledge.project import Project


def remembered(
    project: Project, name: str, find: Callable[[], Iterable[Diagnostic]], also: object = None
) -> list[Diagnostic]:
    """`find` may look at the configuration, the living docs, what they import, and `also`."""
    reader, paths = project.reader, sorted(project.loaded_paths)

    def work_out() -> object:
        found = list(find())
        return found, {path: reader.unreadable[path] for path in paths if path in reader.unreadable}

    key = fingerprint(
        name, project.loading_id, project.layout.found, paths, list(map(reader.content_id, paths)), also
    )
    rows, unreadable = project.cache.table("diagnostics").remember(key, work_out)
    project.cache.save()
    reader.unreadable.update(unreadable)
    return list(map(from_json, rows))


def from_json(row: list[Any]) -> Diagnostic:
    plain = Diagnostic(*row)
    return plain._replace(
        related=tuple(Place(*each) for each in plain.related),
        edits=tuple(Edit(*each) for each in plain.edits),
        columns=plain.columns and (plain.columns[0], plain.columns[1]),
    )
