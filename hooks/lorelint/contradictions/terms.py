"""The terms by which a statement is looked up: its words, stemmed, without those that say only yes or no."""

import re
import string

from lorelint.knowledge.words import STOP_WORDS, words

_NO = "no not never none nothing neither nor without cannot t avoid forbidden banned не нет никогда нельзя"
NEGATIONS = frozenset(_NO.split())
_STRESS_AND_CLIPPED = "always must only every s don doesn isn aren won didn"
_LEFT_OUT = STOP_WORDS.union(NEGATIONS, _STRESS_AND_CLIPPED.split())
_PUNCTUATION_TO_SPACE = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
# Docs of one repo share long paths and URLs. Only the last folder and the name tell them apart.
_FOLDERS = re.compile(r"(?<![\w.@:/-])(?:[\w.@:-]*+/(?=[\w.@:-]*+/))++")
_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:(?<!s)s|ies|ied|es|ed|ing|ly|y|e|ations?|ions?|ated?|ates|ments?)$")
_CYRILLIC_ENDING = re.compile(r"(?<=[а-яё]{4})(?:[аеиоуыэюяйь]|[аеиоыя][мхв]|[ая]ми|[еио]те?|ть){1,2}$")
# Scripts without spaces are compared by overlapping pairs of characters.
_UNSPACED_PAIR = re.compile(r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))")


class Vocabulary(dict[bytes, tuple[str, ...]]):
    """Remembers each word's terms, as a corpus repeats its words many times."""

    def terms(self, text: str) -> set[str]:
        if text.count("/") > 1:
            text = _FOLDERS.sub("", text)
        return set().union(*map(self.__getitem__, text.encode().translate(_PUNCTUATION_TO_SPACE).split()))

    def __missing__(self, run: bytes) -> tuple[str, ...]:
        text = run.decode()
        stems = [stem(word) for word in words(text) if word not in _LEFT_OUT]
        terms = self[run] = (*stems, *_UNSPACED_PAIR.findall(text))
        return terms


def stem(word: str) -> str:
    if not word.isascii():
        return _CYRILLIC_ENDING.sub("", word)
    bare = _SUFFIX.sub("", word)
    # "committed" and "commit", "running" and "run".
    return bare[:-1] if len(bare) > 3 and bare[-1] == bare[-2] and bare[-1].isalpha() else bare
