"""Decides which rules a person should review. Rule files are never changed."""

import operator
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cache, cached_property, partial

from lorelint.curate.context import Context
from lorelint.curate.relevance import NAMED, Topic, topic_of
from lorelint.curate.report import Applicability, Basis, Cause, Item, Relevance, Report, WorkGap
from lorelint.curate.scoring import NO_SIGNAL, rule_ages
from lorelint.curate.terms import Terms
from lorelint.curate.work import RECENT_DAYS, Task, recent_commits
from lorelint.diagnostic import Place
from lorelint.formats.text import format_place
from lorelint.globs import compile_globs
from lorelint.knowledge.agents import HOST
from lorelint.knowledge.budget import budgets
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage
from lorelint.knowledge.reach import loads_unasked, patterns_of
from lorelint.llm.model import Model
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.refs.rules.obsolete import obsolete_docs
from lorelint.wording.claims import Claim
from lorelint.wording.words import stem, words

_ANY_SESSION = """
commit git branch security secret safety test testing quality style convention review workflow done general
coding formatting lint naming communication delegation context architecture
"""
_ANY_SESSION_STEMS = frozenset(map(stem, _ANY_SESSION.split()))
_PLUGIN_RULES = "rules/"
_AGENTS_TO_INTERNALISE = 3
# "**Count first.**", but not the glob `a/**/b/**`
_BOLD = re.compile(r"(?<![^\s(])\*\*([^*]+)\*\*")


class RuleFile:
    def __init__(self, context: Context, doc: LivingDoc, document: Document) -> None:
        self._context = context
        self.doc = doc
        self.document = document
        self._name = posixpath.basename(doc.path).partition(".")[0]
        first = document.sections[0].title if document.sections else ""
        self.title = first or document.field("name") or self._name
        self.terms = context.reader.terms(document.body)
        title_words = context.reader.terms(f"{self.title} {self._name}").words
        files = (path for path in self.terms.files if "/" in path)
        self._telling = Terms(files, self.terms.folders, self.terms.symbols, self.terms.commands, title_words)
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
        for word in words(f"{self.title} {self._name}"):
            if stem(word) in _ANY_SESSION_STEMS:
                return Relevance("medium", f"is always loaded and about `{word}`, which any session needs")
        return None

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
            where = f"It is in `rules/`, for every project, but {self.scope.reason}."
            return f"{where} Move it to `{HOST.home}/rules/`." if self.scope.level == "project" else None
        if has_global_rules and self.scope.level == "global" and not self.terms.files:
            return "It names nothing of this repo. If every project should have it, move it to `rules/`."
        return None

    @cached_property
    def _own_paths(self) -> list[str]:
        """Every project has a README and may have a `.claude` folder."""
        paths = (path for path in self._context.reader.in_repo(self.terms) if path in self.document.body)
        usual = (HOST.home, _PLUGIN_RULES, "memory/")
        return [path for path in paths if "/" in path and not path.startswith(usual)]

    def _applies_to(self, path: str) -> bool:
        is_match = compile_globs(self.patterns).fullmatch
        return bool(is_match(path)) or any(each.startswith(f"{path}/") for each in self.patterns)

    def _link(self, topic: Topic) -> Relevance | None:
        label, theirs = topic.task.label, topic.terms
        paths = sorted(theirs.files | theirs.folders)
        if self.patterns and (path := next(filter(self._applies_to, paths), None)):
            return Relevance("high", f"applies to `{path}`, a file of {label}", NAMED + 20)
        for domain in self._context.domains:
            if self.doc.path in domain.rules and domain.holds(theirs):
                return Relevance("high", f"belongs to the domain {domain.label}, as does {label}", NAMED)
        if self.patterns and paths:
            return None
        # A whole rule shares a few words with any task, so only its title's words count.
        link = self._context.matcher.link(self._telling, topic)
        return link._replace(level="high") if link and topic.task.is_chosen else link


