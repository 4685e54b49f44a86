"""refs/sealed: source docs cannot be mended, so a change that breaks them hears of it once."""

import re
from collections.abc import Callable, Iterator

from lorelint.diagnostic import Diagnostic, Place
from lorelint.knowledge.project import Project
from lorelint.refs.path_tokens import paths_in
from lorelint.refs.places import Places
from lorelint.refs.traces import finder, needle
from lorelint.text import plural


def broken_source_docs(project: Project, parents: list[Project], names: set[str]) -> Iterator[Diagnostic]:
    """`names` are the last parts of the paths that the change took away."""
    now, before = Places(project.snapshot), [Places(parent.snapshot) for parent in parents]
    has_name = finder(set(map(needle, names)))
    lost: dict[str, list[Place]] = {}
    for doc in sorted(project.layout.source_docs):
        if not all(doc in parent.snapshot.entries for parent in parents):
            continue
        for line, written in _cited(project.reader.text(doc) or "", names, has_name):
            meant = [] if _resolve(now, written, doc) else [_resolve(each, written, doc) for each in before]
            if meant and all(meant):
                lost.setdefault(meant[0], []).append(Place(doc, line))
    if paths := sorted(lost.keys() - project.repo.ignored(lost)):
        docs = plural(len({place.path for path in paths for place in lost[path]}), "source doc")
        more = f" and {plural(len(paths) - 1, 'other path')}" if paths[1:] else ""
        message = f"This change takes away `{paths[0]}`{more}, cited in {docs}."
        yield Diagnostic(
            "refs/sealed", *lost[paths[0]][0], message, "They are records: leave them as they are."
        )


def _cited(text: str, names: set[str], has_name: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Raw lines are read, code blocks too: parsing hundreds of docs would be felt."""
    for number, line in enumerate(text.split("\n") if has_name(text) else (), 1):
        if has_name(line):
            plain = re.sub(r"\]\(", " ", line)
            found = paths_in(plain, 0, len(plain), is_code=False)
            yield from ((number, each.target) for each in found if each.name in names)


def _resolve(places: Places, written: str, doc: str) -> str:
    return places.exact(written, doc) or next(iter(places.by_suffix(written, doc)), "")
