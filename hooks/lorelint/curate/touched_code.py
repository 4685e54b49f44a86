"""Links an entry to upcoming work through the code that the work names or changed."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from lorelint.curate.tasks import Task
from lorelint.curate.terms import Terms
from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.reader import Reader, is_markdown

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
