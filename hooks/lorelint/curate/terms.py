"""What a text is about: the files, symbols, commands and words in it."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.citations import PathFinder
from lorelint.wording.word_lists import STOP_WORDS
from lorelint.wording.words import stem

_WORDS = """
able above across actual add added again against agent allow already alongside always another anything apply
around assume available avoid away back bad base based become behind below best better between big broken
bug call cannot case cause change check chore clean cleanup clear close code come common complete confirm
consider contain correct could cover create current default define depend description detail didn different
direct directory doc document doesn don done down drop during early edit either else empty enable end enough
ensure entire entry epic error etc even ever every everything exact example exist expect explicit extra
extract fail false feat feature few field file final find first fix flag folder follow found full function
general get give go goal going good handle happen hard help helper here high implement implementation
improve include initial inside instead isn issue item just keep kind know large last later least less let
level lib like line list live local long look low made main make making many match matter mean medium merge
method might minor miss module move much must name necessary need never new next none normal not note
nothing now null number object off often old once one only open option order otherwise own part pass pattern
per phase place plain plan point possible prefer present prevent previous problem project proper provide put
rather read ready real reason refactor reference remain remove rename replace require rest result return
right rule run running same say section see separate set setup several shared ship short show side simple
since single small something source specific src start state status step still stop string support sure take
task thing three through time today todo too top treat true try turn two type unless until update use used
useful user using util value verify version very want wasn way well whether whole wip wire within without
won work write wrong yet unknown undefined boolean cast const let var export import class async await
interface javascript typescript github json yaml html http https www com
"""
COMMON_WORDS = frozenset({*STOP_WORDS, *_WORDS.split(), *map(stem, _WORDS.split())})


_MAX_CHARACTERS = 50_000
_TOKEN = re.compile(r"[\w.@*/-]+")
_CODE = re.compile(r"`([^`\n]{1,200})`")
_URL = re.compile(r"\bhttps?://\S+")
_RUNNER_NAMES = "npm|npx|pnpm|yarn|bun|cargo|pytest|uv|poetry|docker|kubectl|terraform|git|gh|mvn|gradle"
_RUNNERS = frozenset(_RUNNER_NAMES.split("|"))
_COMMAND = re.compile(
    rf"(?:`|\b(?=(?:{_RUNNER_NAMES}) ))([a-z][\w-]{{1,30}}(?: run)? [a-z][\w:-]{{1,30}})\b(?![.(/]\w)"
)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+\d?[^\W\dA-Z_]*")
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]")
_KEYWORD = re.compile(
    r"(?:as|const|let|var|new|export|import|from|type|return|if|for|def|class|async|await) "
)
# A bare name that more files than this have, such as `index.ts`, names none of them.
_MOST_NAMESAKES = 3


class Terms:
    __slots__ = ("areas", "commands", "files", "folders", "keys", "symbols", "words")

    def __init__(
        self,
        files: Iterable[str] = (),
        folders: Iterable[str] = (),
        symbols: Mapping[str, str] | None = None,
        commands: Iterable[str] = (),
        words: Mapping[str, str] | None = None,
    ) -> None:
        # From the root where the repo has them, else as written.
        self.files = frozenset(files)
        self.folders = frozenset(folders)
        self.areas = self.folders.union(path.rpartition("/")[0] for path in self.files) - {""}
        # By a key under which `PresenceTracker` and `presence-tracker.ts` meet: as written.
        self.symbols = symbols or {}
        self.commands = frozenset(commands)
        # By stem: as written.
        self.words = words or {}
        # Two texts that share none of these have nothing to do with each other.
        names = (path.rpartition("/")[2] for path in self.files)
        self.keys = self.areas.union(names, self.symbols, self.commands, self.words)


class TermReader:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._finder = PathFinder(snapshot.entries)
        self._read = cache(self._read_token)

    def terms(self, text: str, files: Iterable[str] = ()) -> Terms:
        """`files` count as named, and so does what they are called."""
        text = _URL.sub("", text[:_MAX_CHARACTERS]) if "://" in text else text[:_MAX_CHARACTERS]
        tokens = dict.fromkeys(_TOKEN.findall(text))
        in_code = {token for code in _CODE.findall(text) for token in _TOKEN.findall(code)}
        plain = {token: None for token in tokens if token.isalpha() and token[1:].islower()}
        found = [self._read(token, token in in_code) for token in tokens if token not in plain]
        found += [_of_file(path, [path]) for path in files]
        words = {key: word for each in reversed(found) for key, word in each.words.items()}
        words.update(filter(None, map(_keyed, reversed(plain))))
        commands = _COMMAND.findall(text) if in_code or not _RUNNERS.isdisjoint(plain) else []
        return Terms(
            (path for each in found for path in each.files),
            (path for each in found for path in each.folders),
            {key: name for each in reversed(found) for key, name in each.symbols.items()},
            (each for each in commands if not _KEYWORD.match(each)),
            words,
        )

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
        names = [
            name for name in re.split(r"[./@*]", token) if _COMPOUND.search(name) or (in_code and "-" in name)
        ]
        return Terms(symbols=_symbols(names), words=_words(token))

    def _folder(self, token: str) -> str:
        """An existing folder, or a new one in it."""
        folder = re.split(r"[^/]*\*", token)[0].strip("/")
        is_new = token.endswith(("/", "*")) and posixpath.dirname(folder) in self._snapshot.folders
        return folder if "/" in token and (is_new or folder in self._snapshot.folders) else ""


class Rarity:
    """How much sharing a word or symbol says, going by how many of the repo's entries hold it."""

    def __init__(self, texts: Iterable[Terms]) -> None:
        listed = list(texts)
        self._total = len(listed)
        self._counts = Counter(
            key for terms in listed for key in {*terms.words, *terms.symbols, *terms.files}
        )

    def weight(self, key: str) -> float:
        return math.log((self._total + 2) / (self._counts[key] + 1))

    def is_rare(self, key: str) -> bool:
        return self._counts[key] <= max(4, self._total // 20)

    def rarest_first(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=lambda key: (self._counts[key], key))


def _of_file(written: str, paths: list[str]) -> Terms:
    name = posixpath.basename(written).lstrip(".").partition(".")[0]
    is_compound = len(_PARTS.findall(name)) > 1
    return Terms(paths, symbols=_symbols([name] * is_compound), words=_words(name))


def _symbols(names: list[str]) -> dict[str, str]:
    keyed = {re.sub(r"[\W_]", "", name).lower(): name for name in names}
    return {key: name for key, name in keyed.items() if len(key) > 3 and key not in COMMON_WORDS}


def _words(token: str) -> dict[str, str]:
    if token.lower() in COMMON_WORDS or re.search(r"\d\d", token):
        return {}
    return dict(filter(None, map(_keyed, _PARTS.findall(token[:200]))))


@cache
def _keyed(written: str) -> tuple[str, str] | None:
    word = written.lower()
    is_telling = len(word) > 2 and word not in COMMON_WORDS and stem(word) not in COMMON_WORDS
    return (stem(word), word) if is_telling else None
