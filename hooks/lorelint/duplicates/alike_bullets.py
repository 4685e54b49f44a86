"""Narrows a skill to the sections that are worth a close reading. A repo can have megabytes of skills."""

import re
from collections.abc import Iterator
from itertools import permutations

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import events
from lorelint.wording.claims import rough_words

_NESTED = re.compile(r"\n[ \t]*(?:[-*+] |\d+[.)] |```)")
_SENTENCE_END = re.compile(r"[.!?;][*_\"”)]*\s")
_REASON = re.compile(r"[—–]|\s--?\s|\b(?:because|so that)\b")
# Under what any comparison asks for, since these words are only rough.
_LEAST_SHARE = 0.75
# More than this are not tried pair by pair.
_MOST_BULLETS = 100


def with_alike_bullets(document: Document, share: float) -> Document:
    """Blank but for the sections in which a bullet has most of the words of a sentence in another."""
    parts = ["\n" * document.text.count("\n", 0, document.body_start)]
    for text, bullets in _sections(document.body):
        is_wanted = len(bullets) > _MOST_BULLETS or _any_alike(bullets, min(share, _LEAST_SHARE))
        parts.append(text if is_wanted else "\n" * text.count("\n"))
    return Document(document.path, "".join(parts).rstrip("\n"), has_frontmatter=False)


def _sections(text: str) -> Iterator[tuple[str, list[str]]]:
    """From one heading to the next, with its outermost bullets."""
    data, start, item_end = text.encode(), 0, 0
    bullets: list[str] = []
    for event, span in events(text):
        opened = "Start" in event and event["Start"]
        if opened and span["start"] >= item_end:
            if opened == "Item":
                item_end = span["end"]
                item = data[span["start"] : item_end].decode().strip()
                bullets += _NESTED.split(item, maxsplit=1)[:1] * (not item[:1].isdigit())
            elif isinstance(opened, dict) and "Heading" in opened:
                yield data[start : span["start"]].decode(), bullets
                start, bullets = span["start"], []
    yield data[start:].decode(), bullets


def _any_alike(bullets: list[str], share: float) -> bool:
    read = [_statements(bullet) for bullet in bullets] if len(bullets) > 1 else []
    return any(
        words and len(words & whole) >= share * len(words)
        for statements, (whole, *_) in permutations(read, 2)
        for words in statements
    )


def _statements(bullet: str) -> list[set[str]]:
    """The whole, then each sentence with and without its reason."""
    sentences = _SENTENCE_END.split(bullet)
    clauses = (_REASON.split(each, maxsplit=1)[0] for each in sentences)
    parts = dict.fromkeys(
        [bullet, *sentences, *(each for each in clauses if len(each.lstrip("-*+ ").split()) > 2)]
    )
    return list(map(rough_words, parts))
