"""Chooses the sections that a change may have made false."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, sqrt

from lorelint.verify.change import CodeChange
from lorelint.verify.sections import DocSection
from lorelint.wording.postings import Postings

# Of the sections that a change left alone, it is held against so many. A larger change gets more.
_LEAST_TOKENS = 9_000
_MOST_TOKENS = 20_000
_TOKENS_A_CHANGED_LINE = 20
_MOST_OF_BUDGET = 1 / 4
# What a prompt spends on saying where a section is from.
_TITLE_TOKENS = 20
# Below about this size, being shorter gains a section little.
_SHORT_SECTION_TOKENS = 100
_ALWAYS_LOADED_WEIGHT = 1.3
_TEST_WEIGHT = 0.3
_PATH_OR_MESSAGE_WEIGHT = 3


def affected_sections(sections: Sequence[DocSection], change: CodeChange, budget: int) -> list[DocSection]:
    """Those that the change edited, and then as many of the others as there is room for, likeliest first."""
    chosen = [section for section in sections if section.new_lines]
    if not change.files:
        return chosen
    room = min(_LEAST_TOKENS + change.size * _TOKENS_A_CHANGED_LINE, _MOST_TOKENS, budget * _MOST_OF_BUDGET)
    for section in _ranked([section for section in sections if not section.new_lines], change):
        if room <= 0:
            break
        if section.tokens < _MOST_TOKENS:
            chosen.append(section)
            room -= section.tokens + _TITLE_TOKENS
    return chosen


def _ranked(sections: list[DocSection], change: CodeChange) -> list[DocSection]:
    """One that shares no word with the change comes last, but can still be false."""
    query = _query(change)
    postings: Postings[DocSection] = Postings()
    for section in sections:
        terms = change.terms(" ".join([section.path, *section.headings, section.text]))
        postings.add(section, [term for term in terms if term in query], len(terms))
    scores = dict(postings.ranked(query))
    living = change.project.living_docs

    def worth(section: DocSection) -> float:
        """A long section shares more words with any change, and takes the room of several short ones."""
        is_always_loaded = section.path in living and living[section.path].is_always_loaded
        weight = _ALWAYS_LOADED_WEIGHT if is_always_loaded else 1.0
        return weight * scores.get(section, 0.0) / sqrt(section.tokens + _SHORT_SECTION_TOKENS)

    return sorted(sections, key=worth, reverse=True)


def _query(change: CodeChange) -> dict[str, float]:
    """A term weighs more for each file that it is in, and most in a path or a message."""
    weights: dict[str, float] = defaultdict(float)
    for file in change.files:
        weight = 1.0 if file.is_implementation else _TEST_WEIGHT
        for term in set(change.terms(" ".join(file.names))):
            weights[term] += weight * _PATH_OR_MESSAGE_WEIGHT
        for lines in file.samples:
            for term, count in Counter(change.terms(" ".join(lines))).items():
                weights[term] += weight * log(1 + count)
    for term in set(change.terms(" ".join(change.messages))):
        weights[term] += _PATH_OR_MESSAGE_WEIGHT
    return {term: log(1 + weight) for term, weight in weights.items()}
