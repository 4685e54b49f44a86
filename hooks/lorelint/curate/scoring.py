"""What the files and git say about an entry or a rule: its age, its scope, and what makes it needless."""

import re
from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import cache

from lorelint.curate.agents import Learner
from lorelint.curate.context import Context
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import Age, Applicability, Freshness, Item, Relevance
from lorelint.diagnostic import Place
from lorelint.git.history import first_written_days, last_change_days
from lorelint.knowledge import provenance
from lorelint.knowledge.dates import date_problem, parse_date
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex, RuleSieve
from lorelint.markdown.document import Document
from lorelint.refs.judging import RuleSet
from lorelint.text import plural

Items = dict[Lesson, Item]
NO_SIGNAL = Relevance("medium", "there is no upcoming work to judge it by")
_SHALLOW = (
    "The clone is shallow, so what only history could date counts as fresh. Run `git fetch --unshallow`."
)


class Scorer:
    """For the entries of one agent, and those that it might take in."""

    def __init__(self, context: Context, agent: Learner) -> None:
        self._context = context
        self.agent = agent
        self.rules = RulesInForce(context, agent)
        self.own = [each for each in context.lessons if each.agent == agent and not each.is_archived]
        self.archived = [each for each in context.lessons if each.agent == agent and each.is_archived]
        self.ages: dict[Lesson, Freshness] = {}
        self.dead_references: dict[Lesson, list[str]] = {}
        # Those that are about something gone. Any other with a dead reference only needs correcting.
        self.dead: set[Lesson] = set()
        self.look_up(self.own)
        self.unproved = [each for each in self.own if each not in self.dead and not self.rules.covering(each)]

    def look_up(self, lessons: Collection[Lesson]) -> None:
        """Asks git about all of them at once."""
        lessons = [each for each in lessons if each not in self.ages]
        if lessons:
            self.ages |= _entry_ages(self._context, lessons)
            self._find_dead(lessons)

    def item(self, lesson: Lesson, relevance: Relevance) -> Item:
        """As KEEP, for the caller to decide otherwise. The entry has been looked up."""
        is_foreign = lesson.agent != self.agent
        return Item(
            "KEEP",
            lesson.title,
            lesson.block.content,
            lesson.place,
            relevance,
            self.ages[lesson],
            self._scope(lesson, is_shared=is_foreign or bool(self._context.index.patterns([lesson]))),
            dead=tuple(self.dead_references.get(lesson, ())),
            subject=lesson.subject,
            related=self._context.index.related(lesson),
            from_agent=lesson.agent.name if is_foreign else None,
        )

    def relevance(self, lesson: Lesson) -> Relevance:
        if rule := self.rules.covering(lesson):
            return covered_by(rule)
        return self._context.matcher.relevance(lesson.terms) if self._context.topics else NO_SIGNAL

    def _find_dead(self, lessons: Collection[Lesson]) -> None:
        by_line = {(each.place.path, line): each for each in lessons for line in each.block.lines}
        rules = RuleSet(self._context.project)
        mentions = rules.mentions_in({path for path, _ in by_line})
        mentions = [each for each in mentions if (each.doc, each.line) in by_line]
        findings = rules.judge(mentions)
        self._context.project.cache.save()
        self._context.notes += findings.notes
        # References are told apart by where they end, as one word can be read as several kinds.
        named, gone = defaultdict(set), defaultdict(set)
        for mention in mentions:
            named[by_line[mention.doc, mention.line]].add(mention.reference.end)
        for stale in findings.stale:
            if stale.is_dead:
                lesson = by_line[stale.doc, stale.line]
                gone[lesson].add(stale.reference.end)
                self.dead_references.setdefault(lesson, []).append(stale.message)
        for lesson, ends in gone.items():
            if min(named[lesson]) in ends or 2 * len(ends) >= len(named[lesson]):
                self.dead.add(lesson)

    def _scope(self, lesson: Lesson, is_shared: bool) -> Applicability:
        terms, member = lesson.own_terms, lesson.agent.member
        paths = self._context.reader.in_repo(terms)
        if paths and not is_shared and all(map(member.owns_path, paths)):
            return Applicability("agent", f"names only what {member.name} owns, such as `{paths[0]}`")
        if paths:
            shown = next((path for path in paths if not member.owns_path(path)), paths[0])
            return Applicability("project", f"names `{shown}` of this repo")
        role = self._context.reader.terms(member.role).words
        if not is_shared and (common := sorted(role.keys() & terms.words.keys())):
            return Applicability("agent", f"is about `{role[common[0]]}`, which is in {member.name}'s role")
        if names := sorted([*terms.files, *terms.symbols.values()]):
            return Applicability("project", f"is tied to code: it names `{names[0]}`")
        return Applicability("global", "names no file or symbol")


