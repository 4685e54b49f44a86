"""Decides what one agent's learnings keep, give up and take in."""

import re
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from lorelint.curate.agents import Learner
from lorelint.curate.context import Context
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import LEVELS, Basis, Cause, Item, Relevance, Report
from lorelint.curate.rewrite import Arrangement, LearningsCaps, NewLearnings
from lorelint.curate.scoring import Items, Scorer, covered_by, is_exempt
from lorelint.curate.suggestions import REPEATS, Additions
from lorelint.errors import EXIT_PROBLEMS, IncompleteError, LorelintError
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage
from lorelint.llm.model import Model
from lorelint.markdown.document import Document

if TYPE_CHECKING:
    from lorelint.curate.judge import Opinion

# A shorter entry takes its meaning from its heading, so it repeats only what has the same one.
_SELF_CONTAINED_WORDS = 8
# "Never retry", "is NOT thread-safe", "Camera2d, not CameraBundle", or anything under "Gotchas".
_WARNS = re.compile(
    r"\b(?:never|must|always|do not|don['’]t|avoid|beware|critical|important|warning|gotchas?|pitfalls?"
    r"|deadlocks?|crash\w*|corrupt\w*|silently|secrets?|security|(?-i:NOT?|ONLY))\b"
    r"|^\W*no\b|[,—] not\b|⚠",
    re.IGNORECASE | re.MULTILINE,
)
# "[Easing](easing_api.md)", which is all that leads the agent to that file.
_LINKS_TO_NOTES = re.compile(r"\]\([^()/\s]+\.md\b")


class RefusedError(LorelintError):
    exit_code = EXIT_PROBLEMS


class Curation(NamedTuple):
    report: Report
    agent: Learner
    file: NewLearnings
    leaving: Items


def curate_learnings(
    context: Context, agent: Learner, basis: Basis, keep_headings: bool, model: Model | None
) -> Curation:
    file = _new_file(context, agent, basis, keep_headings)
    scorer = Scorer(context, agent)
    relevance = {lesson: scorer.relevance(lesson) for lesson in scorer.own}
    opinion = None
    if model:
        from lorelint.curate.judge import judge_learnings

        opinion = judge_learnings(context, scorer, model)
        relevance |= {lesson: _as_judged(lesson, opinion) for lesson in scorer.unproved}
    elif basis == "wording":
        _refuse_unrelated_work(context, agent, relevance)
    items = {lesson: scorer.item(lesson, relevance[lesson]) for lesson in scorer.own}
    _archive_the_unwanted(context, scorer, items, basis)
    _keep_what_fits(items, file, basis)
    additions = Additions(context, scorer, items, None if basis == "proof" else file)
    if opinion:
        scorer.look_up(opinion.additions)
        additions.take(opinion.additions, len(opinion.additions))
        gaps = opinion.gaps
        promote = [pattern for pattern in opinion.shared if agent.name in pattern.agents]
    else:
        gaps = additions.find_by_wording()
        promote = context.index.patterns(each for each in scorer.unproved if not items[each].dead)
    for lesson, item in items.items():
        names = {name for pattern in promote if lesson.place in pattern.places for name in pattern.agents}
        items[lesson] = item._replace(also_learned_by=tuple(sorted(names - {lesson.agent.name})))
    staying = [lesson for lesson, item in items.items() if item.action != "ARCHIVE" and not item.dead]
    report = Report(
        "learnings" if agent.has_learnings else "bootstrap",
        basis,
        agent.name,
        context.today,
        context.work,
        sorted(items.values(), key=lambda item: item.order),
        gaps,
        context.notes,
        deferred=tuple(item for lesson, item in additions.deferred.items() if lesson not in items),
        promote=tuple(promote),
        coalescence=tuple(context.index.clusters(staying)),
    )
    return Curation(report, agent, file, {each: item for each, item in items.items() if item.cause})


def _new_file(context: Context, agent: Learner, basis: Basis, keep_headings: bool) -> NewLearnings:
    project = context.project
    for path in (agent.learnings, agent.archive):
        if reason := project.reader.unreadable.get(path):
            raise IncompleteError(f"{path} {reason}")
    document = project.document(agent.learnings) or Document(agent.learnings, f"# Learnings: {agent.name}\n")
    arrangement: Arrangement = "sort"
    if keep_headings and agent.has_learnings:
        arrangement = "keep"
    elif basis == "proof" or agent.is_memory:
        arrangement = "leave"
    return NewLearnings(document, LearningsCaps(project, agent, document), arrangement)


