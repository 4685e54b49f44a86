"""The areas of upcoming work: domains, folders and given tasks. A gap is an area that nothing covers."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from lorelint.curate.agents import Member
from lorelint.curate.context import Context
from lorelint.curate.lessons import Lesson
from lorelint.curate.relevance import ROOT_FOLDERS, WORDS, Domain, Topic
from lorelint.curate.report import Relevance
from lorelint.curate.terms import Terms
from lorelint.globs import is_inside
from lorelint.knowledge.layout import is_left_out

# One commit or one line of an epic does not make a folder an area of work.
_MIN_MENTIONS = 2
_FOLDER_DEPTH = 3


class Area(NamedTuple):
    name: str
    # The tasks in it, each with only those of its terms that belong here.
    topics: list[Topic]
    files: list[str]
    folder: str = ""
    domain: Domain | None = None

    @property
    def evidence(self) -> str:
        more = f" and {len(self.topics) - 1} more" if len(self.topics) > 1 else ""
        files = ", ".join(f"`{path}`" for path in self.files[:3]) + ", …" * (len(self.files) > 3)
        verb = "touch" if more else "touches"
        return f"{self.topics[0].task.label}{more} " + (f"{verb} {files}" if files else "is upcoming work")

    def near(self, lessons: list[Lesson]) -> list[Lesson]:
        """Those for which `link` is worth asking."""
        keys = frozenset[str]().union(*(topic.terms.keys for topic in self.topics))
        inside = f"{self.folder}/"
        return [
            each
            for each in lessons
            if self.domain
            or not keys.isdisjoint(each.terms.keys)
            or any(f"{area}/".startswith(inside) for area in each.terms.areas)
        ]

    def link(self, context: Context, terms: Terms) -> Relevance | None:
        """The strongest link between a text and this area."""
        near = [topic for topic in self.topics if not terms.keys.isdisjoint(topic.terms.keys)]
        links = ((topic, context.judge.link(terms, topic)) for topic in near)
        # Among the many tasks of epics and commits, some one word is always shared.
        found = [
            link for topic, link in links if link and (link.strength >= WORDS or topic.task.source == "tasks")
        ]
        if self.folder and any(is_inside(each, self.folder) for each in terms.areas):
            found.append(Relevance("medium", f"is about `{self.folder}/`", WORDS))
        if self.domain and self.domain.holds(terms):
            found.append(Relevance("medium", f"is in the domain {self.domain.label}", WORDS))
        return max(found, key=lambda each: each.strength, default=None)


def areas_of(context: Context, member: Member | None) -> list[Area]:
    """Busiest first. Of epics and commits, only what `member` owns, if the team says what that is."""
    by_folder: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    by_domain: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    areas = []
    for number, topic in enumerate(context.topics):
        paths = [path for path in _paths(context, topic) if _concerns(member, topic, path)]
        for path in paths:
            domain = next((each for each in context.domains if each.holds_file(path)), None)
            (by_domain[domain.name] if domain else by_folder[_folder(topic, path)])[number].append(path)
        if not paths and topic.task.source == "tasks" and (topic.terms.words or topic.terms.symbols):
            if domain := next((each for each in context.domains if each.holds(topic.terms)), None):
                by_domain[domain.name][number] = []
            else:
                areas.append(Area(topic.task.title[:80], [topic], []))
    areas += [_area(context, f"{name}/", paths)._replace(folder=name) for name, paths in by_folder.items()]
    areas += [
        _area(context, each.name, by_domain[each.name])._replace(domain=each) for each in context.domains
    ]
    busy = (area for area in areas if len(area.topics) >= _MIN_MENTIONS or _is_given(area))
    return sorted(busy, key=lambda area: (not _is_given(area), -len(area.topics)))


def _is_work(context: Context, topic: Topic, path: str) -> bool:
    """Upkeep of what agents are told is no area that they need to be told about."""
    upkeep = (".claude/", ".cursor/", f"{context.team.memory_folder}/")
    is_upkeep = path.startswith(upkeep) or path.endswith(".gitkeep") or _folder(topic, path) in ROOT_FOLDERS
    return not is_left_out(path, context.project.config) and (topic.task.source == "tasks" or not is_upkeep)


def _paths(context: Context, topic: Topic) -> list[str]:
    """Only a given task is trusted to name a file that does not exist yet."""
    snapshot = context.project.snapshot
    files = (path for path in topic.terms.files if "/" in path and ".." not in path)
    named = (path for path in files if topic.task.source == "tasks" or path in snapshot.entries)
    paths = sorted([*named, *(folder for folder in topic.terms.folders if "/" in folder)])
    return [path for path in paths if _is_work(context, topic, path)]


def _concerns(member: Member | None, topic: Topic, path: str) -> bool:
    return topic.task.source == "tasks" or not member or not member.owns or member.owns_path(path)


def _folder(topic: Topic, path: str) -> str:
    folder = path if path in topic.terms.folders else posixpath.dirname(path)
    # In Java's deep trees the first folders are the same for every file.
    return folder if "/main/" in folder else "/".join(folder.split("/")[:_FOLDER_DEPTH])


def _area(context: Context, name: str, paths: dict[int, list[str]]) -> Area:
    topics = []
    for number, own in paths.items():
        topic = context.topics[number]
        if own and len(own) < len(_paths(context, topic)):
            files = [path for path in own if path in topic.terms.files]
            named = context.reader.terms("", files)
            terms = Terms(files, topic.terms.folders.intersection(own), named.symbols, words=named.words)
            topic = Topic(topic.task, terms, frozenset())
        topics.append(topic)
    return Area(name, topics, sorted({path for own in paths.values() for path in own}))


def _is_given(area: Area) -> bool:
    return any(topic.task.source == "tasks" for topic in area.topics)
