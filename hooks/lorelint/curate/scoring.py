"""Scores the entries of one agent, and those that it might take in."""

from collections.abc import Collection
from functools import cached_property

from lorelint.curate.agents import Agent
from lorelint.curate.ages import entry_ages
from lorelint.curate.breadth import scope_of_entry
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import Freshness, Item, Relevance
from lorelint.curate.rules_in_force import RulesInForce
from lorelint.curate.study import Study
from lorelint.knowledge.capped_sections import CORE, capped_sections
from lorelint.refs.stale import judge_mentions, mentions_in
from lorelint.text import one_line

# The strength of an entry that would be low in any other section.
ONLY_AS_CORE = -1
_UNJUDGED = Relevance("medium", "there is no upcoming work to judge it by")


class Scorer:
    def __init__(self, study: Study, agent: Agent) -> None:
        self._study = study
        self._agent = agent
        self.notes: list[str] = []
        self.rules = RulesInForce(study, agent)
        self.dead: dict[Lesson, list[str]] = {}
        self._ages: dict[Lesson, Freshness] = {}
        self.own = [each for each in study.lessons if each.agent == agent and not each.is_archived]

    def look_up(self, lessons: Collection[Lesson]) -> None:
        """Asks git about all of them at once. It comes before `item` and `dead`."""
        self._ages |= entry_ages(self._study, lessons, self.notes)
        by_line = {(each.place.path, line): each for each in lessons for line in each.block.lines}
        # Candidates are a few entries from each of many files, whose other entries need no search.
        text = one_line(" ".join(each.block.text for each in lessons))
        is_wanted = None if lessons is self.own else text.__contains__
        documents = self._study.project.documents(sorted({path for path, _ in by_line}))
        mentions = (each for document in documents for each in mentions_in(document, is_wanted))
        findings = judge_mentions(
            self._study.project, [each for each in mentions if (each.doc, each.line) in by_line]
        )
        self.notes += findings.notes
        for stale in findings.stale:
            if stale.is_dead:
                self.dead.setdefault(by_line[stale.doc, stale.line], []).append(stale.message)

    def item(self, lesson: Lesson, relevance: Relevance) -> Item:
        """As KEEP, for the caller to decide otherwise."""
        pattern = self._study.kinship.pattern(lesson)
        others = tuple(name for name in (pattern.agents if pattern else ()) if name != lesson.agent.name)
        is_foreign = lesson.agent != self._agent
        users = (*others, self._agent.name) if is_foreign else others
        scope = scope_of_entry(self._study, lesson.terms, lesson.agent.member, users)
        item = Item(
            "KEEP", lesson.title, lesson.block.content, lesson.place, relevance, self.age(lesson), scope
        )
        return item._replace(
            related=self._study.kinship.related(lesson),
            dead=tuple(self.dead.get(lesson, ())),
            from_agent=lesson.agent.name if is_foreign else None,
            also_learned_by=others,
        )

    def age(self, lesson: Lesson) -> Freshness:
        return self._ages[lesson]

    def relevance(self, lesson: Lesson) -> Relevance:
        if rule := self.rules.covering(lesson):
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
