"""Two quotes that cannot both hold, and the statements that they come from."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from lorelint.contradictions.clusters import shared_topic
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.sources import DocStatement, Source
from lorelint.ids import make_id
from lorelint.markdown.quotes import Quotation, find_quote, fold

_MOST_OCCURRENCES = 50
_MAX_TOPIC_CHARACTERS = 80


class DocQuote(NamedTuple):
    path: str
    # research-curate's entries have neither a line nor a quote.
    line: int | None
    quote: str


class Contradiction(NamedTuple):
    id: str
    a: DocQuote
    b: DocQuote
    explanation: str
    topic: str


class Side(NamedTuple):
    claim: DocQuote
    passage: DocStatement

    @property
    def identity(self) -> str:
        """The whole statement, as a model may quote more or less of it next time. Source docs get moved."""
        source = self.passage.source
        return f"{source.path if source.living else ''}\0{fold(self.passage.text)}"


class Disagreement(NamedTuple):
    a: Side
    b: Side
    explanation: str
    # A cluster's; empty for passages.
    topic: str

    @property
    def sources(self) -> tuple[Source, Source]:
        return self.a.passage.source, self.b.passage.source

    @property
    def contradiction(self) -> Contradiction:
        topic = (self.topic or self._own_topic())[:_MAX_TOPIC_CHARACTERS]
        name = make_id(self.a.identity, self.b.identity)
        return Contradiction(name, self.a.claim, self.b.claim, self.explanation, topic)

    def _own_topic(self) -> str:
        if records := [source for source in self.sources if source.collection]:
            return shared_topic(records)
        return [self.sources[0].slug, *filter(None, self.b.passage.headings + self.a.passage.headings)][-1]


def locate(corpus: Corpus, source: Source, quote: str, prefer: Callable[[DocStatement], bool]) -> Side | None:
    """None if the doc does not say that."""
    sides = [
        Side(DocQuote(source.path, found.line, found.text), passage)
        for found in islice(find_quote(source.document, quote), _MOST_OCCURRENCES)
        for passage in _passages_at(corpus, source, found)
    ]
    return max(sides, key=lambda side: prefer(side.passage), default=None)


def _passages_at(corpus: Corpus, source: Source, found: Quotation) -> Iterator[DocStatement]:
    """The statements that the quote covers, or else, as in a code block, its line."""
    passages = corpus.passages[source.path]
    first_line = max((each.line for each in passages if each.line < found.line), default=0)
    nearby = [(each, fold(each.text)) for each in passages if first_line <= each.line <= found.last_line]
    quote = fold(found.text)
    covered = [each for each, text in nearby if quote in text or (text in quote and each.line >= found.line)]
    # The statement on the line above may hold the same words.
    covered.sort(key=lambda each: (each.line < found.line, -len(each.text)))
    opening = [each for each, text in nearby if _runs_into(text, quote)]
    yield from (
        covered
        or opening
        or [DocStatement(source, source.document.lines[found.line - 1], found.line, (), "")]
    )


def _runs_into(text: str, quote: str) -> bool:
    """Whether the quote begins in this statement and goes on past its end."""
    return any(quote.startswith(text[at:]) for at in range(len(text) - 2) if text[at] == " ")
