"""`file:line` citations, and where they lead."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

_RANGE = r"\d+(?:[-–]L?\d+)?"
# What follows the path. Its one group holds the numbers.
LINES = rf"(?::L?|#L)({_RANGE}(?:,{_RANGE})*)(?![\w%]|\.\d)"
# The ending is searched for first: it is rare, while nearly any word could begin a path.
_ENDING = re.compile(rf"\.[A-Za-z][A-Za-z0-9]{{0,15}}(?=[:#]){LINES}")
_REVERSED_PATH = re.compile(r"[^\s`\"'|,;=“”‘’—→]*")
_PLAIN_PATH = re.compile(r"[\w.][\w./-]*")
_PLACEHOLDER = re.compile(
    r"\.\.\.|…|[<>{}$*]|(?:^|/)path/to/|(?:^|/)(?:some|your|my)[-_]?(?:file|path|dir)|XXX|NNN|YYYY|\.ext$"
    r"|^(?:(?:path|dir|src|other|another)/)?(?:(?:other|another)[-_]?)?(?:file|filename|path|foo|bar|baz|example)\d?\.\w+$"
)
COMMON_EXTENSIONS = (
    "c cpp cs css ex go h html java js json jsx kt md mjs php py rb rs scala sh sql svelte swift toml ts tsx "
    "txt vue xml yaml yml"
)
MAX_PATH_LENGTH = 300


class Citation(NamedTuple):
    path: str
    # As typed, without the `:` or `#L`: `12`, `12-40`, `12,40` or `12-L40`.
    lines: str
    # Offsets of the path's start and of the whole citation's end.
    start: int
    end: int

    @property
    def is_placeholder(self) -> bool:
        return is_placeholder(self.path)


def is_placeholder(path: str) -> bool:
    return _PLACEHOLDER.search(path) is not None


def citations_in(text: str, start: int = 0) -> Iterator[Citation]:
    for ending in _ENDING.finditer(text, start):
        before = text[max(start, ending.start() - MAX_PATH_LENGTH) : ending.start()]
        stem = _REVERSED_PATH.match(before[::-1])
        path = without_wrapping(stem[0][::-1] if stem else "")
        if path is not None:
            extension = re.split("[:#]", ending[0])[0]
            yield Citation(path + extension, ending[1], ending.start() - len(path), ending.end())


class PathFinder:
    """Finds the files that a cited path may mean."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        self._indexed: dict[str, tuple[set[str], dict[str, list[str]]]] = {}
        for path in paths:
            # Only the last word of a path with spaces is seen as the citation.
            self._by_name.setdefault(path.rpartition("/")[2].rpartition(" ")[2], []).append(path)

    def find(self, cited: str, doc_path: str) -> list[str]:
        """Literally, else from the doc's folder, else by suffix, else with an absolute prefix dropped."""
        cited = posixpath.normpath(cited.replace("\\", "/"))
        paths, by_ending = self._namesakes(cited.rpartition("/")[2].rpartition(" ")[2])
        for exact in (cited, posixpath.normpath(posixpath.join(posixpath.dirname(doc_path), cited))):
            if exact in paths:
                return [exact]
        if by_suffix := by_ending.get(re.sub(r"^(?:\.\./|@/|~/|/)+", "", cited)):
            return by_suffix
        is_absolute = cited.startswith(("/", "~/")) or cited[1:3] == ":/"
        return [ending for ending in _endings(cited) if is_absolute and ending in paths][:1]

    def named(self, name: str) -> list[str]:
        paths = self._by_name.get(name.rpartition(" ")[2], ())
        return [path for path in paths if path.rpartition("/")[2] == name]

    def _namesakes(self, name: str) -> tuple[set[str], dict[str, list[str]]]:
        """Indexed on first use: thousands of files may be called `index.ts`."""
        if name not in self._indexed:
            by_ending: dict[str, list[str]] = {}
            for path in self._by_name.get(name, ()):
                for ending in _endings(path):
                    by_ending.setdefault(ending, []).append(path)
            self._indexed[name] = (set(self._by_name.get(name, ())), by_ending)
        return self._indexed[name]

    def could_be_file(self, cited: str) -> bool:
        """Tells `parser.py:80` from `host.example.com:80` and `options.retries:3`."""
        return "/" in cited or cited.rpartition(".")[2] in self._extensions

    @cached_property
    def _extensions(self) -> set[str]:
        in_repo = {name.rpartition(".")[2] for name in self._by_name if "." in name}
        return (in_repo - {"com", "org", "net", "io", "dev", "local"}) | set(COMMON_EXTENSIONS.split())


def _endings(path: str) -> list[str]:
    """Longest first."""
    return [path, *(path[separator.end() :] for separator in re.finditer("[/ ]", path))]


def without_wrapping(stem: str) -> str | None:
    """The path without the brackets and emphasis around it. None for a URL."""
    if _PLAIN_PATH.fullmatch(stem):
        return stem
    stem = stem.rpartition("](")[2].removeprefix("file://")
    if "://" in stem or stem.lstrip("(<[").startswith("//"):
        return None
    if not re.match(r"[A-Za-z]:[/\\]", stem):
        stem = stem.rpartition(":")[2]
    unclosed: list[int] = []
    for position, character in enumerate(stem):
        if character in "([<":
            unclosed.append(position)
        elif character in ")]>" and unclosed:
            unclosed.pop()
    stem = stem[unclosed[-1] + 1 if unclosed else 0 :]
    return re.sub(r"^(?:\*+(?=[\w.])|@(?!/))", "", stem) or None
