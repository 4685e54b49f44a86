import pytest

from lorelint.contradictions.sources import Source, statements_of
from lorelint.markdown.document import Document
from lorelint.markdown.prose import prose_in


def statements(text):
    return statements_of(Source(Document("a.md", text), None, None))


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


@pytest.mark.parametrize("between", ["```\nrm -rf /\n```", "    rm -rf /", "---"])
def test_a_line_introduces_no_list_beyond_code_or_a_rule(between):
    assert statements(f"Never do this:\n\n{between}\n\n- Ask first")[-1].lead_in == ""


def test_an_item_introduces_its_list_beyond_its_code():
    assert statements("- Build:\n  ```\n  make\n  ```\n  - Ask first")[-1].lead_in == "Build:"


def test_a_quoted_heading_ends_with_its_quotation():
    found = statements("# A\n## B\n> ## Bad\n> Inside\n\nAfter\n### C\nEnd")
    assert [each.headings for each in found] == [("A", "Bad"), ("A", "B"), ("A", "B", "C")]


@pytest.mark.parametrize(
    ("item", "form"),
    [("- [ ] a", "step"), ("-   [x] a", "step"), ("1. a", "step"), ("- [x](a.md)", "bullet")],
)
def test_what_is_a_step(item, form):
    assert [each.form for each in prose_in(Document("a.md", item))] == [form]


def test_a_stop_in_code_ends_no_sentence_whatever_the_other_marks():
    found = statements("Is it `a? B`? Use ``x. `Y` z``. 好。Done")
    assert [each.text for each in found] == ["Is it `a? B`?", "Use ``x. `Y` z``.", "好。", "Done"]
