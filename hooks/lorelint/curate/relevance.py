"""How much a text has to do with upcoming work, and the task that shows it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from lorelint.curate.agents import DOMAINS_FILE
from lorelint.curate.report import Relevance
from lorelint.curate.terms import Rarity, TermReader, Terms
from lorelint.curate.work import Task
from lorelint.git.snapshot import Snapshot
from lorelint.globs import is_inside, matches
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.markdown.document import Document
from lorelint.markdown.outline import Section


class Domain(NamedTuple):
    name: str
    line: int
    title_words: frozenset[str]
    # Of its name and its sentence.
    terms: Terms
    patterns: tuple[str, ...]
    rules: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"“{self.name}” ({DOMAINS_FILE}:{self.line})"

    def holds_file(self, path: str) -> bool:
        return matches(path, self.patterns) or any(is_inside(path, each) for each in self.patterns)

    def holds(self, terms: Terms) -> bool:
        """Whether a text names one of its files, its whole name, or two words of its description."""
        is_named = bool(self.title_words) and self.title_words <= terms.words.keys()
        is_described = len(self.terms.words.keys() & terms.words.keys()) >= 2
        return is_named or is_described or any(map(self.holds_file, terms.files | terms.folders))


def read_domains(project: Project, reader: TermReader) -> list[Domain]:
    document = project.document(DOMAINS_FILE)
    if document is None:
        return []
    level = 3 if any(section.level == 3 for section in document.sections) else 2
    return [_domain(document, section, reader) for section in document.sections if section.level == level]


def _domain(document: Document, section: Section, reader: TermReader) -> Domain:
    nodes = [node for node in document.nodes if document.line_at(node.start) in section.lines]
    sentences = [node for node in nodes if node.kind == "Paragraph"]
    code = [leaf.value for node in sentences for leaf in node.walk() if leaf.kind == "Code"]
    patterns = tuple(_pattern(each) for each in code if "/" in each or "." in each)
    rows = [[cell.text.strip() for cell in node.children] for node in nodes if node.kind == "TableRow"]
    listed = (row[-1] for row in rows if row[0].lower().startswith("rule"))
    rules = tuple(path.strip() for paths in listed for path in paths.split(","))
    terms = reader.terms(" ".join([section.title, *(node.text for node in sentences)]))
    title_words = frozenset(reader.terms(section.title).words)
    return Domain(section.title, section.heading_line, title_words, terms, patterns, rules)


def _pattern(written: str) -> str:
    """`skills/<name>/SKILL.md` is a glob."""
    parts = ("**" if part.startswith("<") and part.endswith(">") else part for part in written.split("/"))
    return "/".join(parts).removeprefix("~/").strip("/")


_MOST_FILES = 200
_MAX_CHARACTERS = 100_000
_MIN_WORDS = 4
_MIN_SHARE = 0.6
_ENOUGH_WORDS = 12
_GENERATED = re.compile(r"[.-]lock\b|\.(?:min\.js|map|svg|snap|jsonl)$")


class TouchedCode:
    def __init__(self, snapshot: Snapshot, tasks: Mapping[str, Task]) -> None:
        """`tasks` holds, by path, the first that touches it."""
        # A reader of its own: an image among these files is not knowledge that could not be read.
        self._reader = Reader(snapshot)
        self.tasks = tasks

    def with_symbol(self, symbol: str) -> str | None:
        whole = re.compile(rf"{re.escape(symbol)}(?!\w)(?<!\w{re.escape(symbol)})")
        return next(
            (path for path, text in self._texts.items() if symbol in text and whole.search(text)), None
        )

    def with_words(self, terms: Terms) -> Iterator[tuple[str, list[str]]]:
        """Files that hold most of the words of a text, and those words."""
        for path, text in self._lower_case.items():
            found = [key for key in terms.words if key in text]
            if len(found) >= min(max(_MIN_WORDS, _MIN_SHARE * len(terms.words)), _ENOUGH_WORDS):
                yield path, found

    @cached_property
    def _texts(self) -> dict[str, str]:
        code = [path for path in self.tasks if not is_markdown(path) and not _GENERATED.search(path)]
        return {path: (self._reader.text(path) or "")[:_MAX_CHARACTERS] for path in code[:_MOST_FILES]}

    @cached_property
    def _lower_case(self) -> dict[str, str]:
        return {path: text.lower() for path, text in self._texts.items()}


# The strength of each kind of evidence. Rare terms, further tasks and `_GIVEN` add less than 10.
NAMED, IN_FILE, SAME_AREA, SAME_DOMAIN, WORDS, ONE_WORD = 50, 40, 30, 20, 10, 0
# A task that was given counts for more than a line of an epic.
_GIVEN = 4
_MOST_SYMBOLS = 10
# Nearly everything is in these, so being in one is no link.
ROOT_FOLDERS = ("src", "lib", "app", "source", "packages", "pkg")


class Topic(NamedTuple):
    task: Task
    terms: Terms
    title_words: frozenset[str]


def topic_of(task: Task, reader: TermReader) -> Topic:
    # The type that opens a conventional commit is no word of its subject.
    title = re.sub(r"^\w+(?=(?:\(.*\))?!?: )", "", task.title) if task.source == "commits" else task.title
    terms = reader.terms(task._replace(title=title).text, task.changed)
    return Topic(task, terms, frozenset(reader.terms(title).words))


class WorkMatcher:
    def __init__(
        self, project: Project, topics: list[Topic], rarity: Rarity, domains: Iterable[Domain]
    ) -> None:
        self._project = project
        self._topics = topics
        self._rarity = rarity
        self._domains = list(domains)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for number, topic in enumerate(topics):
            for key in topic.terms.keys:
                self._by_key[key].append(number)

    def relevance(self, terms: Terms) -> Relevance:
        found = sorted(self.links(terms), key=lambda each: -each.strength)
        if not found or found[0].strength < IN_FILE:
            found = [*self._by_symbol_in_code(terms), *found, *self._in_domains(terms)]
        found = found or list(self._by_words_in_code(terms))
        if not found:
            return Relevance("low", "shares no file, symbol, command, area or rare word with upcoming work")
        best = max(found, key=lambda each: each.strength)
        return best._replace(strength=best.strength + min(len(found), 10) / 10)

    def links(self, terms: Terms) -> Iterator[Relevance]:
        """One for each task that it shares enough with."""
        numbers = sorted({number for key in terms.keys for number in self._by_key.get(key, ())})
        return filter(None, (self.link(terms, self._topics[number]) for number in numbers))

    def link(self, terms: Terms, topic: Topic) -> Relevance | None:
        found = self._link(terms, topic)
        is_given = topic.task.source == "tasks"
        return found._replace(strength=found.strength + _GIVEN) if found and is_given else found

    def _link(self, terms: Terms, topic: Topic) -> Relevance | None:
        theirs, label = topic.terms, topic.task.label
        if named := self._shared_names(terms, theirs):
            weight = self._weight(named)
            return Relevance("high", f"shares {_listed(named.values())} with {label}", NAMED + weight)
        shared = self._rarity.rarest_first(terms.words.keys() & theirs.words.keys())
        words = _listed(terms.words[key] for key in shared)
        if areas := sorted((terms.areas & theirs.areas).difference(ROOT_FOLDERS)):
            reason = f"is about `{areas[0]}/`, as is {label}"
            return Relevance("medium", reason, SAME_AREA + self._weight(shared))
        if len(shared) > 1 and (topic.task.source == "tasks" or self._rarity.is_rare(shared[0])):
            return Relevance("medium", f"shares the words {words} with {label}", WORDS + self._weight(shared))
        if shared and self._one_word_is_enough(shared, topic):
            return Relevance(
                "medium", f"shares the word {words} with {label}", ONE_WORD + self._weight(shared)
            )
        return None

    @cached_property
    def _active_domains(self) -> dict[str, tuple[Domain, list[Topic]]]:
        pairs = (
            (each, [topic for topic in self._topics if each.holds(topic.terms)]) for each in self._domains
        )
        return {domain.name: (domain, topics) for domain, topics in pairs if topics}

    def _one_word_is_enough(self, shared: list[str], topic: Topic) -> bool:
        """Given tasks are few and chosen. Epics and commits hold so many words that one must be rare."""
        if topic.task.source == "tasks":
            return not topic.title_words.isdisjoint(shared) or self._rarity.is_rare(shared[0])
        return shared[0] in topic.title_words and self._rarity.is_rare(shared[0])

    def _shared_names(self, terms: Terms, theirs: Terms) -> dict[str, str]:
        names = {path: path for path in sorted(terms.files & theirs.files)}
        for path in sorted(terms.files - theirs.files):
            if any(
                f"/{other}".endswith(f"/{path}") or path.endswith(f"/{other}")
                for other in self._unknown(theirs)
            ):
                names[path] = path
        symbols = self._rarity.rarest_first(terms.symbols.keys() & theirs.symbols.keys())
        stems = {posixpath.basename(path).partition(".")[0] for path in terms.files}
        names |= {key: terms.symbols[key] for key in symbols if not names or terms.symbols[key] not in stems}
        return names | {command: command for command in sorted(terms.commands & theirs.commands)}

    def _unknown(self, terms: Terms) -> list[str]:
        return [path for path in terms.files if path not in self._project.snapshot.entries]

    def _by_symbol_in_code(self, terms: Terms) -> Iterator[Relevance]:
        names = {**terms.symbols, **{path: path for path in self._unknown(terms)}}
        for key in filter(self._rarity.is_rare, self._rarity.rarest_first(names)[:_MOST_SYMBOLS]):
            if path := self._code.with_symbol(names[key]):
                reason = f"names `{names[key]}`, which is in {self._file_of_task(path)}"
                yield Relevance("medium", reason, IN_FILE + self._weight([key]))

    def _by_words_in_code(self, terms: Terms) -> Iterator[Relevance]:
        for path, keys in self._code.with_words(terms):
            words = _listed(terms.words[key] for key in self._rarity.rarest_first(keys))
            count = f"{len(keys)} of its {len(terms.words)} words"
            reason = f"has {count}, such as {words}, in {self._file_of_task(path)}"
            yield Relevance("medium", reason, ONE_WORD + len(keys) / len(terms.words))

    def _file_of_task(self, path: str) -> str:
        return f"`{path}`, a file of {self._code.tasks[path].label}"

    def _in_domains(self, terms: Terms) -> Iterator[Relevance]:
        for domain, topics in self._active_domains.values():
            if domain.holds(terms):
                reason = f"is in the domain {domain.label}, as is {topics[0].task.label}"
                yield Relevance("medium", reason, SAME_DOMAIN)

    @cached_property
    def _code(self) -> TouchedCode:
        tasks: dict[str, Task] = {}
        for topic in self._topics:
            tasks.update((path, topic.task) for path in sorted(topic.terms.files) if path not in tasks)
        return TouchedCode(self._project.snapshot, tasks)

    def _weight(self, keys: Iterable[str]) -> float:
        return min(sum(map(self._rarity.weight, keys)) / 4, 4)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in list(names)[:3])
