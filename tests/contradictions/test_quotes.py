import pytest

from lorelint.markdown.document import Document
from lorelint.markdown.quotes import find_quote


def found(text, quote):
    return [(each.line, each.text) for each in find_quote(Document("a.md", text), quote)]


@pytest.mark.parametrize(
    ("text", "quote", "written"),
    [
        ("Use **`pnpm`** only.", "use pnpm only", "Use **`pnpm`** only."),
        ("> Never push\n> to main.", "Never push to main", "Never push to main."),
        ("See [the guide](docs/a.md) first", "See the guide first", "See [the guide](docs/a.md) first"),
        ("Don’t — ever", "Don't - ever", "Don’t — ever"),
        ("| retries | 3 |", "retries: 3", "retries | 3"),
        ("1. Build it\n2. Ship it", "Build it. Ship it.", "Build it 2. Ship it"),
        ("Cafe\u0301 opens", "Café opens", "Cafe\u0301 opens"),
        ("a\\_b &amp; c", "a_b & c", "a\\_b &amp; c"),
        ("Is it safe? No.", "Is it safe", "Is it safe?"),
        ("Run these: a, b", "Run these", "Run these:"),
        ("Call `open({a: 'b'});` first", "Call open({a: 'b'", "Call `open({a: 'b'});`"),
        ("Stage with `git add .`. Then", "Stage with git add", "Stage with `git add .`."),
        ("| retries | 3 |", "| retries | 3 |", "retries | 3 |"),
        ("Edit the main.py file", "Edit the main", "Edit the main"),
        ("Use pnpm, not npm", "Use pnpm", "Use pnpm"),
        ("五分で失効。次", "五分で失効", "五分で失効。"),
        ("キャッシュは五分で失効", "五分で失効", "五分で失効"),
    ],
)
def test_white_space_and_markup_are_forgiven(text, quote, written):
    assert found(f"# Title\n\n{text}\n", quote) == [(3, written)]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("It is unsafe to retry", "safe to retry"),
        ("Wait 1.5 seconds", "Wait 15 seconds"),
        ("Wait 1.5 seconds", "5 seconds"),
        ("Wait 30 seconds", "Wait 3"),
        ("when a != b", "when a = b"),
        ("size < 5", "size > 5"),
        ("limit is -1", "limit is 1"),
        ("Do not use tabs", "Do use tabs"),
        ("Use tabs", "** **"),
    ],
)
def test_meaning_is_not(text, quote):
    assert found(text, quote) == []
