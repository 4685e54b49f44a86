"""Which passages of a doc an edit reworded, and what each became."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from lorelint.knowledge.agents import AGENTS, instruction_names
from lorelint.markdown.document import Document
from lorelint.markdown.prose import prose_in
from lorelint.markdown.sentences import sentences, sentences_by_line, unwrapped
from lorelint.wording.words import content_words, words

# Not inside a word, as in `max_retries`.
_EMPHASIS = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))")
# The start of a link that only says where its file is: `](../`, `](mdc:`.
_LINK_START = re.compile(r"\]\((?:mdc:|\.{0,2}/)+")
# Articles, commas, and the capital of `Run`, but not of `-D` or `README`.
_STYLE = re.compile(r"\b(?:[Aa]n?|[Tt]he) |[,.:;](?= )|\b(?<!-)[A-Z](?=[a-z]+\b)")
# Out of 100. A rewording that stands where the old text stood needs less in common with it.
SIMILAR, _SIMILAR_IN_PLACE = 80, 65
# Where one passage took the place of one, this share of the shorter's words is enough.
_SHARED_ONE_FOR_ONE = 0.3
_AGENT_NAMES = {words(name)[0] for name in AGENTS}
# `Claude Code` or `Claude`, `GitHub Copilot` or `Copilot`.
_AGENT = re.compile(
    "|".join(rf"\b(?:{re.escape(each.title)}|{each.name.title()})\b" for each in AGENTS.values())
)


class Wording(NamedTuple):
    """A paragraph, list item, table row, sentence or line of code."""

    text: str
    line: int
    # What has to be equal for two to be the same word for word.
    key: str
    is_code: bool = False


class Wordings:
    def __init__(self, document: Document) -> None:
        self._prose = prose_in(document)
        found = [_wording(each.text, each.line) for each in self._prose] + list(_lines_of_code(document))
        self.passages = sorted(found, key=lambda each: each.line)
        self.passage_keys = {each.key for each in self.passages}

    @cached_property
    def by_key(self) -> dict[str, Wording]:
        """The passages and their sentences; of several that are the same, the first."""
        parts = (part for each in self._prose for part in sentences_by_line(each.text, each.line))
        found = [*self.passages, *(_wording(text, line) for line, text in parts)]
        return {each.key: each for each in reversed(found)}


class Rewording(NamedTuple):
    old: Wording
    new: Wording

    @property
    def lost_keys(self) -> list[str]:
        """The old passage, and then each of its sentences that the new one lacks."""
        keys = [plain(each) for each in sentences(self.old.text)]
        return list(dict.fromkeys([self.old.key, *(key for key in keys if key not in self.new.key)]))


def plain(text: str) -> str:
    """Without what two copies may differ in and still be the same: markup, wrapping and a full stop."""
    text = _EMPHASIS.sub("", _LINK_START.sub("](", text)).replace("*", "").replace("`", "")
    return " ".join(text.replace("|", " | ").split()).rstrip(".:;")


def rewordings(before: Wordings, after: Wordings) -> Iterator[Rewording]:
    """A passage that was only moved, deleted, restyled or adapted to an agent is left out."""
    written = [each for each in after.passages if each.key not in before.passage_keys]
    all_gone = [each for each in before.passages if each.key not in after.passage_keys]
    old_keys, new_keys = ([each.key for each in state.passages] for state in (before, after))
    for _, old_start, old_stop, new_start, new_stop in SequenceMatcher(
        None, old_keys, new_keys
    ).get_opcodes():
        gone = [each for each in before.passages[old_start:old_stop] if each.key not in after.passage_keys]
        in_place = [
            each for each in after.passages[new_start:new_stop] if each.key not in before.passage_keys
        ]
        for old in gone:
            new = _partner(old, all_gone, written, SIMILAR) or _successor(old, gone, in_place)
            if new and _unstyled(old) != _unstyled(new) and _agent_words(old.text) == _agent_words(new.text):
                yield Rewording(old, new)


def closest(wording: Wording, others: Iterable[Wording], least: float = SIMILAR) -> Wording | None:
    """The one that reads like an edit of it, if any does."""
    from rapidfuzz import fuzz, process

    alike = [each for each in others if each.is_code == wording.is_code]
    best = process.extractOne(
        wording.key, [each.key for each in alike], scorer=fuzz.ratio, score_cutoff=least
    )
    return alike[best[2]] if best else None


def _successor(old: Wording, gone: list[Wording], in_place: list[Wording]) -> Wording | None:
    """Of the passages that replaced those that are `gone`, one that adds to it or is like it."""
    alike = [each for each in in_place if each.is_code == old.is_code]
    for each in alike:
        if each.key.startswith(old.key) or each.key.endswith(f" {old.key}"):
            return each
    if len(gone) == 1 and len(alike) == 1:
        own, theirs = (set(content_words(each.key)) for each in (old, alike[0]))
        return alike[0] if len(own & theirs) > _SHARED_ONE_FOR_ONE * min(len(own), len(theirs)) else None
    return _partner(old, gone, alike, _SIMILAR_IN_PLACE)


def _partner(old: Wording, gone: list[Wording], written: list[Wording], least: float) -> Wording | None:
    """Each of the two is the other's closest."""
    new = closest(old, written, least)
    return new if new and closest(new, gone, least) == old else None


def _wording(text: str, line: int, is_code: bool = False) -> Wording:
    text = unwrapped(text)
    return Wording(text, line, plain(text), is_code)


def _lines_of_code(document: Document) -> Iterator[Wording]:
    if "```" not in document.text and "~~~" not in document.text:
        return
    for node in document.nodes:
        if node.kind == "Text" and node.parent and node.parent.kind == "CodeBlock":
            lines = enumerate(node.value.split("\n"), document.line_at(node.start))
            yield from (_wording(text, line, is_code=True) for line, text in lines if text.strip())


def _unstyled(wording: Wording) -> str:
    key = _AGENT.sub("", wording.key)
    return _STYLE.sub(lambda each: each[0].lower() if each[0].isalpha() else "", key)


def _agent_words(text: str) -> set[str]:
    """`claude` stands for Claude Code, CLAUDE.md and `.claude/` alike."""
    return _AGENT_NAMES.intersection(words(text)) | {name for name in instruction_names() if name in text}
