"""What a model is told before it asks: the repo's shape, and where a section's paths and names are."""

import json
import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from lorelint.errors import UnreadableError
from lorelint.markdown.escape import truncated
from lorelint.refs.extract.manifests import family_of, names_in
from lorelint.text import printable
from lorelint.verify.codebase import Codebase, Role
from lorelint.verify.lookups import around, children_of, definition_in
from lorelint.verify.sections import DocSection

# src/jobs.py, docs/, jobs.py, .github/workflows; not an address, a route or a part of `$HOME/x`
_PATH = re.compile(
    r"(?<![\w./:~$}>@-])(?<![^*]\*)(?:\.{0,2}[\w-][\w.-]*/(?:[\w.@\[\]-]+/?)*"
    r"|\.?[A-Za-z_][\w.-]*\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|sh|sql|json|ya?ml|toml|mdc?)\b)"
)
# Node.js, example.com/docs
_NO_PATH = re.compile(r"[A-Z][a-z]+\.js$|[\w.-]+\.(?:com|org|net|io|ai|dev)/")
# retry_limit, retryLimit, RetryPolicy, --dry-run; and in backticks alone, `retry-limit` and `Worker`
_NAME = re.compile(
    r"(?<![\w/.-])--[a-z][\w-]+|(?<![\w/-])(?:[A-Za-z][A-Za-z\d]*_\w+|[A-Za-z][a-z\d]+[A-Z][a-z]\w*)(?![\w/])"
    r"|(?<=`)[A-Za-z][\w-]{3,}(?=(?:\(\))?`)"
)
# `npm run build`, `uv run serve`, `make test`
_RUNNER = re.compile(
    r"(?m)(?:\b(?:npm|pnpm|yarn|bun|turbo|uv|poetry|pdm|hatch|poe)|(?:`|^ *)(?:make|just)) (?:run )?[a-z-]"
)
_PYPROJECT = "pyproject.toml"
_PYPROJECT_TABLES = (
    "project.scripts",
    "project.gui-scripts",
    "tool.poetry.scripts",
    "tool.pdm.scripts",
    "tool.hatch.envs.default.scripts",
    "tool.poe.tasks",
    "tool.taskipy.tasks",
)
_MOST_PATHS = 25
_MOST_NAMES = 15
_FILES_SCANNED = 12
_MAX_FACT_CHARACTERS = 100
_MAX_TREE_CHARACTERS = 1_500
_MAX_SCRIPTS_CHARACTERS = 800


