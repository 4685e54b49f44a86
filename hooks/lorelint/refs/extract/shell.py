"""The scripts, targets and recipes that shell text runs."""

import posixpath
import re
from collections.abc import Iterator

from lorelint.knowledge.citations import MAX_PATH_LENGTH
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

SHELLS = ("", "bash", "sh", "shell", "zsh", "fish", "console", "terminal", "shell-session", "powershell")
_COMMAND = regex(
    r"(?:^[ \t>]*(?:[$%❯] )?|[;&|(][ \t]{0,9})(?:(?:\w+=\S{0,200}|sudo|time|exec|env)[ \t]+){0,9}"
    r"(cd|npm|pnpm|yarn|bun|make|just)[ \t]+([^\n;&|#()]{1,500})",
    re.MULTILINE,
)
_NAME = regex(r"\w[\w:./-]*")
_FOLDER_FLAGS = ("-C", "--directory", "--prefix", "--dir", "--cwd")
_WORKSPACE_FLAGS = ("--filter", "-F", "--workspace", "-w", "workspace")
_ALL_WORKSPACES = ("-r", "--recursive", "--workspaces", "-ws")
_OTHER_FILE = ("-f", "--file", "--justfile", "-g", "--global", "--if-present")
_NPM_SHORTCUTS = ("test", "start", "stop", "restart")
# Without `run`, these words mean the tool's own command, even if a script has the name.
_BUILT_IN = (
    "add audit create dlx exec i init install link list outdated pack publish remove update upgrade why x"
)
_BUN_BUILT_IN = ("test", "build")
# The tools' rarer commands, and programs that are not named after their packages.
_NO_SCRIPTS = (
    "approve-builds bin cache ci config dedupe deploy env fetch global import info licenses login ls node "
    "patch patch-commit plugin pm prune rebuild restart rm root self-update set setup start stop store tsc "
    "uninstall unlink up version view whoami workspaces"
)
# `make sure that`, `just run it`, and names that stand for any.
_NOT_A_NAME = (
    r"(?i)sure|it|an?|the|this|that|them|changes?|x+|y|foo|bar|(?:my|your|some)\b.*"
    r"|(?:script|target|recipe|command)(?:.name)?|name"
)


def is_surely_a_name(reference: Reference, before: str, after: str) -> bool:
    """Whether the word can only be a script, target or recipe, though no manifest says that it is one."""
    name = reference.target
    if re.fullmatch(_NOT_A_NAME, name) or re.search(r"/|[.:-]$", name):
        return False
    if reference.text.startswith(("npm run", "pnpm run")):
        return True
    # The other tools also run or make files.
    if "." in name:
        return False
    if reference.tool not in ("make", "just"):
        # `yarn prisma generate` runs a program.
        return name not in _NO_SCRIPTS.split() and (":" in name or not re.match(r" +[a-z@]", after))
    # Both are English words too.
    is_short = len(reference.text.split()) <= 3 and not re.match(r" +[a-z]+ +[a-z]", after)
    return is_short and not before.endswith("(") and not re.search(r"\bsure\b", reference.text)


def commands_in(text: str, start: int, end: int, in_fence: bool = False) -> Iterator[Reference]:
    """A `cd` holds for the commands after it."""
    folder = ""
    for match in _COMMAND.finditer(text[start:end]):
        words = list(re.finditer(r"\S+", match[2]))
        if match[1] == "cd":
            folder = posixpath.join(folder, words[0][0].strip("\"'"))[:MAX_PATH_LENGTH] if words else ""
            continue
        tool = match[1]
        named_folder, arguments = _split_flags(tool, words)
        where = "*" if named_folder == "*" else posixpath.join(folder, named_folder).rstrip("/")
        for name in _names(tool, arguments):
            written = match.string[match.start(1) : match.start(2) + name.end()]
            place = start + match.start(1)
            # `just docs::build` runs a recipe of the module `docs`, and the justfile names only the module.
            target = name[0].partition("::")[0] if tool == "just" else name[0]
            yield Reference("command", written, target, place, tool=tool, folder=where, in_fence=in_fence)


def _split_flags(tool: str, words: list[re.Match[str]]) -> tuple[str, list[re.Match[str]]]:
    folder, arguments = "", []
    remaining = iter(words)
    for word in remaining:
        flag, _, value = word[0].partition("=")
        if flag == "--" or flag[:1] in "<>":
            break
        if flag in _OTHER_FILE:
            return "", []
        is_node = tool not in ("make", "just")
        if is_node and (flag in _ALL_WORKSPACES or (tool, flag) == ("pnpm", "-w")):
            folder = "*"
        elif flag in _FOLDER_FLAGS or (is_node and flag in _WORKSPACE_FLAGS):
            value = value or next(remaining, [""])[0]
            folder = value.strip("\"'") if flag in _FOLDER_FLAGS else "*"
        elif flag[0] != "-" and "=" not in word[0]:
            arguments.append(word)
    return folder, arguments


def _names(tool: str, arguments: list[re.Match[str]]) -> list[re.Match[str]]:
    first = arguments[0][0] if arguments else ""
    if tool == "make":
        names = arguments
    elif tool == "just":
        names = arguments[:1]
    elif first in ("run", "run-script"):
        names = arguments[1:2]
    elif tool == "npm":
        names = arguments[:1] if first in _NPM_SHORTCUTS else []
    else:
        is_built_in = first in _BUILT_IN.split() or (tool == "bun" and first in _BUN_BUILT_IN)
        names = [] if is_built_in else arguments[:1]
    return [name for name in names if _NAME.fullmatch(name[0]) and not name[0].isdigit()]
