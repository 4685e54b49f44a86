import json

import pytest

from lorelint.llm.model import ModelError
from tests.harvest.harvesting import (
    ALL_PASS,
    FINDINGS,
    TOOLKIT,
    card,
    edit_finding,
    finding,
    gate,
    step,
    stored,
    toolkit,
    verdicts,
    write_findings,
)
from tests.models import fake_model


def ready(title="Outbox", **fields):
    return finding(title, **{"status": "classified", "category": "patterns", **fields})


def failing(*gates):
    return lambda prompt: ALL_PASS | {gate: {"passed": False, "reason": "No."} for gate in gates}


def failed_gates(repo):
    return [gate for gate, result in stored(repo, "gate_results")[0].items() if not result["passed"]]


@pytest.mark.parametrize(
    ("fields", "gates"),
    [
        ({"when_to_use": "x" * 11, "when_not_to_use": "x" * 11, "confidence": 0.5, "duplicate_of": ""}, []),
        ({"when_to_use": "x" * 10}, ["G1"]),
        ({"when_to_use": "x" + " " * 20}, ["G1"]),
        ({"when_not_to_use": None}, ["G2"]),
        ({"confidence": 0.49}, ["G5"]),
        ({"confidence": None}, ["G5"]),
        ({"duplicate_of": "Saga"}, ["G6"]),
        ({"maturity": "gamma"}, ["G7"]),
    ],
)
def test_deterministic_gates_come_first_and_spare_the_model(repo, fields, gates):
    write_findings(repo, ready(**fields))
    with fake_model(lambda prompt: ALL_PASS) as model:
        step(repo, "gate")
    assert failed_gates(repo) == gates
    assert (stored(repo, "status"), len(model.requests)) == ((["blocked"], 0) if gates else (["approved"], 1))


def test_raw_findings_are_refused(repo):
    write_findings(repo, finding())
    assert "Run `lorelint harvest classify` first" in step(repo, "gate", expect=2).err


def test_with_no_judge_nothing_is_approved(repo):
    write_findings(repo, ready())
    outcome = step(repo, "gate", expect=3)
    assert "Unevaluated: #1 Outbox (G3, G4, G8)" in outcome.out
    assert "--interactive" in outcome.err
    assert list(stored(repo, "gate_results")[0]) == ["G1", "G2", "G5", "G6", "G7"]
    step(repo, "integrate", expect=1)
    assert (stored(repo, "status"), (repo.path / TOOLKIT).exists()) == (["classified"], False)


@pytest.mark.parametrize(
    "reply", [ModelError("overloaded"), "Looks good!", {}, ALL_PASS | {"G8": {"passed": "yes"}}]
)
def test_a_failed_call_leaves_only_its_finding_unevaluated(repo, reply):
    def answer(prompt):
        if "Saga" in prompt and isinstance(reply, ModelError):
            raise reply
        return reply if "Saga" in prompt else ALL_PASS

    write_findings(repo, ready(), ready("Saga"))
    assert "A call failed: " in gate(repo, answer, expect=3).err
    assert stored(repo, "status") == ["approved", "classified"]
    with fake_model(lambda prompt: ALL_PASS) as model:
        step(repo, "gate")
    assert (stored(repo, "status"), len(model.requests)) == (["approved", "approved"], 1)


def test_a_verdict_stands_until_the_text_changes(repo):
    write_findings(repo, ready())
    gate(repo, failing("G8"))
    gate(repo)
    assert failed_gates(repo) == ["G8"]
    edit_finding(repo, 1, content="Something less obvious.")
    gate(repo)
    assert stored(repo, "status") == ["approved"]
    edit_finding(repo, 1, content="Slipped in after the gates.")
    assert "Run `gate` again" in step(repo, "integrate", expect=1).out


def test_an_edit_made_while_the_model_thinks_is_kept_and_not_approved(repo):
    def answer(prompt):
        edit_finding(repo, 1, content="Edited meanwhile.")
        return ALL_PASS

    write_findings(repo, ready())
    gate(repo, answer, expect=3)
    assert (stored(repo, "status"), stored(repo, "content")) == (["classified"], ["Edited meanwhile."])


