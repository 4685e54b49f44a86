"""refs/command: a script, target or recipe existed when it was cited, and is gone."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_at
from lorelint.git.log import FileChange
from lorelint.knowledge.project import Project
from lorelint.refs.diff import Diff, lost
from lorelint.refs.extract.manifests import (
    Family,
    delegates_more,
    dependencies_in,
    family_of,
    leaves_a_program,
    may_provide,
    names_in,
)
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.shell import commands_in
from lorelint.refs.extract.wording import is_example, says_it_is_gone
from lorelint.refs.history.departures import Departures
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.places import Places, folders_above, readings
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, too_late, when

_FAMILIES: dict[str, Family] = {"make": "target", "just": "recipe"}
_SHELLS = ("", "bash", "sh", "shell", "zsh", "fish", "console", "terminal", "shell-session", "powershell")


class CommandRule(ReferenceRule):
    def __init__(self, project: Project, places: Places) -> None:
        super().__init__(project, places)
        self._vendored = set(project.config.locations.vendored)
        self._provides = cache(self._manifest_provides)

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for span in parts.code_spans:
            if " " in span.text:
                yield from commands_in(parts.text, span.start, span.end)
        for language, block in parts.code_blocks:
            if language in _SHELLS:
                yield from commands_in(parts.text, block.start, block.end, in_fence=True)

    def watches(self, mention: Mention) -> Iterable[str]:
        return [lost(mention.reference.target)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        names = set()
        for path, old, new in diff.versions:
            if family := family_of(path):
                names |= (names_in(family, old) or set()) - (names_in(family, new) or set())
        return [each for each in mentions if each.reference.target in names]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        found = list(self._lost([each for each in mentions if not self._runs(each)], history))
        generated = self.places.generated(each.step.old_path or "" for each in found if each.step)
        for stale in found:
            around = self.surroundings(stale.mention)
            is_generated = stale.step and stale.step.old_path in generated
            if not is_generated and not says_it_is_gone(around) and not is_example(around):
                yield stale

    def _lost(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        if not suspects:
            return
        departures = history.departures
        changed = self._by_family(step.old_path for step in history.timeline.steps if step.old_path)
        for mention, origin in history.dated(suspects).items():
            others = self._providers(mention.reference, self._today[_family(mention.reference)])
            homes = _near(mention.reference, origin.doc, changed) + (
                [] if others else self._named(mention, changed)
            )
            losses = (self._loss(mention.reference, origin, path, departures) for path in homes)
            if step := next(filter(None, losses), None):
                yield _stale(mention, step, others)

    def _runs(self, mention: Mention) -> bool:
        return bool(self._providers(mention.reference, _near(mention.reference, mention.doc, self._today)))

    def _named(self, mention: Mention, manifests: dict[Family, list[str]]) -> list[str]:
        """Those in a folder that the doc speaks of, as in "In `web/`, run"."""
        text = "" if mention.reference.folder else (self.project.reader.text(mention.doc) or "").lower()
        folders = {
            path: posixpath.basename(posixpath.dirname(path))
            for path in manifests[_family(mention.reference)]
        }
        return [
            path
            for path, name in folders.items()
            if name and re.search(rf"\b{re.escape(name.lower())}\b", text)
        ]

    def _loss(
        self, reference: Reference, origin: Origin, path: str, departures: Departures
    ) -> FileChange | None:
        timeline = departures.timeline

        def has_it(data: bytes) -> bool:
            return reference.target in (names_in(_family(reference), data) or ())

        if not has_it(read_at(self.snapshot.repo, origin.commit, path) or b""):
            return None
        departure = None if self.snapshot.is_file(path) else departures.of(path)
        if departure and departure.place and self._providers(reference, [departure.place]):
            return None
        step = next(reversed(list(timeline.losses(path, origin.commit, has_it))), None)
        return (
            None
            if step and _is_handed_on(reference, timeline.before(step) or b"", timeline.after(step) or b"")
            else step
        )

    def _providers(self, reference: Reference, manifests: list[str]) -> list[str]:
        return [path for path in manifests if self._provides(path, reference.target, reference.tool == "npm")]

    def _manifest_provides(self, path: str, name: str, scripts_only: bool) -> bool:
        try:
            data = self.snapshot.read(path)
        except UnreadableError:
            return True
        family = family_of(path) or "script"
        runs_programs = family == "script" and not scripts_only
        return may_provide(family, data, name) or (runs_programs and name in dependencies_in(data))

    @cached_property
    def _today(self) -> dict[Family, list[str]]:
        return self._by_family(self.snapshot.entries)

    def _by_family(self, paths: Iterable[str]) -> dict[Family, list[str]]:
        manifests = defaultdict(list)
        for path in dict.fromkeys(paths):
            if (family := family_of(path)) and self._vendored.isdisjoint(path.split("/")):
                manifests[family].append(path)
        return manifests


def _family(reference: Reference) -> Family:
    return _FAMILIES.get(reference.tool, "script")


def _is_handed_on(reference: Reference, before: bytes, after: bytes) -> bool:
    if _family(reference) != "script":
        return delegates_more(before, after)
    return reference.tool != "npm" and leaves_a_program(before, after, reference.target)


def _near(reference: Reference, doc: str, manifests: dict[Family, list[str]]) -> list[str]:
    """The manifests that the command would read, run from the folder that it names or from the doc's."""
    candidates = manifests[_family(reference)]
    if reference.folder == "*":
        return candidates
    folders = readings(reference.folder, doc) if reference.folder else folders_above(doc)
    # An included file may lie anywhere.
    return [
        path for path in candidates if posixpath.dirname(path) in folders or path.endswith((".mk", ".just"))
    ]


def _stale(mention: Mention, step: FileChange, others: list[str]) -> Stale:
    """`others` are manifests elsewhere that have the name, and that the writer may have meant."""
    reference = mention.reference
    message = (
        f"`{reference.text}` no longer runs: the {_family(reference)} `{reference.target}` was removed from"
        f" {step.old_path} {when(step)}{too_late(step)}."
    )
    if not others:
        return Stale(mention, message, HINT_GONE, step)
    hint = f"It is still in {others[0]}: say where to run it."
    return Stale(mention, message, hint, step, others[0], is_doubtful=not reference.folder)


RULE = CommandRule