def _as_judged(lesson: Lesson, opinion: "Opinion") -> Relevance:
    if lesson.place in opinion.citations and not is_exempt(lesson):
        return covered_by(opinion.citations[lesson.place][0])
    return opinion.relevance.get(lesson.place, Relevance("medium", "the model was not shown it"))


def _refuse_unrelated_work(context: Context, agent: Learner, relevance: dict[Lesson, Relevance]) -> None:
    """Then it is more likely that the work is put in other words than that every entry is useless."""
    levels = {each.level for each in relevance.values()} - {"passive"}
    if levels == {"low"} or (levels and not context.topics):
        raise RefusedError(
            f"--prune has nothing to go by: no entry of {agent.name} shares any wording with the upcoming "
            f"work ({context.work.description}). Describe the work more fully in --tasks, or use --judge."
        )


def _archive_the_unwanted(context: Context, scorer: Scorer, items: Items, basis: Basis) -> None:
    """Of entries that say the same, the fullest and then the newest stays."""
    kept = PassageIndex([], context.share)
    lessons: dict[Passage, Lesson] = {}
    for lesson in sorted(items, key=lambda each: (-len(each.claim.words), _age(items[each]))):
        item = items[lesson]
        if item.relevance.level != "passive" and not is_exempt(lesson):
            is_whole = len(lesson.claim.words) >= _SELF_CONTAINED_WORDS
            same = (lessons[each] for each in kept.covering(lesson.claim))
            if other := next((each for each in same if is_whole or each.subject == lesson.subject), None):
                repeat = Relevance("passive", f"{REPEATS}: “{other.title}”", covered_by=other.place)
                item = item._replace(relevance=repeat)
        if item.relevance.level == "passive":
            item = _archived(item, "passive")
        elif lesson in scorer.dead:
            item = _archived(item, "dead")
        elif basis != "proof" and item.relevance.level == "low" and item.freshness.level != "fresh":
            item = _archived_unless_excused(context, lesson, item, basis)
        items[lesson] = item
        if item.action == "KEEP":
            lessons[lesson.passage] = lesson
            kept.add(lesson.passage)


def _archived_unless_excused(context: Context, lesson: Lesson, item: Item, basis: Basis) -> Item:
    # A copy keeps its old date, and would otherwise leave on the day that it came.
    if context.is_recent(copied := provenance.copy_date(lesson.block.text)):
        excuse = f"came only on {copied}"
    elif basis == "wording" and lesson.is_in_core and not any(task.is_chosen for task in context.work.tasks):
        excuse = "is in Core, and epics and commits only sketch the work"
    else:
        return _archived(item, "low")
    return item._replace(relevance=item.relevance._replace(reason=f"{item.relevance.reason}, but {excuse}"))


def _keep_what_fits(items: Items, file: NewLearnings, basis: Basis) -> None:
    if file.overfull_with_prose:
        return
    wanted = (lesson for lesson, item in items.items() if item.action == "KEEP")
    for lesson in sorted(wanted, key=lambda each: _rank(each, items[each], basis)):
        if not file.take(lesson.block, lesson.subject, _sections(lesson, items[lesson].relevance)):
            items[lesson] = _archived(items[lesson], "over the cap")


def _rank(lesson: Lesson, item: Item, basis: Basis) -> tuple[float, ...]:
    """Most useful first. Wording is weak evidence, so any other sign that an entry matters outweighs it."""
    text = f"{lesson.block.heading}\n{lesson.statement}"
    is_vital = bool(_WARNS.search(text) or _LINKS_TO_NOTES.search(text))
    level = item.relevance.level
    is_current = level == "high" or item.freshness.level == "fresh"
    is_vouched_for = is_vital or is_current or lesson.is_in_core or lesson.opens_subject
    signs = (True, True) if basis == "model" else (is_vouched_for, is_vital)
    # Among equals the later line is the newer entry, and often the very one that the cap refused.
    ties = (not is_vital, -item.relevance.strength, _age(item), -lesson.block.line)
    return bool(item.dead), *(not sign for sign in signs), LEVELS.index(level), *ties


def _sections(lesson: Lesson, relevance: Relevance) -> tuple[str, ...]:
    """Core is for what serves an area of work; what serves one task, or is merely new, is not."""
    if relevance.level == "low" and lesson.is_in_core:
        return (CORE,)
    return (CORE, TASK_RELEVANT) if relevance.level == "medium" else (TASK_RELEVANT, CORE)


def _archived(item: Item, cause: Cause) -> Item:
    return item._replace(action="ARCHIVE", cause=cause)


def _age(item: Item) -> int:
    return -(item.freshness.day or date.max).toordinal()
