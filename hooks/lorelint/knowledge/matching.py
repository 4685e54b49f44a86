"""Finds the passages that repeat or contradict one another without comparing every pair."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate

from lorelint.knowledge.passages import Passage
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.wording.claims import NOT, Claim, spelled_as_in_text
from lorelint.wording.postings import Postings
from lorelint.wording.similarity import Assertion, Difference, assertions, covers, difference

# So many values for one subject are a table of cases, not a disagreement.
_SERIES = 3
# Past these counts the passages are boilerplate, and the first ones stand for the rest.
_MAX_COPIES = 20
_MAX_CANDIDATES = 200
# No comparison asks for less of the words than this, or than the configured share.
_LEAST_SHARE = 0.8
_SAMPLE_CHARACTERS = 10_000
# No passage runs across a blank line or a bullet at the margin.
_BREAK = re.compile(r"\n\n|\n[-*] ")


class PassageIndex:
    def __init__(self, passages: Iterable[Passage], share: float) -> None:
        self._share = share
        self._postings: Postings[tuple[Passage, set[str]]] = Postings()
        self._by_words: dict[tuple[str, ...], list[Passage]] = defaultdict(list)
        for passage in passages:
            self.add(passage)

    def add(self, passage: Passage) -> None:
        same = self._by_words[passage.claim.words]
        if len(same) < _MAX_COPIES:
            same.append(passage)
            words = set(passage.claim.words)
            self._postings.add((passage, words), words)

    def covering(self, claim: Claim) -> Iterator[Passage]:
        """The others that say all that `claim` says."""
        may_lack = int(len(claim.words) * (1 - self._share) + 1e-9)
        same = self._by_words.get(claim.words, [])
        candidates = dict.fromkeys([*same, *self._sharing(claim, claim.words, may_lack)])
        return (
            each for each in candidates if each.claim is not claim and covers(each.claim, claim, self._share)
        )

    def opposing(self, claim: Claim) -> Iterator[tuple[Passage, Difference, Assertion]]:
        """Those that differ from an assertion of `claim` in only a negation or a number."""
        for one in assertions(claim) if self._by_words else ():
            subject = [word for word in one.subject if word != "#"]
            found = [
                (passage, kind, each.words)
                for passage in self._sharing(claim, subject, len(subject) // 6)
                if passage.claim.words != claim.words
                for each in assertions(passage.claim)
                if (kind := difference(one, each))
            ]
            is_series = len({words for _, kind, words in found if kind == "number"}) + 1 >= _SERIES
            yield from ((each, kind, one) for each, kind, _ in found if kind != "number" or not is_series)

    def _sharing(self, claim: Claim, words: Iterable[str], may_lack: int) -> list[Passage]:
        """The others that lack at most `may_lack` of the words."""
        wanted = set(words) - {NOT}
        found = self._postings.candidates(wanted, may_lack, _MAX_CANDIDATES)
        return [each for each, own in found if len(wanted - own) <= may_lack and each.claim is not claim]


class Sieve:
    """Rules texts out by plain search, which is many times cheaper than parsing and indexing them."""

    def __init__(self, texts: Iterable[str], share: float) -> None:
        self._texts = [text.lower() for text in texts]
        self._joined = "".join(self._texts)
        self._sample = "".join(self._texts[:: len(self._joined) // _SAMPLE_CHARACTERS + 1])
        self._ends = list(accumulate(map(len, self._texts)))
        self._share = min(share, _LEAST_SHARE)
        # A claim is looked for in several parts, and claims share words.
        self._with = cache(self._search)
        self._commonness = cache(self._count)

    def may_match(self, claim: Claim) -> list[int]:
        """The positions of the texts that could say all of `claim`, or deny one of its sentences."""
        starts = [
            range(each.start, next((at for at in claim.reason_starts if at in each[1:]), each.stop))
            for each in claim.sentences
        ]
        parts = {range(len(claim.words)), *claim.sentences, *starts}
        return sorted({number for part in parts for number in self._holding(claim, part)})

    def may_cover(self, claim: Claim) -> list[int]:
        return sorted(self._holding(claim, range(len(claim.words))))

    def _holding(self, claim: Claim, part: range) -> Iterable[int]:
        words = sorted(spelled_as_in_text(claim, part), key=self._commonness)
        may_lack = int(len(part) * (1 - self._share) + 1e-9)
        if len(words) <= may_lack:
            return range(len(self._texts) if len(part) > 1 else 0)
        # One of these has to be there.
        found = {number for word in words[: may_lack + 1] for number in self._with(word)}
        return (each for each in found if _lacks_at_most(self._texts[each], words, may_lack))

    def _count(self, word: str) -> tuple[int, int]:
        return self._sample.count(word), -len(word)

    def _search(self, word: str) -> list[int]:
        found, position = [], 0
        while (position := self._joined.find(word, position)) >= 0:
            number = bisect_right(self._ends, position)
            found.append(number)
            position = self._ends[number]
        return found


def _lacks_at_most(text: str, words: list[str], most: int) -> bool:
    for word in words:
        if word not in text:
            most -= 1
            if most < 0:
                return False
    return True


class RuleSieve:
    """Over rules and instructions. It reads neither their frontmatter nor their Markdown."""

    def __init__(self, project: Project) -> None:
        learnings = {found.path for found in project.layout.found if found.kind == "learnings"}
        paths = sorted(
            path
            for path in project.loaded_paths - learnings - project.layout.called_paths
            if is_markdown(path)
        )
        pieces = [(path, each) for path in paths for each in _BREAK.split(project.reader.text(path) or "")]
        self._paths = [path for path, _ in pieces]
        self._sieve = Sieve((text for _, text in pieces), project.config.duplicates.repeat_share)

    def may_match(self, claim: Claim) -> list[str]:
        return list(dict.fromkeys(self._paths[number] for number in self._sieve.may_match(claim)))

    def may_cover(self, claim: Claim) -> list[str]:
        return list(dict.fromkeys(self._paths[number] for number in self._sieve.may_cover(claim)))
