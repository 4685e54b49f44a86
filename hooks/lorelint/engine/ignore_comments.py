"""`<!-- lorelint-ignore RULE -->` comments."""

import re
from functools import lru_cache
from itertools import takewhile

from lorelint.catalogue import CHECK_NAMES, RULES
from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown

_COMMENT = re.compile(r"<!--\s*lorelint-ignore\b(.{0,500}?)-->", re.IGNORECASE | re.DOTALL)


def is_ignored(project: Project, diagnostic: Diagnostic) -> bool:
    """The comment is on the line or the one above; for a problem with a whole file, anywhere outside code."""
    path = diagnostic.path
    has_comment = is_markdown(path) and _has_comment(project.reader.text(path) or "")
    document = project.document(path) if has_comment else None
    if document is None:
        return False
    if diagnostic.line and not RULES[diagnostic.rule].is_about_file:
        nearby = document.lines[max(diagnostic.line - 2, 0) : diagnostic.line]
    else:
        nearby = [node.value for node in document.nodes if node.kind in ("Html", "InlineHtml")]
    named = {name for text in nearby for names in _COMMENT.findall(text) for name in _names(names)}
    return diagnostic.rule in named or diagnostic.rule.partition("/")[0] in named


@lru_cache(maxsize=8)
def _has_comment(text: str) -> bool:
    """Spares a huge line one search for each of its diagnostics."""
    return _COMMENT.search(text) is not None


def _names(text: str) -> list[str]:
    """Rules end where a reason begins: after `--`, or at the first other word."""
    words = re.findall(r"[a-z]+(?:/[a-z]+(?:-[a-z]+)*)?", text.lower().partition("--")[0])
    return list(takewhile(lambda word: word.partition("/")[0] in CHECK_NAMES, words))
