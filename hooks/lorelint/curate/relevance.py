"""How much a text has to do with upcoming work, and the task that shows it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lorelint.curate.agents import DOMAINS_FILE
from lorelint.curate.lessons import LessonIndex
from lorelint.curate.report import Relevance, WorkGap
from lorelint.curate.terms import TermReader, Terms
from lorelint.curate.work import Task
from lorelint.globs import is_inside, matches
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import Reader, is_markdown
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.markdown.outline import Section

# The strength of each kind of evidence. More shared words and more tasks add less than 10.
NAMED, IN_FILE, SAME_AREA, SAME_DOMAIN, WORDS, ONE_WORD = 50, 40, 30, 20, 10, 0
_UNRELATED = Relevance("low", "shares no file, symbol, command, area or rare word with upcoming work")
_MOST_SYMBOLS = 10
_MOST_FILES = 200
_FEWEST_WORDS, _ENOUGH_WORDS = 4, 12
_MAX_CHARACTERS = 100_000
_GENERATED = re.compile(r"[.-]lock\b|\.(?:min\.js|map|svg|snap|jsonl)$")
# Nearly everything is in these, so being in one is no link.
_ROOT_FOLDERS = ("src", "lib", "app", "source", "packages", "pkg")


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
    cells = (row[-1] for row in rows if row[0].lower().startswith("rule"))
    rules = tuple(path.strip() for paths in cells for path in paths.split(","))
    terms = reader.terms(" ".join([section.title, *(node.text for node in sentences)]))
    title_words = frozenset(reader.terms(section.title).words)
    return Domain(section.title, section.heading_line, title_words, terms, patterns, rules)


def _pattern(written: str) -> str:
    """`skills/<name>/SKILL.md` is a glob."""
    parts = ("**" if part.startswith("<") and part.endswith(">") else part for part in written.split("/"))
    return "/".join(parts).removeprefix("~/").strip("/")


class Topic(NamedTuple):
    task: Task
    terms: Terms
    title_words: frozenset[str]

    def gap(self, domains: list[Domain]) -> WorkGap:
        """For when nothing covers it. It is named after its domain, or else its folder."""
        names = [domain.name for domain in domains if domain.holds(self.terms)]
        names += [f"{area}/" for area in sorted(self.terms.areas)]
        files = sorted(self.terms.files)
        what = f"touches {listed(files)}" if files else "is upcoming work"
        return WorkGap(names[0] if names else shortened(self.task.title), f"{self.task.label} {what}")


def topic_of(task: Task, reader: TermReader) -> Topic:
    # The type that opens a conventional commit is no word of its subject.
    title = re.sub(r"^\w+(?=(?:\(.*\))?!?: )", "", task.title) if task.source == "commits" else task.title
    terms = reader.terms(task._replace(title=title).text, task.changed)
    return Topic(task, terms, frozenset(reader.terms(title).words))


class WorkMatcher:
    """Goes by shared wording, which can show that a text matters but not that it does not."""

    def __init__(self, project: Project, topics: list[Topic], index: LessonIndex, domains: list[Domain]):
        self._project = project
        self._topics = topics
        self._index = index
        self._domains = domains

    def relevance(self, terms: Terms) -> Relevance:
        found = [link for topic in self._topics if (link := self.link(terms, topic))]
        if all(link.strength < IN_FILE for link in found):
            found += [*self._by_symbol_in_code(terms), *self._by_domain(terms)]
        if not found:
            return self._by_words_in_code(terms) or _UNRELATED
        best = max(found, key=lambda each: each.strength)
        return best._replace(strength=best.strength + min(len(found), 10) / 10)

    def link(self, terms: Terms, topic: Topic) -> Relevance | None:
        theirs = topic.terms
        spelled = _spelled_out(terms, theirs) | _spelled_out(theirs, terms) if topic.task.is_chosen else {}
        if not spelled and terms.keys.isdisjoint(theirs.keys):
            return None
        label = topic.task.label
        if named := self._shared_names(terms, theirs) or spelled:
            return Relevance("high", f"shares {listed(named.values())} with {label}", NAMED)
        shared = self._index.rarest_first(terms.words.keys() & theirs.words.keys())
        words, weight = listed(terms.words[key] for key in shared), min(len(shared), 8)
        if areas := sorted((terms.areas & theirs.areas).difference(_ROOT_FOLDERS)):
            return Relevance("medium", f"is about `{areas[0]}/`, as is {label}", SAME_AREA + weight)
        if not shared:
            return None
        # Chosen tasks are few. Epics and commits hold so many words that one of them must be rare.
        is_rare, is_in_title = self._index.is_rare(shared[0]), not topic.title_words.isdisjoint(shared)
        if len(shared) > 1 and (topic.task.is_chosen or is_rare):
            return Relevance("medium", f"shares the words {words} with {label}", WORDS + weight)
        if (is_rare and is_in_title) or (topic.task.is_chosen and (is_rare or is_in_title)):
            return Relevance("medium", f"shares the word {words} with {label}", ONE_WORD + weight)
        return None

    def _shared_names(self, terms: Terms, theirs: Terms) -> dict[str, str]:
        endings = self._unknown(theirs)
        names = {
            path: path
            for path in sorted(terms.files)
            if path in theirs.files or any(_end_alike(path, other) for other in endings)
        }
        symbols = self._index.rarest_first(terms.symbols.keys() & theirs.symbols.keys())
        stems = {posixpath.basename(path).partition(".")[0] for path in names}
        names |= {key: terms.symbols[key] for key in symbols if terms.symbols[key] not in stems}
        return names | {command: command for command in sorted(terms.commands & theirs.commands)}

    def _unknown(self, terms: Terms) -> list[str]:
        return [path for path in terms.files if path not in self._project.snapshot.entries]

    def _by_symbol_in_code(self, terms: Terms) -> Iterator[Relevance]:
        for key in filter(self._index.is_rare, self._index.rarest_first(terms.symbols)[:_MOST_SYMBOLS]):
            name = terms.symbols[key]
            for path, task, text in self._touched_code:
                if name in text and re.search(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})", text):
                    reason = f"names `{name}`, which is in `{path}`, a file of {task.label}"
                    yield Relevance("medium", reason, IN_FILE)
                    break

    def _by_words_in_code(self, terms: Terms) -> Relevance | None:
        enough = min(max(_FEWEST_WORDS, 0.6 * len(terms.words)), _ENOUGH_WORDS)
        for path, task, text in self._touched_code:
            lower_case = text.lower()
            if sum(1 for key in terms.words if key in lower_case) >= enough:
                return Relevance("medium", f"has most of its words in `{path}`, a file of {task.label}")
        return None

    def _by_domain(self, terms: Terms) -> Iterator[Relevance]:
        for domain in (each for each in self._domains if each.holds(terms)):
            if topic := next((each for each in self._topics if domain.holds(each.terms)), None):
                reason = f"is in the domain {domain.label}, as is {topic.task.label}"
                yield Relevance("medium", reason, SAME_DOMAIN)

    @cached_property
    def _touched_code(self) -> list[tuple[str, Task, str]]:
        """Each file of the work, the first task that touches it, and its text."""
        tasks: dict[str, Task] = {}
        for topic in self._topics:
            tasks.update((path, topic.task) for path in sorted(topic.terms.files) if path not in tasks)
        code = [path for path in tasks if not is_markdown(path) and not _GENERATED.search(path)][:_MOST_FILES]
        # A reader of its own: an image among these files is not knowledge that could not be read.
        reader = Reader(self._project.snapshot)
        return [(path, tasks[path], (reader.text(path) or "")[:_MAX_CHARACTERS]) for path in code]


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in list(names)[:3])


def _spelled_out(named: Terms, other: Terms) -> dict[str, str]:
    return {key: name for key, name in named.symbols.items() if key in other.spelled_out}


def _end_alike(path: str, other: str) -> bool:
    return f"/{other}".endswith(f"/{path}") or path.endswith(f"/{other}")
