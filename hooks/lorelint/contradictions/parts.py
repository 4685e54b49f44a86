"""Living docs cut into sections, so that as much of them as fits a call can be sent as it was written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import sqrt

from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.cues import comparing_tokeniser, rival_terms
from lorelint.contradictions.sources import Source
from lorelint.ids import digest
from lorelint.markdown.outline import Section
from lorelint.markdown.prose import ends_in_colon
from lorelint.wording.postings import Postings

# A longer section is cut between two blocks, and a block of twice this size between two lines.
_PART_CHARACTERS = 1200
# The nearest parts that each query votes for.
_VOTES = 12
_POSTINGS_A_QUERY = 2000
_ALWAYS_LOADED_WEIGHT = 2


class DocPart:
    """A section up to its first sub-heading, or a piece of a long one."""

    def __init__(self, source: Source, lines: range, context: Sequence[int]) -> None:
        self.source = source
        self.lines = lines
        # The lines above it without which it would say something else, such as its headings.
        self.context = context
        self.text = "\n".join(source.document.lines[lines.start - 1 : lines.stop - 1]).strip()

    @cached_property
    def text_in_context(self) -> str:
        return "\n".join([*(self.source.document.lines[line - 1] for line in self.context), self.text])

    @cached_property
    def key(self) -> str:
        """It changes with what a model is told about the part, but not with its lines or its path."""
        return digest("part", self.source.key, *self.text_in_context.split())


def living_parts(corpus: Corpus) -> list[DocPart]:
    """Those of the docs that agents read most often come first."""
    docs = sorted((each for each in corpus.sources.values() if each.living), key=lambda each: each.rank)
    return [part for source in docs for part in _parts_of(source) if part.text]


class RelatedParts:
    def __init__(self, parts: Iterable[DocPart]) -> None:
        self._terms = comparing_tokeniser().terms
        self._postings = Postings((part, self._terms(part.text_in_context)) for part in parts)

    def nearest(self, queries: Iterable[str], shown: Sequence[DocPart]) -> list[DocPart]:
        """Other parts on the same subjects, by how much they promise for their size. Copies are left out."""
        known = {part.text for part in shown}
        votes: dict[DocPart, float] = defaultdict(float)
        for query in queries:
            terms = set(self._terms(query))
            ranked = self._postings.ranked(terms | rival_terms(terms), 3 * _VOTES, effort=_POSTINGS_A_QUERY)
            others = [(part, score) for part, score in ranked if part.text not in known][:_VOTES]
            for place, (part, score) in enumerate(others, 1):
                votes[part] += score / ranked[0][1] / place
        best = sorted(votes, key=lambda part: votes[part] * _worth(part), reverse=True)
        return list({part.text: part for part in reversed(best)}.values())[::-1]


def _worth(part: DocPart) -> float:
    return (_ALWAYS_LOADED_WEIGHT if part.source.is_always_loaded else 1) / sqrt(len(part.text) + 200)


def _parts_of(source: Source) -> Iterator[DocPart]:
    """Together they hold every line."""
    document = source.document
    sections = [document.outline, *document.sections]
    starts = [1, *(section.heading_line for section in document.sections), document.line_count + 1]
    for section, start, stop in zip(sections, starts, starts[1:], strict=False):
        for lines in _runs_of_blocks(source, section, range(start, stop)):
            headings = [line for line in _heading_lines(section) if line < lines.start]
            first, *rest = _cut(source, lines, lines, 2 * _PART_CHARACTERS)
            yield DocPart(source, first, headings)
            # What opens it is a fence, a table's header or the line that introduces a list.
            yield from (DocPart(source, piece, [*headings, *first[:3]]) for piece in rest)


def _runs_of_blocks(source: Source, section: Section, lines: range) -> list[range]:
    document, blocks = source.document, section.own_blocks
    may_start = [
        document.line_at(block.start)
        for above, block in pairwise(blocks)
        if above.kind != "Heading" and not ends_in_colon(document.text[above.start : above.end])
    ]
    return _cut(source, lines, may_start, _PART_CHARACTERS)


def _cut(source: Source, lines: range, may_start: Iterable[int], size: int) -> list[range]:
    offsets, starts = source.document.line_starts, [lines.start]
    for line in may_start:
        if offsets[line - 1] - offsets[starts[-1] - 1] >= size:
            starts.append(line)
    return list(map(range, starts, [*starts[1:], lines.stop]))


def _heading_lines(section: Section) -> list[int]:
    return [*_heading_lines(section.parent), section.heading_line] if section.parent else []
