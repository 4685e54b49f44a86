"""Finds a quote in a doc, whatever its white space, letter case and markup."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from lorelint.markdown.document import Document

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_MARKUP = (
    r"\]\([^()\s]*\)|&[a-z]{2,6};|</?(?:b|i|em|strong|code|kbd|br|sub|sup)\s?/?>|\[[ xX]\]"
    r"|^[ \t>]*+(?:\d{1,3}[.)](?= ))?"
)
# Punctuation is passed over, except where it makes the claim: `1.5`, `-1`, `!=`, `50%`, `C++`.
_TOKEN = (
    rf"(?m)(?P<token>(?!^\d{{1,3}}[.)] )(?:(?<![\w-])-)?\d+(?:[.,]\d+)+|(?<![\w-])-\d+"
    rf"|[{_UNSPACED}]|(?!^\d{{1,3}}[.)] )(?:[^\W_{_UNSPACED}][\u0300-\u036f]*)+)"
    rf"|{_MARKUP}|(?P<sign>[!<>]?=|(?<![-=])[<>](?= ?\d)|%|\+\+)"
)
_LEAST_TOKENS = 2
_OPENING = re.compile(r"[`*_\"'“‘«({\[<@./$~¿¡-]*")
_CLOSING_MARKS = r"(?:\]\([^()\s]{0,400}\)|[`*_\"'”’»(){}\[\]>/.!?:;…。！？）」]){0,12}"
# `?`, `**.`, `](a.md):` or `"});`, and not the `.` of `a.py`. No space follows a `。`.
_CLOSING = re.compile(rf"{_CLOSING_MARKS}(?:(?![^\W_])|(?<=[。！？）」]))|")
# The ` .` and the backtick of `git add .`.
_REST_OF_CODE = re.compile(rf"[^\w`\n]{{0,12}}`(?:{_CLOSING.pattern})")


class Quotation(NamedTuple):
    line: int
    last_line: int
    # As the doc has it, on one line.
    text: str


def fold(text: str) -> str:
    """One text quotes another exactly when its folded form is part of the other's."""
    return _joined([token for token, _, _ in _tokens(text)])


def find_quote(document: Document, quote: str) -> Iterator[Quotation]:
    wanted = fold(quote)
    count = len(wanted.split())
    if count < _LEAST_TOKENS:
        return
    tokens, folded, offsets = _folded(document)
    at = -1
    while (at := folded.find(wanted, at + 1)) >= 0:
        first = bisect_right(offsets, at) - 1
        start, end = tokens[first][1], tokens[first + count - 1][2]
        yield Quotation(
            document.line_at(start), document.line_at(end - 1), _as_written(document.text, start, end, quote)
        )


@lru_cache(maxsize=16)
def _folded(document: Document) -> tuple[list[tuple[str, int, int]], str, list[int]]:
    tokens = list(_tokens(document.text))
    words = [token for token, _, _ in tokens]
    return tokens, _joined(words), [0, *accumulate(len(word) + 1 for word in words)]


def _tokens(text: str) -> Iterator[tuple[str, int, int]]:
    for match in re.finditer(_TOKEN, text):
        if match.lastgroup:
            yield unicodedata.normalize("NFC", match[0]).casefold(), match.start(), match.end()


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _as_written(text: str, start: int, end: int, quote: str) -> str:
    """With the punctuation that clings to its ends, and any more that the quote itself closes with."""
    before = _OPENING.match(text[max(start - 8, 0) : start][::-1])
    after = _CLOSING.match(text, end)
    assert before and after
    closing = re.split(r"[^\W_]", quote)[-1].rstrip()
    stop = max(after.end(), end + len(closing) if text.startswith(closing, end) else end)
    if text.count("`", start - before.end(), stop) % 2 and (rest := _REST_OF_CODE.match(text, stop)):
        stop = rest.end()
    return " ".join(re.sub(r"\n[ \t>]*|[\x00-\x1f\x7f-\x9f]", " ", text[start - before.end() : stop]).split())
