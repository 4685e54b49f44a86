"""Gives docs to the rules to extract from, and mentions to judge."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from lorelint.knowledge.project import Project
from lorelint.refs.diff import Diff
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.history.history import History
from lorelint.refs.places import Places
from lorelint.refs.reference import Mention
from lorelint.refs.rules import MODULES
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import Stale

MAX_REFERENCES = 10_000


class Judgement(NamedTuple):
    stale: list[Stale]
    # What could not be proved, and why.
    notes: list[str]


def find_stale(project: Project, docs: Iterable[str]) -> Judgement:
    """Everything stale in `docs`. Give them all at once: any number takes the same few git calls."""
    if not project.in_repo:
        return Judgement([], ["References were not checked: there is no git repository here."])
    rules = RuleSet(project)
    return rules.judge(rules.mentions_in(docs))


class RuleSet:
    """The rules, on one snapshot."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._places = Places(project.snapshot)
        self._rules: dict[str, ReferenceRule] = {}
        self._notes: list[str] = []

    def __getitem__(self, name: str) -> ReferenceRule:
        if name not in self._rules:
            self._rules[name] = import_module(MODULES[name]).RULE(self.project, self._places)
        return self._rules[name]

    def files(self, watched: set[str]) -> dict[str, list[str]]:
        """Each file that some rule reads, with those rules."""
        files = defaultdict(list)
        for name in MODULES:
            for path in set(self[name].files(watched)):
                files[path].append(name)
        return dict(sorted(files.items()))

    def mentions_in(self, docs: Iterable[str]) -> list[Mention]:
        """As if those docs were watched."""
        wanted = set(docs)
        return self.extract({path: names for path, names in self.files(wanted).items() if path in wanted})

    def extract(self, files: Mapping[str, list[str]]) -> list[Mention]:
        mentions = []
        for document in self.project.documents(list(files)):
            parts, path = DocParts(document), document.path
            for name in files[path]:
                references = dict.fromkeys(islice(self[name].extract(parts), MAX_REFERENCES))
                mentions += [Mention(name, path, document.line_at(each.start), each) for each in references]
                if len(references) == MAX_REFERENCES:
                    self._notes.append(
                        f"{path} was checked only in part: the limit is {MAX_REFERENCES:,} references a doc."
                    )
        return mentions

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        woken = [each for each in mentions if not diff.events.isdisjoint(self[each.rule].watches(each))]
        return [each for name, own in _by_rule(woken) for each in self[name].may_be_broken(own, diff)]

    def judge(self, mentions: list[Mention], history: History | None = None) -> Judgement:
        history = history or History(self.project)
        stale = [each for name, own in _by_rule(mentions) for each in self[name].judge(own, history)]
        return Judgement(without_repeats(stale), [*self._notes, *history.notes])


def without_repeats(found: Iterable[Stale]) -> list[Stale]:
    """One verdict for a piece of text, though an import is also a path, and a message once on a line."""
    order = list(MODULES)
    first: dict[tuple[str, int, str], Stale] = {}
    for stale in sorted(
        found, key=lambda each: (each.doc, each.reference.start, order.index(each.mention.rule))
    ):
        first.setdefault((stale.doc, stale.reference.end, stale.aspect), stale)
    repeats = defaultdict(list)
    for stale in first.values():
        repeats[stale.doc, stale.line, stale.message].append(stale)
    return [
        same[0]._replace(rewrites=tuple(rewrite for each in same for rewrite in each.rewrites))
        for same in repeats.values()
    ]


def _by_rule(mentions: list[Mention]) -> Iterable[tuple[str, list[Mention]]]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.rule].append(mention)
    return groups.items()
