"""Checks what a model alleges against the doc and the code. Only what holds becomes a finding."""

import posixpath
import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from lorelint.errors import UnreadableError, UsageError
from lorelint.ids import make_id
from lorelint.markdown.document import Document
from lorelint.markdown.escape import truncated
from lorelint.markdown.quotes import find_quote, fold
from lorelint.markdown.sentences import sentence_ends
from lorelint.text import one_line, printable
from lorelint.verify.codebase import Codebase, Role
from lorelint.verify.lookups import REGEX_SIGNS
from lorelint.verify.reply import Allegation, Proof
from lorelint.verify.sections import DocSection

# It marks a new line in a prompt, and a model may copy it.
NEW_MARK = "▶ "
_MAX_WHY_CHARACTERS = 600
_MAX_PROOF_CHARACTERS = 300
_LEAST_PROOF_CHARACTERS = 3
# What an answer puts before a line of code: `12: `, or a diff's `+`.
_LINE_PREFIX = re.compile(r"(?m)^\s*(?:\d+: ?|\+)")


class CodePlace(NamedTuple):
    """A proof that was checked."""

    kind: str
    # Empty for the whole repo.
    path: str
    # Only a quote has a line. Its text is as the file has it, on one line.
    line: int | None
    text: str


class FalseStatement(NamedTuple):
    id: str
    document: Document
    # The offsets of the quote in the doc's text.
    start: int
    stop: int
    why: str
    evidence: tuple[CodePlace, ...]
    # For the quote. Empty if the model offered none.
    replacement: str

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def line(self) -> int:
        return self.document.line_at(self.start)

    @property
    def last_line(self) -> int:
        return self.document.line_at(self.stop - 1)

    @property
    def quote(self) -> str:
        return self.document.text[self.start : self.stop]


def locate(allegation: Allegation, sections: Sequence[DocSection]) -> tuple[DocSection, range] | None:
    """Where the doc says that. A quote from a part that was not shown goes with the first that was."""
    quote = allegation.quote.replace(NEW_MARK, "").strip()
    named = [section for section in sections if _is_named(section.path, allegation.doc)]
    spans = {document: _spans(document, quote) for document in {section.document for section in named}}
    found = [(section, span) for section in named for span in spans[section.document]]

    def closeness(each: tuple[DocSection, range]) -> tuple[bool, bool, bool]:
        section, span = each
        line = section.document.line_at(span.start)
        return line in section.lines, section.path == allegation.doc, line in section.new_lines

    return max(found, key=closeness, default=None)


def check(allegation: Allegation, section: DocSection, codebase: Codebase) -> FalseStatement | None:
    """None unless the quote is in the doc, there is evidence, and all of it holds."""
    located = locate(allegation, [section])
    if not located or not allegation.evidence:
        return None
    document, span = section.document, located[1]
    places = [_checked(proof, section, codebase) for proof in dict.fromkeys(allegation.evidence)]
    if None in places or not any(_is_telling(place, document) for place in filter(None, places)):
        return None
    return FalseStatement(
        make_id(document.path, _first_sentence(document, span)),
        document,
        span.start,
        span.stop,
        truncated(one_line(allegation.why), _MAX_WHY_CHARACTERS),
        tuple(filter(None, places)),
        _replacement(allegation, document.text[span.start : span.stop]),
    )


def _is_named(path: str, name: str) -> bool:
    name = re.sub(r":\d+(?:-\d+)?$", "", name.strip()).removeprefix("./")
    return not name or f"/{path}".endswith(f"/{name}")


def _spans(document: Document, quote: str) -> list[range]:
    """Letter for letter if the doc has it so, since a replacement takes exactly its place."""
    exact = _occurrences(document.text, quote)
    # One word is a quote only where it cannot be mistaken.
    if exact and (len(exact) == 1 or len(fold(quote).split()) > 1):
        return exact
    return [span for each in find_quote(document, quote) for span in _occurrences(document.text, each.text)]


def _occurrences(text: str, quote: str, gap: str = r"\s[\s>]*?") -> list[range]:
    """Whatever the white space, but never starting or ending inside a word or a number."""
    if not re.search(r"\w", quote):
        return []
    before = r"(?<![A-Za-z\d_])" if re.match(r"[A-Za-z\d_]", quote) else ""
    after = r"(?![A-Za-z\d_])" if re.match(r"[A-Za-z\d_]", quote[-1]) else ""
    pattern = before + gap.join(map(re.escape, quote.split())) + after
    return [range(*match.span()) for match in re.finditer(pattern, text)]


