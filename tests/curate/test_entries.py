from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.knowledge import provenance
from lorelint.knowledge.entries import blocks_in, entries_in
from lorelint.markdown.document import Document
from tests.curate.shapes import files

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def entries(text):
    return [entry.text for entry in entries_in(Document("learnings.md", text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a1\n* b1\n1. c1", ["- a1", "* b1", "1. c1"]),
        ("- a1\n  - b1\n\n  more\n\n- c1\n", ["- a1\n  - b1\n\n  more", "- c1"]),
        ("- a1\n  ```\n  - b1\n\n  # c1\n  ```\n", ["- a1\n  ```\n  - b1\n\n  # c1\n  ```"]),
        ("  - a1\n    - b1\n  - c1\n", ["- a1\n  - b1", "- c1"]),
        ("Prose.\n\nA lesson (added: 2026-01-01)\n", ["A lesson (added: 2026-01-01)"]),
        ("- a1\n<!-- lorelint-ignore refs -->\n- b1\n", ["- a1", "<!-- lorelint-ignore refs -->\n- b1"]),
        ("- (none yet)\n- None\n- _(empty)_\n-\n- None of it works\n", ["- None of it works"]),
        ("---\ntags:\n- a1\n---\n```\n- b1\n```\n> - c1\n\n<!--\n- d1\n-->\n", []),
    ],
)
def test_what_is_an_entry(text, expected):
    assert entries(text) == expected


@pytest.mark.parametrize(
    ("note", "day"),
    [
        ("(added: 2026-03-04, dispatch: sprint-9)", date(2026, 3, 4)),
        ("(dispatch: task-15, updated 2026-03-04)", date(2026, 3, 4)),
        ("(Added: March 4, 2026, dispatch: x)", date(2026, 3, 4)),
        ("(added: 2026-01-01, consolidated: 2026/03/04)", date(2026, 3, 4)),
        ("(triaged: 4.3.2026)", date(2026, 3, 4)),
        ("(added: 03/04/2026)", None),
        ("(dispatch: 2026-03-04-sprint)", None),
        ("(archived: 2026-03-04, reason: old (very))", None),
    ],
)
def test_notes(note, day):
    (entry,) = entries_in(Document("learnings.md", f"- Keep (this) {note}\n"))
    assert (entry.statement, provenance.stated_date(entry.text)) == ("Keep (this)", day)


@SEEDED
@given(files())
def test_the_entries_that_were_written_are_read(file):
    assert entries(file.text) == file.entries


@SEEDED
@given(
    st.lists(
        st.sampled_from(
            [
                "- ",
                "1. ",
                "  ",
                "\t",
                "\n",
                "\n\n",
                "```",
                "# ",
                "é",
                "x",
                ">",
                "<!--",
                "-->",
                "[a]: b",
                "==",
                "|",
                "(added: 1)",
            ]
        )
    )
)
def test_every_line_of_any_text_is_in_one_block(pieces):
    document = Document("learnings.md", "".join(pieces))
    blocks = blocks_in(document)
    numbers = [number for block in blocks for number in block.lines]
    assert numbers == sorted(set(numbers))
    assert " ".join(block.text for block in blocks).split() == document.text.split()


@SEEDED
@given(files())
def test_a_note_stays_with_its_entry_and_comes_off_clean(file):
    noted = [
        provenance.with_note(entry, {"archived": "2026-06-01", "reason": "a (b)"}) for entry in file.entries
    ]
    assert [provenance.as_written(entry) for entry in entries("\n\n".join(noted))] == file.entries
