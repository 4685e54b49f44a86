"""What rules and instructions already tell one agent."""

import re
from functools import cache

from lorelint.curate.agents import Agent
from lorelint.curate.breadth import repo_paths
from lorelint.curate.lessons import Lesson
from lorelint.curate.study import Study
from lorelint.diagnostic import Place
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import passages_of
from lorelint.knowledge.reach import loads_unasked
from lorelint.knowledge.sieve import Sieve


class RulesInForce:
    def __init__(self, study: Study, agent: Agent) -> None:
        self._study = study
        self._agent = agent
        project = study.project
        docs = sorted(
            filter(loads_unasked, project.living_docs.values()), key=lambda doc: not doc.is_always_loaded
        )
        self._passages = [each for doc in docs for each in passages_of(project, doc) if not each.is_label]
        self._sieve = Sieve((each.text for each in self._passages), study.share)
        self._near = cache(self._index_for)

    def covering(self, lesson: Lesson) -> Place | None:
        """A scoped rule counts if its globs hold the files that the entry names, or else all the agent's."""
        if is_exempt(lesson):
            return None
        study, learnings = self._study, LivingDoc(self._agent.learnings, "learnings", ())
        for passage in self._near(lesson).covering(lesson.claim):
            paths = repo_paths(study, lesson.terms)
            files = [f"{path}/**" if path in lesson.terms.folders else path for path in paths]
            rule = study.project.living_docs[passage.path]
            if study.reach.is_loaded_with(rule, learnings, files or self._agent.member.owns):
                return Place(passage.path, passage.line)
        return None

    def deny(self, lesson: Lesson) -> bool:
        return any(self._near(lesson).opposing(lesson.claim))

    def _index_for(self, lesson: Lesson) -> PassageIndex:
        near = (self._passages[number] for number in self._sieve.may_match(lesson.claim))
        return PassageIndex(near, self._study.share)


def is_exempt(lesson: Lesson) -> bool:
    """Its author has told the duplicates check that the repeat is meant."""
    return re.search(r"lorelint-ignore\b[^>]{0,500}duplicates(?!/conflict)", lesson.block.text) is not None
