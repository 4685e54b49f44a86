import json

import pytest

from tests.harvest.harvesting import (
    FINDINGS,
    TOOLKIT,
    finding,
    findings_json,
    gate,
    step,
    stored,
    write_findings,
)

STEPS = [("classify",), ("review",), ("gate",), ("override", "1", "G1", "--reason", "x"), ("integrate",)]


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [
        ("title", None, "is missing"),
        ("title", "x" * 301, "is over the limit of 300 characters"),
        ("content", " \n", "is missing"),
        ("content", "x" * 1_000_000, "is over the limit of 100,000 characters"),
        ("example", 3, "must be text, not 3"),
        ("confidence", "high", 'must be a number from 0 to 1, not "high"'),
        ("confidence", 85, "must be a number from 0 to 1, not 85"),
        ("confidence", True, "must be a number from 0 to 1, not true"),
        ("confidence", float("nan"), "must be a number from 0 to 1, not NaN"),
        ("category", "tips", "must be one of skills, "),
        ("status", "done", "must be one of raw, "),
        ("number", 1, "is 1, as another finding's is"),
        ("used_in", [{}], "must be text, not {}"),
        ("gate_results", {"G9": True}, "must be one of G1, "),
        ("gate_results", {"G1": {"passed": "maybe"}}, "must be true or false for each gate"),
        ("gate_overrides", ["G8"], "lists G8, which can never be overridden"),
        (
            "merge_proposal",
            {"entry": "a", "path": "b", "reason": "c", "decision": "ok"},
            "must be decided as",
        ),
        ("merge_proposal", "yes", "must be an object with `entry`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_the_finding_and_the_field(repo, field, value, fault):
    write_findings(repo, finding(), {**finding(), field: value})
    before = repo.read(FINDINGS)
    assert step(repo, "classify", expect=2).err.startswith(
        f"lorelint: {FINDINGS}: Finding #2: `{field}` {fault}"
    )
    assert repo.read(FINDINGS) == before


@pytest.mark.parametrize("args", STEPS)
def test_every_step_reports_all_faults_and_writes_nothing(repo, args):
    write_findings(repo, finding(confidence=2), finding(status="approved"))
    before = repo.read(FINDINGS)
    assert step(repo, *args, expect=2).err.splitlines() == [
        f"lorelint: {FINDINGS}: Finding #1: `confidence` must be a number from 0 to 1, not 2.",
        f"lorelint: {FINDINGS}: Finding #2: `category` is missing.",
    ]
    assert repo.read(FINDINGS) == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"findings": {,}}', ":2: This is not JSON"),
        ("", ":1: This is not JSON"),
        ("[]", "`findings` holds the findings"),
        ('{"findings": {"1": 5}}', "Finding #1 must be an object"),
        ('{"findings": {"1": {}, "1": {}}}', 'the key "1" is in one object twice'),
        ("[" * 100_000, "nested too deeply"),
        ('{"findings": {}, "x": "é"}'.encode("latin-1"), "is not UTF-8 text"),
        (
            '{"findings": {}, "integration": {"date": "2026-01-01", "report": "../x.md"}}',
            "`integration` must",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_files_that_cannot_be_read(repo, content, message):
    repo.write({FINDINGS: content})
    assert message in step(repo, "integrate", expect=2).err


def test_unknown_keys_survive_every_step(repo):
    results = {"G1": {"passed": True, "by": "me"}}
    write_findings(repo, finding(confidence=0.1, tags=["é"], gate_results=results), owner={"team": 1})
    for args in (("classify",), ("review", "--reclassify", "1", "hooks"), ("gate",)):
        step(repo, *args)
    step(repo, "override", "1", "G5", "--reason", "x")
    step(repo, "integrate", expect=1)
    assert json.loads(repo.read(FINDINGS))["owner"] == {"team": 1}
    assert stored(repo, "tags") == [["é"]]
    assert stored(repo)[0]["gate_results"]["G1"]["by"] == "me"


def test_a_file_as_a_person_types_it(repo):
    typed = {
        "Title": "Transactional outbox",
        "content": ["Write the event with the change.", "Send it later."],
        "When to use": "Two writes go together.",
        "whenNotToUse": "Loss does no harm.",
        "confidence": "0,85",
        "category": "Pattern",
        "used_in": "billing, stock",
    }
    text = json.dumps({"Findings": [typed]}, indent=1).replace("\n", "\r\n")
    repo.write({"notes/my finds.json": "\ufeff" + text})
    outcome = step(repo, "classify", "--file", "my finds.json", cwd="notes")
    assert outcome.out.endswith("Next: lorelint harvest gate --file 'my finds.json'\n")
    assert repo.read("notes/my finds.json").startswith("\ufeff{\r\n")
    step(repo, "gate", "--interactive", "--file", "notes/my finds.json", stdin="y\ny\ny\n")
    step(repo, "integrate", "--file", "notes/my finds.json")
    assert "- **Confidence:** 0.85\n- **Used in:** my finds, billing, stock\n" in repo.read(TOOLKIT)


def test_a_file_that_the_original_tool_gated(repo):
    results = [{"gate_id": "G3", "passed": False, "evaluation_pass": "semantic", "reason": "A path."}]
    gated = finding(category="patterns", status="approved", gate_results=results, gate_overrides=["G3"])
    write_findings(repo, gated, finding("Other", status="removed", duplicate_of=1))
    assert gate(repo).out.startswith("1 approved, 0 blocked, 0 unevaluated.")
    step(repo, "integrate")
    assert "OVERRIDDEN: G3 — reason: none was recorded" in repo.read(TOOLKIT)
    assert repo.problems("--all") == []


def test_which_file(repo):
    assert "there is no findings file" in step(repo, "classify", expect=2).err
    other = ".keysarium/harvest/findings-other.json"
    repo.write({FINDINGS: findings_json(finding()), other: findings_json(finding()), "src/a.py": ""})
    assert step(repo, "classify", expect=2).err.splitlines()[1:] == [
        f"lorelint: {each}" for each in (other, FINDINGS)
    ]
    step(repo, "classify", "--file", f"../{other}", cwd="src")
    assert (stored(repo, "status"), stored(repo, "status", other)) == (["raw"], ["classified"])


def test_a_tracked_symlink_out_of_the_repo_is_not_followed(repo, tmp_path):
    (tmp_path / "outside.json").write_text(findings_json(finding()))
    repo.symlink(FINDINGS, tmp_path / "outside.json")
    repo.commit()
    assert "leads outside the repo" in step(repo, "classify", expect=2).err
