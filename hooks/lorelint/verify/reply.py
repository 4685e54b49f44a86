"""What a model may answer. A key that is missing counts as empty."""

from typing import Any, Literal, TypeVar

import msgspec

from lorelint.llm.model import ModelError
from lorelint.llm.replies import excerpt
from lorelint.llm.schema import parse_reply, schema_of

_Item = TypeVar("_Item", bound=msgspec.Struct)


class Lookup(msgspec.Struct, frozen=True):
    kind: Literal["search", "read", "list", "diff"]
    path: str = ""
    text: str = ""
    line: int = 0
    # The number of the section that it is for.
    section: int = 0


class Proof(msgspec.Struct, frozen=True):
    kind: Literal["quote", "absent", "exists", "missing"]
    path: str = ""
    text: str = ""


class Allegation(msgspec.Struct):
    """A finding as the model gives it, before it is checked."""

    doc: str = ""
    quote: str = ""
    why: str = ""
    evidence: list[Proof] = []
    replacement: str = ""


class _OpenReply(msgspec.Struct):
    lookups: list[Lookup]
    findings: list[Allegation]


class _LastReply(msgspec.Struct):
    findings: list[Allegation]


class _Lists(msgspec.Struct):
    lookups: list[Any] | None = None
    findings: list[Any] | None = None
    # What a command prints that passes on a server's refusal.
    error: Any = None


SCHEMA = schema_of(_OpenReply)
LAST_SCHEMA = schema_of(_LastReply)


def read_reply(data: dict[str, Any]) -> tuple[list[Lookup | str], list[Allegation | str]]:
    """One malformed item does not spoil the others: in its place stands what is wrong with it."""
    try:
        lists = msgspec.convert(data, _Lists)
    except msgspec.ValidationError as error:
        raise ModelError(f"the reply does not fit its schema: {error}") from None
    if lists.error and lists.lookups is None and lists.findings is None:
        raise ModelError(f"the reply is an error: {excerpt(str(lists.error))}")
    return (
        [_item(each, Lookup) for each in lists.lookups or ()],
        [_item(each, Allegation) for each in lists.findings or ()],
    )


def _item(data: Any, shape: type[_Item]) -> _Item | str:
    try:
        return parse_reply(_without_nulls(data), shape)
    except ModelError as error:
        return str(error)


def _without_nulls(data: Any) -> Any:
    """Models write null for a key that they have no use for."""
    if isinstance(data, dict):
        return {key: _without_nulls(value) for key, value in data.items() if value is not None}
    return list(map(_without_nulls, data)) if isinstance(data, list) else data
