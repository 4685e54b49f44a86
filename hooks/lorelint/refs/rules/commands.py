"""refs/command: a script, target or recipe is gone since it was cited, or is in no manifest."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorelint.git.contents import read_at
from lorelint.git.log import FileChange
from lorelint.knowledge.project import Project
from lorelint.refs.diff import Diff, edited, gone, lost
from lorelint.refs.extract.manifests import (
    Family,
    Manifest,
    delegates_more,
    family_of,
    leaves_a_program,
    names_in,
)
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.shell import SHELLS, commands_in, is_surely_a_name
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.extract.uses import readable
from lorelint.refs.extract.wording import claims_it_exists, is_example, is_marked_wrong, says_it_is_gone
from lorelint.refs.history.departures import Departures
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.places import Places, folders_above, readings
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, too_late, when

_USUAL_NAMES = {
    "script": ("package.json",),
    "target": ("Makefile", "makefile", "GNUmakefile"),
    "recipe": ("justfile", "Justfile", ".justfile"),
}
_TOOLCHAIN = r"\b(npm|pnpm|yarn|bun|make|cargo|pytest|go|mvn|gradle)(?:`| [a-z])"
_OR_THE_LIKE = (
    r"(?i)\b(?:equivalent|similar|etc|whichever|whatever|if (?:available|defined|configured)|typically)\b"
)
_FAMILIES: dict[str, Family] = {"make": "target", "just": "recipe"}


class CommandRule(ReferenceRule):
    def __init__(self, project: Project, places: Places) -> None:
        super().__init__(project, places)
        self._vendored = set(project.config.locations.vendored)
        self._manifest = cache(self._read_manifest)
        self._words = cache(self._doc_words)
        self._speaks_of = cache(self._doc_speaks_of)

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for span in parts.code_spans:
            if " " in span.text:
                yield from commands_in(parts.text, span.start, span.end)
        for language, block in parts.code_blocks:
            if language in SHELLS:
                yield from commands_in(parts.text, block.start, block.end, in_fence=True)

    def watches(self, mention: Mention) -> Iterable[str]:
        manifests = _USUAL_NAMES[_family(mention.reference)]
        return [
            lost(mention.reference.target),
            *(event(name) for name in manifests for event in (edited, gone)),
        ]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        names = set()
        for path, old, new, _ in diff.versions:
            if family := family_of(path):
                names |= (names_in(family, old) or set()) - (names_in(family, new) or set())
        return [each for each in mentions if each.reference.target in names]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        suspects = [each for each in mentions if not self._runs(each)]
        found = list(self._lost(suspects, history))
        proved = {each.mention for each in found}
        yield from (_unknown(each) for each in suspects if each not in proved and self._is_invented(each))
        generated = self.places.generated(each.step.old_path or "" for each in found if each.step)
        for stale in found:
            around = self.surroundings(stale.mention)
            is_generated = stale.step and stale.step.old_path in generated
            if not is_generated and not says_it_is_gone(around) and not is_example(around):
                yield stale

    def _is_invented(self, mention: Mention) -> bool:
        """Whether it is meant for this repo, and no manifest can have it."""
        reference, layout = mention.reference, self.project.layout
        manifests = self._today[_family(reference)]
        if not _near(reference, mention.doc, self._today) or self._providers(reference, manifests):
            return False
        if mention.doc in layout.called_paths and layout.plugin_root(mention.doc) is not None:
            return False
        # A manual that is only linked to often gives the commands of its reader's project.
        if mention.doc not in self.project.loaded_paths:
            return False
        around = self.surroundings(mention)
        if not is_surely_a_name(reference, around.before, around.after):
            return False
        known = {posixpath.basename(path) for path in manifests}
        if any(self._manifest(path).may_run_unlisted(reference, known) for path in manifests):
            return False
        return claims_it_exists(around) and not (
            is_example(around) or is_marked_wrong(around) or _is_one_of_several(around)
        )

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
        paths = () if mention.reference.folder else manifests[_family(mention.reference)]
        return [path for path in paths if self._speaks_of(mention.doc, _folder_name(path))]

    def _doc_speaks_of(self, doc: str, folder: str) -> bool:
        return bool(folder) and f" {_spaced(folder)} " in self._words(doc)

    def _doc_words(self, doc: str) -> str:
        return f" {_spaced(self.project.reader.text(doc) or '')} "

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
        name, runs_programs = reference.target, reference.tool != "npm"
        return [path for path in manifests if self._manifest(path).may_provide(name, runs_programs)]

    def _read_manifest(self, path: str) -> Manifest:
        return Manifest(family_of(path) or "script", dict(readable(self.snapshot, [path])).get(path))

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


def _folder_name(path: str) -> str:
    return posixpath.basename(posixpath.dirname(path))


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _is_one_of_several(around: Surroundings) -> bool:
    """A line that offers other toolchains' commands too is meant for any repo."""
    tools = re.findall(_TOOLCHAIN, around.line)
    return len({"npm" if each in ("pnpm", "yarn", "bun") else each for each in tools}) > 1 or bool(
        re.search(_OR_THE_LIKE, around.line)
    )


def _unknown(mention: Mention) -> Stale:
    reference, family = mention.reference, _family(mention.reference)
    manifest = _USUAL_NAMES[family][0]
    message = f"`{reference.text}` will not run: no {manifest} has the {family} `{reference.target}`."
    return Stale(mention, message, f"Correct the line, or add the {family}.", is_doubtful=True)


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