def test_interactive(repo):
    write_findings(repo, ready(), ready("Saga"), ready("Lease"), ready("Retry"))
    outcome = step(
        repo, "gate", "--interactive", stdin="y\nwhat?\nYes\ny\ny\nn too vague\ny\ny\n\ny\n", expect=3
    )
    assert stored(repo, "status") == ["approved", "blocked", "classified", "classified"]
    assert (
        "    G4: too vague\nUnevaluated: #3 Lease (G4)\nUnevaluated: #4 Retry (G3, G4, G8)\n" in outcome.out
    )


@pytest.mark.parametrize(
    ("count", "failures", "warning"),
    [(2, 0, "All 2 findings passed every gate"), (6, 5, "G8 failed 5 of 6"), (5, 4, ""), (1, 0, "")],
)
def test_warnings(repo, count, failures, warning):
    write_findings(repo, *(ready("Weak" if at < failures else "Strong") for at in range(count)))
    err = gate(repo, lambda prompt: failing("G8")(prompt) if "Weak" in prompt else ALL_PASS).err
    assert [line[9 : 9 + len(warning)] for line in err.splitlines() if "warning" in line] == [warning] * bool(
        warning
    )


def test_a_judge_that_misses_the_projects_name_is_pointed_out(repo):
    write_findings(repo, ready(example="As in bank-kc."), slug="bank-kc")
    assert '#1 passed G3, yet it names its project, "bank-kc"' in gate(repo).err


def test_an_override_is_logged_once_and_approves(repo):
    write_findings(repo, ready())
    gate(repo, failing("G3", "G4"))
    step(repo, "override", "1", "G3", "--reason", "A sample path")
    assert stored(repo, "status") == ["blocked"]
    for _ in range(2):
        step(repo, "override", "#1", "g3", "G4", "--reason", "It needs none")
    (result,) = stored(repo)
    assert (result["status"], result["gate_overrides"]) == ("approved", ["G3", "G4"])
    assert [(each["gate_id"], each["reason"], each["timestamp"][:11]) for each in result["override_log"]] == [
        ("G3", "A sample path", "2026-01-02T"),
        ("G4", "It needs none", "2026-01-02T"),
    ]


def test_overriding_a_deterministic_gate_leads_to_the_semantic_ones(repo):
    write_findings(repo, ready(confidence=0.2), ready("Saga", confidence=0.2))
    gate(repo)
    for number in "12":
        assert step(repo, "override", number, "G5", "--reason", "x").out.endswith("harvest gate\n")
    assert stored(repo, "status") == ["classified"] * 2
    assert "Every block was overridden" in gate(repo).err
    assert stored(repo, "status") == ["approved"] * 2


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("9", "G3", "--reason", "x"), "there is no finding #9"),
        (("2", "G3", "--reason", "x"), "finding #2 is approved, not blocked"),
        (("1", "G3,G4", "--reason", "x"), "does not fail G4; it fails G3, G8"),
        (("1", "G3", "G8", "--reason", "x"), "G8 (worth having) can never be overridden"),
        (("1", "G6", "--reason", "x"), "G6 (not a duplicate) can never be overridden"),
        (("1", "G0", "--reason", "x"), "there is no gate `G0`"),
        (("1", "G3", "--reason", " "), "it cannot be empty"),
        (("1", "G3"), "required: --reason"),
    ],
)
def test_override_refusals(repo, args, message):
    write_findings(repo, ready(), ready("Saga"))
    gate(repo, lambda prompt: ALL_PASS if "Saga" in prompt else failing("G3", "G8")(prompt))
    before = repo.read(FINDINGS)
    assert message in step(repo, "override", *args, expect=2).err
    assert repo.read(FINDINGS) == before


def asked(model):
    """The ids of each call's notes."""
    calls = map(json.loads, model.prompts)
    return sorted([note["id"] for note in call.get("notes") or [call["note"]]] for call in calls)


def test_several_findings_share_a_call(repo):
    write_findings(repo, *(ready(f"Note {number}") for number in range(12)))
    with fake_model(verdicts(n2={"G8": {"passed": False, "reason": "Plain."}})) as model:
        step(repo, "gate")
    assert [len(ids) for ids in asked(model)] == [10, 2]
    assert stored(repo, "status") == ["approved", "blocked", *["approved"] * 10]


def test_a_finding_that_the_reply_leaves_out_is_asked_about_alone(repo):
    write_findings(repo, ready(), ready("Saga"))
    with fake_model(verdicts(n2={"id": "n9"})) as model:
        step(repo, "gate")
    assert (asked(model), stored(repo, "status")) == ([["n1", "n2"], ["n2"]], ["approved"] * 2)


