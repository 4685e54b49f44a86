"""What both kinds of curation start from."""

from datetime import date
from functools import cached_property

from lorelint.curate.agents import Roster
from lorelint.curate.domains import read_domains
from lorelint.curate.lessons import Kinship, read_lessons
from lorelint.curate.relevance import Judge, Topic, topic_of
from lorelint.curate.terms import Rarity, TermReader
from lorelint.curate.work import Work
from lorelint.knowledge.reach import Reach


class Study:
    def __init__(self, roster: Roster, work: Work, today: date) -> None:
        self.roster = roster
        self.project = roster.project
        self.work = work
        self.today = today
        self.share = self.project.config.duplicates.repeat_share
        self.reach = Reach(self.project)
        self.reader = TermReader(self.project.snapshot)
        self.lessons = read_lessons(self.project, roster.agents, self.reader)
        # Each statement counts once wherever it is, so that moving or copying an entry changes no score.
        self.rarity = Rarity({lesson.statement: lesson.terms for lesson in self.lessons}.values())
        self.domains = read_domains(self.project, self.reader)
        self.topics = [topic_of(task, self.reader) for task in work.tasks]
        self.judge = self.judge_of(self.topics)

    def judge_of(self, topics: list[Topic]) -> Judge:
        return Judge(self.project, topics, self.rarity, self.domains)

    def is_recent(self, day: date | None) -> bool:
        return day is not None and (self.today - day).days < max(
            self.project.config.curate.entry_aging_days, 1
        )

    @cached_property
    def kinship(self) -> Kinship:
        return Kinship((each for each in self.lessons if not each.is_archived), self.rarity, self.share)
