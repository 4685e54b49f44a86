"""The anchors that GitHub gives a Markdown file."""

import re
import unicodedata
from collections import Counter

from lorelint.markdown.document import Document

_EXPLICIT = re.compile(r"\b(?:id|name)\s*=\s*[\"']?([^\"'\s>]+)|\{#([\w-]+)\}", re.IGNORECASE)
_MAY_ANCHOR = re.compile(r"^(?:[ >]*#.*|.+\n(?:=+|-+) *$|.*<[ah].*)", re.MULTILINE)
_ALWAYS = ("top", "readme")


def anchors_of(document: Document) -> set[str]:
    anchors = {(html or braces).lower() for html, braces in _EXPLICIT.findall(document.text)}
    return anchors.union(heading_anchors(document), _ALWAYS)


def heading_anchors(document: Document) -> list[str]:
    """One for each Markdown heading, in order, and then one for each in HTML."""
    anchors = []
    repeats = Counter[str]()
    titles = [node.text for node in document.nodes if node.kind == "Heading"]
    titles += re.findall(r"<h[1-6]\b[^<>]*>([^<>]*)<", document.text)
    for name in map(slug, titles):
        anchors.append(f"{name}-{repeats[name]}" if repeats[name] else name)
        repeats[name] += 1
    return anchors


def outline(text: str) -> str:
    """The lines that may hold an anchor. Parsing each past version of a long doc whole would be felt."""
    return "\n\n".join(_MAY_ANCHOR.findall(text))


def slug(title: str) -> str:
    kept = (each for each in title.strip().lower() if each in " -_" or unicodedata.category(each)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def has_anchor(anchors: set[str], written: str) -> bool:
    """Browsers and GitHub forgive case. Nobody can see an emoji's variation selector."""
    wanted = written.lower().removeprefix("user-content-").replace("\ufe0f", "")
    return (
        wanted.startswith(":~:")
        or wanted in anchors
        or any(wanted == each.replace("\ufe0f", "") for each in anchors)
    )
