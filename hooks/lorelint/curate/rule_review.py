"""Decides which rules a person should review. RuleFile files are never changed."""

import posixpath
import re
from collections import Counter
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from lorelint.curate.context import Context
from lorelint.curate.gaps import Area, areas_of
from lorelint.curate.relevance import NAMED, WORDS, Topic, topic_of
from lorelint.curate.report import (
    ACTIONS,
    LEVELS,
    Applicability,
    Freshness,
    Gap,
    Item,
    Pattern,
    Relevance,
    Report,
)
from lorelint.curate.scoring import repo_paths, rule_ages
from lorelint.curate.terms import Terms
from lorelint.curate.work import RECENT_DAYS, recent_commits
from lorelint.diagnostic import Place
from lorelint.globs import compile_globs
from lorelint.knowledge.budget import budgets
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage, passages_of
from lorelint.knowledge.reach import loads_unasked, patterns_of
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.wording.claims import Claim
from lorelint.wording.words import stem, words

_ANY_SESSION = """
commit git branch security secret safety test testing quality style convention review workflow done general
coding formatting lint naming communication delegation context architecture
"""
_ANY_SESSION_STEMS = frozenset(map(stem, _ANY_SESSION.split()))
_PLUGIN_RULES = "rules/"
# Most rules mention one of these, and most work touches one.
_EVERYWHERE = re.compile(r"(?:README|CHANGELOG|CLAUDE|AGENTS)\.md|package\.json|pyproject\.toml|\.gitignore")


class RuleFile:
    def __init__(self, context: Context, doc: LivingDoc, document: Document) -> None:
        self._context = context
        self.doc = doc
        self.document = document
        self._name = posixpath.basename(doc.path).partition(".")[0]
        first = document.sections[0].title if document.sections else ""
        self.title = first or document.field("name") or self._name
        self.terms = context.reader.terms(document.body)
        self.subject = context.reader.terms(f"{self.title} {self._name}")
        scoped = [scope for scope in doc.scopes if scope.when == "scoped"]
        self.patterns = () if doc.is_always_loaded else tuple(each for s in scoped for each in patterns_of(s))

    def relevance(self, topics: list[Topic]) -> Relevance | None:
        links = [link for topic in topics if (link := self._link(topic))]
        return max(links, key=lambda each: (each.level == "high", each.strength), default=None)

    def as_guardrail(self) -> Relevance | None:
        """Some rules hold in every session, whatever the work."""
        if any("memory/" in pattern for pattern in self.patterns):
            return Relevance("medium", "applies to the agents' memory, which any session writes")
        if self.patterns or not self.doc.is_always_loaded:
            return None
        if self.document.field("strength").lower() == "must":
            return Relevance("medium", "is always loaded and marked `strength: must`")
        named = (word for word in words(f"{self.title} {self._name}") if stem(word) in _ANY_SESSION_STEMS)
        word = next(named, None)
        return (
            Relevance("medium", f"is always loaded and about `{word}`, which any session needs")
            if word
            else None
        )

    def covers(self, area: Area) -> bool:
        if area.domain and self.doc.path in area.domain.rules:
            return True
        is_named = any(
            path == area.folder or path in area.files for path in self.terms.areas | self.terms.files
        )
        if self.patterns and area.files:
            return any(map(self._applies_to, area.files))
        return is_named or self.relevance(area.topics) is not None

    @cached_property
    def scope(self) -> Applicability:
        if self._own_paths:
            return Applicability("project", f"names `{self._own_paths[0]}` of this repo")
        if self.patterns and not self.doc.path.startswith(_PLUGIN_RULES):
            return Applicability("project", f"is scoped to `{self.patterns[0]}`")
        return Applicability("global", "names no file of this repo")

    def misplacement(self, has_global_rules: bool) -> str | None:
        if caveat := next((scope.caveat for scope in self.doc.scopes if scope.caveat), None):
            return caveat
        if self.doc.path.startswith(_PLUGIN_RULES):
            advice = (
                f"It is in `rules/`, for every project, but {self.scope.reason}. Move it to `.claude/rules/`."
            )
            return advice if self.scope.level == "project" else None
        if has_global_rules and self.scope.level == "global" and not self.terms.files:
            return "It names nothing of this repo. If every project should have it, move it to `rules/`."
        return None

    @cached_property
    def _own_paths(self) -> list[str]:
        """Every project has a README and may have a `.claude` folder."""
        paths = repo_paths(self._context, self.terms)
        usual = (".claude", _PLUGIN_RULES, "memory/")
        return [
            path
            for path in paths
            if "/" in path and not path.startswith(usual) and path in self.document.body
        ]

    def _applies_to(self, path: str) -> bool:
        is_match = compile_globs(self.patterns).fullmatch
        return bool(is_match(path)) or any(each.startswith(f"{path}/") for each in self.patterns)

    def _link(self, topic: Topic) -> Relevance | None:
        label, theirs = topic.task.label, topic.terms
        paths = sorted(theirs.files | theirs.folders)
        if self.patterns and (path := next(filter(self._applies_to, paths), None)):
            return Relevance("high", f"applies to `{path}`, a file of {label}", NAMED + 20)
        if self.doc.path in theirs.files:
            return Relevance("medium", f"is itself a file of {label}")
        for domain in self._context.domains:
            if self.doc.path in domain.rules and domain.holds(theirs):
                return Relevance("high", f"belongs to the domain {domain.label}, as does {label}", NAMED)
        if self.patterns and paths:
            return None
        # A whole rule shares a few words with any task, so its names are compared apart from its words.
        return self._context.judge.link(self._names, topic) or self._by_words(topic)

    @cached_property
    def _names(self) -> Terms:
        files = frozenset(path for path in self.terms.files if not _EVERYWHERE.fullmatch(path))
        return Terms(files, self.terms.folders, self.terms.symbols, self.terms.commands)

    def _by_words(self, topic: Topic) -> Relevance | None:
        is_given = topic.task.source == "tasks"
        subject = self.subject.words
        shared = sorted(subject.keys() & (topic.terms.words.keys() if is_given else topic.title_words))
        if shared and (is_given or len(shared) == len(subject)):
            reason = f"is about `{' '.join(subject[key] for key in shared)}`, as is {topic.task.label}"
            return Relevance("high" if is_given else "medium", reason, WORDS)
        shared = sorted(topic.title_words & self.terms.words.keys()) if is_given else []
        listed = ", ".join(f"`{self.terms.words[key]}`" for key in shared[:3])
        is_enough = len(shared) >= min(2, len(topic.title_words)) > 0
        return (
            Relevance("medium", f"shares the words {listed} with {topic.task.label}") if is_enough else None
        )


