"""Words that are shaped like paths. Only history can tell `src/api` from `and/or`."""

import re
from collections.abc import Iterator

from lorelint.knowledge.agents import AGENTS
from lorelint.knowledge.citations import LINES, MAX_PATH_LENGTH, is_placeholder, without_wrapping
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

# A comma between digits belongs to a citation.
_WORD = regex(r"(?:\$\{?\w+\}?\"(?=/))?[^\s`\"'|,;=“”‘’«»—→]+(?:,\d[\d,–-]*)?")
_CITED_LINES = regex(LINES)
_EXTENSION = regex(r"\.[A-Za-z][\w-]{0,15}$")
# Each name, with what it is the folder of.
VARIABLES = dict(each for agent in AGENTS.values() for each in agent.variables)
ROOT_VARIABLE = regex(rf"\$\{{?(?:{'|'.join(VARIABLES)})\}}?\"?/")
# `routes/$id.tsx` and `{{name}}/setup.py` may be real, which only the repo's files can show.
_PATH = regex(r"(?:[A-Za-z]:/)?[\w./@+()\[\]{}$%&!~ -]+")
_TWO_LETTERS = regex(r"[^\W\d]{2}")
_ELIDED = regex(r"(?:^|/)path/to/|(?:^|/)\.\.\.(?:/|$)")
_MADE_UP = regex(
    r"[\[%]|(?:^|[/_.-])(?:(?i:my|your|some|new|foo|bar|baz|example|sample|name|xyz)|[A-Z]|[a-z](?=\.\w+$))(?:[/_.-]|$)"
    r"|(?:^|/)(?:(?:My|Your|Foo)[A-Z]|xxx)"
)
# Where people keep checkouts: `~/`, `/home/ann/`, `C:/Users/ann/`, `/workspaces/`.
HOME = regex(r"(?:~|\$HOME|\$\{HOME\}|(?:[A-Za-z]:|/mnt/\w)?/(?:Users|home)/[^/]+|/root|/workspaces?)/")
_WITH_SPACES = regex(rf"(?:[A-Z][\w-]* [\w /-]*/|[\w.-]+/)[\w/-]*(?: [\w/()-]+)*\.\w+(?:{LINES})?")


def has_extension(path: str) -> bool:
    return _EXTENSION.search(path) is not None


def is_sample(path: str) -> bool:
    """Whether a path that the repo never had looks made up, as `skills/my-skill/run.sh` does."""
    return is_placeholder(path) or _MADE_UP.search(path) is not None


def paths_in(text: str, start: int, end: int, is_code: bool) -> Iterator[Reference]:
    """In inline code, the whole span may also be one path with spaces in it."""
    span = text[start:end] if is_code and end - start < MAX_PATH_LENGTH else ""
    if " " in span and _WITH_SPACES.fullmatch(span) and " -" not in span.replace(" - ", " "):
        yield from path_in_word(span, start, is_code)
    for match in _WORD.finditer(text, start, end):
        word = match[0]
        if len(word) >= MAX_PATH_LENGTH or not ("/" in word or "." in word[:-1] or (is_code and ":" in word)):
            continue
        # In prose, a quoted path is a value in some example.
        if is_code or text[match.start() - 1 : match.start()] not in ("'", '"'):
            yield from path_in_word(word, match.start(), is_code)


def path_in_word(word: str, offset: int, is_code: bool) -> Iterator[Reference]:
    cited = _CITED_LINES.search(word)
    stem = word[: cited.start()] if cited else _without_ending(word)
    variable = ROOT_VARIABLE.match(stem)
    path = stem[variable.end() :] if variable else without_wrapping(stem)
    if path and path[1:3] == ":\\":
        path = path.replace("\\", "/")
    if path and _is_path(path, is_code, bool(cited)):
        start = len(stem) - len(path)
        written = word[start : cited.end()] if cited else stem[start:]
        folder = variable[0] if variable else ""
        yield Reference("path", written, path, offset + start, cited[1] if cited else "", folder=folder)


def _without_ending(word: str) -> str:
    """Drops punctuation, and the member in `a.py::test`, `a.py:main` or `a.md#setup`."""
    if "://" not in word and (":" in word or "#" in word):
        word = re.sub(r"(\.[A-Za-z]\w*)[:#].*", r"\1", word)
    while word.endswith(("!", "?", ":", ")", "]")) or (word.endswith(".") and not word.endswith("..")):
        word = word[:-1]
    return word


def _is_path(path: str, is_code: bool, is_cited: bool) -> bool:
    if not _PATH.fullmatch(path) or not _TWO_LETTERS.search(path) or path[0] == "-" or "//" in path:
        return False
    if _ELIDED.search(path):
        return False
    if HOME.match(path):
        return True
    # `/api/users` is a route, and `/review` a slash command.
    if path[0] == "/":
        return has_extension(path) and path.count("/") > 1
    if has_extension(path) or path.endswith("/"):
        return True
    if "/" in path:
        return is_code or is_cited or path.count("/") > 1
    # A script with no extension, as in `run-phase:12`, and not `localhost:3000`.
    return is_code and is_cited and re.search("[-_]", path) is not None
