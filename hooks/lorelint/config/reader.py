"""Reads YAML into settings classes by their annotations, and reports all mistakes together."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from lorelint import globs
from lorelint.catalogue import CHECK_NAMES, RULES
from lorelint.config.yaml_nodes import compose
from lorelint.errors import UsageError
from lorelint.text import did_you_mean

Settings = TypeVar("Settings")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_settings(text: str, path: str, defaults: Settings) -> Settings:
    root = compose(text, path)
    reader = _Reader()
    settings: Settings = reader.value(root, type(defaults), defaults, "") if root else defaults
    if reader.mistakes:
        raise UsageError("\n".join(f"{path}:{line}: {mistake}" for line, mistake in sorted(reader.mistakes)))
    return settings


class _Reader:
    def __init__(self) -> None:
        self.mistakes: set[tuple[int, str]] = set()

    def value(self, node: Node, kind: Any, default: Any, key: str) -> Any:
        if str(node.tag).endswith(":null"):
            return default
        origin, arguments = get_origin(kind), get_args(kind)
        if hasattr(kind, "_fields"):
            return default._replace(**self._fields(node, default, key))
        if origin is Annotated and hasattr(arguments[1], "_fields"):
            return self._fields(node, arguments[1](), key)
        if origin is Mapping:
            return self._mapping(node, arguments, default, key)
        if origin is tuple:
            items = node.value if isinstance(node, SequenceNode) else [node]
            return tuple(self._scalar(item, arguments[0], "", key) for item in items)
        return self._scalar(node, kind, default, key)

    def _fields(self, node: Node, defaults: Any, key: str) -> dict[str, Any]:
        kinds = type(defaults).__annotations__
        values = {}
        for name_node, value_node in self._pairs(node, key, f" Known: {', '.join(kinds)}."):
            name = name_node.value.lower().replace("-", "_")
            full_name = f"{key}.{name}".lstrip(".")
            if name in values:
                self._mistake(name_node, f"`{full_name}` is set twice; merge the two.")
            elif name in kinds:
                values[name] = self.value(value_node, kinds[name], getattr(defaults, name), full_name)
            else:
                self._mistake(name_node, f"unknown key `{full_name}`.{_key_suggestion(name, kinds)}")
        return values

    def _mapping(self, node: Node, kinds: tuple[Any, ...], default: Any, key: str) -> dict[str, Any]:
        name_kind, value_kind = kinds
        values: dict[str, Any] = {}
        for name_node, value_node in self._pairs(node, key):
            name = self._scalar(name_node, name_kind, name_node.value, key)
            if name in values:
                self._mistake(name_node, f"`{key}.{name}` is set twice; merge the two.")
            blank = value_kind() if hasattr(value_kind, "_fields") else None
            values[name] = self.value(value_node, value_kind, default.get(name, blank), f"{key}.{name}")
            if values[name] is None:
                self._mistake(name_node, f"`{key}.{name}` needs a value.")
        return {**default, **values}

    def _pairs(self, node: Node, key: str, advice: str = "") -> Iterator[tuple[Node, Node]]:
        if isinstance(node, MappingNode) and all(isinstance(name, ScalarNode) for name, _ in node.value):
            yield from node.value
        else:
            self._mistake(node, f"{f'`{key}`' if key else 'the file'} must hold `key: value` pairs.{advice}")

    def _scalar(self, node: Node, kind: Any, default: Any, key: str) -> Any:
        try:
            if not isinstance(node, ScalarNode):
                raise ValueError("must be a single value.")
            if get_origin(kind) is Literal:
                return _choice(node.value, get_args(kind))
            return _CONVERTERS[get_args(kind)[1] if get_origin(kind) is Annotated else kind](node.value)
        except (ValueError, UsageError) as error:
            self._mistake(node, f"`{key}` {error}")
            return default or ""

    def _mistake(self, node: Node, message: str) -> None:
        self.mistakes.add((node.start_mark.line + 1, message))


def _suggestion(word: str, known: Iterable[str]) -> str:
    return did_you_mean(word, known) or f" Known: {', '.join(known)}."


def _key_suggestion(name: str, kinds: dict[str, Any]) -> str:
    """A key that lost its indentation is pointed to its section."""
    for section, kind in kinds.items():
        inner = get_args(kind)[1] if get_origin(kind) is Annotated else kind
        if name in getattr(inner, "_fields", ()):
            return f" Did you mean `{section}.{name}`?"
    return _suggestion(name, kinds)


def _choice(text: str, choices: tuple[str, ...]) -> str:
    choice = text.lower().replace("_", "-")
    if choice not in choices:
        raise ValueError(f"cannot be `{text}`.{_suggestion(choice, choices)}")
    return choice


def _count(text: str) -> int:
    digits = text.replace("_", "")
    if not digits.isdecimal() or len(digits) > 12:
        raise ValueError(f"must be a whole number, not `{text}`.")
    return int(digits)


def _number(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise ValueError(f"must be a number, not `{text}`.")
    return float(text)


def _share(text: str) -> float:
    if _number(text) > 1:
        raise ValueError(f"must be from 0 to 1, not `{text}`.")
    return float(text)


def _boolean(text: str) -> bool:
    return _BOOLEANS[_choice(text, tuple(_BOOLEANS))]


def _path(text: str) -> str:
    path = posixpath.normpath(text.replace("\\", "/"))
    if path.split("/")[0].lower() in ("", ".", "..", "~", ".git") or path[1:2] == ":":
        raise ValueError(f"must stay below the repo's root, written like `docs/adr`; `{text}` does not.")
    return path


def _glob(text: str) -> str:
    if text.startswith(("!", "^")):
        raise ValueError(f"takes paths and globs; `{text}` looks like a negation or a regular expression.")
    pattern = _path(text)
    globs.compile_globs((pattern,))
    return pattern


def _rule(text: str) -> str:
    name = text.lower().removesuffix("/*")
    if name not in RULES and name not in CHECK_NAMES:
        raise ValueError(f"names the unknown rule `{text}`.{did_you_mean(name, [*RULES, *CHECK_NAMES])}")
    return name


_CONVERTERS: dict[object, Callable[[str], object]] = {
    str: str,
    int: _count,
    float: _number,
    bool: _boolean,
    "share": _share,
    "path": _path,
    "glob": _glob,
    "rule": _rule,
}
