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
from lorelint.knowledge.sieve import RuleSieve


class RulesInForce:
    def __init__(self, study: Study, agent: Agent) -> None:
        self._study = study
        self._agent = agent
        self._sieve = RuleSieve(study.project)
        self._index = cache(self._index_of)
        self._near = cache(self._indexes_near)

    def covering(self, lesson: Lesson) -> Place | None:
        """A scoped rule counts if its globs hold the files that the entry names, or else all the agent's."""
        if is_exempt(lesson):
            return None
        study, learnings = self._study, LivingDoc(self._agent.learnings, "learnings", ())
        for passage in (each for index in self._near(lesson) for each in index.covering(lesson.claim)):
            paths = repo_paths(study, lesson.terms)
            files = [f"{path}/**" if path in lesson.terms.folders else path for path in paths]
            rule = study.project.living_docs[passage.path]
            if study.reach.is_loaded_with(rule, learnings, files or self._agent.member.owns):
                return Place(passage.path, passage.line)
        return None

    def deny(self, lesson: Lesson) -> bool:
        return any(each for index in self._near(lesson) for each in index.opposing(lesson.claim))

    def _indexes_near(self, lesson: Lesson) -> list[PassageIndex]:
        paths = self._sieve.may_match(lesson.claim)
        docs = [
            doc for path in paths if (doc := self._study.project.living_docs.get(path)) and loads_unasked(doc)
        ]
        return [self._index(doc) for doc in sorted(docs, key=lambda doc: not doc.is_always_loaded)]

    def _index_of(self, doc: LivingDoc) -> PassageIndex:
        passages = passages_of(self._study.project, doc)
        return PassageIndex((each for each in passages if not each.is_label), self._study.share)


def is_exempt(lesson: Lesson) -> bool:
    """Its author has told the duplicates check that the repeat is meant."""
    return re.search(r"lorelint-ignore\b[^>]{0,500}duplicates(?!/conflict)", lesson.block.text) is not None
