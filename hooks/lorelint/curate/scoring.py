"""Scores the entries of one agent, and those that it might take in."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from lorelint.curate.agents import Agent
from lorelint.curate.ages import entry_ages
from lorelint.curate.breadth import repo_paths, scope_of_entry
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import Item, Relevance
from lorelint.curate.study import Study
from lorelint.diagnostic import Place
from lorelint.knowledge.capped_sections import CORE, capped_sections
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage, passages_of
from lorelint.refs.stale import find_stale

# The strength of an entry that would be low in any other section.
ONLY_AS_CORE = -1
_UNJUDGED = Relevance("medium", "there is no upcoming work to judge it by")


class Scorer:
    def __init__(self, study: Study, agent: Agent) -> None:
        self._study = study
        self._agent = agent
        self.notes: list[str] = []
        self._as_doc = LivingDoc(agent.learnings, "learnings", ())
        self.own = [each for each in study.lessons if each.agent == agent and not each.is_archived]

    def items(self, relevances: dict[Lesson, Relevance]) -> dict[Lesson, Item]:
        """Each as KEEP, for the caller to decide otherwise."""
        ages, dead = entry_ages(self._study, relevances, self.notes), self._dead(relevances)
        items = {}
        for lesson, relevance in relevances.items():
            pattern = self._study.kinship.pattern(lesson)
            others = tuple(name for name in (pattern.agents if pattern else ()) if name != lesson.agent.name)
            is_foreign = lesson.agent != self._agent
            users = (*others, self._agent.name) if is_foreign else others
            scope = scope_of_entry(self._study, lesson.terms, lesson.agent.member, users)
            item = Item(
                "KEEP", lesson.title, lesson.block.content, lesson.place, relevance, ages[lesson], scope
            )
            items[lesson] = item._replace(
                related=self._study.kinship.related(lesson),
                dead=tuple(dead[lesson]),
                from_agent=lesson.agent.name if is_foreign else None,
                also_learned_by=others,
            )
        return items

    def relevance(self, lesson: Lesson) -> Relevance:
        if rule := self.covering_rule(lesson):
            return Relevance("passive", f"covered by rule: {rule.path}:{rule.line}", covered_by=rule)
        relevance = self._study.judge.relevance(lesson.terms) if self.has_signal else _UNJUDGED
        return (self._as_fundamental(lesson) or relevance) if relevance.level == "low" else relevance

    def _as_fundamental(self, lesson: Lesson) -> Relevance | None:
        """Epics and commits only sketch the work, so they leave Core standing while the agent has any."""
        document = self._study.project.document(lesson.place.path)
        sections = capped_sections(document) if document else []
        if any(name == CORE and lesson.block.line in section.lines for name, section in sections):
            for topic in self._study.topics:
                owned = sorted(filter(self._agent.member.owns_path, topic.terms.files))
                if owned and topic.task.source != "tasks":
                    file = f"`{owned[0]}`, a file of {topic.task.label}"
                    return Relevance(
                        "medium", f"is in Core, and {self._agent.name} owns {file}", ONLY_AS_CORE
                    )
        return None

    @cached_property
    def has_signal(self) -> bool:
        """Commits that have nothing to do with this agent say nothing of what it will do next."""
        study = self._study
        if study.work.sources != ["commits"]:
            return bool(study.work.tasks)
        if any(self._agent.member.owns_path(path) for task in study.work.tasks for path in task.changed):
            return True
        known = (each for each in study.lessons if each.agent == self._agent)
        return any(study.judge.relevance(each.terms).level != "low" for each in known)

    def covering_rule(self, lesson: Lesson) -> Place | None:
        if is_exempt(lesson):
            return None
        docs, reach = self._study.project.living_docs, self._study.reach
        for passage in self._rules.covering(lesson.claim):
            paths = repo_paths(self._study, lesson.terms)
            files = [f"{path}/**" if path in lesson.terms.folders else path for path in paths]
            if reach.is_loaded_with(docs[passage.path], self._as_doc, files or self._agent.member.owns):
                return Place(passage.path, passage.line)
        return None

    def is_contradicted(self, lesson: Lesson) -> bool:
        return any(self._rules.opposing(lesson.claim))

    @cached_property
    def _rules(self) -> PassageIndex:
        project = self._study.project
        docs = [
            doc
            for doc in project.living_docs.values()
            if any(each.when != "on-demand" for each in doc.scopes)
        ]
        docs.sort(key=lambda doc: not doc.is_always_loaded)
        passages: Iterable[Passage] = (each for doc in docs for each in passages_of(project, doc))
        return PassageIndex((each for each in passages if not each.is_label), self._study.share)

    def _dead(self, lessons: Iterable[Lesson]) -> dict[Lesson, list[str]]:
        by_line = {(each.place.path, line): each for each in lessons for line in each.block.lines}
        dead: dict[Lesson, list[str]] = defaultdict(list)
        if by_line:
            findings = find_stale(self._study.project, sorted({path for path, _ in by_line}))
            self.notes += findings.notes
            for stale in findings.stale:
                if stale.is_dead and (stale.doc, stale.line) in by_line:
                    dead[by_line[stale.doc, stale.line]].append(stale.message)
        return dead


def is_exempt(lesson: Lesson) -> bool:
    """Its author has told the duplicates check that the repeat is meant."""
    return re.search(r"lorelint-ignore\b[^>]{0,500}duplicates(?!/conflict)", lesson.block.text) is not None
