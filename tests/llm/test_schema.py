from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from lorelint.llm.model import ModelError
from lorelint.llm.schema import parse_reply, schema_of


class Claim(Struct):
    """For the reader of the code alone."""

    verdict: Literal["holds", "wrong"]
    between: Annotated[list[str], Meta(min_length=2, max_length=2)]
    line: Annotated[int, Meta(ge=1, description="counted from 1")]
    remedy: Literal["drop", "edit"] | None = None


class Claims(Struct):
    claims: list[Claim]


GOOD = {"verdict": "holds", "between": ["a", "b"], "line": 3, "remedy": None}


def test_the_schema_is_inlined_closed_and_free_of_bounds():
    claim = schema_of(Claims)["properties"]["claims"]["items"]
    assert claim == {
        "type": "object",
        "properties": {
            "verdict": {"type": "string", "enum": ["holds", "wrong"]},
            "between": {"type": "array", "items": {"type": "string"}},
            "line": {"type": "integer", "description": "counted from 1"},
            "remedy": {"anyOf": [{"type": "string", "enum": ["drop", "edit"]}, {"type": "null"}]},
        },
        "required": ["verdict", "between", "line", "remedy"],
        "additionalProperties": False,
    }


@pytest.mark.parametrize("annotation", [dict[str, str], tuple[str, str], list])
def test_a_type_that_some_provider_refuses_is_a_bug(annotation):
    class Refused(Struct):
        field: annotation

    with pytest.raises(TypeError, match="not every provider"):
        schema_of(Refused)


def test_another_case_and_an_unknown_key_are_accepted():
    data = {"claims": [GOOD | {"verdict": "Holds", "remedy": "EDIT", "mood": "fine"}]}
    assert parse_reply(data, Claims) == Claims([Claim("holds", ["a", "b"], 3, "edit")])


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ({}, "`claims`"),
        ({"claims": [GOOD | {"verdict": "maybe"}]}, "$.claims[0].verdict"),
        ({"claims": [GOOD, GOOD | {"between": ["a"]}]}, "$.claims[1].between"),
        ({"claims": [GOOD | {"line": "3"}]}, "$.claims[0].line"),
        ({"claims": [GOOD | {"verdict": "\ud83d"}]}, "surrogate"),
    ],
)
def test_a_reply_that_does_not_fit_names_the_place(data, named):
    with pytest.raises(ModelError) as raised:
        parse_reply(data, Claims)
    assert named in str(raised.value)
