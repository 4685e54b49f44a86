"""Fits a finding's text into a card, where it may be Markdown but may not reach beyond its own place."""

import re
from collections.abc import Iterator

from lorelint.harvest.blocks import with_plain_headings
from lorelint.harvest.entry import LOG_LINE, prose_lines
from lorelint.knowledge.imports import imports_in
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_markdown
from lorelint.text import one_line, printable

_ENDING = "\n\n# end\n"
# Most texts are one plain sentence, and need no parser.
_PLAIN_LINE = re.compile(r"[^\W\d_][\w ,.'-]*[.?]")
_LINK_DEFINITION = re.compile(r"^[ >]*\[[^\]\n]{1,1000}\]:", re.MULTILINE)
_URL = re.compile(r"(?i)[a-z][a-z\d+.-]+:|//")
_CODE_LINE = re.compile(r"[;{}(\\]$|^\s*(?:[$>] |(?:def|class|function|const|import|return|for|if) )|^\S+ = ")


def block(text: str) -> str:
    """As it was written, or in a fence if it holds headings, HTML blocks, log lines or bare code."""
    text = _harmless("\n".join(map(printable, text.split("\n"))))
    if _PLAIN_LINE.fullmatch(text):
        return text
    fitted = _self_contained(text) if _stays_in_place(text) else None
    # A link's label may be markup once its brackets are gone.
    return fitted if fitted and (fitted == text or _stays_in_place(fitted)) else fenced(text)


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def inline(text: str) -> str:
    """Renders as exactly this text, in a heading or after a label."""
    escaped = re.sub(r"#(?=#*$)", r"\\#", escape_markdown(text))
    return re.sub(r"(?<![^\s(*_>])@(?=\S)", r"\\@", escaped)


def cell(text: str) -> str:
    """Keeps code spans and emphasis."""
    line = _harmless(printable(one_line(text)))
    # The prefix keeps the line from being read as the start of a block.
    escaped = _self_contained(f"x {line}")
    return re.sub(r"\\?\|", r"\\|", escaped[2:]) if escaped else inline(line)


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(*titles: str) -> str:
    return f"{row(*titles)}\n{'|---' * len(titles)}|"


def is_one_line_of_prose(text: str) -> bool:
    return "\n" not in text and not _is_bare_code(text)


def _harmless(text: str) -> str:
    """Claude Code runs !`this` and ```! fences in a skill or command, and lorelint obeys comments."""
    text = re.sub(r"(?<!\S)!(?=`)", "! ", text.replace("```!", "``` !"))
    return re.sub(r"(?i)<!--(?=\s*lorelint-ignore)", "<!-- (quoted)", text)


def _stays_in_place(text: str) -> bool:
    nodes = Document("", with_plain_headings(text) + _ENDING, has_frontmatter=False).nodes
    # An unclosed fence swallows the heading that we put after it.
    headings = [node.start for node in nodes if node.kind == "Heading"]
    if headings != [len(text) + 2] or any(node.kind == "HtmlBlock" for node in nodes):
        return False
    has_log_line = any(map(LOG_LINE.match, prose_lines(node for node in nodes if node.parent is None)))
    return not (has_log_line or _LINK_DEFINITION.search(text) or _is_bare_code(text))


def _is_bare_code(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip()]
    is_marked_up = re.search(r"```|~~~|^ *(?:[-*]|\d+\.) ", text, re.MULTILINE)
    return not is_marked_up and 2 * sum(bool(_CODE_LINE.search(line)) for line in lines) >= max(len(lines), 2)


def _self_contained(text: str) -> str | None:
    """Without tags, imports and links to files. None where stray backticks undo the escapes."""
    pieces, position = [], 0
    for start, end, replacement in sorted(_escapes(Document("", text, has_frontmatter=False))):
        if start >= position:
            pieces += [text[position:start], replacement]
            position = end
    if not pieces:
        return text
    escaped = _harmless("".join([*pieces, text[position:]]))
    return None if any(_escapes(Document("", escaped, has_frontmatter=False))) else escaped


def _escapes(document: Document) -> Iterator[tuple[int, int, str]]:
    for node in document.nodes:
        if node.kind == "InlineHtml":
            yield node.start, node.end, document.text[node.start : node.end].replace("<", "\\<")
        # It led somewhere in the source project. Here it would be a broken link.
        elif node.kind in ("Link", "Image") and not _URL.match(node.value):
            label, _, target = document.text[node.start : node.end - 1].partition("[")[2].rpartition("](")
            yield node.start, node.end, f"{label} (`{target}`)" if target else label
    for each in imports_in(document):
        yield each.offset - 1, each.offset + len(each.written), f"`@{each.written}`"
