"""What curating learnings and curating rules both start from."""

from datetime import date

from lorelint.curate.agents import Team
from lorelint.curate.lessons import LessonIndex, read_lessons
from lorelint.curate.relevance import WorkMatcher, read_domains, topic_of
from lorelint.curate.terms import TermReader
from lorelint.curate.work import Work
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.passages import Passage, passages_of
from lorelint.knowledge.reach import Reach


class Context:
    def __init__(self, team: Team, work: Work, today: date, sends_private: bool) -> None:
        self.team = team
        self.project = team.project
        self.work = work
        self.today = today
        # Whether a model may see docs that git ignores or does not track.
        self.sends_private = sends_private
        self.notes: list[str] = []
        self.share = self.project.config.duplicates.repeat_share
        self.reach = Reach(self.project)
        self.reader = TermReader(self.project.snapshot)
        self.lessons = list(read_lessons(self.project, team.agents, self.reader))
        self.index = LessonIndex(self.lessons, self.share)
        self.domains = read_domains(self.project, self.reader)
        self.topics = [topic_of(task, self.reader) for task in work.tasks]
        # Only these can leave a gap. Whether epics and commits do is for a model to say.
        self.chosen = [each for each in self.topics if each.task.is_chosen and each.terms.keys]
        self.matcher = WorkMatcher(self.project, self.topics, self.index, self.domains)
        self._passages: dict[str, list[Passage]] = {}

    def passages(self, doc: LivingDoc) -> list[Passage]:
        """Those that say something by themselves."""
        if doc.path not in self._passages:
            self._passages[doc.path] = [each for each in passages_of(self.project, doc) if not each.is_label]
        return self._passages[doc.path]

    def is_recent(self, day: date | None) -> bool:
        days = max(self.project.config.curate.entry_aging_days, 1)
        return day is not None and (self.today - day).days < days
