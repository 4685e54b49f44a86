"""refs/import: an import leads to no file, as a link may, or the agent would skip it."""

from collections.abc import Iterator
from functools import cached_property

from lorelint.knowledge.imports import (
    SkippedImport,
    bracketed_imports,
    importers,
    imports_in,
    skipped_imports,
)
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
        for each in bracketed_imports(parts.document):
            if each.target:
                yield Reference("root-import", each.written, each.target, each.offset)

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        followed = [each for each in mentions if (each.doc, each.reference.kind) in self._followed]
        yield from super().judge([each for each in followed if each.reference.kind == "import"], history)
        yield from self._missing_from_root([each for each in followed if each.reference.kind != "import"])
        for mention in mentions:
            if skipped := self._skipped.get((mention.doc, mention.reference.start)):
                message = f"{_shown(mention.reference)} {skipped.reason}"
                yield Stale(mention, message, skipped.hint, is_doubtful=not skipped.is_sure)

    def _missing_from_root(self, mentions: list[Mention]) -> Iterator[Stale]:
        """It is second-hand that an agent reads these, so they only warn."""
        missing = [each for each in mentions if not self.places.exists(each.reference.target)]
        ignored = self.project.repo.ignored({each.reference.target for each in missing})
        for mention in missing:
            if mention.reference.target not in ignored:
                message = f"{_shown(mention.reference)} leads to no file."
                yield Stale(mention, message, "Correct it, or remove it.", is_doubtful=True)

    @cached_property
    def _skipped(self) -> dict[tuple[str, int], SkippedImport]:
        return skipped_imports(self.project.reader, self.project.layout)

    @cached_property
    def _followed(self) -> set[tuple[str, str]]:
        """Each doc in which some agent follows imports, with their kind."""
        layout = self.project.layout
        return {
            (doc, "root-import" if agent.imports and agent.imports.syntax == "brackets" else "import")
            for found in layout.found
            for agent in importers(found, layout)
            for doc in (found.path, *self.project.imports.get(found, ()))
        }


def _shown(reference: Reference) -> str:
    return f"`@{reference.text}`" if reference.kind == "import" else f"The import of `{reference.text}`"


RULE = ImportRule
