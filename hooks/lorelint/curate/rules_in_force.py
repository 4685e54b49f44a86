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
from lorelint.knowledge.sieve import RuleSieve


class RulesInForce:
    """A rule is parsed only if it has an entry's words, and its scope is read only if it says the same."""

    def __init__(self, study: Study, agent: Agent) -> None:
        self._study = study
        self._agent = agent
        self._sieve = RuleSieve(study.project)
        self._index = cache(self._index_of)
        self.covering = cache(self._covering)

    def deny(self, lesson: Lesson) -> bool:
        paths = self._sieve.may_match(lesson.claim)
        return any(each for path in paths for each in self._index(path).opposing(lesson.claim))

    def _covering(self, lesson: Lesson) -> Place | None:
        """A scoped rule counts if its globs hold the files that the entry names, or else all the agent's."""
        study, learnings = self._study, LivingDoc(self._agent.learnings, "learnings", ())
        paths = [] if is_exempt(lesson) else self._sieve.may_cover(lesson.claim)
        for passage in (each for path in paths for each in self._index(path).covering(lesson.claim)):
            named = repo_paths(study, lesson.terms)
            files = [f"{path}/**" if path in lesson.terms.folders else path for path in named]
            rule = study.project.living_docs.get(passage.path)
            if rule and study.reach.is_loaded_with(rule, learnings, files or self._agent.member.owns):
                return Place(passage.path, passage.line)
        return None

    def _index_of(self, path: str) -> PassageIndex:
        passages = passages_of(self._study.project, LivingDoc(path, "rule", ()))
        return PassageIndex((each for each in passages if not each.is_label), self._study.share)


def is_exempt(lesson: Lesson) -> bool:
    """Its author has told the duplicates check that the repeat is meant."""
    return re.search(r"lorelint-ignore\b[^>]{0,500}duplicates(?!/conflict)", lesson.block.text) is not None
