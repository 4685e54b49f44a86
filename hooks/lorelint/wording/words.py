"""Cuts text into words, and words into the terms by which one text finds another."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache
from itertools import chain

from lorelint.wording.word_lists import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_PUNCTUATION = b"!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"
_PUNCTUATION_TO_SPACE = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_TO_PLAIN_WORDS = _PUNCTUATION_TO_SPACE.lower().replace(b"_", b" ")
_NAME = re.compile(r"\w+")
# `HTTPServer2` is HTTP and Server2; `i18n_keys` is i, n and keys.
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+\d?[^\W\dA-Z_]*")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|(?<=ic)ally|(?<=\w{5})ly|i?ed|i?es|[ey]|(?<![siu])s)$")
_LONGEST_ENDING = len("ings")
_CYRILLIC_ENDING = r"(?<=[а-яё]{4})(?:[аеиоуыэюяйь]|[аеиоыя][мхв]|[ая]ми|[еио]те?|ть){1,2}$"
# Scripts without spaces are compared by overlapping pairs of characters.
_UNSPACED_PAIR = r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))"
# A longer run of letters is data, not a name.
_MAX_NAME = 200


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, in any script."""
    return _WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    """Negations stay: they are what tells a conflict from a repeat."""
    return [word for word in words(text) if word not in STOP_WORDS]


def identifier_parts(name: str) -> list[str]:
    """The words of `dueDate`, `due_date` or `due-date.ts`, as written."""
    return _PART.findall(name[:_MAX_NAME])


@cache
def stem(word: str) -> str:
    """A lower-case English word less its ending, so that `merge`, `merges` and `merging` meet.

    It is always the start of the word, which lets a plain search find every text that holds it.
    """
    ending = _ENDING.search(word, len(word) - _LONGEST_ENDING)
    root = word[: ending.start()] if ending else word
    root = root[:-1] if len(root) > 3 and root[-1] == root[-2] else root
    # `note` is no negation.
    return word.removesuffix("s") if root == "not" else root


class Tokeniser:
    """Texts repeat their words many times, so it works out the terms of each word once."""

    def __init__(self, ignored: frozenset[str] = STOP_WORDS, reads_names: bool = True) -> None:
        """Unless it `reads_names`, `dueDate` is one word and `due_date` is two."""
        self._ignored = ignored
        self._table = _PUNCTUATION_TO_SPACE if reads_names else _TO_PLAIN_WORDS
        self._terms_of_token = cache(self._terms_in)

    def terms(self, text: str) -> list[str]:
        """Stems in order, repeats included, without numbers and the ignored words.

        `due_date` and `dueDate` both give the terms of "due date", and one more for the whole name.
        """
        return list(chain.from_iterable(map(self._terms_of_token, self._tokens(text))))

    def holders(self, texts: Iterable[str], wanted: Container[str]) -> dict[str, list[int]]:
        """For each wanted term, the positions of the texts that have it, in order."""
        by_token: dict[bytes, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            for token in self._tokens(text):
                by_token[token].append(position)
        by_term: dict[str, list[int]] = defaultdict(list)
        for token, positions in by_token.items():
            for term in self._terms_of_token(token):
                if term in wanted:
                    by_term[term] += positions
        return {term: list(dict.fromkeys(sorted(positions))) for term, positions in by_term.items()}

    def _tokens(self, text: str) -> list[bytes]:
        """As bytes, text is cut at its punctuation several times faster than by a pattern."""
        return text.encode("utf-8", "replace").translate(self._table).split()

    def _terms_in(self, token: bytes) -> tuple[str, ...]:
        text = token.decode()
        if token.isdigit():
            return ()
        if token.isalpha() and token[1:].islower():
            word = text.lower()
            return () if word in self._ignored else (stem(word),)
        found = [word.lower() for name in _NAME.findall(text) for word in _parts_and_whole(name)]
        kept = [word for word in found if word and word not in self._ignored and not word.isdigit()]
        if token.isascii():
            return tuple(map(stem, kept))
        stems = (stem(word) if word.isascii() else re.sub(_CYRILLIC_ENDING, "", word) for word in kept)
        return *stems, *re.findall(_UNSPACED_PAIR, text)


def _parts_and_whole(name: str) -> list[str]:
    parts, whole = identifier_parts(name) if name.isascii() else _WORD.findall(name), name.replace("_", "")
    return [*parts, whole] if len(parts) > 1 else [whole]
