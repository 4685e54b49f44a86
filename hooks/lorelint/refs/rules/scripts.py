"""refs/script: a file that a shell block runs is judged as a path in the text is."""

from collections.abc import Iterator

from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.scripts import scripts_in
from lorelint.refs.extract.shell import SHELLS
from lorelint.refs.history.history import History
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.paths import PathRule
from lorelint.refs.verdict import Stale


class ScriptRule(PathRule):
    """After a `cd`, a reference's target starts with that folder, and its details hold the path alone."""

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for language, block in parts.code_blocks:
            if language in SHELLS:
                yield from scripts_in(parts.text, block.start, block.end, is_surely_shell=bool(language))

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        return super().judge([each for each in mentions if not self._runs_without_cd(each)], history)

    def _runs_without_cd(self, mention: Mention) -> bool:
        """A block often lists commands that are each run from the root."""
        return any(self.places.exact(path, mention.doc) is not None for path in mention.reference.details)


RULE = ScriptRule