def test_one_verdict_is_not_spread_over_several_findings(repo):
    write_findings(repo, ready(), ready("Saga"))
    outcome = gate(repo, lambda prompt: failing("G8")(prompt) if "Saga" in prompt else ALL_PASS)
    assert (stored(repo, "status"), "failed" in outcome.err) == (["approved", "blocked"], False)


def test_a_repeat_in_other_words_is_blocked_until_the_user_keeps_it(repo):
    repo.write({TOOLKIT: toolkit(card())})
    write_findings(repo, ready("Publish later", content="Queue messages in the database."))
    assert "`review --keep 1` overrules it" in gate(repo, verdicts(n1={"repeats": "e1"})).out
    for args in (("classify",), ("gate",)):
        step(repo, *args)
    assert (failed_gates(repo), stored(repo, "duplicate_of")) == (["G6"], ["Transactional outbox"])
    step(repo, "review", "--keep", "1")
    step(repo, "gate")
    step(repo, "integrate")
    assert "### Publish later\n" in repo.read(TOOLKIT)


def test_a_repeat_in_other_words_from_another_project_is_a_use(repo):
    repo.write({TOOLKIT: toolkit(card())})
    write_findings(repo, ready("Publish later", content="Queue messages in the database."), slug="depot")
    gate(repo, verdicts(n1={"repeats": "e1"}))
    step(repo, "integrate")
    assert "**Used in:** shop, depot\n" in repo.read(TOOLKIT)


def test_a_reworded_repeat_is_judged_afresh(repo):
    repo.write({TOOLKIT: toolkit(card())})
    write_findings(repo, ready("Publish later", content="Queue messages in the database."))
    gate(repo, verdicts(n1={"repeats": "e1"}))
    edit_finding(repo, 1, content="Delay each message by a day.")
    gate(repo)
    assert stored(repo, "status") == ["approved"]


def test_only_a_rule_repeats_what_agents_are_already_told(repo):
    repo.write({"CLAUDE.md": "# Shop\n\n- Leave shipped migrations alone.\n"})
    write_findings(repo, ready("Frozen", category="rules"), ready(), ready("Saga"))
    gate(repo, verdicts(n1={"repeats": "s1"}, n2={"repeats": "s1"}, n3={"repeats": "e7"}))
    assert stored(repo, "duplicate_of") == ["Leave shipped migrations alone.", None, None]


@pytest.mark.parametrize(
    ("replies", "statuses"),
    [
        ({"n1": {"repeats": "n2"}}, ["removed", "approved"]),
        ({"n1": {"repeats": "n2"}, "n2": {"repeats": "n1"}}, ["approved", "removed"]),
        ({"n1": {"repeats": "n2"}, "n2": {"G4": {"passed": False}}}, ["approved", "blocked"]),
        ({"n1": {"repeats": "n1"}}, ["approved", "approved"]),
    ],
)
def test_of_two_findings_that_say_the_same_one_stays(repo, replies, statuses):
    write_findings(repo, ready(), ready("Saga", content="Undo each step."))
    assert ("in other words" in gate(repo, verdicts(**replies)).out) == ("removed" in statuses)
    assert stored(repo, "status") == statuses
    step(repo, "integrate")


def test_the_judge_is_shown_the_nearest_entries_and_nothing_that_git_ignores(repo):
    cards = [card(f"Topic {number}", f"Filler number {number}. " * 9) for number in range(300)]
    private = {".gitignore": "*.local.md\n", "CLAUDE.local.md": "Private outbox.\n"}
    repo.write({TOOLKIT: toolkit(*cards, card()), ".claude/rules/a.local.md": "Private outbox.\n", **private})
    write_findings(repo, ready(category="rules"))
    with fake_model(verdicts()) as model:
        step(repo, "gate")
    (prompt,) = model.prompts
    assert json.loads(prompt)["known"][0]["text"].startswith("Transactional outbox: ")
    assert (len(prompt) < 7000, "Private" in prompt) == (True, False)


def test_rules_that_are_linked_in_from_elsewhere_are_not_sent(repo, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/a.md").write_text("# Mine\n\nPrivate outbox.\n")
    repo.symlink(".claude/rules", tmp_path / "mine")
    write_findings(repo, ready(category="rules"))
    with fake_model(verdicts()) as model:
        step(repo, "gate")
    assert json.loads(model.prompts[0])["known"] == []
