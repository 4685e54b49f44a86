"""What a change took away, as words to look for in docs. Every commit runs this, so it parses nothing."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lorelint.git.contents import read_object
from lorelint.git.log import FileChange
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.definitions import defined_in, is_source
from lorelint.refs.manifests import family_of, names_in

# Past this many, splitting a doc into words is faster than searching it for each.
FEW_NEEDLES = 30


class Traces(NamedTuple):
    # The last parts of the files and folders that are gone.
    paths: set[str]
    # Definitions, scripts, targets and recipes that a file lost.
    names: set[str]
    # The last parts of the files whose lines or headings may have moved.
    edited: set[str]

    @property
    def needles(self) -> set[str]:
        """A doc that the change broke has one of these in it."""
        return (
            set(map(needle, self.paths))
            | self.names
            | {needle(name) + mark for name in self.edited for mark in ":#"}
        )


def traces_of(project: Project, steps: Iterable[FileChange]) -> Traces:
    traces = Traces(set(), set(), set())
    snapshot = project.snapshot
    for step in steps:
        path = step.old_path
        if not path:
            continue
        if step.new_path == path:
            traces.edited.add(path.rpartition("/")[2])
        while path and path not in snapshot.entries and path not in snapshot.folders:
            path, _, name = path.rpartition("/")
            traces.paths.add(name)
        if step.new_oid not in step.old_oids:
            traces.names.update(_lost_names(project, step))
    return traces


def needle(name: str) -> str:
    """A link may spell a space or an accent as `%20`, so only what follows the last of them is certain."""
    return re.split(r"[^A-Za-z0-9_.-]", name)[-1]


def finder(needles: set[str]) -> Callable[[str], bool]:
    """Tells whether a text has any of the needles. It may say yes in error, never no."""
    if len(needles) <= FEW_NEEDLES:
        return lambda text: any(each in text for each in needles)
    words = {max(re.split(r"[^A-Za-z0-9_]", each), key=len) for each in needles}
    return lambda text: "" in words or not words.isdisjoint(re.split(r"%\w\w|[^A-Za-z0-9_%]+|%", text))


def _lost_names(project: Project, step: FileChange) -> set[str]:
    path = step.old_path or ""
    family = family_of(path)
    if is_markdown(path) or not (family or is_source(path, project.config.locations.vendored)):
        return set()
    old, new = (read_object(project.repo, oid) for oid in (step.old_oids[0], step.new_oid))
    removed = set(old.splitlines()).difference(new.splitlines())
    if not removed:
        return set()
    if family:
        return (names_in(family, old) or set()) - (names_in(family, new) or set())
    names = defined_in(line.removeprefix(b"\xef\xbb\xbf") for line in removed)
    return names.difference(word.decode() for word in re.findall(rb"\w+", new)) if names else names
