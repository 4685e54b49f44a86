"""Asks many requests, a few at a time. One failure costs no other request its answer."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from tqdm import tqdm

from lorelint.llm.model import Model, ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged

CONCURRENCY = 4


class Answers(NamedTuple):
    # One for each request, in the order asked.
    results: list[Reply | ModelError]
    # Failed calls included.
    input_tokens: int
    output_tokens: int
    is_estimate: bool

    @property
    def failures(self) -> list[ModelError]:
        return [result for result in self.results if isinstance(result, ModelError)]

    @property
    def tokens_used(self) -> str:
        about = "about " if self.is_estimate else ""
        return f"{about}{self.input_tokens:,} tokens in and {self.output_tokens:,} out"


def ask_all(
    model: Model,
    requests: Sequence[Request],
    accept: Callable[[int, Reply], object] = lambda index, reply: None,
    label: str = "",
) -> Answers:
    """`accept` gets each reply on arrival, in this thread. It may raise ModelError to make it a failure."""
    results: dict[int, Reply | ModelError] = {}
    # `disable=None` draws the bar only on a terminal.
    with tqdm(
        total=len(requests), desc=label, unit="call", file=sys.stderr, disable=None, leave=False
    ) as bar:
        for index, result in _as_answered(model, requests):
            results[index] = _judged(accept, index, result)
            bar.update()
    ordered = [results[index] for index in range(len(requests))]
    spent = [result.spent if isinstance(result, ModelError) else result for result in ordered]
    return Answers(
        ordered,
        sum(each.input_tokens for each in spent),
        sum(each.output_tokens for each in spent),
        any(each.is_estimate for each in spent),
    )


def _as_answered(model: Model, requests: Sequence[Request]) -> Iterator[tuple[int, Reply | ModelError]]:
    unavailable: list[UnavailableError] = []

    def ask(index: int) -> tuple[int, Reply | ModelError]:
        if unavailable:
            return index, UnavailableError(str(unavailable[0]))
        try:
            return index, model.ask(requests[index])
        except ModelError as error:
            if isinstance(error, UnavailableError):
                unavailable.append(error)
            return index, error

    # Unlike an executor's, these threads do not keep Ctrl-C waiting for the calls under way.
    with _orderly_termination(), ThreadPool(CONCURRENCY) as pool:
        yield from pool.imap_unordered(ask, range(len(requests)))


@contextmanager
def _orderly_termination() -> Iterator[None]:
    """By default these signals end Python without its exit handlers, one of which ends a model's process."""
    numbers = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
    # Only the main thread may set a handler, and a signal that `nohup` ignores is to stay ignored.
    is_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in numbers if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, lambda received, frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _judged(
    accept: Callable[[int, Reply], object], index: int, result: Reply | ModelError
) -> Reply | ModelError:
    if isinstance(result, Reply):
        try:
            with charged(result):
                accept(index, result)
        except ModelError as error:
            return error
    return result
