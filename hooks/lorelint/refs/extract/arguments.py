"""The subcommands and long flags that shell text gives to programs."""

import posixpath
import re
from collections.abc import Iterator

from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

# No repo's docs mean a program of its own by these.
_COMMON = (
    "apt awk aws brew cargo cat cd chmod cp curl date docker done echo elif else export fi find for gh git "
    "go grep head if jq just kubectl local ls make mkdir mv npm pip pnpm printf pytest read return rg rm sed "
    "set sort tail test the then while yarn"
)
_RUNNER = r"sudo|time|exec|if|npx(?: -y)?|bunx|uvx|(?:uv|poetry|bun) run|pnpm exec|bash|sh|python3?|node|bun"
# `CI=1 npx tool`, `out=$(./bin/tool`, `uv run python tools/report.py`, `"$DIR/tool.sh"`.
_CALL = regex(
    r"(?:^[ \t>]*+(?:[$%❯] )?|[;&|(][ \t]{0,9}+)"
    rf"(?:(?:\w+=[^\s(]{{0,200}}|{_RUNNER}) +){{0,9}}"
    r"\"?(?P<program>[\w./${}~-]{1,200}+)\"?"
    r"(?P<rest>(?: +|\\\r?\n)(?:\"[^\"]{0,500}+\"|'[^']{0,500}+'|\\\r?\n|[^\n;&|#()\"'`\\]){1,600}+)",
    re.MULTILINE,
)
_WORD = regex(r"""(?:"[^"]*"|'[^']*'|[^\s"'\\])+""")
_FLAG = regex(r"\[?--([a-z][a-z\d]*(?:-[a-z\d]+)*)(?:$|[=\]])")
_SUBCOMMAND = regex(r"[a-z][a-z-]*[a-z]")
_FROM_THE_LIBRARY = ("help", "version", "completion")
_MAX_DEPTH = 2


def arguments_in(text: str, start: int, end: int, in_fence: bool) -> Iterator[Reference]:
    """A reference's `tool` is the program's name, and its details are the subcommands before it."""
    for call in _CALL.finditer(text[start:end]):
        program = posixpath.basename(call["program"])
        if not program.islower() or f" {program} " in f" {_COMMON} ":
            continue
        subcommands: tuple[str, ...] = ()
        for position, word in enumerate(_WORD.finditer(call["rest"])):
            if word[0] == "--":
                break
            place = start + call.start("rest") + word.start()
            here = Reference(
                "subcommand", word[0], word[0], place, tool=program, in_fence=in_fence, details=subcommands
            )
            if flag := _FLAG.match(word[0]):
                if flag[1] not in _FROM_THE_LIBRARY:
                    written = f"--{flag[1]}"
                    yield here._replace(
                        kind="flag", text=written, target=written, start=place + word[0].index("-")
                    )
            elif position == len(subcommands) and position < _MAX_DEPTH and _SUBCOMMAND.fullmatch(word[0]):
                if word[0] not in _FROM_THE_LIBRARY:
                    yield here
                subcommands += (word[0],)
