"""The docs that one commit changed, any of which may be where a sentence came from."""

import posixpath
from itertools import chain, islice

from lorelint.git.log import FileChange
from lorelint.knowledge.reader import is_markdown

# How many of a commit's other docs are searched for a sentence that is new in one.
MAX_SOURCES = 40


class Siblings:
    def __init__(self, steps: list[FileChange]) -> None:
        docs = (step for step in steps if step.old_path and is_markdown(step.old_path))
        self._docs = sorted(docs, key=lambda step: step.new_path == step.old_path)
        self._by_oid = {step.old_oids[0]: step for step in self._docs}
        self._by_name = {_last_parts(step.old_path): step for step in self._docs}

    def sources_of(self, step: FileChange) -> list[FileChange]:
        """The likeliest first."""
        likely = [step, self._by_oid.get(step.new_oid), self._by_name.get(_last_parts(step.new_path))]
        sources = dict.fromkeys(chain(likely, islice(self._docs, MAX_SOURCES)))
        return [each for each in sources if each and each.old_path not in (None, step.new_path)]


def _last_parts(path: str | None) -> str:
    """Every skill is called SKILL.md, so its folder is part of its name."""
    folder, name = posixpath.split(path or "")
    return f"{posixpath.basename(folder)}/{name}" if name == "SKILL.md" else name
