"""The toolkit's headings as a tree, and what each of them stands for."""

import re
from collections.abc import Iterator

from lorelint.harvest.blocks import top_blocks
from lorelint.harvest.vocabulary import category_named
from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.wording.words import words

PROJECTS, STABLE = "projects", "stable"
# A section's heading in English and in Russian.
HEADINGS = {
    "skills": ("Skills", "Скиллы"),
    "commands": ("Commands", "Команды"),
    "hooks": ("Hooks", "Хуки"),
    "rules": ("Rules", "Правила"),
    "templates": ("Templates", "Шаблоны"),
    "patterns": ("Patterns", "Паттерны"),
    "snippets": ("Snippets", "Сниппеты"),
    STABLE: ("Stable Findings", "Стабильные находки"),
    PROJECTS: ("Processed projects", "Обработанные проекты"),
}


class Branch:
    """A heading and all below it, as positions in the document's top-level blocks."""

    def __init__(self, blocks: list[Node], start: int, level: int) -> None:
        self._blocks = blocks
        self._start = start
        self.stop = len(blocks)
        self.level = level
        self.title = blocks[start].text.strip() if level else ""
        self.children: list[Branch] = []

    @property
    def blocks(self) -> list[Node]:
        return self._blocks[self._start : self.stop]

    @property
    def own_blocks(self) -> list[Node]:
        """The heading, and what comes before the first sub-heading."""
        return self._blocks[self._start : self.children[0]._start if self.children else self.stop]

    @property
    def role(self) -> str:
        """A key of HEADINGS, for `2. Rules`, `Patterns (8)` or `Хуки / Hooks`. Otherwise empty."""
        name = [word for word in words(re.sub(r"\([^()]*\)", "", self.title)) if not word.isdecimal()]
        for role in (STABLE, PROJECTS):
            if any(heading.lower() in " ".join(name) for heading in HEADINGS[role]) and len(name) <= 4:
                return role
        categories = {category_named(word) for word in name if word not in ("new", "новые")}
        return (categories.pop() or "") if len(categories) == 1 else ""

    def descendants(self) -> Iterator["Branch"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def outline(document: Document) -> Branch:
    blocks = top_blocks(document)
    trail = [Branch(blocks, 0, 0)]
    for position, node in enumerate(blocks):
        if node.kind == "Heading":
            branch = Branch(blocks, position, int(node.value))
            while trail[-1].level >= branch.level:
                trail.pop().stop = position
            trail[-1].children.append(branch)
            trail.append(branch)
    return trail[0]
