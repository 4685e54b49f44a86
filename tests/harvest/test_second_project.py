"""The same finding from another project is evidence, and is recorded as such."""

import pytest

from tests.harvest.harvesting import OUTBOX, TOOLKIT, card, finding, gate, step, toolkit, write_findings

NAME = "Transactional outbox"
ROW = f"# Kit\n\n**Source Project:** Shop\n\n## Patterns\n\n| Name | Maturity |\n|-|-|\n| {NAME} | Alpha |\n"


def harvest(repo, project, *findings, **session):
    write_findings(
        repo, *(findings or [finding("Event table", category="patterns")]), slug=project, **session
    )
    step(repo, "classify")
    return gate(repo).out + step(repo, "integrate").out


def test_from_alpha_to_stable_by_being_found_again(repo):
    repo.commit({TOOLKIT: toolkit(card())})
    out = harvest(repo, "depot")
    assert '`integrate` adds depot to its "Used in"' in out
    assert f"enough for beta: lorelint harvest promote '{NAME}'\n" in out
    text = repo.read(TOOLKIT)
    assert "**Maturity:** 🔴 ALPHA\n**Confidence:** 0.8\n**Used in:** shop, depot\n" in text
    assert '- 2026-01-02 SEEN: in depot, as "Event table"\n' in text
    assert text.count(OUTBOX) == 1
    assert "evidence: found again in depot" in step(repo, "promote", NAME).out
    out = harvest(repo, "mill", finding(content="The same, in other words."))
    assert f"enough for stable: lorelint harvest promote '{NAME}' --reviewer NAME\n" in out
    repo.stage()
    assert repo.problems("--staged") == []


@pytest.mark.parametrize(
    ("text", "project", "session"),
    [
        (toolkit(card()), "shop", {}),
        (toolkit(card(Used_in="The Shop")), "the-shop", {}),
        (ROW, "shop", {}),
        (ROW, "checkout-2", {"target_paths": ["."]}),
        (ROW.replace("Alpha", "so-so"), "depot", {}),
    ],
)
def test_what_is_no_second_project(repo, text, project, session):
    repo.write({TOOLKIT: text})
    assert "Used in" not in harvest(repo, project, finding(category="patterns"), **session)
    assert repo.read(TOOLKIT) == text


def test_a_project_counts_once(repo):
    repo.write({TOOLKIT: toolkit(card())})
    twice = finding("Event table", category="patterns"), finding(NAME, "Other words.", category="patterns")
    harvest(repo, "depot", *twice)
    text = repo.read(TOOLKIT)
    harvest(repo, "depot", *twice)
    assert (repo.read(TOOLKIT).count("SEEN:"), text.count("SEEN:")) == (1, 1)


def test_a_row_gets_a_card_to_record_it_on(repo):
    repo.commit({TOOLKIT: ROW})
    assert "enough for beta" in harvest(repo, "depot", finding(category="patterns"))
    assert repo.read(TOOLKIT).startswith(ROW)
    assert "- **Used in:** Shop, depot\n" in repo.read(TOOLKIT)
    repo.stage()
    assert repo.problems("--staged") == []


def test_a_placed_rule_is_left_as_it_is(repo):
    frozen = finding("Frozen migrations", "Never edit a released one.", category="rules")
    harvest(repo, "shop", frozen)
    placed = repo.read(".claude/rules/frozen-migrations.md")
    harvest(repo, "depot", frozen)
    assert repo.read(".claude/rules/frozen-migrations.md") == placed
    assert "- **Used in:** shop, depot\n" in repo.read(TOOLKIT)


def test_a_finding_that_the_user_removed_is_no_evidence(repo):
    repo.write({TOOLKIT: toolkit(card())})
    write_findings(repo, finding(), slug="depot")
    for args in (("classify",), ("gate",), ("review", "--remove", "1"), ("integrate",)):
        step(repo, *args)
    assert repo.read(TOOLKIT) == toolkit(card())


def test_a_proven_card_found_again_word_for_word_needs_no_decision(repo):
    repo.write({TOOLKIT: toolkit(card(Maturity="beta", Used_in="shop, depot"))})
    same = finding(when_to_use="Two writes go together.", when_not_to_use="Loss is fine.", example="")
    assert "enough for stable" in harvest(repo, "mill", same)


@pytest.mark.parametrize("text", [ROW.replace(" ", "\xa0", 4), "\ufeff" + ROW.replace("\n", "\r\n").rstrip()])
def test_a_toolkit_as_people_save_it(repo, text):
    repo.write({TOOLKIT: text})
    harvest(repo, "depot", finding(category="patterns"))
    assert "**Used in:** Shop, depot" in repo.read(TOOLKIT)
