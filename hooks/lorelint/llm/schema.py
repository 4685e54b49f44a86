"""A reply's shape is declared once, as a msgspec Struct: the model gets its schema, and we get it filled."""

from typing import Any, TypeVar

import msgspec

from lorelint.llm.model import ModelError
from lorelint.llm.replies import excerpt

Schema = dict[str, Any]
_Shape = TypeVar("_Shape", bound=msgspec.Struct)


def schema_of(shape: type[msgspec.Struct]) -> Schema:
    """A JSON Schema that every provider accepts: no references, every key required, and no other keys.

    Bounds and patterns are left out, because Anthropic refuses them. `parse_reply` still enforces them.
    """
    root = msgspec.json.schema(shape)
    return _portable(root, root["$defs"])


def parse_reply(data: dict[str, Any], shape: type[_Shape]) -> _Shape:
    """Raises ModelError, which names the place that does not fit. Unknown keys are ignored."""
    try:
        return msgspec.convert(_with_declared_case(data, schema_of(shape)), shape)
    except msgspec.ValidationError as error:
        raise ModelError(f"the reply does not fit its schema: {excerpt(str(error))}") from None
    except UnicodeEncodeError:
        raise ModelError("the reply holds half of a surrogate pair where a name belongs") from None


def _portable(node: Schema, definitions: dict[str, Schema]) -> Schema:
    # Only a field's description is meant for the model. A Struct's own is its docstring.
    description = {"description": node["description"]} if "description" in node else {}
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    return _without_bounds(node, definitions) | description


def _without_bounds(node: Schema, definitions: dict[str, Schema]) -> Schema:
    if "anyOf" in node:
        return {"anyOf": [_portable(option, definitions) for option in node["anyOf"]]}
    if "enum" in node and all(isinstance(name, str) for name in node["enum"]):
        return {"type": "string", "enum": node["enum"]}
    if "properties" in node:
        fields = {name: _portable(field, definitions) for name, field in node["properties"].items()}
        return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}
    if node.get("items"):
        return {"type": "array", "items": _portable(node["items"], definitions)}
    if node.get("type") in ("string", "integer", "number", "boolean", "null"):
        return {"type": node["type"]}
    raise TypeError(f"not every provider accepts {node}: use a Struct, a list or a Literal of strings")


def _with_declared_case(value: Any, schema: Schema) -> Any:
    """Anthropic documents that an enum's value may come back in another case."""
    for option in schema.get("anyOf", ()):
        value = _with_declared_case(value, option)
    if isinstance(value, str) and value not in schema.get("enum", ()):
        return next((name for name in schema.get("enum", ()) if name.lower() == value.lower()), value)
    if isinstance(value, list) and "items" in schema:
        return [_with_declared_case(item, schema["items"]) for item in value]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        return {key: _with_declared_case(item, fields.get(key, {})) for key, item in value.items()}
    return value
