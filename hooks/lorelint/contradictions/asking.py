"""Makes the calls, checks each reply's quotes against the docs, and caches it as it arrives."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from lorelint.contradictions.cache import PairCache
from lorelint.contradictions.calls import Call
from lorelint.contradictions.contradiction import Disagreement, Side, locate
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.prompts import NEW_MARK, ContradictionsReply, ReportedPair
from lorelint.contradictions.sources import DocStatement
from lorelint.llm.model import Model, Reply
from lorelint.llm.schema import parse_reply
from lorelint.markdown.escape import truncated
from lorelint.markdown.quotes import fold
from lorelint.text import one_line

_MAX_EXPLANATION_CHARACTERS = 600


class Asked(NamedTuple):
    failures: tuple[str, ...] = ()
    dropped: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    is_estimate: bool = False


def ask(model: Model, calls: list[Call], corpus: Corpus, cache: PairCache) -> Asked:
    # A dry or fully cached run needs neither threads nor a progress bar.
    from lorelint.llm.batch import ask_all

    dropped = 0

    def accept(index: int, reply: Reply) -> None:
        nonlocal dropped
        reported = parse_reply(reply.data, ContradictionsReply).contradictions
        entries = [_verify(corpus, calls[index], each) for each in reported]
        dropped += entries.count(None)
        cache.store(calls[index].keys, [each for each in entries if each], is_sound=None not in entries)

    answers = ask_all(model, [call.request for call in calls], accept, label="Contradictions")
    failures = tuple(map(str, answers.failures))
    return Asked(failures, dropped, answers.input_tokens, answers.output_tokens, answers.is_estimate)


def was_too_long(failure: str) -> bool:
    """Whether it reads as servers say that a prompt was more than the model can take."""
    return re.search(r"(?i)context|too (?:long|large|many tokens)", failure) is not None


def _verify(corpus: Corpus, call: Call, entry: ReportedPair) -> Disagreement | None:
    """None if its quotes are not in its docs."""
    explanation = truncated(one_line(entry.explanation), _MAX_EXPLANATION_CHARACTERS)
    # Models often give the names in the other order.
    for first, second in (entry.between, entry.between[::-1]):
        for a in _sides(corpus, call, first, entry.claim_a):
            for b in _sides(corpus, call, second, entry.claim_b):
                if a.passage != b.passage or _are_apart(a, b):
                    return Disagreement(a, b, explanation)
    return None


def _are_apart(a: Side, b: Side) -> bool:
    """One statement can contradict itself: "Two modes exist (a, b and c)". One quote given twice cannot."""
    shorter, longer = sorted((fold(a.claim.quote), fold(b.claim.quote)), key=len)
    return shorter not in longer


def _sides(corpus: Corpus, call: Call, name: str, quote: str) -> Iterator[Side]:
    """A doc may be named as the prompt names it, or by its path or the end of that."""

    def preference(each: DocStatement) -> tuple[bool, bool]:
        return corpus.is_in_focus(each), each in call.passages

    name = name.strip().removeprefix("[[").removesuffix("]]")
    named = [call.names[name]] if name in call.names else []
    for source in named or call.names.values():
        paths = ("/" + source.path, "/" + posixpath.splitext(source.path)[0])
        if named or any(path.endswith("/" + name) for path in paths):
            side = locate(corpus, source, quote.replace(NEW_MARK, ""), preference)
            yield from filter(None, [side])
