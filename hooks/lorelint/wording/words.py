"""Cuts text into words, and words into the terms by which one text finds another."""

import re
from functools import cache
from itertools import chain

from lorelint.wording.word_lists import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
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
        self._terms_between_spaces = cache(self._terms_in)

    def terms(self, text: str) -> list[str]:
        """Stems in order, repeats included, without numbers and the ignored words.

        `due_date` and `dueDate` both give the terms of "due date", and one more for the whole name.
        """
        return list(chain.from_iterable(map(self._terms_between_spaces, text.split())))

    def _terms_in(self, token: str) -> tuple[str, ...]:
        found = []
        for name in _NAME.findall(token):
            parts = identifier_parts(name) if name.isascii() else _WORD.findall(name)
            whole = name.replace("_", "")
            for word in map(str.lower, [*parts, whole] if len(parts) > 1 else [whole]):
                if word and word not in self._ignored and not word.isdigit():
                    found.append(stem(word) if word.isascii() else re.sub(_CYRILLIC_ENDING, "", word))
        if not token.isascii():
            found += re.findall(_UNSPACED_PAIR, token)
        return tuple(found)
