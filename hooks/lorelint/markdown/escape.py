"""Fits other people's text into ours: it stays text, stays in its place, and is cut to size."""

import re

from lorelint.text import one_line, printable

# An underscore inside a word is never emphasis, and snake_case reads better left alone.
_MARKUP = r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
_CODE_SPAN = r"((?<![`\\])`[^`]{1,500}`(?!`))"
# On GitHub: `@name`, `#12`, `GH-12`, addresses and `:emoji:`. No backslash turns these off, but code does.
_LIVE_ON_GITHUB = r"@|#\d|gh-\d|://|www\.|:[\w+-]+:"
_CODE_ON_GITHUB = rf"(?i)((?:`[^`]+`|(?<![^\s`])[^\s`]*(?:{_LIVE_ON_GITHUB})[^\s`]*)+)"


def escape_markdown(text: str) -> str:
    """Inline Markdown that renders as exactly this text."""
    return _escape_markup(printable(one_line(text)))


def unescape_markdown(text: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", text)


def escape_outside_code(text: str) -> str:
    """One line in which only code spans are still markup."""
    pieces = re.split(_CODE_SPAN, printable(one_line(text)))
    pieces[::2] = map(_escape_markup, pieces[::2])
    return "".join(pieces)


def escape_for_github(text: str) -> str:
    """The same for a comment, where it must also neither link, notify nor open a block."""
    pieces = re.split(_CODE_ON_GITHUB, printable(one_line(text)))
    pieces[::2] = map(_escape_markup, pieces[::2])
    pieces[1::2] = [f"`{code.replace('`', '')}`" for code in pieces[1::2]]
    # At the start of a line these would open a heading, a list or a rule.
    return re.sub(r"^(?=[#+=-])|^\d+(?=[.)])", r"\g<0>\\", "".join(pieces), count=1)


def escape_for_agents(text: str) -> str:
    """Renders as exactly this text, also in a heading, and no agent reads an `@import` in it."""
    escaped = re.sub(r"#(?=#*$)", r"\\#", escape_markdown(text))
    return re.sub(r"(?<![^\s(*_>])@(?=\S)", r"\\@", escaped)


def code_span(text: str) -> str:
    fence = _fence_for(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def fenced(text: str, language: str = "") -> str:
    """In a fence that none of its lines can close."""
    fence = _fence_for(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def table_row(*cells: str) -> str:
    """The cells are escaped already."""
    return f"| {' | '.join(cells)} |"


def table_head(*titles: str) -> str:
    return f"{table_row(*titles)}\n{'|---' * len(titles)}|"


def truncated(text: str, width: int) -> str:
    """At most `width` characters, of which the last is an ellipsis if any were cut."""
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def shortened(text: str, width: int = 80) -> str:
    """On one line, cut after a word if it is longer than `width`."""
    text = one_line(text)
    return text if len(text) <= width else text[:width].rsplit(" ", 1)[0] + "…"


def _fence_for(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _escape_markup(text: str) -> str:
    return re.sub(_MARKUP, r"\\\g<0>", text)
