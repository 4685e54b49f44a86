"""The rounds of questions and look-ups about a few sections, and the budget that all exchanges share."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import msgspec

from lorelint.llm.model import Model, ModelError, Reply, Request, UnavailableError
from lorelint.llm.quoting import estimate_tokens
from lorelint.llm.replies import instructions
from lorelint.text import one_line
from lorelint.verify import prompts
from lorelint.verify.findings import check, locate
from lorelint.verify.reply import LAST_SCHEMA, SCHEMA, Allegation, Lookup, read_reply
from lorelint.verify.review import Review
from lorelint.verify.sections import DocSection

_ANSWER_CHARACTERS_A_ROUND = 16_000
# A model's thinking counts against this.
_MAX_OUTPUT_TOKENS = 8192
# An exchange about more than this goes on with only the sections that its look-ups are for.
_NARROW_ABOVE_TOKENS = 3_000
# What a round's answers usually add to the next prompt.
_USUAL_ANSWER_TOKENS = 2_500


class Exchange:
    def __init__(self, sections: Sequence[DocSection], review: Review) -> None:
        self.sections = sections
        self.docs = frozenset(section.path for section in sections)
        self.round = 1
        # The model has given its last word.
        self.is_finished = False
        self.answers: list[tuple[Lookup | None, str]] = []
        # What was alleged and held, by the section that it is about and by id.
        self.upheld: dict[DocSection, dict[str, Allegation]] = {section: {} for section in sections}
        self.dropped = 0
        # The sections that the model made a mess of, as by a dropped finding. They do not count as verified.
        self.doubted: set[DocSection] = set()
        self._review = review
        self._shown = dict(enumerate(sections, 1))

    @cached_property
    def request(self) -> Request:
        """That of the coming round."""
        return self._request(self._shown)

    @property
    def tokens(self) -> int:
        return _tokens_of(self.request)

    @cached_property
    def usual_tokens(self) -> int:
        """What all its rounds are likely to cost, if the model uses them. Ask before the first."""
        later = self.tokens
        if self._is_large:
            later = _tokens_of(self._request(dict(islice(self._shown.items(), prompts.MOST_LOOKUPS))))
        return self.tokens + sum(later + past * _USUAL_ANSWER_TOKENS for past in range(1, prompts.ROUNDS))

    @property
    def settled(self) -> list[DocSection]:
        return [each for each in self.sections if each not in self.doubted] if self.is_finished else []

    def accept(self, data: dict[str, Any]) -> None:
        """Raises ModelError if the exchange can neither end nor go on."""
        lookups, allegations = read_reply(data)
        for allegation in allegations:
            self._judge(allegation)
        if not lookups:
            self.is_finished = True
        elif self.round == prompts.ROUNDS:
            self.doubted.update(self._shown.values())
            raise ModelError(f"the model still asked for look-ups after {prompts.ROUNDS} rounds")
        else:
            self._answer(lookups)
            self._narrow(lookups)
            self.round += 1
            del self.request

    @property
    def _is_large(self) -> bool:
        return sum(section.tokens for section in self._shown.values()) > _NARROW_ABOVE_TOKENS

    def _request(self, shown: dict[int, DocSection]) -> Request:
        review = self._review
        text = prompts.prompt(
            sections=shown,
            facts=(fact for section in shown.values() for fact in review.facts(section)),
            overview=review.briefing.overview(() if review.change else self.docs)
            if len(shown) == len(self.sections)
            else (),
            change=review.change.summary(list(shown.values())) if review.change else None,
            answers=self.answers,
            reported=[one_line(each.quote) for found in self.upheld.values() for each in found.values()],
            round_number=self.round,
        )
        schema = LAST_SCHEMA if self.round == prompts.ROUNDS else SCHEMA
        return Request(prompts.SYSTEM, text, schema, _MAX_OUTPUT_TOKENS)

    def _judge(self, allegation: Allegation | str) -> None:
        if isinstance(allegation, str) or not (located := locate(allegation, self.sections)):
            self._drop(self._shown.values())
        elif found := check(allegation, located[0], self._review.codebase):
            self.upheld[located[0]][found.id] = allegation
            # Where the doc says the same in another section, the model may have meant that one too.
            others = (each for each in self.sections if each.path == found.path and each != located[0])
            self.doubted.update(each for each in others if found.quote in each.text)
        else:
            self._drop([located[0]])

    def _drop(self, about: Iterable[DocSection]) -> None:
        self.dropped += 1
        self.doubted.update(about)

    def _answer(self, lookups: list[Lookup | str]) -> None:
        room = _ANSWER_CHARACTERS_A_ROUND
        for each in lookups[: prompts.MOST_LOOKUPS]:
            if isinstance(each, str):
                self.answers.append((None, f"Malformed: {each}"))
                continue
            lookup = msgspec.structs.replace(each, section=0)
            if any(lookup == asked for asked, _ in self.answers):
                continue
            answer = self._review.lookups.answer(lookup, self.docs)
            if len(answer) > room:
                self.answers.append((None, f"No room was left in that round for {prompts.asked(lookup)}."))
            else:
                self.answers.append((lookup, answer))
                room -= len(answer)
        if len(lookups) > prompts.MOST_LOOKUPS:
            self.answers.append((None, f"Only the first {prompts.MOST_LOOKUPS} look-ups of a round count."))

    def _narrow(self, lookups: list[Lookup | str]) -> None:
        numbers = {0 if isinstance(each, str) else each.section for each in lookups}
        if self._is_large and numbers <= self._shown.keys():
            self._shown = {number: self._shown[number] for number in sorted(numbers)}


def _tokens_of(request: Request) -> int:
    return estimate_tokens(f"{instructions(request)}\n\n{request.prompt}\n")


class Spending:
    """Holds exchanges, a few at a time, until they are done or the budget is spent."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        # By our own estimate, which is the same for every provider and is what the budget limits.
        self.sent = 0
        self.calls = 0
        self.failures: list[str] = []
        self.input_tokens = 0
        self.output_tokens = 0
        self.is_estimate = False
        self._is_unavailable = False
        self._has_looked_up = False

    def hold(self, model: Model, exchanges: Iterable[Exchange], keep: Callable[[Exchange], None]) -> None:
        """`keep` gets each exchange after each of its replies, so that an interrupted run loses little."""
        waiting = deque(exchanges)
        while not self._is_unavailable and (wave := self._next_wave(waiting)):
            while wave:
                wave = self._round(model, wave, keep)

    def foresee(self, exchanges: Iterable[Exchange]) -> list[Exchange]:
        """Those that `hold` would start with."""
        return self._next_wave(deque(exchanges))

    def _next_wave(self, waiting: deque[Exchange]) -> list[Exchange]:
        """As many as the budget is likely to see to their end. What they leave over goes to the next."""
        wave, room = [], self.budget - self.sent
        while waiting and waiting[0].tokens > self.budget:
            waiting.popleft()
        while waiting and waiting[0].usual_tokens <= room:
            room -= waiting[0].usual_tokens
            wave.append(waiting.popleft())
        # One round may be enough. But where others needed more, this one would only be cut off.
        if waiting and not wave and not self._has_looked_up and waiting[0].tokens <= room:
            wave.append(waiting.popleft())
        return wave

    def _round(self, model: Model, wave: list[Exchange], keep: Callable[[Exchange], None]) -> list[Exchange]:
        """Gives those that go on."""
        # A dry or fully cached run needs neither threads nor a progress bar.
        from lorelint.llm.batch import ask_all

        asked = []
        for exchange in wave:
            if self.sent + exchange.tokens <= self.budget:
                self.sent += exchange.tokens
                asked.append(exchange)

        def accept(index: int, reply: Reply) -> None:
            try:
                asked[index].accept(reply.data)
            finally:
                keep(asked[index])

        answers = ask_all(model, [each.request for each in asked], accept, label="Verifying")
        self.calls += len(asked)
        self.failures += map(str, answers.failures)
        self.input_tokens += answers.input_tokens
        self.output_tokens += answers.output_tokens
        self.is_estimate |= answers.is_estimate
        self._is_unavailable |= any(isinstance(each, UnavailableError) for each in answers.failures)
        results = zip(asked, answers.results, strict=True)
        going_on = [each for each, result in results if isinstance(result, Reply) and not each.is_finished]
        self._has_looked_up |= bool(going_on)
        return going_on
