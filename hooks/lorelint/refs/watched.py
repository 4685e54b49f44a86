"""The docs whose references are checked. Told without a parser, since many commits ask."""

import re
from collections.abc import Iterator
from functools import cached_property

from lorelint.knowledge.layout import is_left_out
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown

_ENDING = r"\.(?:md[cx]?|markdown)\b"
_REVERSED_NAME = r"[\w./%-]*"
_REVERSED_IN_BRACKETS = r"[\w./ -]*(?=<\(|`)"
# These tell of the past on purpose.
_RECORD = (
    r"(?i)(?:^|/)(?:change_?log|changes|history|news|release[-_]?notes|archived?|migration)\b|\d{4}-\d\d-\d\d"
)
_MAX_NAME = 200


class Watched:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def all(self) -> set[str]:
        """Living docs, and those that an instruction file links to or names, which get only warnings."""
        named = {path for doc in self.instructions for path in self._named_by(doc)}
        return self._living.union(filter(self.may_be_linked, named - self._living))

    @cached_property
    def instructions(self) -> set[str]:
        found = self._project.layout.found
        own = {each.path for each in found if each.kind in ("instructions", "skill", "memory")}
        return self._living - ({each.path for each in found} - own)

    def is_living(self, doc: str) -> bool:
        return doc in self._truly_living

    @cached_property
    def _truly_living(self) -> set[str]:
        """`Project.living_docs` would parse every doc's frontmatter."""
        return {each.path for each in self._project.layout.found}.union(*self._project.imports.values())

    def may_be_linked(self, path: str) -> bool:
        return self._counts(path) and not re.search(_RECORD, path)

    @cached_property
    def _living(self) -> set[str]:
        return set(filter(self._counts, self._project.loaded_paths))

    def _counts(self, path: str) -> bool:
        project = self._project
        is_own = path not in project.layout.source_docs and not is_left_out(path, project.config)
        return is_own and is_markdown(path) and project.snapshot.resolve(path) == path

    def _named_by(self, doc: str) -> Iterator[str]:
        from lorelint.refs.places import readings

        snapshot = self._project.snapshot
        text = self._project.reader.text(doc) or ""
        for name in _names(text):
            found = next(filter(snapshot.is_file, readings(name, doc)), None)
            if real := found and snapshot.resolve(found):
                yield real


def _names(text: str) -> set[str]:
    names = set()
    for ending in re.finditer(_ENDING, text):
        before = text[max(ending.start() - _MAX_NAME, 0) : ending.start()][::-1]
        stems = (re.match(pattern, before) for pattern in (_REVERSED_NAME, _REVERSED_IN_BRACKETS))
        names |= {stem[0][::-1].replace("%20", " ") + ending[0] for stem in stems if stem}
    return names
