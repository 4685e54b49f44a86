"""The files as they would be after an integration, so that it can be judged before anything is written."""

from collections.abc import Callable, Iterable
from functools import cached_property

from lorelint.diagnostic import Diagnostic, Identity
from lorelint.git.snapshot import Snapshot
from lorelint.harvest.workspace import read_text
from lorelint.knowledge.project import Project

Measure = Callable[[Project], Iterable[Diagnostic]]


class Draft:
    def __init__(self, project: Project, exceeded_caps: Measure) -> None:
        self._project = project
        self._exceeded_caps = exceeded_caps
        self.texts: dict[str, str] = {}

    def read(self, path: str) -> str | None:
        return self.texts[path] if path in self.texts else read_text(self._project, path)

    def propose(self, path: str, text: str) -> Diagnostic | None:
        """Takes the text, unless it breaks a cap or makes a broken one worse. Then it gives that cap."""
        before, after = self._over_caps, self._measure({**self.texts, path: text})
        for identity, over in after.items():
            is_worse = identity not in before or over.size > before[identity].size
            if is_worse and self._project.config.severity_of(over) != "off":
                return over
        self.texts[path] = text
        self._over_caps = after
        return None

    @cached_property
    def _over_caps(self) -> dict[Identity, Diagnostic]:
        return self._measure(self.texts)

    def _measure(self, texts: dict[str, str]) -> dict[Identity, Diagnostic]:
        project = self._project
        proposed = Project(_Overlay(project.snapshot, texts), project.config, sibling=project)
        return {over.identity: over for over in self._exceeded_caps(proposed)}


class _Overlay(Snapshot):
    def __init__(self, base: Snapshot, texts: dict[str, str]) -> None:
        self._base = base
        self._texts = {base.resolve(path) or path: text for path, text in texts.items()}
        self.root = base.root
        self.symlinks = base.symlinks
        self.entries = {**base.entries, **dict.fromkeys(self._texts, ("100644", ""))}

    def _read_file(self, path: str) -> bytes:
        return self._texts[path].encode() if path in self._texts else self._base.read(path)
