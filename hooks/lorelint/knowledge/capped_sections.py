"""The two sections of a learnings file that have caps of their own."""

import re

from lorelint.markdown.document import Document
from lorelint.markdown.outline import Section

CORE = "Core"
TASK_RELEVANT = "Task-Relevant"


def capped_section_name(title: str) -> str | None:
    """`Core — High-Reuse Fundamentals` is Core; `Core modules` is not."""
    match = re.match(r"\W*(?:(core)|task[-‑_ ]?relevant)(?: learnings)?\s*(?:$|[—–:(]|-+\s)", title.lower())
    return (CORE if match[1] else TASK_RELEVANT) if match else None


def capped_sections(document: Document) -> list[tuple[str, Section]]:
    """Each with its plain name. A sub-heading of the same name is part of the section that it is in."""
    found: list[tuple[str, Section]] = []
    for section in document.sections:
        name = capped_section_name(section.title)
        if name and not (found and section.heading_line in found[-1][1].lines):
            found.append((name, section))
    return found
