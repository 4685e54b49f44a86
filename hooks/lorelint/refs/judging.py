"""Gives docs to the rules to extract from, and mentions to judge. A rule is imported once it has work."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any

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
MANY_NEW_DOCS = 100
# Each file, with the names of the rules that read it.
Files = Mapping[str, list[str]]


class RuleSet:
    """The rules, on one snapshot. What they extract from a blob is cached, with the events to watch."""

    # The start of its tables' names.
    name = "refs"

    def __init__(self, project: Project) -> None:
        self.project = project
        self._rules: dict[str, ReferenceRule] = {}
        self._extracted: dict[str, dict[str, list[Any]]] = {}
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

    def extract(self, files: Files, only: Mapping[str, Collection[str]] | None = None) -> list["Mention"]:
        """`only` picks, for each file, some of the rules that read it."""
        return [
            mention
            for path, names in files.items()
            for name in names
            if only is None or name in only[path]
            for mention in self._mentions(path, names, name)
        ]

    def extract_ahead(self, files: Files) -> None:
        """Caches what many new docs say, with the help of a second process."""
        from lorelint.git.side_job import SideJob

        new = [each for each in files.items() if self.key(*each) not in self._table("mentions")]
        if len(new) < MANY_NEW_DOCS:
            return
        with SideJob(self.project.repo, lambda: [len(self._extract(*each)) for each in new[::3]]) as job:
            for each in (*new[1::3], *new[2::3]):
                self._extract(*each)
            job.finish()

    def key(self, path: str, names: list[str]) -> str:
        """Names all that extraction looks at."""
        return f"{self.project.reader.content_id(path)} {self._settings} {_short_form(tuple(names))} {path}"

    def woken(self, files: Files, happened: Callable[[list[str]], set[str]]) -> dict[str, set[str]]:
        """The rules in each file that watch an event. `happened` picks from all the watched events."""
        paths = list(files)
        content_ids = "".join(map(self.project.reader.content_id, paths))
        rule_names = [_short_form(tuple(names)) for names in files.values()]
        key = fingerprint(self._settings, "\n".join(paths), content_ids, "".join(rule_names))
        table = self._table("watchers")
        events, who, crowded = table.get(key) or self._watchers(files)
        if self.project.reader.unreadable.keys().isdisjoint(files) and key not in table:
            table.put(key, (events, who, crowded))
        self._crowded.update(crowded)
        watched = events.split("/")
        fired = happened(watched)
        watchers = dict(zip(watched, who.split("/"), strict=True)) if fired else {}
        woken = defaultdict(set)
        for event in fired:
            for watcher in watchers[event].split():
                position, name = watcher.split(":")
                woken[paths[int(position)]].add(name)
        return dict(sorted(woken.items()))

    def _watchers(self, files: Files) -> tuple[str, str, list[str]]:
        """The events; who watches each, as in `3:path 17:link`; and the files that are over the limit.

        The first two are joined by slashes, since one long text is quicker to load than a list.
        """
        watchers, crowded = defaultdict(list), []
        for position, (path, names) in enumerate(files.items()):
            if self.key(path, names) not in self._table("events"):
                self._extract(path, names)
            is_crowded, events = self._table("events").get(self.key(path, names)) or (False, {})
            crowded += [path] if is_crowded else []
            for name, watched in events.items():
                watcher = f"{position}:{name}"
                for event in watched:
                    watchers[event].append(watcher)
        # No file's name and no word has a slash in it.
        possible = {event: " ".join(who) for event, who in watchers.items() if "/" not in event}
        return "/".join(possible), "/".join(possible.values()), crowded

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
        self.project.cache.save()
        return Judgement(stale, self.notes + gap_notes(self.project.repo, history.gaps))

    def references(self, name: str, parts: "DocParts") -> Iterable["Reference"]:
        return self[name].extract(parts)

    def _table(self, kind: str) -> Table:
        return self.project.cache.table(f"{self.name}-{kind}")

    def _mentions(self, path: str, names: list[str], name: str) -> list["Mention"]:
        from lorelint.refs.reference import Mention, Reference, with_tuples

        key = self.key(path, names)
        if key not in self._extracted:
            self._extracted[key] = self._table("mentions").get(key) or self._extract(path, names)
        rows = self._extracted[key].get(name, ())
        if len(rows) == MAX_REFERENCES:
            self._crowded.add(path)
        return [Mention(name, path, line, Reference(*with_tuples(fields))) for line, fields in rows]

    def _extract(self, path: str, names: list[str]) -> dict[str, list[Any]]:
        """For each rule, its references with their lines. It also caches their events."""
        from lorelint.refs.extract.parts import DocParts
        from lorelint.refs.reference import Mention

        document = self.project.document(path)
        if document is None:
            return {}
        parts, rows, events = DocParts(document), {}, {}
        for name in names:
            rule = self[name]
            references = islice(dict.fromkeys(self.references(name, parts)), MAX_REFERENCES)
            rows[name] = [(document.line_at(each.start), each) for each in references]
            watched = {event for row in rows[name] for event in rule.watches(Mention(name, path, *row))}
            if watched:
                events[name] = sorted(watched)
        key = self.key(path, names)
        self._table("events").put(key, (MAX_REFERENCES in map(len, rows.values()), events))
        self._table("mentions").put(key, rows)
        self._extracted[key] = rows
        return rows


@cache
def _short_form(names: tuple[str, ...]) -> str:
    return fingerprint(names)


def _by_rule(mentions: list["Mention"]) -> Iterable[tuple[str, list["Mention"]]]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.rule].append(mention)
    return groups.items()