class Briefing:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._name_facts: dict[str, str] = {}

    @cached_property
    def _tree(self) -> dict[str, str]:
        """By folder, a line that lists it: all of the root, and the folders of each folder in it."""
        codebase = self._codebase
        inner = defaultdict(list)
        for folder in sorted(codebase.folders):
            if folder.count("/") == 1:
                top, name = folder.split("/")
                inner[top].append(name + "/")
        root = sorted(children_of("", codebase.paths), key=lambda name: not name.endswith("/"))
        width = _MAX_TREE_CHARACTERS // max(len(inner), 5)
        lines = {top: truncated(f"{top}/: {' '.join(names)}", width) for top, names in inner.items()}
        lines = {"": truncated("/: " + " ".join(root), _MAX_TREE_CHARACTERS // 2), **lines}
        return {folder: printable(line) for folder, line in lines.items()}

    def overview(self, docs: Iterable[str]) -> list[str]:
        """The tree, and the scripts of the manifests at the root and beside `docs`."""
        folders = sorted({"", *map(posixpath.dirname, docs)})
        return [*self._tree.values(), *(line for folder in folders for line in self._scripts(folder))]

    def overview_bearing_on(self, section: DocSection) -> list[str]:
        """The part of it that a verdict may rest on, so that a new script does not outdate every section."""
        lines = [line for folder, line in self._tree.items() if folder and folder + "/" in section.text]
        if "├" in section.text:
            lines.append(self._tree[""])
        if _RUNNER.search(section.text):
            lines += self.overview([section.path])[len(self._tree) :]
        return lines

    def facts(self, doc: str, text: str, is_wanted: Callable[[str], bool] = bool) -> list[str]:
        """About the paths and names in `text`, which is part of `doc`."""
        paths = dict.fromkeys(path.rstrip(".") for path in _PATH.findall(text))
        names = dict.fromkeys(_NAME.findall(_PATH.sub(" ", text)))
        facts = [self._path_fact(doc, path) for path in islice(filter(is_wanted, paths), _MOST_PATHS)]
        facts += map(self._name_fact, islice(filter(is_wanted, names), _MOST_NAMES))
        return [printable(fact) for fact in facts if fact]

    def _path_fact(self, doc: str, written: str) -> str:
        codebase, path = self._codebase, written.removeprefix("./").rstrip("/")
        if codebase.exists(path):
            return f"{written} exists"
        if codebase.exists(beside := posixpath.normpath(posixpath.join(posixpath.dirname(doc), path))):
            return f"{written} is {beside}"
        namesakes = self._by_name.get(posixpath.basename(path), [])
        if places := [each for each in namesakes if each.endswith("/" + path)]:
            return f"{written} is {places[0]}" + (", among others" if places[1:] else "")
        if _NO_PATH.match(written):
            return ""
        # `read/write` is prose.
        if "." not in path and not written.endswith("/") and path.split("/")[0] not in self._by_name:
            return ""
        try:
            codebase.place(path)
        except UnreadableError as error:
            return f"{written} {error}"
        return f"{written} NOT FOUND" + (f"; there is {namesakes[0]}" if namesakes else "")

    def _name_fact(self, name: str) -> str:
        if name not in self._name_facts:
            self._name_facts[name] = f"{name} {self._whereabouts(name)}"
        return self._name_facts[name]

    def _whereabouts(self, name: str) -> str:
        codebase = self._codebase
        # Code often declares a flag without its dashes.
        holders = list(codebase.holders_of_name(name)) or list(codebase.holders_of_name(name.lstrip("-")))
        in_code = [path for path in holders if codebase.role(path) < Role.LIVING_DOC]
        if not in_code:
            if files := self._by_name.get(name) or self._by_name.get(name + ".md"):
                return f"is {files[0]}"
            in_tests = any(codebase.role(path) is Role.TEST for path in holders)
            return "is only in tests" if in_tests else "NOT FOUND in code"
        in_code.sort(key=lambda path: name.lower() not in path.lower())
        for path in in_code[:_FILES_SCANNED] if name.isidentifier() else ():
            lines = codebase.text(path).split("\n")
            if codebase.role(path) is Role.SOURCE and (index := definition_in(lines, name)) is not None:
                return f"at {path}:{index + 1}: {around(name, lines[index], _MAX_FACT_CHARACTERS)}"
        return f"in {in_code[0]}" + (" and elsewhere" if in_code[1:] else "")

    def _scripts(self, folder: str) -> Iterator[str]:
        for path in self._manifests:
            if posixpath.dirname(path) == folder:
                with suppress(UnreadableError):
                    text = self._codebase.text(self._codebase.place(path))
                    for kind, listed in _scripts_in(path, text):
                        yield printable(f"The {kind} of {path}: {truncated(listed, _MAX_SCRIPTS_CHARACTERS)}")

    @cached_property
    def _manifests(self) -> list[str]:
        return [
            path for path in self._codebase.paths if family_of(path) or posixpath.basename(path) == _PYPROJECT
        ]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Files and folders by their last part, the shallowest first."""
        by_name = defaultdict(list)
        places = [*self._codebase.paths, *self._codebase.folders]
        for path in sorted(places, key=lambda path: (path.count("/"), path)):
            by_name[posixpath.basename(path)].append(path)
        return dict(by_name)


def _scripts_in(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Each list in a manifest, with what it is a list of."""
    if family := family_of(path):
        names = sorted(names_in(family, text.encode()) or ())
        yield f"{family}s", _with_commands(_table(json.loads, text, "scripts")) or " ".join(names)
        return
    for key in _PYPROJECT_TABLES:
        if scripts := _table(tomllib.loads, text, key):
            yield f"[{key}]", _with_commands(scripts) or " ".join(sorted(scripts))


def _table(parse: Callable[[str], Any], text: str, dotted_key: str) -> dict[str, Any] | None:
    try:
        table = parse(text)
        for key in dotted_key.split("."):
            table = table[key]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return table if isinstance(table, dict) else None


def _with_commands(scripts: dict[str, Any] | None) -> str:
    """The scripts with what each runs, if that is short."""
    listed = "" if scripts is None else json.dumps(scripts, ensure_ascii=False, default=str)
    return listed if len(listed) <= _MAX_SCRIPTS_CHARACTERS else ""