class Redundancy:
    """Which rules say nothing that agents would not be told anyway."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._docs = context.project.living_docs
        loaded = [doc for doc in self._docs.values() if doc.kind == "rule" or loads_unasked(doc)]
        passages = [each for doc in loaded for each in context.passages(doc)]
        learned = [each for each in context.lessons if not each.is_archived and not each.is_borrowed]
        self._index = PassageIndex([*passages, *(each.passage for each in learned)], context.share)
        self._agent_names = {each.place.path: each.agent.name for each in learned}
        self._covering = cache(self._covering_of)
        self._sentences: dict[str, list[Claim]] = defaultdict(list)
        for passage in passages:
            claims = map(passage.claim.part, passage.claim.sentences)
            self._sentences[passage.path] += [claim for claim in claims if len(claim.words) > 1]

    def passive_rules(self, rules: list[RuleFile], cited: dict[Place, list[Place]]) -> dict[str, Relevance]:
        """Narrowest and shortest first. A rule that has gone covers nothing; one that covers stays.

        `cited` holds the places in which a model finds a rule said in other words.
        """
        passive: dict[str, Relevance] = {}
        relied_on: set[str] = set()
        by_path = sorted(rules, key=lambda rule: rule.doc.path, reverse=True)
        for rule in sorted(by_path, key=lambda rule: (rule.doc.is_always_loaded, self._size(rule))):
            if rule.doc.path in relied_on:
                continue
            is_in_force = partial(self._is_in_force, rule.doc, passive)
            places = cited.get(Place(rule.doc.path), [])
            in_docs = [each for each in places if each.path not in self._agent_names]
            sound = in_docs if all(is_in_force(each.path) for each in in_docs) else []
            if sources := self._restated_by(rule, is_in_force) or sound:
                reason = f"says what {', '.join(map(format_place, sources[:5]))} says"
                passive[rule.doc.path] = Relevance("passive", reason, covered_by=sources[0])
                relied_on.update(each.path for each in sources)
            elif learned := self._learned_by_agents(rule, places):
                passive[rule.doc.path] = learned
        return passive

    def _is_in_force(self, rule: LivingDoc, gone: dict[str, Relevance], path: str) -> bool:
        is_other = path != rule.path and path not in gone and path not in self._agent_names
        return is_other and self._context.reach.is_loaded_with(self._docs[path], rule)

    def _learned_by_agents(self, rule: RuleFile, cited: list[Place]) -> Relevance | None:
        paths = {each.path for _, covering in self._covering(rule) for each in covering}
        found = [place for path in paths for place in self._restated_by(rule, partial(operator.eq, path))]
        names = self._agent_names
        by_agent = {names[each.path]: each for each in sorted([*found, *cited]) if each.path in names}
        if len(by_agent) < _AGENTS_TO_INTERNALISE:
            return None
        places = ", ".join(f"{name} ({format_place(place)})" for name, place in by_agent.items())
        reason = f"{len(by_agent)} agents have learned it: {places}"
        return Relevance("passive", reason, covered_by=min(by_agent.values()))

    def _restated_by(self, rule: RuleFile, counts: Callable[[str], bool]) -> list[Place]:
        """A place in each of the files that, together, say most of it and deny none of it."""
        sources: dict[str, int] = {}
        covered = 0
        for sentence, covering in self._covering(rule):
            if passage := next((each for each in covering if counts(each.path)), None):
                sources.setdefault(passage.path, passage.line)
                covered += len(sentence.words)
        if not covered or covered < self._context.share * (self._size(rule) + self._own_code(rule, sources)):
            return []
        denials = (found for each in self._sentences[rule.doc.path] for found in self._index.opposing(each))
        if any(passage.path in sources for passage, _, _ in denials):
            return []
        return [Place(*each) for each in sorted(sources.items())]

    def _covering_of(self, rule: RuleFile) -> list[tuple[Claim, list[Passage]]]:
        return [(each, list(self._index.covering(each))) for each in self._sentences[rule.doc.path]]

    def _size(self, rule: RuleFile) -> int:
        return sum(len(each.words) for each in self._sentences[rule.doc.path])

    def _own_code(self, rule: RuleFile, sources: dict[str, int]) -> int:
        """The words of its code, tables and quotations, less the lines that the sources have too."""
        document = rule.document
        theirs = "\n".join(self._context.project.reader.text(path) or "" for path in sources)
        blocks = (node for node in document.nodes if node.kind in ("CodeBlock", "Table", "BlockQuote"))
        lines = (line.strip() for node in blocks for line in document.text[node.start : node.end].split("\n"))
        return sum(len(line.split()) for line in lines if line not in theirs)


def curate_rules(context: Context, model: Model | None) -> Report:
    project = context.project
    docs = [doc for doc in project.living_docs.values() if doc.kind == "rule"]
    rules = [RuleFile(context, doc, document) for doc in docs if (document := project.document(doc.path))]
    if not rules:
        context.notes.append("There are no rule files, so there is nothing to curate.")
    recent = _recent_commits(context)
    activity = [topic_of(task, context.reader) for task in recent]
    relevance = {rule.doc.path: _by_wording(context, rule, activity) for rule in rules}
    opinion = None
    if model and rules:
        from lorelint.curate.judge import judge_rules

        opinion = judge_rules(context, list(relevance), recent, model)
        relevance |= {place.path: judged for place, judged in opinion.relevance.items()}
    for path, passive in (
        Redundancy(context).passive_rules(rules, opinion.citations if opinion else {}).items()
    ):
        relevance[path] = passive
        kept = passive.covered_by.path if passive.covered_by else ""
        if kept in relevance and relevance[kept].level == "low":
            relevance[kept] = Relevance("medium", f"is the copy to keep of what {path} repeats")
    items = sorted(_items(context, rules, relevance), key=lambda item: item.order)
    gaps = opinion.gaps if opinion else list(_gaps(context, rules))
    basis: Basis = "model" if model else "wording"
    report = Report("rules", basis, "rules", context.today, context.work, items, gaps, context.notes)
    return report._replace(promote=tuple(opinion.shared if opinion else ()), budgets=tuple(budgets(project)))


def _recent_commits(context: Context) -> list[Task]:
    """A rule for code that was changed this month is not idle, whatever the tasks say."""
    if context.work.sources in ([], ["commits"]):
        return []
    return recent_commits(context.team, context.today, since=context.today - timedelta(RECENT_DAYS)).tasks


def _by_wording(context: Context, rule: RuleFile, activity: list[Topic]) -> Relevance:
    if not context.topics:
        return NO_SIGNAL
    link = rule.relevance(context.topics)
    if found := (link if link and link.level == "high" else rule.as_guardrail() or link):
        return found
    if recent := rule.relevance(activity):
        return recent._replace(level="medium")
    return Relevance("low", "no upcoming work or recent commit touches its files or its subject")


def _items(context: Context, rules: list[RuleFile], relevance: dict[str, Relevance]) -> Iterator[Item]:
    ages = rule_ages(context, [rule.document for rule in rules])
    obsolete = obsolete_docs(context.project, relevance)
    has_global_rules = any(rule.doc.path.startswith(_PLUGIN_RULES) for rule in rules)
    for rule in rules:
        path = rule.doc.path
        cause: Cause | None = None
        if relevance[path].level == "passive":
            cause = "passive"
        elif path in obsolete:
            cause = "dead"
        elif relevance[path].level == "low" and ages[path].level != "fresh":
            cause = "low"
        first = next((each.text for each in context.passages(rule.doc)), "")
        yield Item(
            "REVIEW" if cause else "KEEP",
            shortened(rule.title),
            shortened(rule.document.field("description") or _BOLD.sub(r"\1", first[:400]), 160),
            Place(path),
            relevance[path],
            ages[path],
            rule.scope,
            cause,
            dead=(obsolete[path],) if path in obsolete else (),
            lines=rule.document.line_count,
            misplaced=rule.misplacement(has_global_rules),
        )


def _gaps(context: Context, rules: list[RuleFile]) -> Iterator[WorkGap]:
    """Each with the lessons on it that several agents share, which could become its rule."""
    in_use = [each for each in context.lessons if not each.is_archived]
    for topic in context.chosen:
        if rules and not any(rule.relevance([topic]) for rule in rules):
            near = (each for each in in_use if context.matcher.link(each.terms, topic))
            yield topic.gap(context.domains)._replace(promote=tuple(context.index.patterns(near)))