_AGENTS_TO_INTERNALISE = 3


class _Sentence(NamedTuple):
    claim: Claim
    # Words, the measure of how much of the rule it is.
    size: int


class Redundancy:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._docs = context.project.living_docs
        loaded = [doc for doc in self._docs.values() if doc.kind == "rule" or loads_unasked(doc)]
        self._passages = {
            doc.path: [each for each in passages_of(context.project, doc) if not each.is_label]
            for doc in loaded
        }
        self._index = PassageIndex(
            (each for listed in self._passages.values() for each in listed), context.share
        )
        learned = [each for each in context.lessons if not each.is_archived and not each.is_borrowed]
        self._learners = {
            Passage(each.place.path, each.block.line, each.statement): each.agent for each in learned
        }
        self._learned = PassageIndex(self._learners, context.share)

    def passive_rules(self, rules: list[LivingDoc]) -> dict[str, Relevance]:
        """Narrowest and shortest first. A rule that has gone covers nothing; one that covers stays."""
        passive: dict[str, Relevance] = {}
        relied_on: set[str] = set()
        for doc in sorted(
            sorted(rules, reverse=True), key=lambda doc: (doc.is_always_loaded, self._size(doc))
        ):
            if doc.path in relied_on:
                continue
            if sources := self._restated_by(doc, set(passive)):
                places = ", ".join(f"{each.path}:{each.line}" for each in sources)
                passive[doc.path] = Relevance("passive", f"says what {places} says", covered_by=sources[0])
                relied_on.update(each.path for each in sources)
            elif learned := self._learned_by_agents(doc):
                passive[doc.path] = learned
        return passive

    def _restated_by(self, doc: LivingDoc, gone: set[str]) -> list[Place]:
        def is_in_force(passage: Passage) -> bool:
            is_other = passage.path != doc.path and passage.path not in gone
            return is_other and self._context.reach.is_loaded_with(self._docs[passage.path], doc)

        sentences = self._sentences(doc)
        found = [
            (each, next(filter(is_in_force, self._index.covering(each.claim)), None)) for each in sentences
        ]
        sources = {
            passage.path: Place(passage.path, passage.line) for _, passage in reversed(found) if passage
        }
        covered = sum(each.size for each, passage in found if passage)
        if not self._is_most_of(doc, covered, list(sources)):
            return []
        denied = (other for each in sentences for other, _, _ in self._index.opposing(each.claim))
        return [] if any(each.path in sources for each in denied) else sorted(sources.values())

    def _learned_by_agents(self, doc: LivingDoc) -> Relevance | None:
        sizes: Counter[str] = Counter()
        places: dict[str, Place] = {}
        for sentence in self._sentences(doc):
            entries = {self._learners[each].name: each for each in self._learned.covering(sentence.claim)}
            sizes.update(dict.fromkeys(entries, sentence.size))
            places = {name: Place(each.path, each.line) for name, each in entries.items()} | places
        names = sorted(name for name in sizes if self._is_most_of(doc, sizes[name], [places[name].path]))
        if len(names) < _AGENTS_TO_INTERNALISE:
            return None
        cited = ", ".join(f"{name} ({places[name].path}:{places[name].line})" for name in names)
        return Relevance(
            "passive", f"{len(names)} agents have learned it: {cited}", covered_by=places[names[0]]
        )

    def _sentences(self, doc: LivingDoc) -> list[_Sentence]:
        claims = (each.claim.part(span) for each in self._passages[doc.path] for span in each.claim.sentences)
        return [_Sentence(claim, len(claim.words)) for claim in claims if len(claim.words) > 1]

    def _size(self, doc: LivingDoc) -> int:
        return sum(len(each.claim.words) for each in self._passages[doc.path])

    def _is_most_of(self, doc: LivingDoc, covered: int, sources: list[str]) -> bool:
        """Code and tables count against it, unless the sources have the same lines."""
        document = self._context.project.document(doc.path)
        if not covered or document is None:
            return False
        theirs = "\n".join(self._context.project.reader.text(path) or "" for path in sources)
        blocks = (node for node in document.nodes if node.kind in ("CodeBlock", "Table", "BlockQuote"))
        lines = (line.strip() for node in blocks for line in document.text[node.start : node.end].split("\n"))
        unique = sum(len(line.split()) for line in lines if line not in theirs)
        return covered >= self._context.share * (sum(each.size for each in self._sentences(doc)) + unique)


