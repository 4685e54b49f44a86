import pytest

from tests.harvest.harvesting import (
    FINDINGS,
    FROZEN,
    OUTBOX,
    TOOLKIT,
    card,
    finding,
    gate,
    step,
    stored,
    toolkit,
    write_findings,
)

NEAR = "Events go to an outbox table in the same transaction, then a relay."


@pytest.fixture
def classified(repo):
    write_findings(
        repo,
        finding(category="patterns", used_in=["a"]),
        finding("Frozen migrations", FROZEN),
        finding("Relay", "A worker sends the rows.", category="snippets", confidence=0.95, used_in=["b"]),
    )
    step(repo, "classify")
    return repo


def test_the_listing(classified):
    assert step(classified, "review", "--remove", "3").out == (
        f"## rules (1 item)\n#2  [0.80] Frozen migrations — {FROZEN}\n\n"
        f"## patterns (1 item)\n#1  [0.80] Transactional outbox — {OUTBOX}\n\n"
        "#3 removed\nNext: lorelint harvest gate\n"
    )


@pytest.mark.parametrize("args", ["--remove 1,2", "--reclassify 1 hooks", "--merge 1 3", "--keep 1"])
def test_an_edit_can_be_repeated(classified, args):
    step(classified, "review", *args.split())
    once = classified.read(FINDINGS)
    step(classified, "review", *args.split())
    assert classified.read(FINDINGS) == once


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--remove 1 9", "there is no finding #9"),
        ("--remove one", "`one` is not a finding's number"),
        ("--reclassify 1 tips", "there is no category `tips`"),
        ("--merge 1", "finding #1 has no merge proposal"),
        ("--merge 1,3 --remove 3", "finding #3 is already merged"),
    ],
)
def test_a_refusal_changes_nothing(classified, args, message):
    before = classified.read(FINDINGS)
    assert message in step(classified, "review", *args.split(), expect=2).err
    assert classified.read(FINDINGS) == before


def test_a_merge_keeps_both_texts_and_needs_the_gates_again(classified):
    gate(classified)
    step(classified, "review", "--merge", "1,3")
    first = stored(classified)[0]
    assert first["content"] == f"{OUTBOX}\n\nA worker sends the rows."
    assert (first["confidence"], first["maturity"], first["merged_from"]) == (0.95, "beta", [3])
    assert stored(classified, "status") == ["classified", "approved", "merged"]


def test_what_was_merged_is_not_harvested_again(classified):
    step(classified, "review", "--merge", "1,3")
    gate(classified)
    step(classified, "integrate")
    write_findings(classified, finding("Relay", "A worker sends the rows."))
    step(classified, "classify")
    assert stored(classified, "duplicate_of") == ["Transactional outbox"]


def test_a_new_category_is_compared_by_its_own_key_and_outlasts_classify(repo):
    repo.write({TOOLKIT: toolkit(card())})
    write_findings(repo, finding("Events table", category="rules"))
    step(repo, "classify")
    step(repo, "review", "--reclassify", "1", "patterns")
    assert stored(repo, "duplicate_of") == ["Transactional outbox"]
    step(repo, "classify")
    assert stored(repo, "category") == ["patterns"]


def test_keep_brings_a_repeat_back_for_good(repo):
    write_findings(repo, finding(), finding())
    for args in (("classify",), ("review", "--keep", "2"), ("classify",)):
        step(repo, *args)
    assert stored(repo, "status") == ["classified", "classified"]


EXISTING = {
    "card": {TOOLKIT: toolkit(card(log=["v1"]))},
    "card with no log": {TOOLKIT: toolkit(card())},
    "section": {
        TOOLKIT: toolkit(f"#### P1: Transactional outbox\n{OUTBOX}\n#### P2: Saga\nUndo each step.\n")
    },
    "row": {TOOLKIT: toolkit(f"| Name | What |\n|---|---|\n| Transactional outbox | {OUTBOX} |\n")},
    "rule": {".claude/rules/events.md": "# Events table relay design\n\nSomething else.\n"},
}


@pytest.mark.parametrize("decision", ["--merge", "--variant"])
@pytest.mark.parametrize("kind", EXISTING)
def test_an_accepted_proposal_goes_below_the_entry_once(repo, kind, decision):
    ((path, before),) = EXISTING[kind].items()
    repo.commit(EXISTING[kind])

    def harvest(*review):
        write_findings(repo, finding("Events table relay", NEAR, category="patterns"), slug="depot")
        for args in (("classify",), ("review", *review), ("classify",)):
            step(repo, *args)
        gate(repo)
        step(repo, "integrate")
        return repo.read(path)

    after = harvest(decision, "1")
    assert f"# {'Merged' if decision == '--merge' else 'Variant'}: Events table relay\n" in after
    assert (after.count(NEAR), "**Used in:** shop, depot" in after) == (1, "card" in kind)
    remaining = iter(after.replace("shop, depot", "shop").split("\n"))
    assert all(line in remaining for line in before.split("\n"))
    assert repo.problems("--all") == []
    assert harvest() == after


def test_a_proposal_that_is_turned_down_becomes_a_card(repo):
    repo.write(EXISTING["card"])
    write_findings(repo, finding("Events table relay", NEAR, category="patterns"))
    assert step(repo, "classify").out.endswith("Next: lorelint harvest review\n")
    step(repo, "review", "--keep", "1")
    gate(repo)
    step(repo, "integrate")
    assert "\n### Events table relay\n" in repo.read(TOOLKIT)


def test_a_finding_that_another_tool_removed_as_a_repeat_comes_back_clear(repo):
    repeat = finding("Saga", "Undo each step.", category="patterns", status="removed", duplicate_of=1)
    write_findings(repo, finding(), repeat)
    step(repo, "review", "--keep", "2")
    assert stored(repo, "duplicate_of") == [None, None]
