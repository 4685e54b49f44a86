import pytest

from lorelint.llm.model import ModelError
from lorelint.llm.replies import is_account_spent, json_object


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "```"}',
        '\ufeff{"a": "```"}\r\n',
        '```json\n{"a": "```"}\n```',
        'Here it is:\r\n\r\n```JSON\r\n{"a": "```"}\r\n```\r\nAnything else?',
        '```\n{\n  "a": "```"\n}\n```\n',
        '<think>Perhaps {"a": 2}.</think>\n{"a": "```"}',
    ],
)
def test_wrappings_are_forgiven(text):
    assert json_object(text) == {"a": "```"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "null",
        '{"contradictions": [',
        'I cannot read these, or I would answer {"contradictions": []}.',
        '```json\n{"a": 1}\n```\nor\n```json\n{"a": 2}\n```',
        '<think>{"a": 1}',
        pytest.param("[" * 1_000_000, id="deep"),
    ],
)
def test_anything_else_is_a_failure(text):
    with pytest.raises(ModelError) as caught:
        json_object(text)

    assert len(str(caught.value)) < 300


def test_an_excerpt_cannot_drive_a_terminal():
    with pytest.raises(ModelError, match=r": a \\x1b\[2J$"):
        json_object("a\n\x1b[2J")


@pytest.mark.parametrize(
    ("said", "is_spent"),
    [
        ("Budget has been exceeded! Current cost: 10, Max budget: 10", True),
        ("You've reached your weekly limit", True),
        ("Your prepayment credits are depleted.", True),
        ("billing_not_active", True),
        ("You have reached your rate limit", False),
        ("Server is temporarily limiting requests (not your usage limit)", False),
    ],
)
def test_a_spent_account_is_told_from_a_passing_limit(said, is_spent):
    assert is_account_spent(said) == is_spent
