"""Words that carry meaning, for comparing one text with another."""

import re
from functools import cache

_ENGLISH = """
a about after all also an and any are as at be because been before being both but by can could did do does
each for from had has have how i if in into is it its may more most of on or other our out over should so some
such than that the their them then there these they this those to under up us via was we were what when where
which while who why will with would you your
"""
_RUSSIAN = "а без бы в во для до же за и из или к как ли на но о об от по при с со то у что это"
STOP_WORDS = frozenset(_ENGLISH.split() + _RUSSIAN.split())

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|(?<=ic)ally|(?<=\w{5})ly|i?ed|i?es|[ey]|(?<![siu])s)$")


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, in any script."""
    return _WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    """Negations stay: they are what tells a conflict from a repeat."""
    return [word for word in words(text) if word not in STOP_WORDS]


@cache
def stem(word: str) -> str:
    """A lower-case English word less its ending, so that `merge`, `merges` and `merging` meet.

    It is always the start of the word, which lets a plain search find every text that holds it.
    """
    root = _ENDING.sub("", word)
    root = root[:-1] if len(root) > 3 and root[-1] == root[-2] else root
    # `note` is no negation.
    return word.removesuffix("s") if root == "not" else root


def shortened(text: str, width: int = 80) -> str:
    """On one line, cut after a word if it is longer than `width`."""
    text = " ".join(text.split())
    return text if len(text) <= width else text[:width].rsplit(" ", 1)[0] + "…"
