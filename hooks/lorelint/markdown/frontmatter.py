"""Frontmatter values, kept as the text that was typed: YAML would turn a short commit id into a number."""

import re
from collections.abc import Iterator
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler, YAMLHandler

from lorelint.errors import UnreadableError

MAX_DEPTH = 50
_TOO_DEEP = f"has frontmatter nested over the limit of {MAX_DEPTH} levels"
Value = str | list[str]
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def read_metadata(block: str, is_toml: bool = False) -> dict[str, Value]:
    """Top-level text and lists of text, by lower-cased key. Of a repeated key, the last wins."""
    handler = _TomlHandler() if is_toml else _YamlHandler()
    fence = handler.START_DELIMITER
    metadata, _ = frontmatter.parse(f"{fence}\n{block}{fence}\n", handler=handler)
    return metadata  # type: ignore[return-value]


def yaml_error(block: str) -> tuple[int, str] | None:
    """The line of the block, from 1, where it stops being YAML, and why."""
    try:
        list(yaml.parse(block, _LOADER))
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        return min(mark.line + 1 if mark else 1, block.count("\n")), str(error.problem)
    except yaml.YAMLError:
        return 1, "it holds a control character"
    return None


class _TomlHandler(BaseHandler):
    """The library's own needs the `toml` package, which the standard library has replaced."""

    FM_BOUNDARY = re.compile(r"^\+{3,}\s*$", re.MULTILINE)
    START_DELIMITER = END_DELIMITER = "+++"

    def load(self, fm: str, **kwargs: object) -> dict[str, Value]:
        import tomllib

        try:
            table = tomllib.loads(fm, parse_float=str)
        except RecursionError:
            raise UnreadableError(_TOO_DEEP) from None
        except ValueError as error:
            raise UnreadableError(f"has TOML frontmatter that is not valid: {error}") from None
        # Hugo and Zola keep the keys that they do not know themselves in these tables.
        nested = [
            table[name] for name in ("params", "extra", "taxonomies") if isinstance(table.get(name), dict)
        ]
        pairs = (pair for each in [*nested, table] for pair in each.items() if not isinstance(pair[1], dict))
        return {
            key.lower(): [_toml_text(item) for item in value]
            if isinstance(value, list)
            else _toml_text(value)
            for key, value in pairs
        }


def _toml_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class _YamlHandler(YAMLHandler):
    def load(self, fm: str, **kwargs: object) -> dict[str, Value]:
        try:
            pairs = list(_yaml_pairs(fm))
        except yaml.YAMLError:
            # Agents read `globs: **/*.ts` and `description: Use when: x`, though YAML does not.
            pairs = list(_lenient_pairs(fm))
        return {key.lower(): value for key, value in pairs}


def _yaml_pairs(block: str) -> Iterator[tuple[str, Value]]:
    _refuse_bombs(block)
    root: Any = yaml.compose(block, _LOADER)
    if root and not isinstance(root, yaml.MappingNode):
        raise yaml.YAMLError
    for key, value in root.value if root else ():
        if isinstance(value, yaml.ScalarNode):
            yield str(key.value), value.value
        elif isinstance(value, yaml.SequenceNode):
            yield str(key.value), [item.value for item in value.value if isinstance(item, yaml.ScalarNode)]


def _refuse_bombs(block: str) -> None:
    if "&" not in block and sum(map(block.count, "[{:-?")) <= MAX_DEPTH:
        return
    # libyaml looks far ahead, and would call this a syntax error before the events below showed its depth.
    if re.search(rf"[\[{{]{{{MAX_DEPTH + 1}}}", block):
        raise UnreadableError(_TOO_DEEP)
    open_anchors: list[str | None] = []
    for event in yaml.parse(block, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            open_anchors.append(event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            open_anchors.pop()
        elif isinstance(event, yaml.AliasEvent) and any(open_anchors):
            raise UnreadableError("has YAML aliases within aliases in its frontmatter")
        if len(open_anchors) > MAX_DEPTH:
            raise UnreadableError(_TOO_DEEP)


def _lenient_pairs(block: str) -> Iterator[tuple[str, Value]]:
    """Reads each key by itself, so that one odd value spoils no other."""
    for match in re.finditer(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t-].*)?$)*)", block, re.MULTILINE):
        key, raw = match[1], match[2].strip()
        try:
            yield from list(_yaml_pairs(f"{key}: {match[2]}"))
        except yaml.YAMLError:
            if raw.startswith("- "):
                yield key, [line.strip().removeprefix("- ").strip("\"' ") for line in raw.splitlines()]
            else:
                yield key, raw
