"""The docs under review, the code that they are held against and, on a pull request, the change."""

from collections.abc import Sequence
from functools import cached_property

from lorelint.engine.run import Run
from lorelint.errors import UsageError
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside
from lorelint.knowledge.privacy import is_named_like_secret, is_private
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import loads_unasked
from lorelint.knowledge.reader import is_markdown
from lorelint.markdown.document import Document
from lorelint.verify.briefing import Briefing
from lorelint.verify.change import CodeChange
from lorelint.verify.codebase import Codebase
from lorelint.verify.lookups import Lookups
from lorelint.verify.sections import DocSection, sections_of


class Review:
    def __init__(self, run: Run, include_ignored: bool = False) -> None:
        """`run.paths` are the files and folders that the user named."""
        self.run = run
        is_on_disk = isinstance(run.project.snapshot, WorkTree)
        self.disk = run.project if is_on_disk else Project.on_disk(WorkTree(run.project.repo))
        self.codebase = Codebase(run.project)
        self.change = CodeChange(run.parents[0], self.codebase) if run.parents else None
        self.briefing = Briefing(self.codebase)
        self.lookups = Lookups(self.codebase, self.change)
        self._include_ignored = include_ignored
        self._facts: dict[DocSection, list[str]] = {}

    @cached_property
    def sections(self) -> list[DocSection]:
        """What is always loaded comes first, then what loads with some files, then the rest."""
        sections = [section for document in self._documents for section in sections_of(document)]
        return list(map(self.change.with_new_lines, sections)) if self.change else sections

    @cached_property
    def private(self) -> list[str]:
        """The ignored and untracked docs that are left out."""
        return (
            []
            if self._include_ignored
            else [path for path in self._private_docs if path not in self.run.paths]
        )

    @property
    def unread(self) -> dict[str, str]:
        """Docs that could not be read, and why."""
        reasons = {path: project.reader.unreadable.get(path) for path, project in self._homes.items()}
        return {path: reason for path, reason in reasons.items() if reason}

    def bytes_of(self, doc: str) -> bytes:
        return self._homes[doc].snapshot.read(doc)

    def facts(self, section: DocSection) -> list[str]:
        """For a change, only about what it wrote into the section, or took out of the code."""
        if section not in self._facts:
            if self.change:
                written = "\n".join(section.document.lines[line - 1] for line in sorted(section.new_lines))
                facts = self.briefing.facts(section.path, written)
                facts += self.briefing.facts(section.path, section.text, self.change.took_away)
            else:
                facts = self.briefing.facts(section.path, section.text)
            self._facts[section] = facts
        return self._facts[section]

    @cached_property
    def _documents(self) -> list[Document]:
        def urgency(path: str) -> tuple[bool, bool, int, str]:
            doc = self._homes[path].living_docs.get(path)
            return not (doc and doc.is_always_loaded), not (doc and loads_unasked(doc)), path.count("/"), path

        documents = (self._homes[path].document(path) for path in sorted(self._homes, key=urgency))
        return list(filter(None, documents))

    @cached_property
    def _homes(self) -> dict[str, Project]:
        """Each doc, and where to read it. A private doc is in no commit, so it comes from the disk."""
        project = self.run.project
        homes = dict.fromkeys(self._private_docs, self.disk)
        homes |= dict.fromkeys(self._docs_in(project), project)
        for named in self.run.paths:
            if not any(is_inside(path, named) for path in homes):
                raise UsageError(f"{named or '.'} {self._why_no_doc(named)}")
        return {path: home for path, home in homes.items() if path not in self.private}

    def _docs_in(self, project: Project) -> list[str]:
        """The living docs among the named paths. A Markdown file that is named itself counts as one."""
        named = [path for path in self.run.paths if is_markdown(path) and project.snapshot.is_file(path)]
        return [
            path
            for path in dict.fromkeys([*filter(self.run.selects, project.living_docs), *named])
            if path not in project.layout.source_docs
            and not (project.config.excludes(path) or is_named_like_secret(path))
        ]

    @cached_property
    def _private_docs(self) -> list[str]:
        snapshot = self.disk.snapshot
        # Most checkouts have none, and telling which docs are living means parsing them.
        if not any(is_private(snapshot, path) for path in (*self.disk.loaded_paths, *self.run.paths)):
            return []
        return [path for path in self._docs_in(self.disk) if is_private(snapshot, path)]

    def _why_no_doc(self, path: str) -> str:
        if path in self.disk.layout.source_docs:
            return "is a source doc, which records its day and need not be true now"
        if self.disk.config.excludes(path):
            return "is under `exclude` in the configuration"
        return "holds no living doc; name a Markdown file to verify it all the same"


def packed(sections: Sequence[DocSection], tokens: int) -> list[list[DocSection]]:
    """In order, in groups of about `tokens`. A larger section is a group by itself."""
    groups: list[list[DocSection]] = []
    room = 0
    for section in sections:
        if section.tokens > room:
            groups.append([])
            room = tokens
        groups[-1].append(section)
        room -= section.tokens
    return groups
