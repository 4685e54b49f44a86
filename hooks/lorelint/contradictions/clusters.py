"""Groups of source docs on one topic, made as research-curate makes them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.sources import Source
from lorelint.knowledge import source_doc
from lorelint.wording.postings import Postings
from lorelint.wording.word_lists import STOP_WORDS
from lorelint.wording.words import words

MIN_JACCARD = 0.4
MIN_DOCS, MAX_DOCS = 3, 10
EXCERPT_CHARACTERS = 1500
_SMALL_WORDS = "not here only just very one two three four upon onto without within per"
_STOP_WORDS = STOP_WORDS.union(_SMALL_WORDS.split())

Cluster = tuple[Source, ...]
_Item = TypeVar("_Item")


def find_clusters(corpus: Corpus) -> list[Cluster]:
    """Those whose excerpts show something in the pass's focus."""
    by_collection = defaultdict(list)
    for source in corpus.sources.values():
        if source.collection:
            by_collection[source.collection.path].append(source)
    shown = {source for docs in by_collection.values() for source in docs if _shows_focus(corpus, source)}
    groups = (group for docs in by_collection.values() if shown.intersection(docs) for group in _groups(docs))
    return [docs for docs in groups if len(docs) >= MIN_DOCS and shown.intersection(docs)]


def excerpt(source: Source) -> str:
    return source.document.body.lstrip("\n")[:EXCERPT_CHARACTERS].rstrip()


def last_line_shown(source: Source) -> int:
    document = source.document
    return (
        document.text.count(
            "\n", 0, len(document.text) - len(document.body.lstrip("\n")) + len(excerpt(source))
        )
        + 1
    )


def connected(items: Iterable[_Item], links: Iterable[tuple[_Item, _Item]]) -> list[list[_Item]]:
    """The groups that chains of links make, in the order of the items."""
    parents = {item: item for item in items}

    def root(item: _Item) -> _Item:
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    for one, other in links:
        parents[root(one)] = root(other)
    groups = defaultdict(list)
    for item in parents:
        groups[root(item)].append(item)
    return list(groups.values())


def _shows_focus(corpus: Corpus, source: Source) -> bool:
    if corpus.added is None:
        return corpus.is_named(source.path)
    if source.path in corpus.unchanged:
        return False
    last = last_line_shown(source)
    return any(each.line <= last and each in corpus.focus for each in corpus.passages[source.path])


def _tokens(source: Source) -> set[str]:
    name = posixpath.splitext(posixpath.basename(source.path))[0]
    found = words(f"{source_doc.topic(source.document)} {name}")
    tags = {tag.lower() for tag in source_doc.tags(source.document)}
    return tags | {word for word in found if len(word) >= 3 and word not in _STOP_WORDS}


def _groups(docs: list[Source]) -> list[Cluster]:
    links = ((docs[one], docs[other]) for one, other in _similar([_tokens(doc) for doc in docs]))
    return [tuple(group[:MAX_DOCS]) for group in connected(docs, links)]


def _similar(tokens: list[set[str]]) -> Iterator[tuple[int, int]]:
    """The pairs at the least Jaccard similarity or above, the later one first."""
    postings = Postings(enumerate(tokens))
    for position, own in enumerate(tokens):
        for other in postings.candidates(own, may_lack=int(len(own) * (1 - MIN_JACCARD) + 1e-9)):
            if other < position and len(own & tokens[other]) / len(own | tokens[other]) >= MIN_JACCARD:
                yield position, other
