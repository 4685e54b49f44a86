"""Entries that an agent might take in: from its archive, from the others, or as its first."""

from collections.abc import Iterable

from lorelint.curate.agents import Agent
from lorelint.curate.areas import Area
from lorelint.curate.breadth import repo_paths
from lorelint.curate.lessons import Lesson
from lorelint.curate.relevance import NAMED, SAME_AREA, WORDS
from lorelint.curate.report import Relevance
from lorelint.curate.study import Study
from lorelint.knowledge import provenance
from lorelint.wording.similarity import conflicts

# Words in the reason that an entry was archived with, which later runs go by.
DEAD_REFERENCE = "dead reference"
REPEATS = "repeats another entry"
OVER_THE_CAP = "over the cap"


def pool(study: Study, agent: Agent) -> list[Lesson]:
    """Its own archive, then what the others learned themselves."""
    usable = [each for each in study.lessons if not _is_unfit_to_copy(each)]
    own = [each for each in usable if each.agent == agent and each.is_archived]
    others = [each for each in usable if each.agent != agent and not each.is_borrowed]
    return own + [each for each in others if not each.is_archived]


def fills(study: Study, area: Area, lessons: list[Lesson], agent: Agent) -> dict[Lesson, Relevance]:
    """Best first. Shared words cover an area, but fetch an entry only for a task that was given."""
    found = {}
    is_given = any(topic.task.source == "tasks" for topic in area.topics)
    for lesson in area.near(lessons):
        link = area.link(study, lesson.terms)
        is_own = lesson.agent == agent
        least = (0 if is_own else WORDS) if is_given else SAME_AREA
        if link and link.strength >= least and study.judge.relevance(lesson.terms).level != "low":
            found[lesson] = link._replace(reason=f"fills the gap “{area.name}”: it {link.reason}")
    return dict(
        sorted(found.items(), key=lambda each: (each[1].level, each[0].agent != agent, -each[1].strength))
    )


def seeds(study: Study, agent: Agent) -> dict[Lesson, Relevance]:
    """High before medium, and then learnings before archives."""
    lessons = (each for each in study.lessons if not each.is_borrowed and not _is_unfit_to_copy(each))
    found = {lesson: link for lesson in lessons if (link := _suits(study, lesson, agent))}
    return dict(
        sorted(found.items(), key=lambda each: (each[1].level, each[0].is_archived, -each[1].strength))
    )


def clashes(study: Study, lesson: Lesson, others: Iterable[Lesson]) -> bool:
    """Whether it says the same as one of `others`, or the opposite."""
    near = (each for each in others if each is not lesson and _share_half(each.keys, lesson.keys))
    return any(study.kinship.agree(lesson, each) or conflicts(lesson.claim, each.claim) for each in near)


def was_just_squeezed_out(study: Study, lesson: Lesson) -> bool:
    day, reason = provenance.archival(lesson.block.text)
    return OVER_THE_CAP in reason and study.is_recent(day)


def _suits(study: Study, lesson: Lesson, agent: Agent) -> Relevance | None:
    member = agent.member
    paths = [*repo_paths(study, lesson.terms), *sorted(lesson.terms.files | lesson.terms.folders)]
    if owned := next(filter(member.owns_path, paths), None):
        return Relevance("high", f"names `{owned}`, which {member.name} owns", NAMED)
    wanted = study.reader.terms(" ".join([member.name, member.role, *member.owns])).words
    shared = study.rarity.rarest_first(wanted.keys() & lesson.terms.words.keys())
    if len(shared) > 1 or (shared and study.rarity.is_rare(shared[0])):
        words = ", ".join(f"`{wanted[key]}`" for key in shared[:3])
        weight = sum(map(study.rarity.weight, shared))
        return Relevance("medium", f"shares {words} with the role and files of {member.name}", weight)
    return None


def _share_half(keys: set[str], others: set[str]) -> bool:
    return 2 * len(keys & others) >= min(len(keys), len(others))


def _is_unfit_to_copy(lesson: Lesson) -> bool:
    """Without the heading that qualifies it, a copy would mislead."""
    reason = provenance.archival(lesson.block.text)[1] if lesson.is_archived else ""
    return bool(lesson.block.under) or DEAD_REFERENCE in reason or REPEATS in reason
