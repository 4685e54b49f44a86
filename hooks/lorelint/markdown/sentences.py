"""Splits a paragraph or a list item into sentences."""

import re

# A full stop and closing marks, before anything but a small letter: `Done.” Next`, and not `e.g. This`.
_END = (
    r"[.!?。！？](?:(?<=[。！？])\s*(?=\S)"
    r"|(?=[*_\"”)]*\s)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)[*_\"”)]*\s+(?=[^\sa-zа-яё]))"
)
# `a. B` or ``a ` b``. Its one group takes part in every match, which tells it from an alternative beside it.
CODE_SPAN = r"`(?<![`\\]`)(`{0,9}+)(?:[^`]++|(?!`\1(?!`))`++){1,50}+`\1"
_SENTENCE_END = re.compile(_END)
_CODE_OR_SENTENCE_END = re.compile(f"{CODE_SPAN}|{_END}")


def may_have_several(text: str) -> bool:
    """A quick test, which a full stop inside a code span also passes."""
    return _SENTENCE_END.search(text) is not None


def sentence_ends(text: str) -> list[int]:
    """The offset at which each sentence ends and the next starts. The last is `len(text)`."""
    if not may_have_several(text):
        return [len(text)]
    pattern = _CODE_OR_SENTENCE_END if "`" in text else _SENTENCE_END
    return [*(match.end() for match in pattern.finditer(text) if not match.lastindex), len(text)]


def sentences(text: str) -> list[str]:
    """Each on one line, with its inline Markdown."""
    return [sentence for _, sentence in sentences_by_line(text)]


def sentences_by_line(text: str, line: int = 1) -> list[tuple[int, str]]:
    """The same, each with the line on which it starts. `text` starts on `line`."""
    found, start = [], 0
    for end in sentence_ends(text):
        if sentence := unwrapped(text[start:end]):
            found.append((line, sentence))
        line += text.count("\n", start, end)
        start = end
    return found


def unwrapped(text: str) -> str:
    """On one line, without the `>` that starts each further line of a quotation."""
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    return " ".join(re.sub(r"\n[ \t>]*", " ", text).split())
