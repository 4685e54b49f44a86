"""Upcoming work: the tasks given and the open epics, or failing those the latest commits."""

from datetime import date, timedelta
from typing import NamedTuple

from lorelint.curate.agents import Agent, Roster
from lorelint.curate.tasks import Source, Task, tasks_of_epic
from lorelint.text import plural

RECENT_DAYS = 30
_MOST_COMMITS = 100
# A commit that changes more files than this is a sweep, and says nothing of any one of them.
_SWEEP = 60


class Work(NamedTuple):
    tasks: list[Task]
    description: str

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(task.source for task in self.tasks))


NO_WORK = Work([], "none found in tasks, epics or commits")


def upcoming_work(roster: Roster, agent: Agent | None, given: Work | None, today: date) -> Work:
    epics = [list(tasks_of_epic(document)) for document in roster.project.documents(roster.epics(agent))]
    open_epics = [tasks for tasks in epics if tasks]
    parts = [given] if given and given.tasks else []
    if open_epics:
        items = [task for tasks in open_epics for task in tasks]
        parts.append(Work(items, f"{plural(len(open_epics), 'epic')} in {roster.memory_of(agent)}/epics"))
    if not parts:
        return recent_commits(roster, today)
    return Work(
        [task for part in parts for task in part.tasks], " and ".join(each.description for each in parts)
    )


def recent_commits(roster: Roster, today: date, since: date | None = None) -> Work:
    """Those of the 30 days up to the latest, so that a repo that has rested is judged by where it left off.

    Commits to learnings alone are passed over, or committing the result would change the next one.
    """
    from lorelint.git.history import latest_commits

    dated = []
    for commit, changes in latest_commits(roster.project.repo, today, 2 * _MOST_COMMITS).items():
        work = [change for change in changes if not roster.is_bookkeeping(change.path)]
        if work or not changes:
            changed = tuple(change.path for change in work if change.new_path and len(work) <= _SWEEP)
            subject = commit.message.strip().partition("\n")[0]
            dated.append((commit.day, Task("commits", f"commit {commit.id[:7]}", subject, changed=changed)))
    since = since or max((day for day, _ in dated), default=today) - timedelta(RECENT_DAYS)
    days = {task: day for day, task in dated[:_MOST_COMMITS] if day >= since}
    if not days:
        return NO_WORK
    period = " to ".join(str(day) for day in sorted({min(days.values()), max(days.values())}))
    return Work(list(days), f"{plural(len(days), 'recent commit')} ({period}), for want of tasks and epics")
