import io
import threading

import pytest

from lorelint.llm.batch import CONCURRENCY, ask_all
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from tests.models import FakeModel


def requests(count):
    return [Request("system", str(number), {}) for number in range(count)]


def echo(prompt):
    return {"n": int(prompt)}


def test_one_failure_of_three_keeps_the_other_two():
    answers = ask_all(FakeModel(lambda prompt: "Sorry." if prompt == "1" else echo(prompt)), requests(3))

    first, second, third = answers.results
    assert (first.data, third.data) == ({"n": 0}, {"n": 2})
    assert answers.failures == [second]
    assert str(second) == "the reply is not a JSON object: Sorry."


def test_results_keep_the_order_asked_and_are_accepted_as_they_arrive():
    second_accepted, accepted = threading.Event(), []

    def answer(prompt):
        assert prompt == "1" or second_accepted.wait(30)
        return echo(prompt)

    def accept(index, reply):
        accepted.append((index, threading.current_thread()))
        second_accepted.set()

    answers = ask_all(FakeModel(answer), requests(2), accept)

    assert [reply.data["n"] for reply in answers.results] == [0, 1]
    assert accepted == [(1, threading.current_thread()), (0, threading.current_thread())]


def test_calls_overlap_up_to_the_bound():
    together, threads = threading.Barrier(CONCURRENCY, timeout=30), set()

    def answer(prompt):
        threads.add(threading.get_ident())
        together.wait()
        return {}

    assert ask_all(FakeModel(answer), requests(CONCURRENCY * 3)).failures == []
    assert len(threads) == CONCURRENCY


def test_a_refused_reply_is_a_failure_whose_tokens_count():
    def accept(index, reply):
        if index:
            raise ModelError("wrong shape")

    answers = ask_all(FakeModel(echo), requests(2), accept)

    assert [type(result) for result in answers.results] == [Reply, ModelError]
    assert answers.tokens_used == "200 tokens in and 20 out"


def test_an_unavailable_model_is_not_asked_again():
    def answer(prompt):
        raise UnavailableError("bad key")

    model = FakeModel(answer)

    assert [str(error) for error in ask_all(model, requests(40)).failures] == ["bad key"] * 40
    assert len(model.requests) <= CONCURRENCY


def test_a_bug_is_not_taken_for_a_failed_call():
    with pytest.raises(ZeroDivisionError):
        ask_all(FakeModel(lambda prompt: 1 / 0), requests(2))


def test_no_requests():
    assert ask_all(FakeModel(echo), []) == ([], 0, 0, False)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_bar_is_drawn_only_on_a_terminal(monkeypatch, is_terminal):
    stderr = io.StringIO()
    stderr.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stderr)

    ask_all(FakeModel(echo), requests(3), label="Asking")

    drawn = stderr.getvalue()
    assert ("Asking" in drawn and "0/3" in drawn) if is_terminal else drawn == ""
