"""Two quotes that cannot both hold, and the statements that they come from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from lorelint.contradictions.clusters import connected
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.sources import DocStatement, Source, line_as_statement
from lorelint.ids import make_id
from lorelint.knowledge import source_doc
from lorelint.markdown.escape import shortened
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
    # Where several pairs share a statement: the quotes and the ids that the other pairs add.
    other_quotes: tuple[DocQuote, ...] = ()
    other_ids: tuple[str, ...] = ()

    @property
    def quotes(self) -> tuple[DocQuote, ...]:
        return self.a, self.b, *self.other_quotes

    @property
    def ids(self) -> tuple[str, ...]:
        return self.id, *self.other_ids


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

    @property
    def sources(self) -> tuple[Source, Source]:
        return self.a.passage.source, self.b.passage.source

    @property
    def id(self) -> str:
        return make_id(self.a.identity, self.b.identity)

    @property
    def topic(self) -> str:
        """That of a source doc, or else the nearest heading."""
        if records := [source for source in self.sources if source.collection]:
            return source_doc.topic(records[0].document)
        return [self.sources[0].slug, *filter(None, self.b.passage.headings + self.a.passage.headings)][-1]


def grouped(found: Sequence[Disagreement]) -> list[list[Disagreement]]:
    """Pairs that share a statement go together. The first of each group has its most disputed statement."""
    disputes = Counter(side.identity for each in found for side in (each.a, each.b))
    links = [(each.a.identity, each.b.identity) for each in found]
    group_of = {name: number for number, group in enumerate(connected(disputes, links)) for name in group}
    groups: dict[int, list[Disagreement]] = defaultdict(list)
    for each in found:
        groups[group_of[each.a.identity]].append(each)
    return [
        sorted(group, key=lambda each: -max(disputes[each.a.identity], disputes[each.b.identity]))
        for group in groups.values()
    ]


def as_one(group: Sequence[Disagreement]) -> Contradiction:
    first, *rest = group
    sides = {side.identity: side.claim for each in reversed(rest) for side in (each.b, each.a)}
    others = (quote for name, quote in sides.items() if name not in (first.a.identity, first.b.identity))
    topic, other_ids = shortened(first.topic, _MAX_TOPIC_CHARACTERS), tuple(each.id for each in rest)
    return Contradiction(
        first.id, first.a.claim, first.b.claim, first.explanation, topic, tuple(sorted(others)), other_ids
    )


def locate(corpus: Corpus, source: Source, quote: str, prefer: Callable[[DocStatement], Any]) -> Side | None:
    """None if the doc does not say that. Of several places, the one that `prefer` ranks highest."""
    sides = [
        Side(DocQuote(source.path, found.line, found.text), passage)
        for found in islice(find_quote(source.document, quote), _MOST_OCCURRENCES)
        for passage in _passages_at(corpus, source, found)
    ]
    return max(sides, key=lambda side: prefer(side.passage), default=None)


def _passages_at(corpus: Corpus, source: Source, found: Quotation) -> Iterator[DocStatement]:
    """The statements that the quote covers, or else, as in a code block, its lines."""
    passages = corpus.passages[source.path]
    first_line = max((each.line for each in passages if each.line < found.line), default=0)
    nearby = [(each, fold(each.text)) for each in passages if first_line <= each.line <= found.last_line]
    quote = fold(found.text)
    covered = [each for each, text in nearby if quote in text or (text in quote and each.line >= found.line)]
    # The statement on the line above may hold the same words.
    covered.sort(key=lambda each: (each.line < found.line, -len(each.text)))
    opening = [each for each, text in nearby if _runs_into(text, quote)]
    lines = (line_as_statement(source, line) for line in range(found.line, found.last_line + 1))
    yield from covered or opening or lines


def _runs_into(text: str, quote: str) -> bool:
    """Whether the quote begins in this statement and goes on past its end."""
    return any(quote.startswith(text[at:]) for at in range(len(text) - 2) if text[at] == " ")
