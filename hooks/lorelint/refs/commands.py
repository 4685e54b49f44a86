"""refs/command: a script, target or recipe existed when it was cited, and is gone."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_object
from lorelint.git.log import FileChange
from lorelint.knowledge.project import Project
from lorelint.refs.fates import Fates
from lorelint.refs.judge import History
from lorelint.refs.manifests import (
    Family,
    delegates_more,
    dependencies_in,
    family_of,
    leaves_a_program,
    may_provide,
    names_in,
)
from lorelint.refs.mention import Mention
from lorelint.refs.origins import Origin
from lorelint.refs.places import folders_above, readings
from lorelint.refs.reference import Reference
from lorelint.refs.verdict import HINT_GONE, Stale, too_late, when

_FAMILIES: dict[str | None, Family] = {"make": "target", "just": "recipe"}


class CommandJudge:
    def __init__(self, project: Project) -> None:
        self._snapshot = project.snapshot
        self._reader = project.reader
        self._vendored = set(project.config.locations.vendored)
        self._provides = cache(self._manifest_provides)

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        return [each for each in mentions if each.reference.kind == "command" and not self._runs(each)]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        fates = Fates(history.timeline)
        steps = history.timeline.steps if suspects else []
        changed = self._by_family(step.old_path for step in steps if step.old_path)
        for mention, origin in history.dated(suspects):
            others = self._providers(mention.reference, self._today[_family(mention.reference)])
            homes = _near(mention.reference, origin.doc, changed) + (
                [] if others else self._named(mention, changed)
            )
            losses = (self._loss(mention.reference, origin, path, fates) for path in homes)
            if step := next(filter(None, losses), None):
                yield _stale(mention, step, others)

    def _runs(self, mention: Mention) -> bool:
        return bool(self._providers(mention.reference, _near(mention.reference, mention.doc, self._today)))

    def _named(self, mention: Mention, manifests: dict[Family, list[str]]) -> list[str]:
        """Those in a folder that the doc speaks of, as in "In `web/`, run"."""
        text = "" if mention.reference.folder else (self._reader.text(mention.doc) or "").lower()
        folders = {
            path: posixpath.basename(posixpath.dirname(path))
            for path in manifests[_family(mention.reference)]
        }
        return [
            path
            for path, name in folders.items()
            if name and re.search(rf"\b{re.escape(name.lower())}\b", text)
        ]

    def _loss(self, reference: Reference, origin: Origin, path: str, fates: Fates) -> FileChange | None:
        timeline = fates.timeline

        def has_it(data: bytes) -> bool:
            return reference.target in (names_in(_family(reference), data) or ())

        if not has_it(read_object(self._snapshot.repo, f"{origin.commit}:{path}")):
            return None
        fate = None if self._snapshot.is_file(path) else fates.of(path)
        if fate and fate.place and self._providers(reference, [fate.place]):
            return None
        step = next(reversed(list(timeline.losses(path, origin.commit, has_it))), None)
        return (
            None if step and _is_handed_on(reference, timeline.before(step), timeline.after(step)) else step
        )

    def _providers(self, reference: Reference, manifests: list[str]) -> list[str]:
        return [path for path in manifests if self._provides(path, reference.target, reference.tool == "npm")]

    def _manifest_provides(self, path: str, name: str, scripts_only: bool) -> bool:
        try:
            data = self._snapshot.read(path)
        except UnreadableError:
            return True
        family = family_of(path) or "script"
        runs_programs = family == "script" and not scripts_only
        return may_provide(family, data, name) or (runs_programs and name in dependencies_in(data))

    @cached_property
    def _today(self) -> dict[Family, list[str]]:
        return self._by_family(self._snapshot.entries)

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
        return Stale(*mention, "refs/command", message, HINT_GONE, step)
    hint = f"It is still in {others[0]}: say where to run it."
    return Stale(*mention, "refs/command", message, hint, step, others[0], is_doubtful=not reference.folder)
