"""What rules may ask about the past. Nothing is read until it is asked for."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from lorelint.git.contents import read_at
from lorelint.git.history import latest_log, start_latest_log, uncommitted_changes
from lorelint.git.log import CommitLog, FileChange
from lorelint.knowledge.project import Project
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.history.departures import Departures
from lorelint.refs.history.known_origins import KnownOrigins
from lorelint.refs.history.origins import Origin, Origins
from lorelint.refs.history.past_paths import PastPaths
from lorelint.refs.history.timeline import Timeline
from lorelint.refs.reference import Mention
from lorelint.refs.verdict import SHALLOW, UNTRACKED, Gap

MAX_COMMITS = 20_000
_TOO_LONG = f"Only the latest {MAX_COMMITS:,} commits were searched for what references once led to."


class Span(NamedTuple):
    """A staged change or a branch."""

    parents: list[str]
    # What it did in no commit, or in commits that the clone lacks; and what each of its commits did.
    loose: list[FileChange]
    log: CommitLog
    uncommitted: list[FileChange]


class History:
    def __init__(
        self,
        project: Project,
        span: Span | None = None,
        is_whole: bool = True,
        uncommitted: list[FileChange] | None = None,
    ) -> None:
        """`span` is the change that is being judged. Unless `is_whole`, the timeline holds nothing else."""
        self._project = project
        self._snapshot = project.snapshot
        self._span = None if is_whole else span
        self._change = span
        self.is_whole = is_whole
        self._known_uncommitted = span.uncommitted if span else uncommitted
        self._origins: dict[Mention, Origin | None] = {}
        # A rule adds those of its own.
        self.gaps: list[Gap] = []
        # The last parts of each path that was followed through a rename, and of where that led.
        self.later_names: set[tuple[str, str]] = set()

    def start_log(self) -> None:
        start_latest_log(self._project.repo, self._snapshot.commits, MAX_COMMITS)

    def read_timeline(self) -> None:
        """Before a second process starts, so that the two need not both build it."""
        _ = self.timeline

    def dated(self, mentions: Iterable[Mention]) -> dict[Mention, Origin]:
        """When each was written. One that is not committed, or is older than a shallow clone, is left out.

        Dating reads old versions of the docs, so ask once, and only about mentions that may be stale.
        """
        wanted = list(mentions)
        if unknown := [each for each in wanted if each not in self._origins]:
            found = self._date(unknown)
            self._origins.update((each, found.get(each)) for each in unknown)
        return {each: origin for each in wanted if (origin := self._origins[each])}

    @cached_property
    def timeline(self) -> Timeline:
        if span := self._span:
            return Timeline(self._snapshot, span.loose, span.log, has_renames=True)
        return Timeline(self._snapshot, self._uncommitted, self._log, has_renames=False)

    @cached_property
    def departures(self) -> Departures:
        return Departures(self.timeline, self.later_names)

    @cached_property
    def past_paths(self) -> PastPaths:
        return PastPaths(self.departures)

    @cached_property
    def _log(self) -> CommitLog:
        return latest_log(self._project.repo, self._snapshot.commits, MAX_COMMITS)

    @cached_property
    def _uncommitted(self) -> list[FileChange]:
        known = self._known_uncommitted
        return uncommitted_changes(self._snapshot) if known is None else known

    @cached_property
    def _dating(self) -> Origins:
        is_whole = not self._span and len(self._log) < MAX_COMMITS
        return Origins(self._snapshot, self._uncommitted, self.timeline if is_whole else None)

    @cached_property
    def _known(self) -> KnownOrigins:
        return KnownOrigins(self._snapshot, self._uncommitted, "docs" if self._span else "whole")

    def _date(self, mentions: list[Mention]) -> dict[Mention, Origin]:
        tracked = [each for each in mentions if self._snapshot.is_tracked(each.doc)]
        found = {each: origin for each in tracked if (origin := self._known.get(each))}
        if unknown := [each for each in tracked if each not in found]:
            fresh = self._dating.find(self._surroundings(unknown))
            self._known.add(fresh)
            found |= fresh
        origins = {mention: origin for mention, origin in found.items() if not origin.is_cut_off}
        cut_off = [each for each in tracked if each in found and each not in origins]
        if self._change:
            origins.update(self._in_parents(self._change, self._surroundings(cut_off)))
        else:
            self.gaps += [Gap(SHALLOW, each) for each in cut_off]
            self.gaps += [Gap(_TOO_LONG, each) for each in mentions if len(self._log) == MAX_COMMITS]
        return origins | self._stated([each for each in mentions if not self._snapshot.is_tracked(each.doc)])

    def _stated(self, untracked: list[Mention]) -> dict[Mention, Origin]:
        if not untracked:
            return {}
        from lorelint.refs.history.stated_origins import stated_origins

        origins = stated_origins(self._project, untracked)
        undated = (each for each in untracked if each not in origins and each.reference.kind == "path")
        self.gaps += [Gap(UNTRACKED, each) for each in undated]
        return origins

    def _surroundings(self, mentions: list[Mention]) -> list[Surroundings]:
        return [
            Surroundings(document, each)
            for each in mentions
            if (document := self._project.document(each.doc))
        ]

    def _in_parents(self, span: Span, cut_off: list[Surroundings]) -> Iterator[tuple[Mention, Origin]]:
        """Where history is cut off, it is enough that a mention was there, and true, before the change."""
        old_names = {
            step.new_path: step.old_path for step in chain(span.loose, *span.log.values()) if step.old_path
        }
        for parent in span.parents:
            for each in cut_off:
                doc = old_names.get(each.mention.doc, each.mention.doc)
                text = read_at(self._project.repo, parent, doc) or b""
                if each.line_in(text.decode(errors="replace")):
                    yield each.mention, Origin(parent, doc)
