"""refs/version: a doc states a version of a runtime or a direct dependency that the manifests rule out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from lorelint.git.contents import read_at
from lorelint.globs import is_inside
from lorelint.refs.diff import Diff, edited, gone, last_part, text_after, text_before
from lorelint.refs.extract.definitions import is_test
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.extract.uses import readable
from lorelint.refs.extract.versions import (
    MANIFEST_NAMES,
    RUNTIMES,
    Requirement,
    requirements_in,
    stated_versions,
    usual_name,
)
from lorelint.refs.extract.wording import is_example, is_in_sample, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.patterns import regex
from lorelint.refs.places import folders_above
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import Stale

_EVENTS = [event(name) for name in MANIFEST_NAMES for event in (edited, gone)]
_MAX_LEAD = 2
_SAMPLE_FOLDER = regex(r"(?:^|/)(?:examples?|samples?|templates?|demos?)/")
# The sentence tells what some version did or will do, not which one the repo uses.
_ABOUT_A_VERSION = regex(
    r"(?i)\b(?:since|added|introduc|before|prior|until|migrat|upgrad|downgrad|older|earlier|newer than|drop"
    r"|deprecat|remov|changed|br[eo]a?k|bug|fail|lacks?\b|unlike|instead|was\b|were\b|not\b|no\b|never|avoid"
    r"|if\b|when\b|unless|as of|available|compatib|vs\b|legacy|previous|between)"
    r"|n['’]t\b|→|->"
)
_TRIED_ON = regex(r"(?i)\b(?:verified|tested) (?:on|with|against)\b")
# "Node 18+ has fetch" stays true whatever the repo needs, so a least version counts only as a requirement.
_NEEDS = regex(
    r"(?i)\b(?:requir|need|prereq|minimum|msrv|version|stack|technolog|runtime|language|target|support|install"
    r"|set ?up|environment|toolchain|built|written|dependenc|overview|project)"
)
# A number that is no part of a word, as it is in `sha256` or `ABC-12`.
_NUMBER = regex(r"\d(?<![^\Wv]\d)(?<!-\d)")


class VersionRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        # A name and its version are often marked up apart, so whole lines are read.
        document = parts.document
        starts = (piece.start for piece in parts.pieces if _NUMBER.search(piece.text))
        for line in dict.fromkeys(document.line_at(start) for start in starts):
            start = document.line_starts[line - 1]
            yield from stated_versions(parts.text, start, start + len(document.lines[line - 1]))

    def watches(self, mention: Mention) -> Iterable[str]:
        return _EVENTS

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        changed: set[str] = set()
        for change in diff.changes:
            if (name := last_part(change.path)) in MANIFEST_NAMES:
                old = requirements_in(name, text_before(self.snapshot, change) or b"")
                new = requirements_in(name, text_after(self.snapshot, change) or b"")
                changed.update(usual_name(each) for each, _ in old.items() ^ new.items())
        return [each for each in mentions if each.reference.target in changed]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        asked = {each: self._requirements(each) for each in mentions}
        suspects = [
            mention
            for mention, requirements in asked.items()
            if requirements
            and all(_rules_out(each, mention.reference) for each in requirements.values())
            and _is_about_the_repo(self.surroundings(mention))
        ]
        origins = history.dated(each for each in suspects if not self._is_in_instructions(each))
        for mention in suspects:
            reference, requirements = mention.reference, asked[mention]
            if self._is_in_instructions(mention) or self._held_at(
                origins.get(mention), reference, requirements
            ):
                path = min(requirements, key=lambda path: (path.count("/"), path))
                stated = f"{reference.target} {''.join(reference.details)}"
                message = f"This line says {stated}, but {path} asks for `{requirements[path].written}`."
                yield Stale(mention, message, "Correct the version, or point to the manifest instead.")

    def _is_in_instructions(self, mention: Mention) -> bool:
        """A skill or a manual often gives another project's version, so there it must have held once."""
        return (
            mention.doc in self.project.loaded_paths and mention.doc not in self.project.layout.called_paths
        )

    def _held_at(self, origin: Origin | None, reference: Reference, manifests: Iterable[str]) -> bool:
        if origin is None:
            return False
        for path in manifests:
            then = requirements_in(last_part(path), read_at(self.project.repo, origin.commit, path) or b"")
            requirement = then.get(reference.target) or then.get(f"{reference.target}.js")
            if requirement and not _rules_out(requirement, reference):
                return True
        return False

    def _requirements(self, mention: Mention) -> dict[str, Requirement]:
        """Those of the nearest manifest above the doc, and below that. A plugin speaks of other repos."""
        name = mention.reference.target
        by_path = self._by_name.get(name, {})
        if ".js" in mention.reference.text:
            by_path = by_path or self._by_name.get(f"{name}.js", {})
        layout = self.project.layout
        if not by_path or (
            mention.doc in layout.called_paths and layout.plugin_root(mention.doc) is not None
        ):
            return {}
        above = folders_above(mention.doc)
        homes = {posixpath.dirname(path) for path in by_path}
        part = next((folder for folder in above if folder in homes), "")
        return {
            path: requirement
            for path, requirement in by_path.items()
            if posixpath.dirname(path) == part or (is_inside(path, part) and not _is_sample(path))
        }

    @cached_property
    def _by_name(self) -> dict[str, dict[str, Requirement]]:
        vendored = set(self.project.config.locations.vendored)
        paths = (path for path in self.snapshot.entries if path.endswith(MANIFEST_NAMES))
        own = (
            path
            for path in paths
            if last_part(path) in MANIFEST_NAMES and vendored.isdisjoint(path.split("/"))
        )
        by_name: dict[str, dict[str, Requirement]] = defaultdict(dict)
        for path, data in readable(self.snapshot, own):
            for name, requirement in requirements_in(last_part(path), data).items():
                by_name[name][path] = requirement
        return by_name


