"""Scores the entries of one agent, and those that it might take in."""

import re
from collections.abc import Collection, Iterable
from datetime import date
from functools import cache, cached_property

from lorelint.curate.agents import Agent, Member
from lorelint.curate.context import Context
from lorelint.curate.lessons import Lesson
from lorelint.curate.report import Age, Applicability, Freshness, Item, Relevance
from lorelint.curate.terms import Terms
from lorelint.diagnostic import Place
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, capped_sections
from lorelint.knowledge.dates import date_problem, parse_date
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex, RuleSieve
from lorelint.knowledge.passages import passages_of
from lorelint.markdown.document import Document
from lorelint.refs.judging import RuleSet
from lorelint.text import plural

_SHALLOW = (
    "The clone is shallow, so what only history could date counts as fresh. Run `git fetch --unshallow`."
)


def entry_ages(context: Context, lessons: Iterable[Lesson], notes: list[str]) -> dict[Lesson, Freshness]:
    """By its provenance, else by the day on which its newest line was first committed."""
    limits = context.project.config.curate
    stated = {lesson: provenance.stated_date(lesson.block.text) for lesson in lessons}
    committed = _line_days(context, [lesson for lesson, day in stated.items() if not day], notes)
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
        ages[lesson] = _freshness(*dated, context.today, limits.entry_aging_days, limits.entry_stale_days)
    return ages


def rule_ages(context: Context, documents: list[Document], notes: list[str]) -> dict[str, Freshness]:
    """By the later of its `freshness` key and its last commit."""
    from lorelint.git.history import last_change_days

    limits, repo = context.project.config.curate, context.project.repo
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
        ages[document.path] = _freshness(
            *dated, context.today, limits.rule_aging_days, limits.rule_stale_days
        )
    return ages


def _line_days(context: Context, undated: list[Lesson], notes: list[str]) -> dict[str, date]:
    tracked = [each.agent for each in undated if context.project.snapshot.is_tracked(each.place.path)]
    if not tracked:
        return {}
    from lorelint.git.history import first_written_days

    notes += [_SHALLOW] * context.project.repo.is_shallow
    # By agent and file name only, so that history is followed across a move of the memory folder.
    endings = {
        "/".join(path.split("/")[-2:]) for agent in tracked for path in (agent.learnings, agent.archive)
    }
    return first_written_days(context.project.repo, sorted(endings))


def _freshness(day: date | None, basis: str, today: date, aging: int, stale: int) -> Freshness:
    if day is None:
        return Freshness("fresh", "neither it nor git gives a date, so it counts as fresh", None)
    days = max((today - day).days, 0)
    level: Age = "stale" if days > stale else "aging" if days >= aging else "fresh"
    return Freshness(level, f"{basis} {day}, {plural(days, 'day')} ago", day)


def repo_paths(context: Context, terms: Terms) -> list[str]:
    snapshot = context.project.snapshot
    return sorted(
        path for path in terms.files | terms.folders if path in snapshot.entries or path in snapshot.folders
    )


def scope_of_entry(
    context: Context, terms: Terms, member: Member, other_agents: tuple[str, ...]
) -> Applicability:
    paths = repo_paths(context, terms)
    role = context.reader.terms(member.role).words
    if paths and not other_agents and all(map(member.owns_path, paths)):
        return Applicability("agent", f"names only what {member.name} owns, such as `{paths[0]}`")
    if paths:
        shown = next((path for path in paths if not member.owns_path(path)), paths[0])
        return Applicability("project", f"names `{shown}` of this repo")
    if not other_agents and (shared := sorted(role.keys() & terms.words.keys())):
        return Applicability("agent", f"is about `{role[shared[0]]}`, which is in {member.name}'s role")
    if names := sorted([*terms.files, *terms.symbols.values()]):
        return Applicability("project", f"is tied to code: it names `{names[0]}`")
    return Applicability("global", "names no file or symbol")


class RulesInForce:
    """A rule is parsed only if it has an entry's words, and its scope is read only if it says the same."""

    def __init__(self, context: Context, agent: Agent) -> None:
        self._context = context
        self._agent = agent
        self._sieve = RuleSieve(context.project)
        self._index = cache(self._index_of)
        self.covering = cache(self._covering)

    def deny(self, lesson: Lesson) -> bool:
        paths = self._sieve.may_match(lesson.claim)
        return any(each for path in paths for each in self._index(path).opposing(lesson.claim))

    def _covering(self, lesson: Lesson) -> Place | None:
        """A scoped rule counts if its globs hold the files that the entry names, or else all the agent's."""
        context, learnings = self._context, LivingDoc(self._agent.learnings, "learnings", ())
        paths = [] if is_exempt(lesson) else self._sieve.may_cover(lesson.claim)
        for passage in (each for path in paths for each in self._index(path).covering(lesson.claim)):
            named = repo_paths(context, lesson.terms)
            files = [f"{path}/**" if path in lesson.terms.folders else path for path in named]
            rule = context.project.living_docs.get(passage.path)
            if rule and context.reach.is_loaded_with(rule, learnings, files or self._agent.member.owns):
                return Place(passage.path, passage.line)
        return None

    def _index_of(self, path: str) -> PassageIndex:
        passages = passages_of(self._context.project, LivingDoc(path, "rule", ()))
        return PassageIndex((each for each in passages if not each.is_label), self._context.share)


