"""How near each learnings file is to its caps."""

import posixpath
from typing import NamedTuple

from lorelint.caps.settings import Caps
from lorelint.knowledge.capped_sections import CORE, TASK_RELEVANT, capped_sections
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document


class Gauge(NamedTuple):
    size: int
    cap: int

    @property
    def share(self) -> float:
        return self.size / max(self.cap, 1)

    @property
    def is_over(self) -> bool:
        return self.size > self.cap


class Learnings(NamedTuple):
    path: str
    lines: Gauge
    bytes: Gauge
    # Only the capped sections that the file has.
    sections: dict[str, Gauge]

    @property
    def agent(self) -> str:
        return posixpath.basename(posixpath.dirname(self.path)) or self.path

    @property
    def is_over(self) -> bool:
        return any(gauge.is_over for gauge in (self.lines, self.bytes, *self.sections.values()))


def measure_learnings(project: Project) -> list[Learnings]:
    """Fullest first."""
    paths = [doc.path for doc in project.living_docs.values() if doc.kind == "learnings"]
    found = [_measure(each, project.config.caps_for(each.path)) for each in project.documents(paths)]
    return sorted(found, key=lambda each: (not each.is_over, -each.lines.share))


def _measure(document: Document, caps: Caps) -> Learnings:
    sections = capped_sections(document)
    gauges = {
        name: Gauge(sum(len(section.lines) for each, section in sections if each == name), cap)
        for name, cap in ((CORE, caps.core_lines), (TASK_RELEVANT, caps.task_relevant_lines))
        if name in dict(sections)
    }
    lines = Gauge(document.line_count, caps.learnings_lines)
    return Learnings(document.path, lines, Gauge(document.byte_count, caps.learnings_bytes), gauges)
