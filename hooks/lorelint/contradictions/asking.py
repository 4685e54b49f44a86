"""Makes the calls, and caches each answer as it arrives."""

from typing import NamedTuple

from lorelint.contradictions.cache import Cache
from lorelint.contradictions.calls import Call
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.replies import read_reply
from lorelint.llm.model import Model, Reply


class Asked(NamedTuple):
    failures: tuple[str, ...] = ()
    dropped: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    is_estimate: bool = False


def ask(model: Model, calls: list[Call], corpus: Corpus, cache: Cache) -> Asked:
    # A dry or fully cached run needs neither threads nor a progress bar.
    from lorelint.llm.batch import ask_all

    dropped = 0

    def accept(index: int, reply: Reply) -> None:
        nonlocal dropped
        entries = read_reply(corpus, calls[index], reply.data)
        dropped += entries.count(None)
        cache.store(calls[index].keys, [each for each in entries if each])

    answers = ask_all(model, [call.request for call in calls], accept, label="Contradictions")
    failures = tuple(map(str, answers.failures))
    return Asked(failures, dropped, answers.input_tokens, answers.output_tokens, answers.is_estimate)
