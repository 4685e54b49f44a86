"""Whether two living docs are ever, or always, in force together."""

import posixpath
import re
import sys
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from lorelint.globs import GlobLimitError, compile_globs, is_inside, literals, matches
from lorelint.knowledge.agents import HOST
from lorelint.knowledge.living import LivingDoc, Scope
from lorelint.knowledge.project import Project


class Reach:
    def __init__(self, project: Project) -> None:
        layout = project.layout
        self._uses_host = HOST in layout.agents_in_use
        # The agents whose instruction files the host reads for want of its own.
        self._stand_ins = {
            owner.agent.name
            for found in layout.found
            if (owner := layout.owner(found))
            and any(use.agent is HOST and use.is_borrowed for use in layout.uses(found))
        }

    def is_loaded_with(self, doc: LivingDoc, other: LivingDoc, files: Sequence[str] = ()) -> bool:
        """Whether every agent that has `other` has `doc` too. Learnings apply to `files`, if given."""
        if other.kind == "learnings":
            wanted = [Scope(HOST.name, "scoped", globs=tuple(files)) if files else Scope(HOST.name, "always")]
            scopes = [
                scope._replace(agent=HOST.name) for scope in doc.scopes if self._reaches_learners(scope)
            ]
        else:
            borrowed = [
                each._replace(agent=HOST.name) for each in doc.scopes if each.agent in self._stand_ins
            ]
            wanted, scopes = list(other.scopes), [*doc.scopes, *borrowed]
        return all(any(_includes(scope, each) for scope in scopes) for each in wanted)

    def _reaches_learners(self, scope: Scope) -> bool:
        return scope.agent in (None, HOST.name, *self._stand_ins) or not self._uses_host


def loads_unasked(doc: LivingDoc) -> bool:
    """Always, or with certain files. Skills and learnings do not."""
    return any(scope.when != "on-demand" for scope in doc.scopes)


def overlap(doc: LivingDoc, other: LivingDoc) -> bool:
    """Whether they speak of the same files, to whichever agents.

    A narrower doc that differs from a wider one may be making an exception, but nothing in its words says so.
    """
    if "learnings" in (doc.kind, other.kind):
        return doc.is_always_loaded or other.is_always_loaded
    pairs = ((one._replace(agent=each.agent), each) for one in doc.scopes for each in other.scopes)
    return any(_meet(one, each) for one, each in pairs)


@cache
def patterns_of(scope: Scope) -> tuple[str, ...]:
    """The files that it applies to, from the root."""
    return tuple(_pattern(glob, scope.folder) for glob in scope.globs or ["**/*"])


def paths_within(scope: Scope, paths: Sequence[str]) -> dict[str, str]:
    """Those of the sorted paths that make a scoped doc load, each with the glob or folder that does it."""
    if not scope.globs:
        return dict.fromkeys(_starting_with(scope.folder + "/", paths), scope.folder + "/")
    found: dict[str, str] = {}
    for glob in scope.globs:
        pattern = _pattern(glob.removeprefix("!"), scope.folder)
        for path in _matching(pattern, paths):
            if glob.startswith("!"):
                found.pop(path, None)
            else:
                found.setdefault(path, glob)
    return found


def _matching(pattern: str, paths: Sequence[str]) -> list[str]:
    """Plain searches rule out most paths, and often all, before a regex is made."""
    start, *others = literals(pattern)
    likely = _starting_with(start, paths)
    for literal in sorted(filter(None, others), key=len, reverse=True):
        likely = [path for path in likely if literal in path]
    try:
        # As in .gitignore, a glob that names a folder covers all that is in it.
        return list(filter(compile_globs((pattern, pattern + "/**/*")).fullmatch, likely)) if likely else []
    except GlobLimitError:
        return []


def _pattern(glob: str, folder: str) -> str:
    """`*.py` matches in every folder, and `./*.py` at the top only."""
    pattern = glob.removeprefix("./").lstrip("/") if "/" in glob or glob == "**" else "**/" + glob
    return posixpath.join(folder, plain_glob(pattern + "**/*" if glob.endswith("/") else pattern))


def _starting_with(start: str, paths: Sequence[str]) -> Sequence[str]:
    return paths[bisect_left(paths, start) : bisect_left(paths, start + chr(sys.maxunicode))]


def plain_glob(glob: str) -> str:
    """`src/**` as `src/**/*`, which `globs` matches without loading its library."""
    return f"{glob}/*" if f"/{glob}".endswith("/**") else glob


def _includes(scope: Scope, other: Scope) -> bool:
    if scope.agent != other.agent or scope.when == "on-demand":
        return False
    return scope.when == "always" or (
        other.when == "scoped" and all(_within(pattern, scope) for pattern in patterns_of(other))
    )


def _meet(one: Scope, other: Scope) -> bool:
    if "on-demand" in (one.when, other.when):
        return False
    pairs = ((one, other), (other, one))
    return any(_within(pattern, outer) for inner, outer in pairs for pattern in patterns_of(inner))


def _within(pattern: str, scope: Scope) -> bool:
    """A pattern is tried as if it were a path, with `**` standing for no folder and for several."""
    if not scope.globs:
        return is_inside(pattern, scope.folder)
    if not pattern.startswith(tuple(literals(each)[0] for each in patterns_of(scope))):
        return False
    samples = (re.sub(r"\*\*(?:/|$)", folders, pattern) for folders in ("", "*/*/"))
    files = (f"{sample}*" if sample.endswith("/") or not sample else sample for sample in samples)
    return pattern in patterns_of(scope) or all(matches(file, patterns_of(scope)) for file in files)
