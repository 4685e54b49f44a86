"""The modules and names that a code example imports, and the modules that a command runs or builds."""

import re
from collections.abc import Iterator

from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.shell import SHELLS
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

_JS = regex(
    r"^[ \t]*(?:import|export|const) +(?:type +)?(?:\w+,? *|\* as \w+ )?(?:\{(?P<names>[^{}]{0,900})\})?"
    r" *(?:from +|= *require\()[\"'](?P<module>(?:\.\.?/|[@~#$]\w*/|src/)[^\"'\n]+)[\"']",
    re.MULTILINE,
)
_PYTHON = regex(
    r"^[ \t]*(?:>>> )?(?:from +(?=[\w.]+ +import )|import +)(?P<module>[\w.]+)"
    r"(?: +import +(?P<names>\([^()]{0,900}\)|[\w, ]+))?",
    re.MULTILINE,
)
_RUST = regex(
    r"^[ \t]*(?:pub )?use +(?P<module>crate(?:::[a-z_\d]+(?=::))+)::(?P<names>\{[^{}]{0,900}\}|\w+)", re.M
)
_JAVA = regex(r"^[ \t]*import +(?P<module>[a-z]\w*(?:\.[a-z]\w*)+\.[A-Z]\w*)(?P<names>);?\s*$", re.M)
_GO = regex(r"^[ \t]*(?:import +)?(?:\w+ +)?\"(?P<module>\w+\.\w+/[\w./-]+)\"(?P<names>)\s*$", re.M)
_LANGUAGES = {
    **dict.fromkeys(
        ("js", "javascript", "jsx", "mjs", "ts", "typescript", "tsx", "vue", "svelte"), ("js", _JS)
    ),
    **dict.fromkeys(("py", "python", "python3", "pycon"), ("python", _PYTHON)),
    **dict.fromkeys(("rs", "rust"), ("rust", _RUST)),
    **dict.fromkeys(("java", "kotlin", "kt"), ("java", _JAVA)),
    "go": ("go", _GO),
}
# `core:data` or `:core:data` on its own; and the module in `./gradlew clean :core:data:test`.
_GRADLE_NAME = regex(r"(?::?[a-z][\w-]*)?(?::[a-z][\w-]*)+")
_GRADLE_CALL = regex(r"gradlew?(?:\.bat)? .{1,300}")
_GRADLE_TASK = regex(r"(?<= )((?::[a-z][\w-]*)+):\w+")
_PYTHON_RUN = regex(r"python[\d.]* -m +([\w.]*\w)")
# The first word of `type Job as Task,`, but none in a comment.
_IMPORTED = regex(r"(?:\A|[,({])(?:\s|(?://|#)[^\n]*)*+(?:type +)?([A-Za-z_]\w*)")


def imported_modules(parts: DocParts) -> Iterator[Reference]:
    """A reference's `tool` is its language. Its kind is `member` for `jobs` in `from app import jobs`."""
    for language, match in _imports(parts):
        module = match["module"]
        yield Reference("module", module, module, match.start("module"), tool=language, in_fence=True)
        for name in _names_in(match) if language == "python" else ():
            if name.text.islower():
                yield name._replace(kind="member", target=f"{module}.{name.text}", tool=language)


def modules_run(parts: DocParts) -> Iterator[Reference]:
    """By `python -m` or by Gradle, whose modules a doc may also just name."""
    for span in parts.code_spans:
        if ":" in span.text and _GRADLE_NAME.fullmatch(span.text):
            yield Reference("gradle", span.text, span.text, span.start, tool="gradle")
    shell_blocks = (block for language, block in parts.code_blocks if language in SHELLS)
    commands = [(each.start, each.end) for each in parts.code_spans if " " in each.text]
    for start, end in commands + [(block.start, block.end) for block in shell_blocks]:
        for each in _PYTHON_RUN.finditer(parts.text, start, end):
            yield Reference("run", each[1], each[1], each.start(1), tool="python")
        for call in _GRADLE_CALL.finditer(parts.text, start, end):
            for each in _GRADLE_TASK.finditer(parts.text, *call.span()):
                yield Reference("gradle", each[1], each[1], each.start(), tool="gradle")


def imported_names(parts: DocParts) -> Iterator[Reference]:
    """In Python, a reference's details hold the package that it comes from, unless the import is relative."""
    for language, match in _imports(parts):
        package = match["module"].partition(".")[0] if language == "python" else ""
        yield from (name._replace(details=(package,) if package else ()) for name in _names_in(match))


def _names_in(statement: re.Match[str]) -> Iterator[Reference]:
    for name in _IMPORTED.finditer(statement["names"] or ""):
        yield Reference("symbol", name[1], name[1], statement.start("names") + name.start(1), in_fence=True)


def _imports(parts: DocParts) -> Iterator[tuple[str, re.Match[str]]]:
    for label, block in parts.code_blocks:
        if label in _LANGUAGES:
            language, pattern = _LANGUAGES[label]
            yield from ((language, match) for match in pattern.finditer(parts.text, block.start, block.end))
