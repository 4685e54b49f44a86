"""What a text is about: the files, symbols, commands and words in it."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.citations import PathFinder
from lorelint.wording.word_lists import COMMON_WORDS
from lorelint.wording.words import identifier_parts, stem, words

_MAX_CHARACTERS = 50_000
_COMMON_STEMS = COMMON_WORDS.union(map(stem, COMMON_WORDS))
_TOKEN = re.compile(r"[\w.@*/-]+")
_CODE = re.compile(r"`([^`\n]{1,200})`")
_URL = re.compile(r"https?://\S+")
_RUNNERS = "npm|npx|pnpm|yarn|bun|cargo|pytest|uv|poetry|docker|kubectl|terraform|git|gh|mvn|gradle"
_KEYWORDS = "as|const|let|var|new|export|import|from|type|return|if|for|def|class|async|await"
# "npm run e2e", or the first two words of a code span: "`make lint`", but not "`const total`".
_COMMAND = re.compile(
    rf"(?:`(?!(?:{_KEYWORDS}) )|\b(?=(?:{_RUNNERS}) ))"
    r"([a-z][\w-]{1,30}(?: run)? [a-z][\w:-]{1,30})\b(?![.(/]\w)"
)
# `dueDate`, `HTTPServer`, `due_date`
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]")
# A bare name that more files than this have, such as `index.ts`, names none of them.
_MOST_NAMESAKES = 3


class Terms:
    def __init__(
        self,
        files: Iterable[str] = (),
        folders: Iterable[str] = (),
        symbols: Mapping[str, str] | None = None,
        commands: Iterable[str] = (),
        words: Mapping[str, str] | None = None,
        text: str = "",
    ) -> None:
        # From the root where the repo has them, else as written.
        self.files = frozenset(files)
        self.folders = frozenset(folders)
        # By a key under which `PresenceTracker` and `presence-tracker.ts` meet: as written.
        self.symbols = symbols or {}
        self.commands = frozenset(commands)
        # By stem: as written.
        self.words = words or {}
        self._text = text

    @cached_property
    def areas(self) -> frozenset[str]:
        return self.folders.union(path.rpartition("/")[0] for path in self.files) - {""}

    @cached_property
    def keys(self) -> frozenset[str]:
        """Two texts that share none of these, and no spelled-out symbol, have nothing in common."""
        names = (path.rpartition("/")[2] for path in self.files)
        return self.areas.union(names, self.symbols, self.commands, self.words)

    @cached_property
    def spelled_out(self) -> frozenset[str]:
        """The keys of the symbols that its plain words could spell, as "due dates" spells `due_date`."""
        runs = map(words, re.split(r"[.,;:()`]|\S*(?:_|[a-z][A-Z])\S*", self._text))
        phrases = (
            "".join(run[start : start + length])
            for run in runs
            for length in (2, 3)
            for start in range(len(run) - length + 1)
        )
        return frozenset(phrase.removesuffix("s") for phrase in phrases)


class TermReader:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._finder = PathFinder(snapshot.entries)
        self._read = cache(self._read_token)

    def terms(self, text: str, files: Iterable[str] = ()) -> Terms:
        """`files` count as named, and so does what they are called."""
        text = _URL.sub("", text[:_MAX_CHARACTERS])
        tokens = dict.fromkeys(_TOKEN.findall(text))
        in_code = {token for code in _CODE.findall(text) for token in _TOKEN.findall(code)}
        plain = {token: None for token in tokens if token.isalpha() and token[1:].islower()}
        found = [self._read(token, token in in_code) for token in tokens if token not in plain]
        found += [_of_file(path, [path]) for path in files]
        telling = {key: word for each in reversed(found) for key, word in each.words.items()}
        telling.update(filter(None, map(_keyed, reversed(plain))))
        return Terms(
            (path for each in found for path in each.files),
            (path for each in found for path in each.folders),
            {key: name for each in reversed(found) for key, name in each.symbols.items()},
            _COMMAND.findall(text),
            telling,
            text,
        )

    def in_repo(self, terms: Terms) -> list[str]:
        """The files and folders that it names and that exist."""
        entries, folders = self._snapshot.entries, self._snapshot.folders
        return sorted(path for path in terms.files | terms.folders if path in entries or path in folders)

    def _read_token(self, token: str, in_code: bool) -> Terms:
        token = token.rstrip(".-").removeprefix("./")
        token = token if "/" in token else token.strip("*_")
        if "/" in token or "." in token:
            if found := self._finder.find(token, ""):
                return _of_file(token, found if len(found) <= _MOST_NAMESAKES else [])
            if re.fullmatch(r"[\w./-]*[\w/-][\w-]\.[a-z]{1,5}", token) and self._finder.could_be_file(token):
                return _of_file(token, [token])
            if folder := self._folder(token):
                return Terms(folders=[folder], words=_words(posixpath.basename(folder)))
        pieces = re.split(r"[./@*]", token)
        names = [name for name in pieces if _COMPOUND.search(name) or (in_code and "-" in name)]
        return Terms(symbols=_symbols(names), words=_words(token))

    def _folder(self, token: str) -> str:
        """An existing folder, or a new one in it."""
        folder = re.split(r"[^/]*\*", token)[0].strip("/")
        is_new = token.endswith(("/", "*")) and posixpath.dirname(folder) in self._snapshot.folders
        return folder if "/" in token and (is_new or folder in self._snapshot.folders) else ""


def _of_file(written: str, paths: list[str]) -> Terms:
    name = posixpath.basename(written).lstrip(".").partition(".")[0]
    symbols = _symbols([name]) if len(identifier_parts(name)) > 1 else {}
    return Terms(paths, symbols=symbols, words=_words(name))


def _symbols(names: list[str]) -> dict[str, str]:
    keyed = {"".join(words(name)).removesuffix("s"): name for name in names}
    return {key: name for key, name in keyed.items() if len(key) > 3 and key not in _COMMON_STEMS}


def _words(token: str) -> dict[str, str]:
    if token.lower() in _COMMON_STEMS or re.search(r"\d\d", token):
        return {}
    return dict(filter(None, map(_keyed, identifier_parts(token))))


@cache
def _keyed(written: str) -> tuple[str, str] | None:
    word = written.lower()
    is_telling = len(word) > 2 and word not in _COMMON_STEMS and stem(word) not in _COMMON_STEMS
    return (stem(word), word) if is_telling else None