def _is_sample(path: str) -> bool:
    return is_test(path) or bool(_SAMPLE_FOLDER.search(path))


def _rules_out(requirement: Requirement, reference: Reference) -> bool:
    """Versions are compared as far as they differ in kind: Node by its major, Python by its minor."""
    written, allows_later = reference.details
    stated, is_runtime = tuple(map(int, written.split("."))), reference.target in RUNTIMES
    # A doc lags behind a dependency. A whole number far ahead of it counts something, as in "`serde` 38".
    if not is_runtime and not stated[1:] and stated[0] > requirement.version[0] + _MAX_LEAD:
        return False
    by_minor = requirement.version[0] == 0 or (is_runtime and reference.target not in ("node", "java"))
    depth = min(2 if by_minor else 1, len(stated), len(requirement.version))
    stated, required = stated[:depth], requirement.version[:depth]
    if requirement.kind == "least":
        return stated < required
    # "18+" holds for a pin of 22.
    return stated > required if allows_later else stated != required


def _is_about_the_repo(around: Surroundings) -> bool:
    sentence = f"{around.before} {around.reference} {around.after}"
    if (
        _ABOUT_A_VERSION.search(sentence)
        or _TRIED_ON.search(around.before)
        or says_it_is_gone(around)
        or is_example(around)
        or is_in_sample(around)
    ):
        return False
    titles = [each.title for each in around.document.sections if around.mention.line in each.lines]
    if titles and _ABOUT_A_VERSION.search(titles[-1]):
        return False
    version, allows_later = around.mention.reference.details
    # As in "Next 3 steps".
    if "." not in version and re.match(r" (?!with\b|and\b|for\b|is\b|as\b)[a-z]+s\b", around.after):
        return False
    is_brief = len(around.words) <= 4
    return not allows_later or is_brief or bool(_NEEDS.search(" ".join([sentence, *titles[-1:]])))


RULE = VersionRule
