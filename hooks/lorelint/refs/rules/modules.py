"""refs/module: a doc imports, runs or builds a module that the repo had, and no longer has."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from lorelint.refs.diff import edited, gone, last_part
from lorelint.refs.extract.examples import imported_modules, modules_run
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.uses import readable
from lorelint.refs.extract.wording import is_example, is_marked_wrong, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, outcome

# What may follow a module's path in the name of its file. Nothing follows a folder's.
_ENDINGS = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".vue", ".svelte", ".d.ts", ".json", ""),
    "python": (".py", ".pyi", ".pyx", ""),
    "rust": (".rs", ""),
    "java": (".java", ".kt"),
    "go": ("",),
    "gradle": ("/build.gradle.kts", "/build.gradle"),
}
_GRADLE_SETTINGS = ("settings.gradle.kts", "settings.gradle")
# How a message begins, by the kind of reference.
_SUBJECTS = {
    "module": "This example imports `{}`, which",
    "member": "This example imports `{}`, which",
    "run": "This command runs `{}`, which",
    "gradle": "The module `{}` is gone: its build file",
}
# Any example may have a neighbour called `utils` or `example`.
_DISTINCT = regex(r"[/_A-Z-]")


class ModuleRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        return (each for each in (*imported_modules(parts), *modules_run(parts)) if _stem(each))

    def watches(self, mention: Mention) -> Iterable[str]:
        yield from (gone(last_part(each)) for each in _spellings(mention.reference))
        is_gradle = mention.reference.kind == "gradle"
        for name in _GRADLE_SETTINGS if is_gradle else map(last_part, _package_files(mention.reference)):
            yield from (edited(name), gone(name))

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        for mention in mentions:
            spellings = self._own_spellings(mention)
            if not spellings or any(self.places.by_suffix(each, mention.doc) for each in spellings):
                continue
            if self._is_in_its_package(mention) or self._gradle_may_have(mention):
                continue
            past = [path for each in spellings for path in _departed(each, history) if self._is_own(path)]
            departures = [found for path in past if (found := history.departures.of(path))]
            if departures and not self.places.generated(past) and self._is_claimed(mention):
                departure, subject = departures[0], _SUBJECTS[mention.reference.kind]
                message = f"{subject.format(mention.reference.target)} {outcome(departure)}."
                yield Stale(mention, message, HINT_GONE, departure.step, departure.place)

    def _is_claimed(self, mention: Mention) -> bool:
        around = self.surroundings(mention)
        if not mention.reference.in_fence and (says_it_is_gone(around) or is_example(around)):
            return False
        return not is_marked_wrong(around)

    def _gradle_may_have(self, mention: Mention) -> bool:
        """The settings still include the module, or a submodule holds it, or this is no Gradle project."""
        reference = mention.reference
        if reference.kind != "gradle":
            return False
        paths = [path for name in _GRADLE_SETTINGS for path in self.places.namesakes(name)]
        if not paths or any(map(self.places.exists, _spellings(reference))):
            return True
        included = rf"""["']:?{re.escape(reference.target.lstrip(":"))}["':]""".encode()
        return any(re.search(included, data) for _, data in readable(self.snapshot, paths))

    def _own_spellings(self, mention: Mention) -> list[str]:
        reference = mention.reference
        if reference.tool != "go":
            return _spellings(reference)
        inside = (reference.target.removeprefix(f"{name}/") for name in self._go_modules)
        return [each for each in inside if each != reference.target][:1]

    def _is_in_its_package(self, mention: Mention) -> bool:
        """A member need not be a module: the package itself may define it, or take it from elsewhere."""
        endings = _package_files(mention.reference)
        paths = [path for each in endings for path in self.places.by_suffix(each, mention.doc)]
        signs = (mention.reference.text.encode(), b"import *", b"__getattr__")
        return any(sign in data for _, data in readable(self.snapshot, paths) for sign in signs)

    def _is_own(self, path: str) -> bool:
        return set(self.project.config.locations.vendored).isdisjoint(path.split("/"))

    @cached_property
    def _go_modules(self) -> list[str]:
        paths = (path for path in self.snapshot.entries if last_part(path) == "go.mod")
        texts = (data.decode("utf-8-sig", errors="replace") for _, data in readable(self.snapshot, paths))
        return sorted(
            (name for text in texts for name in re.findall(r"(?m)^module +(\S+)", text)),
            key=len,
            reverse=True,
        )


def _stem(reference: Reference) -> str:
    """The end of the module's path. Empty if it is too short to tell this repo's module from another's."""
    module = reference.target
    if reference.tool == "js":
        is_package = re.match(r"@\w", module)
        stem = re.sub(r"^(?:\.\.?/)+|^[@~#$]\w*/|\.[cm]?[jt]sx?$", "", module)
        return "" if is_package or not _DISTINCT.search(stem) else stem.rstrip("/")
    if reference.tool == "rust":
        return "src/" + module.removeprefix("crate::").replace("::", "/")
    if reference.tool == "go":
        return module
    if reference.tool == "gradle":
        return module.lstrip(":").replace(":", "/")
    stem = module.lstrip(".").replace(".", "/")
    return stem if "/" in stem else ""


def _spellings(reference: Reference) -> list[str]:
    return [_stem(reference) + ending for ending in _ENDINGS[reference.tool]]


def _package_files(reference: Reference) -> list[str]:
    package = _stem(reference).rpartition("/")[0]
    return [f"{package}/__init__.py", f"{package}.py"] if reference.kind == "member" else []


def _departed(ending: str, history: History) -> list[str]:
    return [each.path for each in history.past_paths.find_at_any_time(ending, "")]


RULE = ModuleRule
