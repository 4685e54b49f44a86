"""The names that code defines. One set of patterns serves all languages, and errs toward silence."""

import re
from collections.abc import Iterable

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
        r"|record|protocol|module|message|#define|macro_rules!|func(?: \([^()]*\))?) (?:self\.)?(\w+)"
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
_MAX_LINE = 300
# Up to this many names, a search for each beats splitting a file into words.
FEW_NAMES = 12
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))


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


def words_in(data: bytes) -> set[bytes]:
    return set(data.translate(_WORDS_ONLY).split())


def words_among(words: set[bytes], data: bytes) -> set[bytes]:
    if len(words) <= FEW_NAMES:
        words = {word for word in words if word in data}
    return words.intersection(data.translate(_WORDS_ONLY).split()) if words else set()


def defined_in(lines: Iterable[bytes]) -> set[str]:
    pattern = re.compile(_DEFINITION.encode())
    matches = (pattern.match(line.rstrip()[:_MAX_LINE]) for line in lines)
    return {match[match.lastindex or 0].decode() for match in matches if match}


def defines(data: bytes, name: str) -> bool:
    wanted = name.encode()
    if wanted not in data:
        return False
    return name in defined_in(
        line for line in data.removeprefix(b"\xef\xbb\xbf").splitlines() if wanted in line
    )
