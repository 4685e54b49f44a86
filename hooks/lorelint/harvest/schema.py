"""Pieces of JSON Schema that every provider accepts."""

from lorelint.harvest.findings import Json

TEXT = {"type": "string"}


def object_of(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def list_of(items: Json) -> Json:
    return {"type": "array", "items": items}
