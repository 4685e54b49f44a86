"""Other people's text in a GitHub comment, where it must neither format, link nor notify."""

import re

from lorelint.markdown.escape import escape_markdown
from lorelint.text import one_line, printable

_MAX_CHARACTERS = 600
# Mentions, issue numbers, addresses and emoji. No backslash turns these off, but a code span does.
_LIVE = r"@|#\d|gh-\d|://|www\.|:[\w+-]+:"
_CODE = re.compile(rf"((?:`[^`]+`|(?<![^\s`])[^\s`]*(?:{_LIVE})[^\s`]*)+)", re.IGNORECASE)


def inert(text: str) -> str:
    """Inline Markdown on one line, which keeps the text's code spans and no other markup."""
    pieces = _CODE.split(_cut(printable(one_line(text))))
    rendered = "".join(
        f"`{piece.replace('`', '')}`" if is_code % 2 else _escaped(piece)
        for is_code, piece in enumerate(pieces)
    )
    # At the start of a line these would open a heading, a list or a rule.
    return re.sub(r"^(?=[#+=-])|^\d+(?=[.)])", r"\g<0>\\", rendered, count=1)


def code_block(lines: list[str]) -> list[str]:
    """Keeps their indentation, in a fence that none of them can close."""
    shown = [_cut(printable(line)) for line in lines]
    fence = "`" * max([2, *map(len, re.findall("`+", " ".join(shown)))]) + "`"
    return [fence, *shown, fence]


def _cut(line: str) -> str:
    return line[:_MAX_CHARACTERS] + "…" * (len(line) > _MAX_CHARACTERS)


def _escaped(piece: str) -> str:
    return " ".join(map(escape_markdown, piece.split(" ")))
