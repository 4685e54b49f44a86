"""Whether code uses a name, or only speaks of it in a comment, a message or a test's title."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from lorelint.errors import UnreadableError
from lorelint.git.contents import files_with_text
from lorelint.git.snapshot import Snapshot
from lorelint.refs.extract.definitions import FEW_NAMES, Occurrence
from lorelint.refs.patterns import regex

Role = Literal["code", "message", "comment"]

# `#define`, `#[derive]`, `#field`, `*pointer` and `--flag` are code.
_COMMENT_LINE = regex(r"\s*(?://|/\*|\*(?:\s|$)|#+(?:\s|$)|-- |<!--|\{/\*)")
# The strings that are closed, and then whatever is still open.
_OPEN = regex(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|(["'`]|\s//|\s# |/\*(?!.*\*/))""")
_QUERY = regex(r"\b(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|FROM|WHERE)\b")
# `from lib import a, `, `import {⏎ a,⏎`, `use lib::{a, `.
_IMPORT = rb"\b(?:import|use) [\w ,.:]*(?:[({][\w\s,]*)?\Z"
# Prose even in fewer words: `it("x works"`, `describe("x"`, `t.Run("x"`; `"x failed"`, `"x() error: "`.
_TEST_TITLE = regex(r"(?:^\s*(?:it|test|describe|context)(?:\.\w+)?|\bt\.Run)[( ]\Z")
_FAILURE = regex(r"(?:\(\))?:? (?:failed|error)\b")
_MAX_IMPORT = 2000
_MIN_MESSAGE_WORDS = 3


def role_of(place: Occurrence, path: str, data: bytes) -> Role:
    if _COMMENT_LINE.match(place.before):
        return "comment"
    if path.endswith(".py") and data.count(b'"""', 0, place.offset) % 2 == 1:
        opening = data.rfind(b'"""', 0, place.offset)
        is_docstring = not data[data.rfind(b"\n", 0, opening) + 1 : opening].strip()
        return "comment" if is_docstring else "code"
    opener = next((each for each in _OPEN.finditer(place.before) if each[1]), None)
    if opener is None:
        return "code"
    if opener[1] not in "\"'`":
        return "comment"
    head = place.before[opener.end() :]
    tail, closer, _ = place.after.partition(opener[1])
    is_filled_in = head.endswith("$") or head.count("{") > head.count("}") or "$(" in head or tail[:1] == "="
    is_prose = len(f"{head}x{tail}".split()) >= _MIN_MESSAGE_WORDS and not _QUERY.search(head + tail)
    is_prose = is_prose or bool(_TEST_TITLE.search(place.before[: opener.start()]) or _FAILURE.match(tail))
    return "message" if closer and is_prose and not is_filled_in else "code"


def is_imported(place: Occurrence, data: bytes) -> bool:
    """Then something still provides it, such as a library that it moved to."""
    return re.search(_IMPORT, data[max(place.offset - _MAX_IMPORT, 0) : place.offset]) is not None


def code_that_may_hold(
    snapshot: Snapshot, texts: set[str], counts: Callable[[str], bool]
) -> Iterator[tuple[str, bytes]]:
    """Each file that counts, with its text."""
    paths = files_with_text(snapshot, texts, ()) if len(texts) <= FEW_NAMES else snapshot.entries
    return readable(snapshot, sorted(filter(counts, paths)))


def readable(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        try:
            yield path, snapshot.read(path)
        except UnreadableError:
            continue
