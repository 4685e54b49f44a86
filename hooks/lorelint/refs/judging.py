"""Gives docs to the rules to extract from, and mentions to judge. A rule is imported once it has work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from lorelint.git.cache import Table, fingerprint
from lorelint.knowledge.project import Project
from lorelint.refs.diff import Diff
from lorelint.refs.rules import MODULES

if TYPE_CHECKING:
    from lorelint.refs.extract.parts import DocParts
    from lorelint.refs.history.history import History
    from lorelint.refs.places import Places
    from lorelint.refs.reference import Mention, Reference
    from lorelint.refs.rules.base import ReferenceRule
    from lorelint.refs.verdict import Judgement, Stale

MAX_REFERENCES = 10_000
# Each file, with the names of the rules that read it.
Files = Mapping[str, list[str]]


class RuleSet:
    """The rules, on one snapshot. What they extract from a blob is cached, with the events to watch."""

    # The start of its tables' names.
    name = "refs"

    def __init__(self, project: Project) -> None:
        self.project = project
        self._rules: dict[str, ReferenceRule] = {}
        self._extracted: dict[str, list[Mention]] = {}
        self._settings = fingerprint(project.config)
        self._crowded: set[str] = set()

    def __getitem__(self, name: str) -> "ReferenceRule":
        if name not in self._rules:
            self._rules[name] = import_module(MODULES[name]).RULE(self.project, self.places)
        return self._rules[name]

    @cached_property
    def places(self) -> "Places":
        from lorelint.refs.places import Places

        return Places(self.project.snapshot)

    @property
    def notes(self) -> list[str]:
        limit = f"the limit is {MAX_REFERENCES:,} references a doc"
        return [f"{path} was checked only in part: {limit}." for path in sorted(self._crowded)]

    def files(self, watched: set[str]) -> dict[str, list[str]]:
        files = defaultdict(list)
        for name in MODULES:
            for path in set(self[name].files(watched)):
                files[path].append(name)
        return dict(sorted(files.items()))

    def files_among(self, docs: Iterable[str]) -> dict[str, list[str]]:
        """As if those docs were watched."""
        wanted = set(docs)
        return {path: names for path, names in self.files(wanted).items() if path in wanted}

    def mentions_in(self, docs: Iterable[str]) -> list["Mention"]:
        return self.extract(self.files_among(docs))

    def extract(self, files: Files) -> list["Mention"]:
        return [mention for path, names in files.items() for mention in self._mentions(path, names)]

    def key(self, path: str, names: list[str]) -> str:
        """Names all that extraction looks at."""
        return f"{self.project.reader.content_id(path)} {self._settings} {_short_form(tuple(names))} {path}"

    def is_known(self, path: str, names: list[str]) -> bool:
        return self.key(path, names) in self._table("events")

    def woken(self, path: str, names: list[str], has_happened: Callable[[str], bool]) -> list[str]:
        """The rules that watch an event in the file. `has_happened` is given their events, one a line."""
        key = self.key(path, names)
        if key not in self._table("events"):
            self._extract(path, names)
        is_crowded, events = self._table("events").get(key) or (False, {})
        if is_crowded:
            self._crowded.add(path)
        return [name for name, watched in events.items() if has_happened(watched)]

    def may_be_broken(self, mentions: list["Mention"], diff: Diff) -> list["Mention"]:
        woken = [each for each in mentions if diff.fires(self[each.rule].watches(each))]
        return [each for name, own in _by_rule(woken) for each in self[name].may_be_broken(own, diff)]

    def verdicts(self, mentions: list["Mention"], history: "History") -> list["Stale"]:
        """One for each rule that objects, so some may repeat others."""
        return [each for name, own in _by_rule(mentions) for each in self[name].judge(own, history)]

    def judge(self, mentions: list["Mention"], history: "History | None" = None) -> "Judgement":
        from lorelint.refs.history.history import History
        from lorelint.refs.verdict import Judgement, gap_notes, without_repeats

        history = history or History(self.project)
        stale = without_repeats(self.verdicts(mentions, history))
        return Judgement(stale, self.notes + gap_notes(self.project.repo, history.gaps))

    def references(self, name: str, parts: "DocParts") -> Iterable["Reference"]:
        return self[name].extract(parts)

    def _table(self, kind: str) -> Table:
        return self.project.cache.table(f"{self.name}-{kind}")

    def _mentions(self, path: str, names: list[str]) -> list["Mention"]:
        from lorelint.refs.reference import mention_from_json

        key = self.key(path, names)
        if key not in self._extracted:
            rows = self._table("mentions").get(key)
            if rows is None:
                return self._extract(path, names)
            self._extracted[key] = [mention_from_json(row) for row in rows]
            if len(rows) >= MAX_REFERENCES:
                self.woken(path, names, bool)
        return self._extracted[key]

    def _extract(self, path: str, names: list[str]) -> list["Mention"]:
        from lorelint.refs.extract.parts import DocParts
        from lorelint.refs.reference import Mention

        document = self.project.document(path)
        if document is None:
            return []
        parts, mentions, events, is_crowded = DocParts(document), [], {}, False
        for name in names:
            references = list(islice(self.references(name, parts), MAX_REFERENCES))
            is_crowded = is_crowded or len(references) == MAX_REFERENCES
            own = [
                Mention(name, path, document.line_at(each.start), each) for each in dict.fromkeys(references)
            ]
            mentions += own
            if watched := {event for each in own for event in self[name].watches(each)}:
                events[name] = "\n".join(sorted(watched))
        if is_crowded:
            self._crowded.add(path)
        key = self.key(path, names)
        self._table("events").put(key, (is_crowded, events))
        self._table("mentions").put(key, mentions)
        self._extracted[key] = mentions
        return mentions


@cache
def _short_form(names: tuple[str, ...]) -> str:
    return fingerprint(names)


def _by_rule(mentions: list["Mention"]) -> Iterable[tuple[str, list["Mention"]]]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.rule].append(mention)
    return groups.items()
