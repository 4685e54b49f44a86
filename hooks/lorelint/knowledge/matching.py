"""Finds the passages that repeat or contradict one another without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lorelint.knowledge.passages import Passage
from lorelint.wording.claims import NOT, Claim
from lorelint.wording.similarity import Assertion, Difference, assertions, covers, difference

# So many values for one subject are a table of cases, not a disagreement.
_SERIES = 3
# Past these counts the passages are boilerplate, and the first ones stand for the rest.
_MAX_COPIES = 20
_MAX_CANDIDATES = 200


class PassageIndex:
    def __init__(self, passages: Iterable[Passage], share: float) -> None:
        self._share = share
        self._by_word: dict[str, list[Passage]] = defaultdict(list)
        self._by_words: dict[tuple[str, ...], list[Passage]] = defaultdict(list)
        for passage in passages:
            self.add(passage)

    def add(self, passage: Passage) -> None:
        same = self._by_words[passage.claim.words]
        if len(same) < _MAX_COPIES:
            same.append(passage)
            for word in set(passage.claim.words):
                self._by_word[word].append(passage)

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
        """Whatever lacks at most `may_lack` of the words has one of the rarest `may_lack + 1`."""
        wanted = set(words) - {NOT}
        counted = sorted([(len(self._by_word.get(word, ())), word) for word in wanted])
        found = dict.fromkeys(
            each
            for _, word in counted[: may_lack + 1]
            for each in self._by_word.get(word, ())[:_MAX_CANDIDATES]
        )
        others = (each for each in found if each.claim is not claim)
        return [each for each in others if len(wanted.difference(each.claim.words)) <= may_lack]
