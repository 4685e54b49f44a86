import pytest

from lorelint.wording.words import Tokeniser


@pytest.mark.parametrize("name", ["due_date", "dueDate", "DueDate", "DUE_DATE", "`task.due-dates`"])
def test_an_identifier_meets_its_words(name):
    terms = Tokeniser().terms
    assert set(terms("the due date")) <= set(terms(name))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Merging 3 of the merges", ["merg", "merg"]),
        ("dueDate due_date", ["due", "dat", "duedat"] * 2),
        ("e2e in PostgreSQL", ["e2e", "postgr", "sql", "postgresql"]),
        ("миграции, миграция", ["миграц", "миграц"]),
        ("数据库", ["数据库", "数据", "据库"]),
    ],
)
def test_terms(text, expected):
    assert Tokeniser().terms(text) == expected
