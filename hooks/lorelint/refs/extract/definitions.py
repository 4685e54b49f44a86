"""The names that code defines. One set of patterns serves all languages, and errs toward silence."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from lorelint.refs.patterns import regex

_SOURCE = (
    "bash c cc cjs clj cpp cs cts dart ex exs go groovy h hpp java js jsx kt kts lua m mjs mts php pl proto "
    "py rb rs scala sh sql svelte swift ts tsx vue zig zsh"
)
_NOT_CODE = (
    "adoc csv gif gz ico jar jpeg jpg jsonl lock log map markdown md mdc mdx mp4 pdf png rst sarif svg "
    "ttf txt wasm webp woff woff2 zip"
)
SOURCE_ENDINGS = tuple(f".{each}" for each in _SOURCE.split())
_NOT_CODE_ENDINGS = tuple(f".{each}" for each in _NOT_CODE.split())

_MODIFIERS = (
    r"(?:(?:export|default|public|private|protected|internal|static|final|abstract|async|unsafe|sealed|open"
    r"|data|override|suspend|readonly|pub(?:\(\w+\))?) )"
)
_DEFINITION = "|".join(
    [
        rf"[ \t]*{_MODIFIERS}*(?:function\*?|class|def(?:p|module)?|fn|fun|interface|enum|struct|trait"
        r"|record|protocol|module|message|#define|macro_rules!|func(?: \([^()]*\))?) "
        # After its owner, as in `def self.load` or `fun View.fade`.
        r"(?:\w+(?:<[^()]*>)?\??\.)*(\w+)"
        r"(?= *(?:[^\w ]|$)| (?:extends|implements|do|\d))",
        # Variables count only at the top level or with a modifier: a local one is nobody's to cite.
        rf"(?:[ \t]*{_MODIFIERS}+)?(?:type|const|let|var|val) (\w+)"
        r"(?!\w| *= *(?:await )?(?:require|import)\b)",
        r"(?:readonly |export |declare -\w+ )?(\w+) *(?::[^=]+)?=(?!=)",
        r"[ \t]+([A-Z][A-Z0-9]*_\w+) *(?::[^=]+)?=(?![=>])",
        # A method, a field or a C function, after its type.
        rf"[ \t]*{_MODIFIERS}+(?:[\w<>\[\],.?*]+ ){{0,4}}(\w+) *[(=]",
        r"(?:[a-z_]\w*[ *&]+){1,4}(\w+)\([^;]*$",
        # A JavaScript method, or a shell function.
        r"[ \t]*(\w+) *(?:<[^()]*>)?\([^()'\"]*\)(?: *:[^;={]+)? *\{",
    ]
)
# `process.env.X`, `os.environ["X"]`, `os.Getenv("X")`, `env::var("X")`, `ENV.fetch("X")`.
_READS_VARIABLE = (
    r"(?:\benv\.|(?i:env(?:iron)?(?:\.get|\.fetch|::var|::var_os|ironmentVariable)?!?)[(\[][\"'])\Z"
)
# Programs and libraries read these whether or not the repo's own code does.
_OTHERS = (
    "ANTHROPIC AWS AZURE CARGO CI CLAUDE DOCKER GH GIT GITHUB GOOGLE HTTP HTTPS LC NO NODE NPM OPENAI OTEL "
    "RUST SSH SSL XDG"
)
_OTHERS_VARIABLES = tuple(f"{each}_" for each in _OTHERS.split())
# `server.tool("x"`, `registerCommand("x"`, `bus.emit("x"`, `name: "x"`, `@task(name="x"`.
# A hook's name is its host's.
_REGISTERS = (
    r"(?:(?i:\b(?:register(?!_?hook)\w*|\w*tool|emit\w*|publish\w*|\w*event|track|subscribe|handle))\( *"
    r"|\b(?:[Nn]ame|event|tool)\"? *[:=] *)\Z"
)
# `config.get("x"`, `settings["x"]`, `viper.GetBool("x"`, `SetDefault("x"`, `yaml:"x"`, `@Value("x"`.
_READS_KEY = (
    r"(?:(?i:(?:config|conf|cfg|settings|viper)\w*(?:\.(?:get|set|fetch)\w*)?|SetDefault|getProperty)[(\[] *"
    r"|\b(?:yaml|toml|mapstructure|koanf|env):|\brename *= *)\Z"
)
# `retries: z.number()`, `retries?: number`, `retries: int = Field(`.
_SCHEMA_FIELD = r"\?: \w|: (?:z|Joi|yup|Type)\.|: [^=]+= Field\("
# `.env.example`, `config/app.yaml`, `settings.toml`, `application.properties`; not `tsconfig.json`.
_SETTINGS = regex(
    r"(?:^|/)\.env[\w.]*$|^(?:\w[^/]*/)*"
    r"(?:config/[^/]+|(?:config|settings|defaults|application)[\w.-]*)\.(?:ya?ml|toml|json|ini|properties)$"
)
# `tests/a.py`, `__tests__/a.js`, `a_test.go`, `a.spec.ts`, `test_a.py`, `JobTest.java`.
_TEST = regex(
    r"(?:^|/)(?:__)?(?:tests?|specs?|e2e|mocks?)(?:__)?/|[._-](?:test|spec|stories)\.\w+$"
    r"|(?:^|/)test[_-][^/]*$|[a-z]Tests?\.\w+$"
)
# `dist/cli.js`, `public/assets/main-Ck3_t7.js`, `app.bundle.js`.
_BUILT = regex(
    r"(?:^|/)(?:dist|build|out|assets|static|\.next|\.yarn)/.*\.[cm]?js$|[.-](?:bundle|chunk)\.js$"
)
_MAX_LINE = 300
# Up to this many names, a search for each beats splitting a file into words.
FEW_NAMES = 12
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))
_WORDS_AND_JOINERS = re.sub(rb"[^\w.-]", b" ", bytes(range(256)))

NameKind = Literal["symbol", "registered", "variable", "key"]


class Definition(NamedTuple):
    kind: NameKind
    # With any prefix that docs leave out.
    full_name: str


class Occurrence(NamedTuple):
    """A name in a file: the line above it, and its own line on each side of it."""

    above: str
    before: str
    after: str
    offset: int
    prefix: str


def is_source(path: str, vendored: tuple[str, ...]) -> bool:
    """Whether the file's definitions are the repo's own. One with no extension is taken for a script."""
    *folders, name = path.split("/")
    if not (name.endswith(SOURCE_ENDINGS) or "." not in name) or name.endswith((".d.ts", ".min.js")):
        return False
    return not any(folder in vendored for folder in folders)


def is_code(path: str) -> bool:
    """Whether a name in this file still counts as being in the repo's code. Configuration does."""
    # lorelint's baseline and report quote the very names that are gone.
    is_ours = path.rpartition("/")[2].startswith((".lorelint", "lorelint-report"))
    return not is_ours and not path.lower().endswith(_NOT_CODE_ENDINGS)


