"""Checks a model's reply against the schema, and its quotes against the docs."""

import posixpath
from collections.abc import Iterator
from typing import Any

from lorelint.contradictions.calls import Call
from lorelint.contradictions.corpus import Corpus
from lorelint.contradictions.evidence import Evidence, Side, locate
from lorelint.llm.model import ModelError
from lorelint.text import one_line

_MAX_EXPLANATION_CHARACTERS = 600


def read_reply(corpus: Corpus, call: Call, data: dict[str, Any]) -> list[Evidence | None]:
    """None stands for an entry whose quotes are not in its docs. Raises ModelError for any other shape."""
    entries = data.get("contradictions")
    if not isinstance(entries, list):
        raise ModelError("the reply has no `contradictions` list")
    if not all(map(_is_well_formed, entries)):
        raise ModelError("an entry of the reply lacks two names, `claim_a`, `claim_b` or `explanation`")
    return [_verify(corpus, call, entry) for entry in entries]


def _is_well_formed(entry: object) -> bool:
    if not isinstance(entry, dict) or not isinstance(names := entry.get("between"), list) or len(names) != 2:
        return False
    texts = [*names, *map(entry.get, ("claim_a", "claim_b", "explanation"))]
    return all(isinstance(text, str) for text in texts)


def _verify(corpus: Corpus, call: Call, entry: dict[str, Any]) -> Evidence | None:
    explanation = one_line(entry["explanation"])
    if len(explanation) > _MAX_EXPLANATION_CHARACTERS:
        explanation = explanation[: _MAX_EXPLANATION_CHARACTERS - 1] + "…"
    # Models often give the names in the other order.
    for first, second in (entry["between"], entry["between"][::-1]):
        for a in _sides(corpus, call, first, entry["claim_a"]):
            for b in _sides(corpus, call, second, entry["claim_b"]):
                if a.passage != b.passage:
                    return Evidence(a, b, explanation, call.topic)
    return None


def _sides(corpus: Corpus, call: Call, name: str, quote: str) -> Iterator[Side]:
    """A doc may be named as the prompt names it, or by its path or the end of that."""
    name = name.strip().removeprefix("[[").removesuffix("]]")
    named = [call.names[name]] if name in call.names else []
    for source in named or call.names.values():
        paths = ("/" + source.path, "/" + posixpath.splitext(source.path)[0])
        if named or any(path.endswith("/" + name) for path in paths):
            side = locate(corpus, source, quote, lambda each: each in call.passages)
            yield from filter(None, [side])
