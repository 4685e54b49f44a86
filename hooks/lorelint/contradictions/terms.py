"""The terms by which a statement is looked up: its words, stemmed, without those that name no subject."""

import re
import string
from collections.abc import Iterable

from lorelint.contradictions.lexicon import FILLER, NEGATIONS, RIVALS
from lorelint.wording.word_lists import STOP_WORDS
from lorelint.wording.words import stem, words

_LEFT_OUT = STOP_WORDS | NEGATIONS | FILLER
_PUNCTUATION_TO_SPACE = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
# Docs of one repo share long paths and URLs. Only the last folder and the name tell them apart.
_INNER_FOLDERS = re.compile(rb"/(?:[\w.@:-]*+/(?=[\w.@:-]*+/))++")
_CYRILLIC_ENDING = r"(?<=[а-яё]{4})(?:[аеиоуыэюяйь]|[аеиоыя][мхв]|[ая]ми|[еио]те?|ть){1,2}$"
# Scripts without spaces are compared by overlapping pairs of characters.
_UNSPACED_PAIR = r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))"


class Vocabulary(dict[bytes, tuple[str, ...]]):
    """Remembers each token's terms, as a corpus repeats its tokens many times."""

    def terms(self, tokens: bytes) -> set[str]:
        return set().union(*map(self.__getitem__, tokens.split()))

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        text = token.decode()
        if token.isascii():
            terms = _terms_of(text)
        else:
            terms = (
                *(term for word in words(text) for term in _terms_of(word)),
                *re.findall(_UNSPACED_PAIR, text),
            )
        self[token] = terms
        return terms


def tokenise(lines: Iterable[str]) -> list[bytes]:
    """For each line, its tokens with spaces between. All at once and as bytes, for speed."""
    text = _INNER_FOLDERS.sub(b"/", b"\n".join(map(str.encode, lines)).lower())
    return text.translate(_PUNCTUATION_TO_SPACE).split(b"\n")


def rival_terms(terms: set[str]) -> set[str]:
    """What a statement would name instead, if it made another choice."""
    return set().union(*(_RIVAL_TERMS[term] for term in terms & _RIVAL_TERMS.keys())) - terms


def _terms_of(word: str) -> tuple[str, ...]:
    # Statements that disagree on a figure do not share it.
    return () if word in _LEFT_OUT or word.isdigit() else (_stem(word),)


def _stem(word: str) -> str:
    return stem(word) if word.isascii() else re.sub(_CYRILLIC_ENDING, "", word)


_RIVAL_TERMS = {_stem(word): set(map(_stem, line)) for line in RIVALS for word in line}
