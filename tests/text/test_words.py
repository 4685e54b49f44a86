import pytest
from hypothesis import given
from hypothesis import strategies as st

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


def test_a_name_can_be_read_as_plain_words():
    assert Tokeniser(reads_names=False).terms("TypeScript DUE_DATE") == ["typescript", "due", "dat"]


@given(st.lists(st.text("abAB_ .é1")), st.booleans())
def test_the_holders_of_a_term_are_the_texts_that_have_it(texts, reads_names):
    tokeniser, wanted = Tokeniser(reads_names=reads_names), {"ab", "ba", "b", "é"}
    expected = {
        term: [at for at, text in enumerate(texts) if term in tokeniser.terms(text)] for term in wanted
    }
    assert tokeniser.holders(texts, wanted) == {term: found for term, found in expected.items() if found}
