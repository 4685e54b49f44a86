"""What a rule is. Its module ends with `RULE = TheClass`, and has a line in this folder's table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lorelint.knowledge.project import Project
from lorelint.refs.diff import Diff
from lorelint.refs.places import Places
from lorelint.refs.reference import Mention, Reference

if TYPE_CHECKING:
    from lorelint.refs.extract.parts import DocParts
    from lorelint.refs.extract.surroundings import Surroundings
    from lorelint.refs.history.history import History
    from lorelint.refs.verdict import Stale


class ReferenceRule:
    """A rule judges one snapshot. It never knows whether a commit or the whole repo is being checked."""

    def __init__(self, project: Project, places: Places) -> None:
        self.project = project
        self.snapshot = project.snapshot
        self.places = places

    def files(self, watched: set[str]) -> Iterable[str]:
        """The files to extract from. Choose by path, among Markdown, JSON, TOML and YAML files."""
        return watched

    def extract(self, parts: "DocParts") -> Iterable[Reference]:
        """What a file says. It is cached, so it may depend on nothing but that file's path and text."""
        raise NotImplementedError

    def watches(self, mention: Mention) -> Iterable[str]:
        """The events in `refs.diff` that can make the mention false, or by their reverse make it true.

        This is cached with the mention. Until one of them happens, the last verdict stands.
        """
        raise NotImplementedError

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        """Of those whose events happened, the ones worth judging. It keeps a harmless commit fast."""
        return mentions

    def judge(self, mentions: list[Mention], history: "History") -> Iterable["Stale"]:
        """Each mention's verdict must not depend on which others are given with it."""
        raise NotImplementedError

    def surroundings(self, mention: Mention) -> "Surroundings":
        from lorelint.refs.extract.surroundings import Surroundings

        return Surroundings(self.project.documents([mention.doc])[0], mention)