def _checked(proof: Proof, section: DocSection, codebase: Codebase) -> CodePlace | None:
    text = proof.text.strip()
    try:
        place = codebase.place(proof.path)
        if proof.kind == "quote":
            return _quoted(place, text, codebase) if place != section.path else None
        files = codebase.below(place, codebase.paths)
        if proof.kind == "exists":
            return CodePlace("exists", place, None, "") if place and files else None
        if not files:
            # Text is absent from any invented folder, so that counts only for one that the doc speaks of.
            missing = CodePlace("missing", place, None, "")
            return missing if proof.kind == "missing" or _is_telling(missing, section.document) else None
        if proof.kind == "absent" and _is_absent(text, place, section, codebase):
            return CodePlace("absent", place, None, truncated(text, _MAX_PROOF_CHARACTERS))
    except (UnreadableError, UsageError):
        pass
    return None


def _is_telling(place: CodePlace, document: Document) -> bool:
    """Any invented path is missing. That can back other evidence, but alone it needs the doc to name it."""
    return place.kind != "missing" or posixpath.basename(place.path) in document.text


def _quoted(path: str, quote: str, codebase: Codebase) -> CodePlace | None:
    text = codebase.text(path)
    spans = _occurrences(text, quote, r"\s+") or _occurrences(
        text, _LINE_PREFIX.sub("", quote).strip(), r"\s+"
    )
    if not spans or len(spans[0]) < _LEAST_PROOF_CHARACTERS:
        return None
    start, stop = spans[0].start, spans[0].stop
    shown = truncated(one_line(text[start:stop]), _MAX_PROOF_CHARACTERS)
    return CodePlace("quote", path, text.count("\n", 0, start) + 1, shown)


def _is_absent(text: str, place: str, section: DocSection, codebase: Codebase) -> bool:
    # A pattern, or text of several lines, is absent from nearly every file without proving anything.
    if (
        not text
        or "\n" in text
        or place == section.path
        or (REGEX_SIGNS.search(text) and text not in section.text)
    ):
        return False
    if place in codebase.paths:
        # Raises for a file that a search would pass over.
        codebase.text(place)
    # A variable that the doc names may be in `.env.example` alone.
    if text.lower() in section.text.lower() and codebase.withheld_file_may_hold(text, place):
        return False
    named = (
        path for path in codebase.below(place, codebase.paths) if text.lower() in path[len(place) :].lower()
    )
    holders = {*codebase.holders(text, place), *named} - {section.path}
    return all(codebase.role(path) is Role.HISTORY for path in holders) and not codebase.may_hold_unseen(
        text, place
    )


def _first_sentence(document: Document, span: range) -> str:
    """What an id is made from, since a model may quote more or less of it next time."""
    # A step's number passes for a sentence of its own.
    offset = next((at for at in span if document.text[at].isalpha()), span.start)
    number = document.line_at(offset)
    line, column = document.lines[number - 1], offset - document.line_starts[number - 1]
    ends = sentence_ends(line)
    start = max((end for end in ends if end <= column), default=0)
    return fold(line[start : min((end for end in ends if end > column), default=len(line))])


def _replacement(allegation: Allegation, written: str) -> str:
    """`written` is the quote as the doc has it. What a model left out of it, such as a link, stays."""
    quote, replacement = _clean(allegation.quote), _clean(allegation.replacement)
    if not replacement or one_line(replacement) in (one_line(quote), one_line(written)):
        return ""
    if quote == written:
        return replacement
    old, new = _changed_parts(quote, replacement)
    if len(spans := _occurrences(written, old)) == 1 and old == old.strip():
        return written[: spans[0].start] + new + written[spans[0].stop :]
    # Otherwise it can take the quote's place only if that differs in nothing but white space.
    return replacement if range(len(written)) in _occurrences(written, quote) else ""


def _changed_parts(before: str, after: str) -> tuple[str, str]:
    """Each without the words and signs that both start and end with."""
    old, new = (deque(re.findall(r"\w+|\W", text)) for text in (before, after))
    while old and new and old[0] == new[0]:
        old.popleft()
        new.popleft()
    while old and new and old[-1] == new[-1]:
        old.pop()
        new.pop()
    return "".join(old), "".join(new)


def _clean(text: str) -> str:
    lines = text.replace(NEW_MARK, "").strip().splitlines()
    return "\n".join("".join(each for each in line if printable(each) == each) for line in lines)
