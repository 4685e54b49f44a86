"""The scripts in a package.json, the targets in a Makefile and the recipes in a justfile."""

import re
from typing import Literal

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


def may_provide(family: Family, data: bytes, name: str) -> bool:
    """Whether the name is defined, or may be: by a pattern rule, or through a variable."""
    names = names_in(family, data)
    if names is None or name in names:
        return True
    if family != "target":
        return False
    patterns = (each.partition("%") for each in names if "%" in each and each != "%")
    if any(name.startswith(prefix) and name.endswith(suffix) for prefix, _, suffix in patterns):
        return True
    assignments = re.findall(
        r"^\w+ *[:+?]?=(.*)", data.decode(errors="replace").replace("\\\n", " "), re.MULTILINE
    )
    return any("$" in each for each in names) and any(name in each.split() for each in assignments)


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
