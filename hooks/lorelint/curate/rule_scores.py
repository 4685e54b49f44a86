"""What one rule has to do with upcoming work, and whether it is in the right place."""

import posixpath
import re
from functools import cached_property

from lorelint.curate.areas import Area
from lorelint.curate.breadth import repo_paths
from lorelint.curate.relevance import NAMED, WORDS, Topic
from lorelint.curate.report import Applicability, Relevance
from lorelint.curate.study import Study
from lorelint.curate.terms import Terms
from lorelint.globs import compile_globs
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.reach import patterns_of
from lorelint.markdown.document import Document
from lorelint.wording.words import stem, words

_ANY_SESSION = """
commit git branch security secret safety test testing quality style convention review workflow done general
coding formatting lint naming communication delegation context architecture
"""
_ANY_SESSION_STEMS = frozenset(map(stem, _ANY_SESSION.split()))
_PLUGIN_RULES = "rules/"
# Most rules mention one of these, and most work touches one.
_EVERYWHERE = re.compile(r"(?:README|CHANGELOG|CLAUDE|AGENTS)\.md|package\.json|pyproject\.toml|\.gitignore")


class Rule:
    def __init__(self, study: Study, doc: LivingDoc, document: Document) -> None:
        self._study = study
        self.doc = doc
        self.document = document
        self._name = posixpath.basename(doc.path).partition(".")[0]
        first = document.sections[0].title if document.sections else ""
        self.title = first or document.field("name") or self._name
        self.terms = study.reader.terms(document.body)
        self.subject = study.reader.terms(f"{self.title} {self._name}")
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
        paths = repo_paths(self._study, self.terms)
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
        for domain in self._study.domains:
            if self.doc.path in domain.rules and domain.holds(theirs):
                return Relevance("high", f"belongs to the domain {domain.label}, as does {label}", NAMED)
        if self.patterns and paths:
            return None
        # A whole rule shares a few words with any task, so its names are compared apart from its words.
        return self._study.judge.link(self._names, topic) or self._by_words(topic)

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
