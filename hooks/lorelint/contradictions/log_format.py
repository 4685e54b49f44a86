"""The text of CONTRADICTIONS.md. An entry's first line is research-curate's; the lines below it are ours."""

import posixpath
import re
from typing import NamedTuple

from lorelint.contradictions.contradiction import Contradiction, DocQuote
from lorelint.ids import make_id
from lorelint.markdown.escape import code_span, escape_markdown, unescape_markdown
from lorelint.text import one_line

TITLE = "# Contradictions\n\nlorelint appends here. To close an entry, mend a doc or dismiss its id.\n"
_HEADING = re.compile(r"## +(\d{4}-\d\d-\d\d)\W*(.*)")
# Formatters escape some of the brackets.
_LINK = r"\\?\[\\?\[(.{1,500}?)\\?\]\\?\]"
_ENTRY = re.compile(rf"[-*+] +{_LINK} ↔ {_LINK}:(.*)")
_CLAIM = re.compile(r"\s+[-*+] +(`+)(?!`) ?(.{1,1000}?):(\d{1,9}) ?\1: (`+)(?!`)(.+)\4")
_ID = re.compile(r"\s+[-*+] +id:? `?([0-9a-f]{12})\b", re.IGNORECASE)
_DISMISSAL = re.compile(r"[-*+] +dismissed:? `?([0-9a-f]{12})\b", re.IGNORECASE)


class LogEntry(NamedTuple):
    contradiction: Contradiction
    date: str


class LogContents(NamedTuple):
    entries: list[LogEntry]
    dismissed: set[str]
    # Those of entries that were struck out or reworded too.
    ids: set[str]


def heading(day: str, topic: str) -> str:
    return f"\n## {day} — {escape_markdown(topic)}\n\n"


def entry_text(found: Contradiction, slugs: list[str], folder: str) -> str:
    """`folder` holds the log."""
    a, b = map(escape_markdown, slugs)
    claims = (
        f"  - {code_span(f'{_portable(path, folder)}:{line}')}: {code_span(quote)}\n"
        for path, line, quote in found.quotes
    )
    ids = (f"  - id: `{name}`\n" for name in found.ids)
    return "".join([f"- [[{a}]] ↔ [[{b}]]: {escape_markdown(found.explanation)}\n", *claims, *ids])


def dismissal_text(name: str, reason: str) -> str:
    return f"- Dismissed `{name}`: {escape_markdown(reason)}\n"


def id_without_quotes(slugs: list[str], explanation: str) -> str:
    """For research-curate's entries, which have nothing else to be known by."""
    return make_id(*slugs, one_line(explanation))


def parse_log(text: str, folder: str) -> LogContents:
    contents = LogContents([], set(), set())
    day = topic = ""
    for block in re.split(r"\n(?=\S)", text):
        first, *below = block.rstrip().split("\n")
        written = [match[1].lower() for line in below if (match := _ID.match(line))]
        contents.ids.update(written)
        if match := _HEADING.match(first):
            day, topic = match[1], unescape_markdown(match[2].strip())
        elif match := _DISMISSAL.match(first):
            contents.dismissed.add(match[1].lower())
        elif match := _ENTRY.match(first):
            found = _contradiction(match, below, topic, folder)
            if written:
                found = found._replace(id=written[0], other_ids=tuple(written[1:]))
            contents.entries.append(LogEntry(found, day))
    contents.ids.update(entry.contradiction.id for entry in contents.entries)
    return contents


def _contradiction(first: re.Match[str], below: list[str], topic: str, folder: str) -> Contradiction:
    *slugs, explanation = (unescape_markdown(part.strip()) for part in first.groups())
    claims = [
        DocQuote(_from_portable(match[2], folder), int(match[3]), match[5].strip())
        for line in below
        if (match := _CLAIM.match(line))
    ]
    if len(claims) < 2:
        claims = [DocQuote(posixpath.join(folder, slug + ".md"), None, "") for slug in slugs]
    a, b, *others = claims
    return Contradiction(id_without_quotes(slugs, explanation), a, b, explanation, topic, tuple(others))


def _portable(path: str, folder: str) -> str:
    """A folder outside the repo has a different path on every machine."""
    return "./" + path[len(folder) + 1 :] if posixpath.isabs(path) and path.startswith(folder + "/") else path


def _from_portable(path: str, folder: str) -> str:
    return posixpath.join(folder, path[2:]) if path.startswith("./") else path
