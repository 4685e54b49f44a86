"""What several features read is read alike by all of them."""

from datetime import date

import pytest

from lorelint.knowledge import provenance
from lorelint.knowledge.card_lines import is_bookkeeping
from lorelint.wording.negation import forbids


@pytest.mark.parametrize("note", ["(added 2026-03-02)", "(added: 2026-03-02)", "Updated: 2 March 2026"])
def test_the_date_of_an_entry(note):
    assert provenance.latest_date(f"- Pin the runner. {note}") == date(2026, 3, 2)


@pytest.mark.parametrize(
    "line",
    [
        "**Maturity:** Alpha",
        "**Maturity**: Alpha",
        "**Зрелость:** Alpha",
        "**See also**: Retries",
        "2026-03-02 — PROMOTED: alpha -> beta",
    ],
)
def test_a_cards_own_lines(line):
    assert is_bookkeeping(line)


@pytest.mark.parametrize("line", ["**Fix:** Pin the runner", "**Note**: x", "Maturity matters", "Merged: x"])
def test_lines_that_say_something(line):
    assert not is_bookkeeping(line)


@pytest.mark.parametrize(
    "above", ["Prohibited", "Banned", "Banned imports", "**Don'ts**", "In code and tests, you must never:"]
)
def test_what_forbids_its_list(above):
    assert forbids(above)


@pytest.mark.parametrize(
    "above", ["Do's and Don'ts", "Do / Don't", "Patterns and anti-patterns", "Always / Never", "Notes"]
)
def test_what_does_not(above):
    assert not forbids(above)


@pytest.mark.parametrize(
    "above",
    [
        "**If not found:**",
        "If the docs don't exist:",
        "Workflow Not Found",
        "Why not Redis?",
        "How to avoid deadlocks",
        "To avoid flaky tests:",
        "Don't forget to:",
        "Do not proceed until:",
    ],
)
def test_a_negation_above_things_to_do_forbids_none_of_them(above):
    assert not forbids(above)


@pytest.mark.parametrize(
    "above", ["What NOT to do", "Not allowed", "Do NOT stage:", "Questions to avoid", "If it fails, never:"]
)
def test_a_negation_of_the_things_themselves_does(above):
    assert forbids(above)
