"""Keeps what a check found in the living docs, for as long as none of them changes."""

from collections.abc import Callable, Iterable
from typing import Any

from lorelint.diagnostic import Diagnostic, Edit, Place
from lorelint.git.cache import fingerprint
from lorelint.knowledge.project import Project


def remembered(
    project: Project, name: str, find: Callable[[], Iterable[Diagnostic]], also: object = None
) -> list[Diagnostic]:
    return list(map(from_json, remembered_value(project, name, lambda: list(find()), also)))


def remembered_value(project: Project, name: str, find: Callable[[], object], also: object = None) -> Any:
    """As JSON. `find` may look at the configuration, the living docs, what they import, and `also`."""
    reader, paths = project.reader, sorted(project.loaded_paths)

    def work_out() -> object:
        found = find()
        return found, {path: reader.unreadable[path] for path in paths if path in reader.unreadable}

    value, unreadable = project.cache.table("diagnostics").remember(_key(project, name, also), work_out)
    project.cache.save()
    reader.unreadable.update(unreadable)
    return value


def is_remembered(project: Project, name: str) -> bool:
    return _key(project, name, None) in project.cache.table("diagnostics")


def _key(project: Project, name: str, also: object) -> str:
    paths = sorted(project.loaded_paths)
    content_ids = list(map(project.reader.content_id, paths))
    return fingerprint(name, project.loading_id, project.layout.found, paths, content_ids, also)


def from_json(row: list[Any]) -> Diagnostic:
    plain = Diagnostic(*row)
    return plain._replace(
        related=tuple(Place(*each) for each in plain.related),
        edits=tuple(Edit(*each) for each in plain.edits),
        columns=plain.columns and (plain.columns[0], plain.columns[1]),
    )
