"""Plans the calls that show living docs as they were written: all of them, or else those that go together."""

from collections.abc import Container, Iterator
from functools import cached_property

from lorelint.contradictions import prompts
from lorelint.contradictions.calls import Call, docs_call
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.parts import DocPart, RelatedParts, living_parts
from lorelint.contradictions.sources import Source
from lorelint.ids import digest
from lorelint.text import BYTES_PER_TOKEN

# The share of a call that goes to what is being checked. The rest is what that might contradict.
_OWN_SHARE = 0.6
# What is always loaded goes into every call, if it takes no more than this share of one.
_ALWAYS_LOADED_SHARE = 0.25
# How much other text a change is compared with. A small one needs little.
_BYTES_A_CHANGE, _BYTES_A_NEW_BYTE = 10_000, 6
# A smaller call would show too little together.
_LEAST_CALL_TOKENS = 3000
_BYTES_A_GAP = len("[…]\n".encode())


class WholeDocs:
    def __init__(self, corpus: Corpus, call_tokens: int) -> None:
        self._corpus = corpus
        self._call_tokens = call_tokens
        has_focus = corpus.added is None or corpus.new_lines
        parts = living_parts(corpus) if has_focus else []
        # One line has nothing to disagree with.
        if len({line for part in parts for line in part.text.split("\n")}) < 2:
            parts = []
        # Text on one huge line is left to the pairs, which cut it up.
        self._parts = [part for part in parts if len(part.text.encode()) <= _bytes_for(call_tokens) / 2]
        self.too_long = len(parts) - len(self._parts)
        # What the pass is about, each with the key under which it counts as checked.
        self.keys = {part: self._key(part) for part in self._parts if self._is_in_focus(part)}

    def is_checked(self, part: DocPart, checked: Container[str]) -> bool:
        return self.keys[part] in checked or part.key in checked

    def calls(self, checked: Container[str], budget: int, share: float = 1) -> Iterator[Call]:
        """They take `share` of the budget, or more if one call can then hold all the docs."""
        waiting = [part for part in self.keys if not self.is_checked(part, checked)]
        if waiting:
            everything = docs_call(self._corpus, self._parts, self.keys.values())
            if everything.tokens <= min(self._call_tokens, budget):
                yield everything
                return
        budget = int(budget * share)
        while waiting and budget >= min(_LEAST_CALL_TOKENS, self._call_tokens):
            shown = self._one_call(waiting, _bytes_for(min(self._call_tokens, budget)))
            if not shown.own:
                return
            call = docs_call(self._corpus, shown.parts, (self.keys[part] for part in shown.own))
            yield call
            budget -= call.tokens
            waiting = waiting[len(shown.own) :]

    def _one_call(self, waiting: list[DocPart], size: int) -> "_Packing":
        packing = _Packing(self._corpus)
        for part in waiting:
            if not packing.add(part, size * _OWN_SHARE if packing.own else size):
                break
            packing.own.append(part)
        queries = list(self._queries(packing.own))
        if self._corpus.added is not None:
            size = min(size, packing.size + _BYTES_A_CHANGE + _BYTES_A_NEW_BYTE * sum(map(len, queries)))
        always = [part for part in self._parts if part.source.is_always_loaded]
        if sum(len(part.text) for part in always) > size * _ALWAYS_LOADED_SHARE:
            always = []
        for part in (*always, *self._related.nearest(queries, packing.own)):
            packing.add(part, size)
        return packing

    def _queries(self, own: list[DocPart]) -> Iterator[str]:
        for part in own:
            yield from [part.text_in_context] if self._corpus.added is None else self._new_text(part)

    @cached_property
    def _related(self) -> RelatedParts:
        return RelatedParts(self._parts)

    def _is_in_focus(self, part: DocPart) -> bool:
        is_wanted = self._corpus.added is None or bool(self._new_text(part))
        return is_wanted and self._corpus.is_named(part.source.path)

    def _key(self, part: DocPart) -> str:
        """Only the new lines of a change are asked about, which leaves the rest of the part unchecked."""
        return part.key if self._corpus.added is None else digest(part.key, *self._new_text(part))

    def _new_text(self, part: DocPart) -> list[str]:
        new = self._corpus.new_lines.get(part.source.path, ())
        return [part.source.document.lines[line - 1] for line in part.lines if line in new]


class _Packing:
    """The parts of one call. It never underestimates their size."""

    def __init__(self, corpus: Corpus) -> None:
        self._new_lines = corpus.new_lines
        self._lines: dict[Source, set[int]] = {}
        # In bytes.
        self.size = 0
        self.parts: list[DocPart] = []
        # Those that the call is there to check.
        self.own: list[DocPart] = []

    def add(self, part: DocPart, most_bytes: float) -> bool:
        source = part.source
        lines = {*part.context, *part.lines} - self._lines.get(source, set())
        size = sum(len(source.document.lines[line - 1].encode()) + 1 for line in lines)
        size += len(prompts.NEW_MARK) * len(lines.intersection(self._new_lines.get(source.path, ())))
        size += _BYTES_A_GAP * (1 + len(lines.intersection(part.context)))
        if source not in self._lines:
            size += len(prompts.doc_title(source, "d000").encode()) + 2 * _BYTES_A_GAP
        if self.size + size > most_bytes:
            return False
        self.size += size
        self._lines.setdefault(source, set()).update(lines)
        self.parts.append(part)
        return True


def _bytes_for(call_tokens: int) -> int:
    """What is left for the docs."""
    return (
        call_tokens * BYTES_PER_TOKEN
        - len(f"{prompts.PREAMBLE}{prompts.CHANGE_TASK}<docs></docs>".encode())
        - 8
    )
