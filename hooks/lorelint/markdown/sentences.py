"""Splits a paragraph or a list item into sentences."""

import re

# Closing marks, before anything but a small letter: `Done.” Next`, and not `e.g. This`.
_AFTER_STOP = r"(?=[*_\"”)]*\s)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)[*_\"”)]*\s+(?=[^\sa-zа-яё])"
_ANY_END = rf"[.!?。！？](?:(?<=[。！？])\s*(?=\S)|{_AFTER_STOP})"
_FULL_STOP_END = re.compile(rf"\.{_AFTER_STOP}")
# `a. B` or ``a ` b``. Its one group takes part in every match, which tells it from an alternative beside it.
CODE_SPAN = r"`(?<![`\\]`)(`{0,9}+)(?:[^`]++|(?!`\1(?!`))`++){1,50}+`\1"
_CODE_SPAN = re.compile(CODE_SPAN)


def may_have_several(text: str) -> bool:
    """A quick test, which a full stop inside a code span also passes."""
    return _end_pattern(text).search(text) is not None


def sentence_ends(text: str) -> list[int]:
    """The offset at which each sentence ends and the next starts. The last is `len(text)`."""
    # With its code blanked out, so that no full stop in there counts.
    prose = _CODE_SPAN.sub(lambda code: "`" * len(code[0]), text) if "`" in text else text
    return [match.end() for match in _end_pattern(prose).finditer(prose)] + [len(text)]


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


def _end_pattern(text: str) -> re.Pattern[str]:
    """Most texts have full stops alone, and a search for one character is three times as fast."""
    has_others = "!" in text or "?" in text or "。" in text or "！" in text or "？" in text
    return re.compile(_ANY_END) if has_others else _FULL_STOP_END
