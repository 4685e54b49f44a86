"""What both kinds of curation start from."""

from datetime import date
from functools import cached_property

from lorelint.curate.agents import Team
from lorelint.curate.lessons import SimilarLessons, read_lessons
from lorelint.curate.relevance import Topic, WorkMatcher, read_domains, topic_of
from lorelint.curate.terms import Rarity, TermReader
from lorelint.curate.work import Work
from lorelint.knowledge.reach import Reach


class Context:
    def __init__(self, team: Team, work: Work, today: date) -> None:
        self.team = team
        self.project = team.project
        self.work = work
        self.today = today
        self.share = self.project.config.duplicates.repeat_share
        self.reach = Reach(self.project)
        self.reader = TermReader(self.project.snapshot)
        self.lessons = read_lessons(self.project, team.agents, self.reader)
        # Each statement counts once wherever it is, so that moving or copying an entry changes no score.
        self.rarity = Rarity({lesson.statement: lesson.terms for lesson in self.lessons}.values())
        self.domains = read_domains(self.project, self.reader)
        self.topics = [topic_of(task, self.reader) for task in work.tasks]
        self.judge = self.judge_of(self.topics)

    def judge_of(self, topics: list[Topic]) -> WorkMatcher:
        return WorkMatcher(self.project, topics, self.rarity, self.domains)

    def is_recent(self, day: date | None) -> bool:
        return day is not None and (self.today - day).days < max(
            self.project.config.curate.entry_aging_days, 1
        )

    @cached_property
    def similar(self) -> SimilarLessons:
        return SimilarLessons(
            (each for each in self.lessons if not each.is_archived), self.rarity, self.share
        )
