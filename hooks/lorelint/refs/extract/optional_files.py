"""The files that need not be in the repo: a doc or a build writes them, or a doc asks whether they exist."""

from functools import lru_cache

from lorelint.markdown.document import Document
from lorelint.refs.extract.definitions import is_test
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.scripts import files_written
from lorelint.refs.extract.shell import SHELLS
from lorelint.refs.patterns import regex
from lorelint.refs.places import readings

# "Check if `src/chat.ts` exists", "unless the file `a.md` is already there".
_ASKED_ABOUT = regex(
    r"(?i)\b(?:if|whether|unless)\s+(?:(?:the|a|file|folder|directory)\s+){0,2}`([^`\n]+)`\s+"
    r"(?:(?:already|still)\s+)?(?:exists|is\s+(?:already\s+)?(?:present|there|missing))\b"
)
# `.github/workflows/ci.yml`, `.gitlab-ci.yml`, `tools/gen.sh`, `Makefile`, `package.json`.
_RUNS_COMMANDS = regex(
    r"(?i)(?:workflows/[^/]+|ci|taskfile)\.ya?ml$|\.(?:sh|bash|mk)$|(?:^|/)(?:makefile|justfile|package\.json)$"
)


def is_build_script(path: str) -> bool:
    return bool(_RUNS_COMMANDS.search(path)) and not is_test(path)


def files_built(script: str, data: bytes) -> set[str]:
    """As paths from the root."""
    lines = data.decode(errors="replace").splitlines()
    text = "\n".join(line for line in lines if not line.lstrip().startswith("#"))
    return {path for name in files_written(text, 0, len(text)) for path in readings(name, script)}


def is_optional(document: Document, path: str) -> bool:
    """`path` is from the root."""
    return path in _optional_files(document)


@lru_cache(8)
def _optional_files(document: Document) -> set[str]:
    names = set(_ASKED_ABOUT.findall(document.text))
    for language, block in DocParts(document).code_blocks:
        if language in SHELLS:
            names.update(files_written(document.text, block.start, block.end))
    return {path for name in names for path in readings(name, document.path)}
