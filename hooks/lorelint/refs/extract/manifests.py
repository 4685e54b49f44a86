"""The scripts in a package.json, the targets in a Makefile and the recipes in a justfile."""

import re
from functools import cached_property
from typing import Literal

from lorelint.refs.reference import Reference

Family = Literal["script", "target", "recipe"]

_TARGETS = r"^(?![\t#.])([^:=#\n]+?)[ \t]*&?::?(?![:=])"
_RECIPE = r"^(?:alias +([\w-]+) *:=|mod\?? +([\w-]+)|@?([\w-]+)(?: [^\n]*?)?:(?!=))"
_DELEGATION = rb"(?m)^(?:(?:[-s]?include|import|set fallback)\b|(?:%|\.DEFAULT) *:|[\w-]*\$[({]).*"


def family_of(path: str) -> Family | None:
    name = path.rpartition("/")[2].lower()
    if name == "package.json":
        return "script"
    if name in ("makefile", "gnumakefile") or name.endswith(".mk") or name.startswith("makefile."):
        return "target"
    return "recipe" if name == "justfile" or name.endswith((".just", ".justfile")) else None


def names_in(family: Family, data: bytes) -> set[str] | None:
    """None for a package.json that cannot be read, of which nothing can be said."""
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if family == "target":
        rules = re.findall(_TARGETS, text.replace("\\\n", " "), re.MULTILINE)
        return {name for targets in rules for name in targets.split()}
    if family == "recipe":
        return {"".join(groups) for groups in re.findall(_RECIPE, text, re.MULTILINE)}
    return _keys(text, "scripts")


class Manifest:
    """What one file can run. With no `data` it cannot be read, and may run anything."""

    def __init__(self, family: Family, data: bytes | None) -> None:
        self._family = family
        self._data = data or b""
        self._names = None if data is None else names_in(family, data)

    def may_provide(self, name: str, runs_programs: bool) -> bool:
        """Whether the name is defined, or may be: by a pattern rule, a variable or a dependency."""
        if self._names is None or name in self._names:
            return True
        if self._family == "script":
            return runs_programs and name in self._dependencies
        if self._family == "recipe":
            return False
        patterns = (each.partition("%") for each in self._names if "%" in each and each != "%")
        if any(name.startswith(prefix) and name.endswith(suffix) for prefix, _, suffix in patterns):
            return True
        return any("$" in each for each in self._names) and name in self._assigned_words

    def may_run_unlisted(self, reference: Reference, known_files: set[str]) -> bool:
        """By a dependency's program, a catch-all, a computed rule, or an included file that is unknown."""
        if self._family == "script":
            only_scripts = reference.tool == "npm" or reference.text.startswith("pnpm run ")
            program = reference.target.partition("-")[0]
            return not only_scripts and any(
                program in re.split(r"[@/-]", each) for each in self._dependencies
            )
        for line in re.findall(_DELEGATION, self._data):
            keyword, *files = line.decode(errors="replace").split()
            if keyword.endswith(("include", "import")):
                names = (each.strip("'\"").rpartition("/")[2] for each in files)
                if not all(name in known_files or name.startswith(".env") for name in names):
                    return True
            # `$(BINARY): main.go` only makes a file.
            elif not re.fullmatch(r"\$[({]\w+[)}][\w./%-]*:?", keyword):
                return True
        return False

    @cached_property
    def _dependencies(self) -> set[str]:
        return dependencies_in(self._data)

    @cached_property
    def _assigned_words(self) -> set[str]:
        text = self._data.decode(errors="replace").replace("\\\n", " ")
        return {word for each in re.findall(r"(?m)^\w+ *[:+?]?=(.*)", text) for word in each.split()}


def delegates_more(before: bytes, after: bytes) -> bool:
    """Whether a Makefile or justfile gained an include, a catch-all or a computed rule."""
    return not set(re.findall(_DELEGATION, after)) <= set(re.findall(_DELEGATION, before))


def leaves_a_program(before: bytes, after: bytes, name: str) -> bool:
    """Whether a dropped script only wrapped a program of its own name, which is still installed."""
    wrapper = rf'"{re.escape(name)}"\s*:\s*"{re.escape(name)}[ "]'.encode()
    return bool(after and re.search(wrapper, before)) and dependencies_in(before) <= dependencies_in(after)


def dependencies_in(data: bytes) -> set[str]:
    """`yarn eslint` runs a dependency's program when no script has the name."""
    text = data.decode("utf-8-sig", errors="replace")
    return (_keys(text, "dependencies") or set()) | (_keys(text, "devDependencies") or set())


def _keys(text: str, section: str) -> set[str] | None:
    import json

    try:
        return set(json.loads(text or "{}").get(section) or ())
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None
