"""`<!-- lorelint-ignore RULE -->` comments."""

import re
from itertools import takewhile

from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.rules.catalogue import CHECK_NAMES

_COMMENT = re.compile(r"<!--\s*lorelint-ignore\b(.{0,500}?)-->", re.IGNORECASE | re.DOTALL)


def is_ignored(project: Project, diagnostic: Diagnostic) -> bool:
    """The comment is on the line or the one above; for a problem with a whole file, anywhere outside code."""
    document = project.document(diagnostic.path) if is_markdown(diagnostic.path) else None
    if document is None:
        return False
    if diagnostic.line:
        nearby = document.lines[max(diagnostic.line - 2, 0) : diagnostic.line]
    elif _COMMENT.search(document.text):
        nearby = [node.value for node in document.nodes if node.kind in ("Html", "InlineHtml")]
    else:
        return False
    named = {name for text in nearby for names in _COMMENT.findall(text) for name in _names(names)}
    return diagnostic.rule in named or diagnostic.rule.partition("/")[0] in named


def _names(text: str) -> list[str]:
    """Rules end where a reason begins: after `--`, or at the first other word."""
    words = re.findall(r"[a-z]+(?:/[a-z]+(?:-[a-z]+)*)?", text.lower().partition("--")[0])
    return list(takewhile(lambda word: word.partition("/")[0] in CHECK_NAMES, words))
