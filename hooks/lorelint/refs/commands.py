"""refs/command: a script, target or recipe existed when it was cited, and is gone."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_object
from lorelint.knowledge.project import Project
from lorelint.refs.judge import History
from lorelint.refs.manifests import Family, dependencies_in, family_of, may_provide, names_in
from lorelint.refs.origins import Origin
from lorelint.refs.paths import HINT_GONE
from lorelint.refs.places import folders_above, readings
from lorelint.refs.reference import Reference
from lorelint.refs.timeline import Timeline
from lorelint.refs.verdict import Stale, when
from lorelint.refs.wording import Mention

_FAMILIES: dict[str | None, Family] = {"make": "target", "just": "recipe"}


class CommandJudge:
    def __init__(self, project: Project) -> None:
        self._snapshot = project.snapshot
        self._vendored = set(project.config.locations.vendored)
        self._provides = cache(self._manifest_provides)

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        commands = (each for each in mentions if each.reference.kind == "command")
        return [
            each
            for each in commands
            if not self._providers(each.reference, _near(each.reference, each.doc, self._today))
        ]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        changed = self._by_family(
            step.old_path for step in history.timeline.steps if step.old_path and suspects
        )
        for mention, origin in history.dated(suspects):
            reference = mention.reference
            others = self._providers(reference, self._today[_family(reference)])
            near = _near(reference, origin.doc, changed)
            # With no manifest at hand, the reader was meant to know the folder, so any that has it will do.
            for path in near + ([] if others or reference.folder else changed[_family(reference)]):
                if stale := self._dropped(mention, origin, path, history.timeline):
                    hint = f"It is still in {others[0]}: say where to run it." if others else HINT_GONE
                    yield stale._replace(
                        hint=hint, is_doubtful=path not in near or bool(others and not reference.folder)
                    )
                    break

    def _dropped(self, mention: Mention, origin: Origin, path: str, timeline: Timeline) -> Stale | None:
        reference = mention.reference
        family = _family(reference)

        def has_it(data: bytes) -> bool:
            return reference.target.encode() in data and reference.target in (names_in(family, data) or ())

        if not has_it(read_object(self._snapshot.repo, f"{origin.commit}:{path}")):
            return None
        fate = timeline.fate(path)
        place = path if self._snapshot.is_file(path) else fate and fate.place
        losses = (
            []
            if place and self._providers(reference, [place])
            else list(timeline.losses(path, origin.commit, has_it))
        )
        if not losses:
            return None
        step = losses[-1]
        message = (
            f"`{reference.text}` no longer runs: the {family} `{reference.target}` was removed from"
            f" {step.old_path} {when(step)}, after this line was written."
        )
        return Stale(*mention, "refs/command", message, HINT_GONE, step)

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