def is_built(path: str) -> bool:
    """Such files are large, and their names are often a library's."""
    return bool(_BUILT.search(path))


@cache
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def words_in(data: bytes) -> set[bytes]:
    return {*data.translate(_WORDS_ONLY).split(), *_last_parts(data)}


def word_pieces(data: bytes) -> list[bytes]:
    """Words, each with the dot or dash before it. Far fewer files have `-user` than `user`."""
    pieces = data.translate(_WORDS_AND_JOINERS).replace(b".", b" .").replace(b"-", b" -").split()
    pieces += _last_parts(data)
    return pieces


def _last_parts(data: bytes) -> list[bytes]:
    """Docs call the tool `tracker__list_jobs` by its last part, so that is a word too."""
    return re.findall(rb"__(?=([a-z]\w{1,100}))", data)


class NameFinder:
    """Looks for many names in a text at once. One that is taken out of `names` is not looked for."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = {name: set(word_pieces(name.encode())) for name in names}
        self._by_longest_piece: dict[bytes, list[str]] = {}
        for name, pieces in self.names.items():
            self._by_longest_piece.setdefault(max(pieces, key=len), []).append(name)
        pieces = set[bytes]().union(*self.names.values())
        # In a text, a name's first word may follow a dot or a dash too.
        self._pieces = {joiner + piece for piece in pieces for joiner in (b"", b".", b"-")}

    def in_text(self, data: bytes) -> list[str]:
        """Those that may be there."""
        if len(self.names) <= FEW_NAMES:
            return [name for name in self.names if name.encode() in data]
        likely = self._among(word_pieces(data))
        return [name for name in likely if len(self.names[name]) == 1 or name.encode() in data]

    def in_pieces(self, joined: bytes) -> list[str]:
        """The same for a text of which only the `word_pieces` are known, in any order."""
        if len(self.names) <= FEW_NAMES:
            return [name for name, pieces in self.names.items() if all(each in joined for each in pieces)]
        return self._among(joined.split())

    def _among(self, pieces: list[bytes]) -> list[str]:
        found = self._pieces.intersection(pieces)
        found |= {piece.lstrip(b".-") for piece in found}
        likely = (name for piece in found for name in self._by_longest_piece.get(piece, ()))
        return [name for name in likely if name in self.names and self.names[name] <= found]


def occurrences(data: bytes, name: str) -> Iterator[Occurrence]:
    """As a whole word, or as the last part of a name such as `tracker__list_jobs`."""
    for start, end in _whole_words(data, name.encode()):
        before = (
            data[max(start - _MAX_LINE, 0) : start].removeprefix(b"\xef\xbb\xbf").decode(errors="replace")
        )
        after = data[end : end + _MAX_LINE].partition(b"\n")[0].decode(errors="replace").rstrip()
        prefix = re.search(r"\b[^\W_]\w*__\Z", before) if before.endswith("__") else None
        before = before[: prefix.start()] if prefix else before
        if not re.match(r"\w", before[-1:]) and not re.match(r"\w", after):
            above, _, before = before.rpartition("\n")
            yield Occurrence(
                above.rpartition("\n")[2].rstrip(), before, after, start, prefix[0] if prefix else ""
            )


def _whole_words(data: bytes, wanted: bytes) -> Iterator[tuple[int, int]]:
    """Where it has no ASCII letter or digit on either side, which rules most places out undecoded."""
    start = data.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        if not data[end : end + 1].isalnum() and not data[start - 1 : start].isalnum():
            yield start, end
        start = data.find(wanted, end)


def definition_in(data: bytes, name: str) -> Definition | None:
    for each in occurrences(data, name):
        if kind := kind_of_definition(each, name):
            return Definition(kind, each.prefix + name)
    return None


def defined_in(lines: Iterable[bytes]) -> set[str]:
    """The symbols alone."""
    pattern = re.compile(_DEFINITION.encode())
    matches = (pattern.match(line.rstrip()[:_MAX_LINE]) for line in lines)
    return {match[match.lastindex or 0].decode() for match in matches if match}


def defines(data: bytes, name: str) -> bool:
    return definition_in(data, name) is not None


def kind_of_definition(place: Occurrence, name: str) -> NameKind | None:
    before, after = place.before, place.after
    if before.lstrip().startswith(("//", "# ", "* ")):
        return None
    symbol = not place.prefix and re.match(_DEFINITION, before + name + after)
    if symbol and symbol[symbol.lastindex or 0] == name:
        return "symbol"
    if name.isupper() and re.search(_READS_VARIABLE, before) and not name.startswith(_OTHERS_VARIABLES):
        return "variable"
    if before[-1:] in ("'", '"') and after[:1] in (before[-1], ","):
        # A formatter puts the first of many arguments on a line of its own.
        opening = before[:-1] if before[:-1].strip() else place.above
        if re.search(_REGISTERS, opening):
            return "registered"
        if re.search(_READS_KEY, opening):
            return "key"
    return "key" if not before.strip() and re.match(_SCHEMA_FIELD, after) else None


def is_settings(path: str) -> bool:
    """Whether the file holds the repo's own settings, and not those of some tool."""
    return bool(_SETTINGS.search(path))


def sets(data: bytes, name: str) -> bool:
    """Whether a file of settings has the key."""
    return any(
        re.fullmatch(r"\s*(?:export )?[\"']?", each.before) and re.match(r"[\"']? *[:=]", each.after)
        for each in occurrences(data, name)
        if not name.startswith(_OTHERS_VARIABLES)
    )
