"""refs/symbol: a name was defined in the repo's code when it was cited, and is nowhere in it now."""

from collections.abc import Iterator
from contextlib import suppress

from lorelint.errors import UnreadableError
from lorelint.git.contents import words_in_files
from lorelint.knowledge.project import Project
from lorelint.refs.definitions import FEW_NAMES, is_code, words_among
from lorelint.refs.judge import History
from lorelint.refs.lost_definitions import LostDefinitions
from lorelint.refs.mention import Mention
from lorelint.refs.verdict import HINT_GONE, Stale, too_late, when


class SymbolJudge:
    def __init__(self, project: Project) -> None:
        self._snapshot = project.snapshot
        self._project = project

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        symbols = [
            each for each in mentions if each.reference.kind == "symbol" and each.reference.target.isascii()
        ]
        absent = self._absent({each.reference.target for each in symbols}) if symbols else set()
        return [each for each in symbols if each.reference.target in absent]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        cited = {each: (each.reference.target, origin.commit) for each, origin in history.dated(suspects)}
        removals = (
            LostDefinitions(self._project, history.timeline, set(cited.values())).removals() if cited else {}
        )
        for mention, key in cited.items():
            if step := removals.get(key):
                message = (
                    f"`{key[0]}` was removed from {step.old_path} {when(step)}{too_late(step)},"
                    " and is nowhere in the code now."
                )
                yield Stale(*mention, "refs/symbol", message, HINT_GONE, step)

    def _absent(self, names: set[str]) -> set[str]:
        if len(names) <= FEW_NAMES:
            return names - {word for path, word in words_in_files(self._snapshot, names) if is_code(path)}
        absent = {name.encode() for name in names}
        for path in filter(is_code, self._snapshot.entries):
            with suppress(UnreadableError):
                absent -= words_among(absent, self._snapshot.read(path))
        return {name.decode() for name in absent}
