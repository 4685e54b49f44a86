"""The sentence around a mention."""

import re
from functools import cached_property

from lorelint.markdown.document import Document
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention

# How much of a long sentence or table row counts, on each side of the reference.
_REACH = 160
_LONG_LINE = 5000
_NEW_BLOCK = r"[ \t>]*(?:\n|[-*+] |\d+[.)] |#|\||```|~~~|<\w)"
_BOUNDARY = regex(
    rf"\n(?={_NEW_BLOCK})|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\.\.)[.!?][*_\"”)]*\s+(?=[^\sa-z])"
)
_ONE_LINE_BLOCK = regex(r"^[ \t>]*(?:#|\||```|~~~|<\w|---|$).*\n", re.MULTILINE)
_NOT_PROSE = regex(r"`[^`]*`|\]\([^)]*\)|<!--.*?-->|(?<!\S)\S*(?:/|\w\.\w)\S*")
_OPENS_WITH_FOLDER = regex(r"\s*[-*+] [*`]*([\w./-]+/)(?![\w.])")
_WORD = regex(r"[^\W\d_]+")
_CONTINUED_BEFORE = regex(r"(?<=[^\W_]|[.-])|(?<=[a-z0-9.]/)")
_CONTINUED_AFTER = regex(r"[^\W_]|[/._-]\w")


class Surroundings:
    """What tells one mention of a reference from another, in any version of any doc."""

    def __init__(self, document: Document, mention: Mention) -> None:
        self.document = document
        self.mention = mention
        self.reference = mention.reference.text
        self.line = document.lines[mention.line - 1]

    @cached_property
    def before(self) -> str:
        start = self.mention.reference.start
        text = self.document.text[max(start - _REACH, 0) : start]
        line_start = len(text) - (start - self.document.line_starts[self.mention.line - 1])
        # The stand-in lets a full stop just before the reference end its sentence.
        cuts = [each.end() for each in (*_BOUNDARY.finditer(text + "`"), *_ONE_LINE_BLOCK.finditer(text))]
        cut = max([*cuts, line_start if self._is_one_line else -1, -1 if start > _REACH else 0])
        return text[cut:] if cut >= 0 else _whole_words(text[::-1], self._is_code)[::-1]

    @cached_property
    def after(self) -> str:
        end = self.mention.reference.end
        text = self.document.text[end : end + _REACH]
        boundary = _BOUNDARY.search(text)
        text = text[: boundary.start()] if boundary else _whole_words(text, self._is_code)
        return text.partition("\n")[0] if self._is_one_line else text

    @cached_property
    def words(self) -> set[str]:
        """Other references do not count, or mending one would hide the rest."""
        return set(_WORD.findall(_NOT_PROSE.sub(" ", f"{self.before}/{self.after}").lower()))

    @property
    def parent_folder(self) -> str:
        """The `src/` that opens the list item in which this line's item is nested, or nothing."""
        indent = len(self.line) - len(self.line.lstrip())
        above = reversed(self.document.lines[: self.mention.line - 1] if indent else ())
        parent = next((line for line in above if line[:indent].strip()), "")
        return folder[1] if (folder := _OPENS_WITH_FOLDER.match(parent)) else ""

    def line_in(self, text: str) -> str | None:
        """The line where `text` has the reference among the same words, however wrapped or marked up."""
        start = text.find(self.reference)
        while start >= 0:
            end = start + len(self.reference)
            if _stands_alone(text, start, end):
                near = text[
                    max(start - 2 * len(self.before) - _REACH, 0) : end + 2 * len(self.after) + _REACH
                ].lower()
                if all(word in near for word in self.words) and self.words.issubset(_WORD.findall(near)):
                    return _line_at(text, start) or self.line
            start = text.find(self.reference, end)
        return None

    @property
    def _is_one_line(self) -> bool:
        return self.mention.reference.in_fence or self.line.lstrip().startswith(("#", "|"))

    @property
    def _is_code(self) -> bool:
        start = self.mention.reference.start
        return self.document.text.count("`", self.document.line_starts[self.mention.line - 1], start) % 2 == 1


def _line_at(text: str, offset: int) -> str:
    """Empty for a line so long that a copy for each of its references would fill the memory."""
    start, stop = text.rfind("\n", 0, offset) + 1, text.find("\n", offset)
    stop = len(text) if stop < 0 else stop
    return text[start:stop] if stop - start < _LONG_LINE else ""


def _whole_words(text: str, starts_in_code: bool) -> str:
    """Less the word or code span that was cut in two at its end."""
    if (text.count("`") + starts_in_code) % 2:
        return text.rpartition("`")[0]
    return re.sub(r"(?<!\S)[^\s`]+\Z", "", text)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """`lib/a.js` and `a.json` do not mention `a.js`, though `$ROOT/a.js` does."""
    return not _CONTINUED_BEFORE.match(text, start) and not _CONTINUED_AFTER.match(text, end)