class RulesInForce:
    """A rule is parsed only if it has an entry's words, and its scope is read only if it says the same."""

    def __init__(self, context: Context, agent: Learner) -> None:
        self._context = context
        self._agent = agent
        self._sieve = RuleSieve(context.project)
        self._index = cache(self._index_of)
        self.covering = cache(self._covering)

    def is_loaded(self, path: str, lesson: Lesson | None = None) -> bool:
        """A scoped rule counts if its globs hold the files that the entry names, or else all the agent's."""
        named = self._context.reader.in_repo(lesson.own_terms) if lesson else []
        files = [f"{each}/**" if each in self._context.project.snapshot.folders else each for each in named]
        rule = self._context.project.living_docs.get(path)
        learnings = LivingDoc(self._agent.learnings, "learnings", ())
        owned = self._agent.member.owns
        return rule is not None and self._context.reach.is_loaded_with(rule, learnings, files or owned)

    def deny(self, lesson: Lesson) -> bool:
        paths = self._sieve.may_match(lesson.claim)
        return any(each for path in paths for each in self._index(path).opposing(lesson.claim))

    def _covering(self, lesson: Lesson) -> Place | None:
        paths = [] if is_exempt(lesson) else self._sieve.may_cover(lesson.claim)
        for passage in (each for path in paths for each in self._index(path).covering(lesson.claim)):
            if self.is_loaded(passage.path, lesson):
                return Place(passage.path, passage.line)
        return None

    def _index_of(self, path: str) -> PassageIndex:
        return PassageIndex(self._context.passages(LivingDoc(path, "rule", ())), self._context.share)


def covered_by(rule: Place) -> Relevance:
    return Relevance("passive", f"covered by rule: {rule.path}:{rule.line}", covered_by=rule)


def is_exempt(lesson: Lesson) -> bool:
    """Its author has told the duplicates check that the repeat is meant."""
    return re.search(r"lorelint-ignore\b[^>]{0,500}duplicates(?!/conflict)", lesson.block.text) is not None


def rule_ages(context: Context, documents: list[Document]) -> dict[str, Freshness]:
    """By the later of its `freshness` key and its last commit."""
    limits, repo = context.project.config.curate, context.project.repo
    committed = last_change_days(repo, [document.path for document in documents])
    if repo.is_shallow:
        context.notes.append(_SHALLOW)
    ages = {}
    for document in documents:
        written = document.field("freshness")
        if written and not parse_date(written):
            context.notes.append(f"{document.path}: freshness {date_problem(written)}.")
        stated = parse_date(written), "its `freshness` key says"
        day, basis = max(
            stated, (committed.get(document.path), "last committed"), key=lambda each: each[0] or date.min
        )
        ages[document.path] = _freshness(
            day, basis, context.today, limits.rule_aging_days, limits.rule_stale_days
        )
    return ages


def _entry_ages(context: Context, lessons: Collection[Lesson]) -> dict[Lesson, Freshness]:
    """By its provenance, else by the day on which its newest line was first committed."""
    limits = context.project.config.curate
    stated = {lesson: provenance.stated_date(lesson.block.text) for lesson in lessons}
    committed = _line_days(context, [lesson for lesson, day in stated.items() if not day])
    ages = {}
    for lesson, day in stated.items():
        if problem := provenance.unread_date(lesson.block.text):
            context.notes.append(f"{lesson.place.path}:{lesson.place.line}: {problem}.")
        basis = "its note says" if day else "first committed"
        lines = [
            line.strip() for line in provenance.as_written(lesson.block.text).split("\n") if line.strip()
        ]
        if not day and all(line in committed for line in lines):
            day = max(committed[line] for line in lines)
        ages[lesson] = _freshness(day, basis, context.today, limits.entry_aging_days, limits.entry_stale_days)
    return ages


def _line_days(context: Context, undated: list[Lesson]) -> dict[str, date]:
    tracked = [each.agent for each in undated if context.project.snapshot.is_tracked(each.place.path)]
    if not tracked:
        return {}
    if context.project.repo.is_shallow:
        context.notes.append(_SHALLOW)
    # By agent and file name only, so that history is followed across a move of the memory folder.
    paths = (path for agent in tracked for path in (agent.learnings, agent.archive))
    endings = {"/".join(path.split("/")[-2:]) for path in paths}
    return first_written_days(context.project.repo, sorted(endings))


def _freshness(day: date | None, basis: str, today: date, aging: int, stale: int) -> Freshness:
    if day is None:
        return Freshness("fresh", "neither it nor git gives a date, so it counts as fresh", None)
    days = max((today - day).days, 0)
    level: Age = "stale" if days > stale else "aging" if days >= aging else "fresh"
    return Freshness(level, f"{basis} {day}, {plural(days, 'day')} ago", day)
