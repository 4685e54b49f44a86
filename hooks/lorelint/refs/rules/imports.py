"""refs/import: an `@import` leads to no file. It is judged as a link that an agent follows."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from lorelint.knowledge.imports import imports_in
from lorelint.knowledge.living import importers
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.history.history import History
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.links import LinkRule
from lorelint.refs.verdict import Stale


class ImportRule(LinkRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for each in imports_in(parts.document):
            if each.target:
                path = each.written.partition("#")[0].replace("\\ ", " ")
                yield Reference("import", each.written, path, each.offset)

    def judge(self, mentions: list[Mention], history: History) -> Iterable[Stale]:
        return super().judge([each for each in mentions if each.doc in self._importers], history)

    @cached_property
    def _importers(self) -> set[str]:
        layout = self.project.layout
        own = {each.path for each in layout.found if importers(each, layout)}
        return own.union(*self.project.imports.values())


RULE = ImportRule
