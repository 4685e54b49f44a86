"""The files that a shell block runs, and those that it writes."""

import posixpath
import re
from collections.abc import Iterator

from lorelint.knowledge.citations import MAX_PATH_LENGTH
from lorelint.refs.extract.paths import ROOT_VARIABLE, has_extension, path_in_word
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

_RUNNER = (
    r"(?:(?:uv|poetry|pipenv|pnpm|bundle) (?:run|exec) |npx |bunx )?"
    r"(?:(?:ba|z)?sh|source|\.|python[\d.]*|node|tsx|ts-node|ruby|perl|php|Rscript|pwsh|pytest"
    r"|(?:bun|deno|uv|go) run|bun)"
)
# `cd web`, `./run.sh`, `CI=1 bash -e "tools/run.sh"`, `out=$(python tools/run.py)`; no `[link](./a.md)`.
_COMMAND = regex(
    r"(?:^[ \t>]*+(?P<prompt>[$%❯] )?|[;&|(](?<!\]\()[ \t]{0,9}+)"
    r"(?:(?:\w+=[^\s(]{0,200}|sudo|time|exec|env|if|then|do|!) +){0,9}"
    rf"(?:(?P<runner>cd|{_RUNNER})(?: +--?[\w=-]+){{0,9}} +)?[\"']?"
    r"(?P<word>(?:\$\{?\w+\}?\"(?=/))?[^\s;&|()\"'`=<>]++)(?![=<>])"
)
_AFTER_VARIABLE = regex(rf"{ROOT_VARIABLE.pattern}[^\s;&|()\"'`:]+")
_COMMENT = regex(r"(?:^|\s)#")
_HEREDOC = regex(r"<<-?\s*[\"']?(\w+)")
# `make > a.txt`, `curl -o a.sh`, `cp -f kit/a.ts src/a.ts`. To append with `>>` takes the file for granted.
_WRITTEN = regex(
    r"(?:[^\s>] +>|\s(?:-o|--output|tee)|\b(?:cp|mv)(?: +-\w+){0,9} +[^\s-]\S{0,300}) +[\"']?([^\s\"';]+)"
)


def scripts_in(text: str, start: int, end: int, is_surely_shell: bool) -> list[Reference]:
    """A file that the block itself writes is left out."""
    scripts = list(_scripts_run(text, start, end, is_surely_shell))
    written = {posixpath.basename(each) for each in files_written(text, start, end)} if scripts else set()
    return [each for each in scripts if each.name not in written]


def _scripts_run(text: str, start: int, end: int, is_surely_shell: bool) -> Iterator[Reference]:
    """A `cd` holds for the commands after it."""
    folder: str | None = ""
    for offset, line, is_continued in _command_lines(text, start, end):
        if "/" not in line and "." not in line and "cd " not in line:
            continue
        words = {each.start(): each[0] for each in _AFTER_VARIABLE.finditer(line)}
        for command in _COMMAND.finditer(line):
            word = command["word"]
            if command["runner"] == "cd":
                folder = _after_cd(folder, word)
            elif not (is_continued and command.start() == 0) and _is_run(command, is_surely_shell):
                words.setdefault(command.start("word"), word)
        for column, word in sorted(words.items()):
            for path in path_in_word(word, offset + column, is_code=True):
                yield from _run_in(folder, path._replace(kind="script", in_fence=True))


def files_written(text: str, start: int, end: int) -> list[str]:
    block = text[start:end]
    if not any(sign in block for sign in (">", "-o", "tee ", "cp ", "mv ")):
        return []
    return _WRITTEN.findall(re.sub(r"\\\r?\n", " ", block))


def _run_in(folder: str | None, script: Reference) -> Iterator[Reference]:
    if script.folder or script.target[0] in "/~$" or folder == "":
        yield script
    elif folder:
        joined = posixpath.normpath(f"{folder}/{script.target}")
        yield script._replace(target=joined, details=(script.target,))


def _is_run(command: re.Match[str], is_surely_shell: bool) -> bool:
    word = command["word"]
    if command["runner"]:
        return has_extension(word)
    return word.startswith("./") or ("/" in word and bool(is_surely_shell or command["prompt"]))


def _after_cd(folder: str | None, word: str) -> str | None:
    """None once it is not known where the commands run."""
    if folder is None or re.search(r"^[/~-]|[${]", word) or len(folder) > MAX_PATH_LENGTH:
        return None
    return posixpath.normpath(posixpath.join(folder, word)).removesuffix(".")


def _command_lines(text: str, start: int, end: int) -> Iterator[tuple[int, str, bool]]:
    """Each line's offset, its text without a comment, and whether it goes on from the one above."""
    closing, is_continued = "", False
    for match in re.compile(r".+").finditer(text, start, end):
        line = _COMMENT.split(match[0], 1)[0] if "#" in match[0] else match[0]
        if closing:
            closing = "" if line.strip() == closing else closing
            continue
        yield match.start(), line, is_continued
        heredoc = _HEREDOC.search(line)
        closing, is_continued = heredoc[1] if heredoc else "", line.endswith("\\")
