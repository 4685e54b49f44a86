"""Cuts text into words, and words into the terms by which one text finds another."""

import re
from functools import cache
from itertools import chain

from lorelint.wording.word_lists import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_PUNCTUATION = b"!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"
_PUNCTUATION_TO_SPACE = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_NAME = re.compile(r"\w+")
# `HTTPServer2` is HTTP and Server2; `i18n_keys` is i, n and keys.
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+\d?[^\W\dA-Z_]*")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|(?<=ic)ally|(?<=\w{5})ly|i?ed|i?es|[ey]|(?<![siu])s)$")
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
    root = _ENDING.sub("", word)
    root = root[:-1] if len(root) > 3 and root[-1] == root[-2] else root
    # `note` is no negation.
    return word.removesuffix("s") if root == "not" else root


class Tokeniser:
    """Texts repeat their words many times, so it works out the terms of each word once."""

    def __init__(self, ignored: frozenset[str] = STOP_WORDS) -> None:
        self._ignored = ignored
        self._terms_of_token = cache(self._terms_in)

    def terms(self, text: str) -> list[str]:
        """Stems in order, repeats included, without numbers and the ignored words.

        `due_date` and `dueDate` both give the terms of "due date", and one more for the whole name.
        """
        # As bytes, text is cut at its punctuation several times faster than by a pattern.
        tokens = text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).split()
        return list(chain.from_iterable(map(self._terms_of_token, tokens)))

    def _terms_in(self, token: bytes) -> tuple[str, ...]:
        text = token.decode()
        if token.isalpha() and token[1:].islower():
            found = [text.lower()]
        else:
            found = [word.lower() for name in _NAME.findall(text) for word in _parts_and_whole(name)]
        kept = [word for word in found if word and word not in self._ignored and not word.isdigit()]
        if token.isascii():
            return tuple(map(stem, kept))
        stems = (stem(word) if word.isascii() else re.sub(_CYRILLIC_ENDING, "", word) for word in kept)
        return *stems, *re.findall(_UNSPACED_PAIR, text)


def _parts_and_whole(name: str) -> list[str]:
    parts, whole = identifier_parts(name) if name.isascii() else _WORD.findall(name), name.replace("_", "")
    return [*parts, whole] if len(parts) > 1 else [whole]