def is_exempt(lesson: Lesson) -> bool:
    """Its author has told the duplicates check that the repeat is meant."""
    return re.search(r"lorelint-ignore\b[^>]{0,500}duplicates(?!/conflict)", lesson.block.text) is not None


# The strength of an entry that would be low in any other section.
ONLY_AS_CORE = -1
Items = dict[Lesson, Item]
_UNJUDGED = Relevance("medium", "there is no upcoming work to judge it by")


class Scorer:
    def __init__(self, context: Context, agent: Agent) -> None:
        self._context = context
        self._agent = agent
        self.notes: list[str] = []
        self.rules = RulesInForce(context, agent)
        self.dead: dict[Lesson, list[str]] = {}
        self._ages: dict[Lesson, Freshness] = {}
        self.own = [each for each in context.lessons if each.agent == agent and not each.is_archived]

    def look_up(self, lessons: Collection[Lesson]) -> None:
        """Asks git about all of them at once. It comes before `item` and `dead`."""
        self._ages |= entry_ages(self._context, lessons, self.notes)
        by_line = {(each.place.path, line): each for each in lessons for line in each.block.lines}
        rules = RuleSet(self._context.project)
        mentions = rules.mentions_in({path for path, _ in by_line})
        findings = rules.judge([each for each in mentions if (each.doc, each.line) in by_line])
        self.notes += findings.notes
        for stale in findings.stale:
            if stale.is_dead:
                self.dead.setdefault(by_line[stale.doc, stale.line], []).append(stale.message)

    def item(self, lesson: Lesson, relevance: Relevance) -> Item:
        """As KEEP, for the caller to decide otherwise."""
        pattern = self._context.similar.pattern(lesson)
        others = tuple(name for name in (pattern.agents if pattern else ()) if name != lesson.agent.name)
        is_foreign = lesson.agent != self._agent
        users = (*others, self._agent.name) if is_foreign else others
        scope = scope_of_entry(self._context, lesson.terms, lesson.agent.member, users)
        item = Item(
            "KEEP", lesson.title, lesson.block.content, lesson.place, relevance, self.age(lesson), scope
        )
        return item._replace(
            related=self._context.similar.related(lesson),
            dead=tuple(self.dead.get(lesson, ())),
            from_agent=lesson.agent.name if is_foreign else None,
            also_learned_by=others,
        )

    def age(self, lesson: Lesson) -> Freshness:
        return self._ages[lesson]

    def relevance(self, lesson: Lesson) -> Relevance:
        if rule := self.rules.covering(lesson):
            return Relevance("passive", f"covered by rule: {rule.path}:{rule.line}", covered_by=rule)
        relevance = self._context.judge.relevance(lesson.terms) if self.has_signal else _UNJUDGED
        return (self._as_fundamental(lesson) or relevance) if relevance.level == "low" else relevance

    def _as_fundamental(self, lesson: Lesson) -> Relevance | None:
        """Epics and commits only sketch the work, so they leave Core standing while the agent has any."""
        document = self._context.project.document(lesson.place.path)
        sections = capped_sections(document) if document else []
        if any(name == CORE and lesson.block.line in section.lines for name, section in sections):
            for topic in self._context.topics:
                owned = sorted(filter(self._agent.member.owns_path, topic.terms.files))
                if owned and topic.task.source != "tasks":
                    file = f"`{owned[0]}`, a file of {topic.task.label}"
                    return Relevance(
                        "medium", f"is in Core, and {self._agent.name} owns {file}", ONLY_AS_CORE
                    )
        return None

    @cached_property
    def has_signal(self) -> bool:
        """Commits that have nothing to do with this agent say nothing of what it will do next."""
        context = self._context
        if context.work.sources != ["commits"]:
            return bool(context.work.tasks)
        if any(self._agent.member.owns_path(path) for task in context.work.tasks for path in task.changed):
            return True
        known = (each for each in context.lessons if each.agent == self._agent)
        return any(context.judge.relevance(each.terms).level != "low" for each in known)
