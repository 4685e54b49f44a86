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
            document.line_at(start), document.line_at(end - 1), _as_written(document.text, start, end)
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


def _as_written(text: str, start: int, end: int) -> str:
    """With the backticks, stars and full stop that cling to its ends."""
    before = re.match(r"[`*_\"“(\[@./$~-]*", text[max(start - 8, 0) : start][::-1])
    after = re.match(r"(?:\]\([^()\s]*\)|[`*_\"”()\]/.!。]){0,8}", text[end : end + 400])
    assert before and after
    written = re.sub(r"\n[ \t>]*|[\x00-\x1f\x7f-\x9f]", " ", text[start - before.end() : end + after.end()])
    return " ".join(written.split())
