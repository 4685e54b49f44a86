"""The whole configuration, and what it says about one path."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Annotated, NamedTuple

from lorelint import globs
from lorelint.caps.settings import Caps
from lorelint.catalogue import RULES
from lorelint.config.types import Glob, RepoPath, RuleName
from lorelint.contradictions.settings import Contradictions
from lorelint.curate.settings import Curate
from lorelint.diagnostic import Diagnostic
from lorelint.duplicates.settings import Duplicates
from lorelint.harvest.settings import Harvest
from lorelint.immutable.settings import CollectionSettings, Immutable
from lorelint.index.settings import Index
from lorelint.knowledge.settings import Locations
from lorelint.rule import Severity

CONFIG_FILE = ".lorelint.yaml"


class Override(NamedTuple):
    # Only the caps that it names.
    caps: Annotated[Mapping[str, int], Caps] = MappingProxyType({})
    severity: Mapping[RuleName, Severity] = MappingProxyType({})


class Config(NamedTuple):
    default_branch: str = ""
    exclude: tuple[Glob, ...] = ()
    locations: Locations = Locations()
    collections: Mapping[RepoPath, CollectionSettings] = MappingProxyType(
        {
            "thoughts/shared/research": CollectionSettings("frozen"),
            "thoughts/shared/plans": CollectionSettings("checklist"),
        }
    )
    severity: Mapping[RuleName, Severity] = MappingProxyType({})
    overrides: Mapping[Glob, Override] = MappingProxyType({})
    caps: Caps = Caps()
    immutable: Immutable = Immutable()
    index: Index = Index()  # type: ignore[assignment]
    duplicates: Duplicates = Duplicates()
    contradictions: Contradictions = Contradictions()
    curate: Curate = Curate()
    harvest: Harvest = Harvest()

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and any(_covers(pattern, path) for pattern in self.exclude)

    def caps_for(self, path: str) -> Caps:
        caps = self.caps
        for override in self._overrides_for(path):
            caps = caps._replace(**override.caps)
        return caps

    def severity_of(self, diagnostic: Diagnostic) -> Severity:
        severity = diagnostic.severity or RULES[diagnostic.rule].severity
        check = diagnostic.rule.partition("/")[0]
        for table in (self.severity, *(each.severity for each in self._overrides_for(diagnostic.path))):
            severity = table.get(diagnostic.rule, table.get(check, severity))
        return severity

    def _overrides_for(self, path: str) -> Iterator[Override]:
        return (override for pattern, override in self.overrides.items() if _covers(pattern, path))


def _covers(pattern: str, path: str) -> bool:
    """A pattern that names a folder covers all that is in it."""
    return globs.is_inside(path, pattern) or globs.matches(path, (pattern, f"{pattern}/**/*"))
