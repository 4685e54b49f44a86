"""Every agent's entries, and which of them belong together."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorelint.curate.agents import Learner
from lorelint.curate.report import Pattern
from lorelint.curate.terms import TermReader, Terms
from lorelint.diagnostic import Place
from lorelint.knowledge import provenance
from lorelint.knowledge.capped_sections import CORE, capped_section_name, capped_sections
from lorelint.knowledge.entries import Block, entries_in, is_plain_title
from lorelint.knowledge.passages import Passage, passage_of
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.markdown.outline import Section
from lorelint.text import one_line
from lorelint.wording.claims import Claim
from lorelint.wording.postings import Postings
from lorelint.wording.similarity import conflicts, covers, resembles
from lorelint.wording.words import words

_RELATED_COSINE = 0.3
_SAME_PATTERN = 0.75
_MOST_RELATED = 3
# A term that more entries than this hold relates none of them.
_TOO_COMMON = 60
_CLUSTER_ENTRIES = 3
_DETAILS = re.compile(r"\n[ \t]*(?:\n|[-*+] |\d+[.)] |```|~~~).*", re.DOTALL)
# A heading made of these alone, such as "Codebase Patterns", says nothing about the entries below it.
_FILING_WORDS = """
agent and codebase common conventions cross detail details general gotchas key known learned learnings lessons
misc miscellaneous notes other patterns pitfalls preferences tips
"""


def subject_of(document: Document, section: Section) -> str:
    """Its heading as written, unless that is the file's title or only files the entries away."""
    title = section.title.lower()
    if is_plain_title(document, section) or capped_section_name(title):
        return ""
    if re.match(r"archived?\b(?: \d|:|$| learnings:)", title):
        return ""
    if set(words(title)) <= set(_FILING_WORDS.split()):
        return ""
    heading = section.blocks[0]
    written = document.text[heading.start : heading.end].strip()
    return one_line(re.sub(r"^#+ | #+$|\n *[=-]+$", "", written))


class Lesson:
    """An entry of one agent's learnings or archive."""

    def __init__(self, agent: Learner, document: Document, block: Block, subject: str, reader: TermReader):
        self.agent = agent
        self.document = document
        self.place = Place(document.path, block.line)
        self.is_archived = document.path != agent.learnings
        under = provenance.stood_under(block.text) if self.is_archived else ""
        self.block = block._replace(under=under) if under else block
        self.statement = block.statement
        # The headings above it that may carry part of the lesson. It is never parted from them.
        self.subject = subject
        self._reader = reader
        self.own_terms = reader.terms(self.statement)
        self.keys = {*self.own_terms.words, *self.own_terms.symbols, *self.own_terms.files}

    @cached_property
    def terms(self) -> Terms:
        return self._reader.terms(f"{self.statement}; {self.subject}") if self.subject else self.own_terms

    @cached_property
    def is_borrowed(self) -> bool:
        return bool(provenance.sources(self.block.content) - {self.agent.name})

    @cached_property
    def is_in_core(self) -> bool:
        sections = capped_sections(self.document)
        return any(name == CORE and self.block.line in section.lines for name, section in sections)

    @property
    def opens_subject(self) -> bool:
        """The entries that follow it under its heading tend to lean on it."""
        return bool(self.subject) and any(self.block.line == s.lines.start for s in self.document.sections)

    @cached_property
    def passage(self) -> Passage:
        return passage_of(self.place.path, self.block)

    @property
    def claim(self) -> Claim:
        return self.passage.claim

    @cached_property
    def title(self) -> str:
        """Its first clause."""
        text = one_line(_DETAILS.sub("", self.statement[:400]).replace("**", ""))
        clause = re.match(r"(?:`[^`]*`|[^`]){12,}?(?= [—–-]+ |[.;:] |\.?$)", text)
        title = shortened(clause[0] if clause else text, 70)
        return f"{title}`" if title.count("`") % 2 else title


