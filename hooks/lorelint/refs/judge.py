"""What the judges of links, paths, lines, symbols and commands have in common."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from lorelint.refs.mention import Mention
from lorelint.refs.origins import Origin
from lorelint.refs.timeline import Timeline
from lorelint.refs.verdict import Stale


class History(NamedTuple):
    origins: Mapping[Mention, Origin]
    timeline: Timeline

    def dated(self, mentions: Iterable[Mention]) -> list[tuple[Mention, Origin]]:
        return [(each, self.origins[each]) for each in mentions if each in self.origins]


class Judge(Protocol):
    """Two rounds, so that history is read once, and only for the mentions that need it."""

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        """Those that today's files do not clear."""

    def convict(self, suspects: list[Mention], history: History) -> Iterable[Stale]: ...
