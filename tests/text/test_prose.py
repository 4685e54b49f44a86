import pytest

from lorelint.markdown.document import Document
from lorelint.markdown.prose import statements_in


def statements(text):
    return list(statements_in(Document("a.md", text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One here. Two\nthere! Three.", [("One here.", 1), ("Two there!", 1), ("Three.", 2)]),
        ("Use e.g. This or `a. B` now.", [("Use e.g. This or `a. B` now.", 1)]),
        ("---\na: é\n---\nÉté.\n\n> Über\n> all.", [("Été.", 4), ("Über all.", 6)]),
        ("- [x] Done\n  - *Inner*\n- [ ] Open", [("Done", 1), ("*Inner*", 2), ("Open", 3)]),
        ("- [x] Loose\n\n- [ ] List", [("Loose", 1), ("List", 3)]),
        ("- Run\n  ```\n  make\n  ```\n  After\n- Next\n  ***", [("Run", 1), ("After", 5), ("Next", 6)]),
        ("| a | b |\n|---|---|\n| One. Two | 3 |", [("| One. Two | 3 |", 3)]),
        ("<!-- no -->\n\nYes <!-- no --> `<!-- yes -->`", [("Yes `<!-- yes -->`", 3)]),
        ('<important if="x">\nOne.\n- Two\n</important>', [("One.", 2), ("Two", 3)]),
        ("<details>\n<summary>Why</summary>\n- Speed\n</details>", [("Why", 2), ("Speed", 3)]),
        ("<example>\n```\nmake\n\ntest\n```\n</example>\n\nAfter", [("After", 9)]),
        ("<style>\np {}\n</style>\n\n<https://a.b>", [("<https://a.b>", 5)]),
        ("    code\n\n---\n\n# Only a heading", []),
    ],
)
def test_splitting(text, expected):
    assert [(each.text, each.line) for each in statements(text)] == expected


def test_headings_and_lead_ins():
    text = "# A\n### `B` *b*\nNever:\n- x\n  - y\n- z\n\n## C\nPlain.\n- w\n\n| k |\n|---|\n| v |\n\nEnd"
    assert [
        (each.text, each.headings[-1], len(each.headings), each.lead_in) for each in statements(text)
    ] == [
        ("Never:", "B b", 2, ""),
        ("x", "B b", 2, "Never:"),
        ("y", "B b", 2, "x"),
        ("z", "B b", 2, "Never:"),
        ("Plain.", "C", 2, ""),
        ("w", "C", 2, ""),
        ("| v |", "C", 2, "| k |"),
        ("End", "C", 2, ""),
    ]
