"""How old an entry or a rule is."""

from collections.abc import Iterable
from datetime import date

from lorelint.curate.lessons import Lesson
from lorelint.curate.report import Age, Freshness
from lorelint.curate.study import Study
from lorelint.knowledge import provenance
from lorelint.knowledge.dates import date_problem, parse_date
from lorelint.markdown.document import Document
from lorelint.text import plural

_SHALLOW = (
    "The clone is shallow, so what only history could date counts as fresh. Run `git fetch --unshallow`."
)


def entry_ages(study: Study, lessons: Iterable[Lesson], notes: list[str]) -> dict[Lesson, Freshness]:
    """By its provenance, else by the day on which its newest line was first committed."""
    limits = study.project.config.curate
    stated = {lesson: provenance.stated_date(lesson.block.text) for lesson in lessons}
    committed = _line_days(study, [lesson for lesson, day in stated.items() if not day], notes)
    ages = {}
    for lesson, day in stated.items():
        if problem := provenance.unread_date(lesson.block.text):
            notes.append(f"{lesson.place.path}:{lesson.place.line}: {problem}.")
        lines = [
            line.strip() for line in provenance.as_written(lesson.block.text).split("\n") if line.strip()
        ]
        from_git = (
            max(committed[line] for line in lines) if all(line in committed for line in lines) else None
        )
        dated = (day, "its note says") if day else (from_git, "first committed")
        ages[lesson] = _freshness(*dated, study.today, limits.entry_aging_days, limits.entry_stale_days)
    return ages


def rule_ages(study: Study, documents: list[Document], notes: list[str]) -> dict[str, Freshness]:
    """By the later of its `freshness` key and its last commit."""
    from lorelint.git.history import last_change_days

    limits, repo = study.project.config.curate, study.project.repo
    committed = last_change_days(repo, [document.path for document in documents])
    notes += [_SHALLOW] * repo.is_shallow
    ages = {}
    for document in documents:
        written = document.field("freshness")
        if written and not parse_date(written):
            notes.append(f"{document.path}: freshness {date_problem(written)}.")
        known = [
            (parse_date(written), "its `freshness` key says"),
            (committed.get(document.path), "last committed"),
        ]
        dated = max(known, key=lambda each: each[0] or date.min)
        ages[document.path] = _freshness(*dated, study.today, limits.rule_aging_days, limits.rule_stale_days)
    return ages


def _line_days(study: Study, undated: list[Lesson], notes: list[str]) -> dict[str, date]:
    tracked = [each.agent for each in undated if study.project.snapshot.is_tracked(each.place.path)]
    if not tracked:
        return {}
    from lorelint.git.history import first_written_days

    notes += [_SHALLOW] * study.project.repo.is_shallow
    # By agent and file name only, so that history is followed across a move of the memory folder.
    endings = {
        "/".join(path.split("/")[-2:]) for agent in tracked for path in (agent.learnings, agent.archive)
    }
    return first_written_days(study.project.repo, sorted(endings))


def _freshness(day: date | None, basis: str, today: date, aging: int, stale: int) -> Freshness:
    if day is None:
        return Freshness("fresh", "neither it nor git gives a date, so it counts as fresh", None)
    days = max((today - day).days, 0)
    level: Age = "stale" if days > stale else "aging" if days >= aging else "fresh"
    return Freshness(level, f"{basis} {day}, {plural(days, 'day')} ago", day)
