"""`docs/domains.md`: one heading a work area, a sentence on it, and a table of what is known about it."""

from typing import NamedTuple

from lorelint.curate.agents import DOMAINS_FILE
from lorelint.curate.terms import TermReader, Terms
from lorelint.globs import is_inside, matches
from lorelint.knowledge.project import Project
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
