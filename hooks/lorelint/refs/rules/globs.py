"""refs/glob: a rule whose globs match no file never loads."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from lorelint import globs
from lorelint.knowledge.agents import HOST
from lorelint.knowledge.layout import Found
from lorelint.knowledge.living import Scope, scope_of
from lorelint.refs.diff import ANY, Diff, gone
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.history.history import History
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import Gap, Stale


class GlobRule(ReferenceRule):
    def files(self, watched: set[str]) -> Iterable[str]:
        return self._rules

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        scope = self._scope(parts.path)
        if scope and scope.globs:
            line = parts.document.field_line(scope.globs_key) or 1
            yield Reference("glob", "", "", parts.document.line_starts[line - 1], details=tuple(scope.globs))

    def watches(self, mention: Mention) -> Iterable[str]:
        return [gone(ANY)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        return [
            each
            for each in mentions
            if any(_may_match(glob, diff.gone_paths) for glob in each.reference.details)
        ]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        patterns = {each: _patterns(scope) for each in mentions if (scope := self._scope(each.doc))}
        dead = []
        for mention, own in patterns.items():
            try:
                if own and not any(map(globs.compile_globs(own).fullmatch, self.snapshot.entries)):
                    dead.append(mention)
            except globs.GlobLimitError as error:
                history.gaps.append(Gap(f"{mention.doc} was not checked: {error}.", mention))
        samples = {each: set(map(_sample, patterns[each])) for each in dead}
        ignored = self.project.repo.ignored(set().union(*samples.values()))
        for mention in dead:
            if ignored.isdisjoint(samples[mention]):
                listed = ", ".join(f"`{pattern}`" for pattern in mention.reference.details)
                message = f"No file matches {listed}, so this rule never loads."
                yield Stale(mention, message, "Correct the globs, or delete the rule.")

    def _scope(self, path: str) -> Scope | None:
        return (
            scope_of(self.project.reader, self.project.layout, self._rules[path])
            if path in self._rules
            else None
        )

    @cached_property
    def _rules(self) -> dict[str, Found]:
        """A plugin's rules are left out: their globs are for the repos that install it."""
        shipped = self.project.config.locations.plugin_rules
        found = self.project.layout.found
        return {
            each.path: each for each in found if each.kind == "rule" and not globs.matches(each.name, shipped)
        }


def _may_match(pattern: str, paths: set[str]) -> bool:
    """A guess from the pattern's literal pieces, so that most deletions do not need the glob library."""
    pieces = re.split(r"\{.*\}|\[.*\]|[*?/\\]", pattern.removeprefix("./"))
    return any(all(piece in path for piece in pieces) for path in paths)


def _patterns(scope: Scope) -> tuple[str, ...]:
    patterns = []
    for written in scope.globs:
        pattern = written.removeprefix("./").strip("/")
        anywhere = "" if "/" in pattern else "**/"
        full = f"{scope.folder}/{anywhere}{pattern}".lstrip("/")
        patterns += [full, f"{full}/**/*"] if written[0] != "!" else []
        patterns += [pattern] if scope.folder and scope.agent != HOST.name else []
    return tuple(patterns)


def _sample(pattern: str) -> str:
    """A path that the pattern would match, to ask git whether such files are ignored."""
    return re.sub(r"[*?]+", "x", re.sub(r"\{([^{},]*)[^{}]*\}", r"\1", pattern.replace("**/", "")))


RULE = GlobRule