_BOLD = re.compile(r"(?<![^\s(])\*\*([^*]+)\*\*")


def curate_rules(context: Context) -> Report:
    project = context.project
    docs = [doc for doc in project.living_docs.values() if doc.kind == "rule"]
    rules = [RuleFile(context, doc, document) for doc in docs if (document := project.document(doc.path))]
    notes = [] if rules else ["There are no rule files, so there is nothing to curate."]
    ages = rule_ages(context, [rule.document for rule in rules], notes)
    passive = Redundancy(context).passive_rules([rule.doc for rule in rules])
    activity = _activity(context)
    has_global_rules = any(rule.doc.path.startswith("rules/") for rule in rules)
    items = []
    for rule in rules:
        path = rule.doc.path
        relevance = passive.get(path) or _relevance(context, rule, activity, passive)
        items.append(
            _item(context, rule, relevance, ages[path])._replace(
                misplaced=rule.misplacement(has_global_rules)
            )
        )
    items.sort(key=lambda item: (ACTIONS.index(item.action), LEVELS.index(item.relevance.level)))
    uncovered = (
        area for area in areas_of(context, None) if rules and not any(rule.covers(area) for rule in rules)
    )
    gaps = [Gap(area.name, area.evidence, _promote_candidates(context, area)) for area in uncovered]
    return Report(
        "rules", "rules", context.today, context.work, items, gaps, notes, budgets=tuple(budgets(project))
    )


def _activity(context: Context) -> list[Topic]:
    """A rule for code that was changed this month is not idle, whatever the tasks say."""
    if context.work.sources in ([], ["commits"]):
        return []
    commits = recent_commits(context.team, context.today, since=context.today - timedelta(RECENT_DAYS))
    return [topic_of(task, context.reader) for task in commits.tasks]


def _relevance(
    context: Context, rule: RuleFile, activity: list[Topic], passive: dict[str, Relevance]
) -> Relevance:
    if not context.topics:
        return Relevance("medium", "there is no upcoming work to judge it by")
    link = rule.relevance(context.topics)
    if found := (link if link and link.level == "high" else rule.as_guardrail() or link):
        return found
    if recent := rule.relevance(activity):
        return recent._replace(level="medium")
    for path, relevance in passive.items():
        if relevance.covered_by and relevance.covered_by.path == rule.doc.path:
            return Relevance("medium", f"is the copy to keep of what {path} repeats")
    return Relevance("low", "no upcoming work or recent commit touches its files or its subject")


def _item(context: Context, rule: RuleFile, relevance: Relevance, freshness: Freshness) -> Item:
    is_idle = relevance.level == "low" and freshness.level != "fresh"
    first = next((each.text for each in passages_of(context.project, rule.doc) if not each.is_label), "")
    summary = shortened(rule.document.field("description") or _BOLD.sub(r"\1", first[:400]), 160)
    item = Item(
        "KEEP", shortened(rule.title), summary, Place(rule.doc.path), relevance, freshness, rule.scope
    )
    action = "REVIEW" if is_idle or relevance.level == "passive" else item.action
    return item._replace(action=action, lines=rule.document.line_count)


def _promote_candidates(context: Context, area: Area) -> tuple[Pattern, ...]:
    near = (
        each for each in area.near(context.lessons) if not each.is_archived and area.link(context, each.terms)
    )
    return tuple({each.places: each for each in map(context.similar.pattern, near) if each}.values())