def read_lessons(project: Project, agents: list[Learner], reader: TermReader) -> Iterator[Lesson]:
    for agent in agents:
        for document in project.documents([agent.learnings, agent.archive]):
            subjects = subjects_by_line(document)
            for block in entries_in(document):
                yield Lesson(agent, document, block, subjects.get(block.line, ""), reader)


def subjects_by_line(document: Document) -> dict[int, str]:
    subjects: dict[int, str] = {}
    trails: dict[Section | None, list[str]] = defaultdict(list)
    for section in document.sections:
        trails[section] = [*trails[section.parent], subject_of(document, section)]
        lines = (section.heading_line, *section.own_lines)
        subjects.update(dict.fromkeys(lines, " / ".join(filter(None, trails[section]))))
    return subjects


class LessonIndex:
    """How rare a term is among the repo's entries, and which entries are alike."""

    def __init__(self, lessons: list[Lesson], share: float) -> None:
        self._share = share
        self._by_statement: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in lessons:
            self._by_statement[lesson.statement].append(lesson)
        # Each statement counts once wherever it is, so that moving or copying an entry changes no score.
        self._postings = Postings((same, same[0].keys) for same in self._by_statement.values())
        self.rarest_first = self._postings.rarest_first
        self._rarity = cache(self._postings.rarity)
        self._alike = cache(self._alike_of)

    def is_rare(self, key: str) -> bool:
        return self._postings.count(key) <= max(4, len(self._postings) // 20)

    def related(self, lesson: Lesson) -> tuple[tuple[str, Place], ...]:
        return tuple((each.title, each.place) for each in self._alike(lesson)[:_MOST_RELATED])

    def patterns(self, lessons: Iterable[Lesson]) -> list[Pattern]:
        """Those of them that another agent has learned too."""
        groups = ((each, [one for one in self._alike(each) if self.agree(each, one)]) for each in lessons)
        return _disjoint(pattern_of(lesson.title, [lesson, *same]) for lesson, same in groups)

    def clusters(self, lessons: Iterable[Lesson]) -> list[Pattern]:
        """Three or more related entries of two or more agents that share a symbol, which names them."""
        found = (
            pattern_of(name, (each for each in (lesson, *self._alike(lesson)) if key in each.keys))
            for lesson in lessons
            for key, name in sorted(lesson.own_terms.symbols.items())
        )
        return _disjoint(each for each in found if each and len(each.places) >= _CLUSTER_ENTRIES)

    def agree(self, lesson: Lesson, other: Lesson) -> bool:
        one, two = lesson.claim, other.claim
        if covers(one, two, self._share) or covers(two, one, self._share):
            return True
        return resembles(one, two, _SAME_PATTERN) and not conflicts(one, two)

    def _alike_of(self, lesson: Lesson) -> list[Lesson]:
        """Closest first, by the cosine of their terms, weighted by rarity. Archived ones are left out."""
        telling = {key for key in lesson.keys if self._postings.count(key) <= _TOO_COMMON}
        cosines = {}
        for same, _ in self._postings.sharing(telling, min(2, len(lesson.keys))):
            keys = same[0].keys
            cosine = self._length(telling & keys) ** 2 / (self._length(lesson.keys) * self._length(keys))
            if cosine >= _RELATED_COSINE:
                cosines.update({each: cosine for each in same if each is not lesson and not each.is_archived})
        return sorted(cosines, key=lambda each: (-round(cosines[each], 6), each.place))

    def _length(self, keys: set[str]) -> float:
        return math.hypot(*map(self._rarity, sorted(keys)))


def pattern_of(title: str, lessons: Iterable[Lesson]) -> Pattern | None:
    """If two or more agents learned it by themselves."""
    own = {each for each in lessons if not each.is_borrowed}
    agents = tuple(sorted({each.agent.name for each in own}))
    return Pattern(title, agents, tuple(sorted(each.place for each in own))) if len(agents) > 1 else None


def _disjoint(patterns: Iterable[Pattern | None]) -> list[Pattern]:
    kept: list[Pattern] = []
    for pattern in filter(None, patterns):
        if all(set(pattern.places).isdisjoint(each.places) for each in kept):
            kept.append(pattern)
    return kept
