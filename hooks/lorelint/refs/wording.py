"""The sentence around a reference: what tells it from other mentions, and whether it claims existence."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from lorelint.knowledge.document import Document
from lorelint.knowledge.statements import Statement, statements_in
from lorelint.refs.reference import Reference

# How much of a long sentence or table row counts, on each side of the reference.
_REACH = 160
_SENTENCES_BACK = 20
_NOT_PROSE = re.compile(r"`[^`]*`|\]\([^)]*\)|<!--.*?-->|\S*(?:/|\w\.\w)\S*")
_WORD = re.compile(r"[^\W\d_]+")

_ENDED = r"(?:removed|deleted|dropped|retired|renamed|replaced|superseded|reverted|moved|merged into|gone)"
_SAYS_GONE = re.compile(
    rf"\b(?:was|were|been|got|we|now|since|being|will be|to be) (?:\w+ly |also |later |all |both )?{_ENDED}\b"
    r"|\b(?:is|are) (?:gone|obsolete|retired|removed|deleted)\b(?! (?:when|if|by|after|on|from|at)\b)"
    r"|\bno longer (?:exist|used|present|available|there|ship|ha[sv])|\bused to (?:be|live|have|exist)"
    r"|\b(?:re-?introduce|re-?add|resurrect|bring back)\b|\bdo(?:es)?(?: not|n't) exist\b(?! yet)",
    re.IGNORECASE,
)
_GONE_BEFORE = re.compile(
    rf"\b(?:{_ENDED}|removal of|replaces|supersedes|formerly|former|previously|originally|old|legacy|was"
    r"|(?:migrated|extracted|ported|split|converted) (?:out )?(?:of|from)|there is no)"
    r"(?: (?:the|from|in|at|as|called|named))*[ :*_`\[(]*$",
    re.IGNORECASE,
)
_GONE_AFTER = re.compile(
    rf"^[`*_)\]]*(?: \w+)?[ *_:(|—–-]+(?:{_ENDED}|obsolete)\b(?: *[).,;|*]| *$| (?:in|to|by|on)\b)",
    re.IGNORECASE,
)
_GONE_HEADING = re.compile(
    r"^\W*(?:removed|deleted|retired|change ?log|(?:version |change )?history)\b", re.I
)
# The cue, then nothing but other examples up to the reference.
_EXAMPLE = re.compile(
    r"(?:\be\.g\.?|\beg\b|\blike|\bsuch as|\bfor (?:example|instance)|\bexamples?\W{0,2}:|\bsay\b)"
    r"(?:[\s,:*_\"'(/]|`[^`]*`|\bor\b|\band\b)*[`\[]?(?:[^`\s]* ){0,2}$",
    re.IGNORECASE,
)


class Mention(NamedTuple):
    """A reference in its place."""

    doc: str
    line: int
    reference: Reference


class Wording(NamedTuple):
    reference: str
    before: str
    after: str
    headings: tuple[str, ...]

    @property
    def says_it_is_gone(self) -> bool:
        return bool(
            _GONE_BEFORE.search(self.before)
            or _GONE_AFTER.match(self.after)
            or _SAYS_GONE.search(self._clause)
            or any(map(_GONE_HEADING.match, self.headings))
        )

    @property
    def is_example(self) -> bool:
        return _EXAMPLE.search(self.before) is not None

    def is_in(self, text: str) -> bool:
        """Whether `text` has the reference among the same words, however they are wrapped or marked up.

        Other references in the sentence do not count, or mending one would hide the rest.
        """
        start = text.find(self.reference)
        words = self._words if start >= 0 else set()
        while start >= 0:
            end = start + len(self.reference)
            if _stands_alone(text, start, end):
                near = text[
                    max(start - 2 * len(self.before) - _REACH, 0) : end + 2 * len(self.after) + _REACH
                ]
                if words.issubset(_WORD.findall(near.lower())):
                    return True
            start = text.find(self.reference, end)
        return False

    @property
    def _words(self) -> set[str]:
        return set(_WORD.findall(_NOT_PROSE.sub(" ", f"{self.before}/{self.after}").lower()))

    @property
    def _clause(self) -> str:
        return f"{self.before.rpartition('; ')[2]}/{self.after.partition('; ')[0]}"


class Sentences:
    def __init__(self, document: Document) -> None:
        self._document = document

    def around(self, mention: Mention) -> Wording:
        reference = mention.reference
        last = bisect_right(self._statements, mention.line, key=lambda each: each.line)
        earlier = self._statements[max(last - _SENTENCES_BACK, 0) : last][::-1]
        headings = earlier[0].headings if earlier else ()
        line = self._document.lines[mention.line - 1]
        for each in () if reference.in_fence or line.startswith("#") else earlier:
            if reference.text in each.text:
                return _wording(each.text, each.text.index(reference.text), reference.text, each.headings)
            if each.line < mention.line:
                break
        column = reference.start - self._document.line_starts[mention.line - 1]
        return _wording(line, column, reference.text, headings)

    @cached_property
    def _statements(self) -> list[Statement]:
        return sorted(statements_in(self._document), key=lambda each: each.line)


def _wording(sentence: str, start: int, reference: str, headings: tuple[str, ...]) -> Wording:
    end = start + len(reference)
    before, after = sentence[max(start - _REACH, 0) : start], sentence[end : end + _REACH]
    # A cut may fall inside a word or a code span.
    if start > _REACH:
        before = before.partition("`" if sentence.count("`", 0, start - _REACH) % 2 else " ")[2]
    if len(sentence) > end + _REACH:
        after = after.rpartition("`" if sentence.count("`", 0, end + _REACH) % 2 else " ")[0]
    return Wording(reference, before, after, headings)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """`lib/a.js` and `a.json` do not mention `a.js`, though `$ROOT/a.js` does."""
    continues_before = re.search(r"(?:[^\W_]|[.-]|[a-z0-9.]/)\Z", text[max(start - 2, 0) : start])
    return not continues_before and not re.match(r"[^\W_]|[/._-]\w", text[end : end + 2])
