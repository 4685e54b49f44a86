"""Which lines a heading takes with it, and what it leaves behind."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from lorelint.errors import UsageError
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents
from lorelint.markdown.outline import Section
from lorelint.text import did_you_mean, one_line, printable

_POINTER = re.compile(r"For \*\*.*\*\*, read \[.+\]\(\S+\)\.")
# `<!-- BEGIN BEADS INTEGRATION -->`, `<!-- nx configuration end-->`: some tool rewrites what lies between.
MARKER = re.compile(r"(?i) *<!--[^<>]*?\b(?:(begin|start)|end)\b[^<>]*--> *")
# `<a id="setup"></a>`, `<!-- lorelint-ignore caps -->`: these are for the next heading, or the whole file.
_FOR_WHAT_FOLLOWS = re.compile(r"(?i) *(?:<a (?:id|name)=[^<>]*>(?:</a>)?|<!--\s*lorelint-ignore\b.*-->) *")
# A line that starts with `<details open>` or `</rules>`.
_TAG = re.compile(r"(?m)^ {0,3}<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>")


def pointer_to(title: str, source: str, destination: str) -> str:
    path = posixpath.relpath(f"/{destination}", f"/{posixpath.dirname(source)}")
    return f"For **{escape_for_agents(title)}**, read [{escape_for_agents(path)}]({quote(path)})."


def moved_lines(document: Document, section: Section) -> range:
    """The heading and all below it, but for the pointers, markers and tags that are not about it."""
    stop = section.lines.stop if section.lines else _heading_stop(document, section)
    stop = min([stop, *_lines_of_outer_tags(document, section)])
    for block in reversed([each for each in section.blocks[1:] if document.line_at(each.start) < stop]):
        text = document.text[block.start : block.end].rstrip("\n")
        if not any(form.fullmatch(text) for form in (_POINTER, MARKER, _FOR_WHAT_FOLLOWS)):
            break
        stop = document.line_at(block.start)
    while not document.lines[stop - 2].strip():
        stop -= 1
    return range(section.heading_line, stop)


def _lines_of_outer_tags(document: Document, section: Section) -> Iterator[int]:
    """Tags whose other half lies outside the section, as when `<details>` holds several headings."""
    start, end = section.blocks[0].end, section.blocks[-1].end
    for opening, closing in _tag_pairs(document):
        inside = [offset for offset in (opening, closing) if start <= offset < end]
        if len(inside) == 1:
            yield document.line_at(inside[0])


@lru_cache(1)
def _tag_pairs(document: Document) -> list[tuple[int, int]]:
    pairs = []
    opened: dict[str, list[int]] = defaultdict(list)
    code = code_spans(document)
    for tag in _TAG.finditer(document.text, document.body_start):
        is_closing, name = tag[1], tag[2]
        if any(tag.start(2) in span for span in code):
            continue
        if is_closing and opened[name]:
            pairs.append((opened[name].pop(), tag.start()))
        elif not is_closing and f"</{name}>" not in document.lines[document.line_at(tag.start()) - 1]:
            opened[name].append(tag.start())
    return pairs


def code_spans(document: Document) -> list[range]:
    return [range(node.start, node.end) for node in document.nodes if node.kind in ("CodeBlock", "Code")]


def without_section(document: Document, lines: range, pointer: str) -> str:
    """One blank line parts what comes together, so that no block runs into another."""
    above, below = document.lines[: lines.start - 1], document.lines[lines.stop - 1 :]
    while above and not above[-1].strip():
        above.pop()
    gap = next((count for count, line in enumerate(below) if line.strip()), len(below))
    parts = ("\n".join(above), pointer, "\n".join(below[gap:]))
    return "\n".join(f"{part}\n" for part in parts if part)


def find_section(document: Document, typed: str) -> Section:
    """By its title, by `Parent > Title`, or by `Title:LINE`."""
    found = _matching(document, typed)
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(f"`{name_of(document, each)}`" for each in found)
        raise UsageError(f"{document.path} has {len(found)} sections `{typed}`. Name one of: {choices}.")
    advice = did_you_mean(typed, {each.title for each in document.sections})
    raise UsageError(f"{document.path} has no section `{typed}`.{advice}")


def name_of(document: Document, section: Section) -> str:
    """The shortest that `find_section` takes for this section and no other."""
    trails = (" > ".join(section.titles[-count:]) for count in range(1, len(section.titles) + 1))
    unique = (trail for trail in trails if _matching(document, trail) == [section])
    return next(unique, f"{section.title}:{section.heading_line}")


def _matching(document: Document, typed: str) -> list[Section]:
    wanted = one_line(typed).casefold()
    return [each for each in document.sections if wanted in _names(document, each)]


def _names(document: Document, section: Section) -> set[str]:
    written = document.lines[section.heading_line - 1]
    trails = (" > ".join(section.titles[start:]) for start in range(len(section.titles)))
    names = (*trails, written, written.strip().strip("#"), f"{section.title}:{section.heading_line}")
    # A proposal spells control characters out.
    return {one_line(form).casefold() for name in names for form in (name, printable(name))}


def _heading_stop(document: Document, section: Section) -> int:
    return document.line_at(section.blocks[0].end - 1) + 1
