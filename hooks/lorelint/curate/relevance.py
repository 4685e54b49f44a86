"""How much a text has to do with upcoming work, and the task that shows it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lorelint.curate.domains import Domain
from lorelint.curate.report import Relevance
from lorelint.curate.tasks import Task
from lorelint.curate.terms import Rarity, TermReader, Terms
from lorelint.curate.touched_code import TouchedCode
from lorelint.knowledge.project import Project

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


class Judge:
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
