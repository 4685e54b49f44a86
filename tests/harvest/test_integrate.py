import json
import re

import pytest
import yaml

from tests.harvest.harvesting import (
    FINDINGS,
    MEMORY,
    REPORT,
    TOOLKIT,
    TRIGGER,
    approved,
    card,
    edit_finding,
    files_of,
    finding,
    place,
    rule,
    step,
    stored,
    toolkit,
    write_findings,
)
from tests.sandbox import Sandbox, numbered_lines

RULE = ".claude/rules/frozen-migrations.md"


def test_a_new_toolkit(repo):
    place(repo, approved(see_also=[{"entry": "Saga", "relation": "extends"}]))
    assert repo.read(TOOLKIT) == (
        "# Toolkit Harvest\n\n## Patterns\n\n### Transactional outbox\n\n"
        "- **Category:** patterns\n- **Maturity:** 🔴 ALPHA\n- **Confidence:** 0.8\n"
        "- **Used in:** shop (source project)\n- **Validated by:** not yet validated\n"
        "- **Extracted from:** shop\n- **Last updated:** 2026-01-02\n- **Extends:** Saga\n\n"
        "#### Description\n\nEvents go to an outbox table in the transaction that causes them.\n\n"
        "#### When to use\n\nWhenever Transactional outbox would help.\n\n"
        "#### When NOT to use\n\nIn a throwaway prototype.\n\n"
        "#### Example\n\nAn order and its event.\n\n"
        "#### Changelog\n\n- 2026-01-02 EXTRACTED: as alpha from shop\n\n"
        "## Processed projects\n\n| Project | Harvest date | Artifacts |\n|---|---|---|\n"
        "| shop | 2026-01-02 | 1 approved / 1 total |\n"
    )
    assert sorted(files_of(repo)) == [REPORT, TRIGGER, MEMORY, TOOLKIT]


def test_configured_places_and_language(repo):
    repo.write({".lorelint.yaml": "harvest: {language: ru, toolkit: docs/kit.md, folder: .kit}\n"})
    write_findings(repo, rule())
    step(repo, "integrate", "--file", FINDINGS)
    text = repo.read("docs/kit.md")
    assert "## Правила\n\n### Frozen migrations\n" in text
    assert f"- **Placed in:** [{RULE}](../{RULE})\n" in text
    assert (repo.path / ".kit/memory/harvest.jsonl").exists()


def test_the_toolkit_keeps_its_mark_and_line_endings(repo):
    before = "\ufeff# Kit\r\n\r\n## patterns\r\nMine.\r\n## Notes\r\nNo final newline"
    repo.write({TOOLKIT: before})
    place(repo, approved())
    after = repo.read(TOOLKIT)
    assert after.startswith("\ufeff# Kit\r\n\r\n## patterns\r\nMine.\r\n\r\n### Transactional outbox\r\n")
    assert "shop\r\n\r\n## Notes\r\nNo final newline\r\n\r\n## Processed" in after
    assert after.count("\n") == after.count("\r\n")


def test_an_open_fence_in_the_toolkit_stops_everything(repo):
    repo.write({TOOLKIT: "## Patterns\n\n```\nnever closed\n"})
    write_findings(repo, approved(), rule())
    before = files_of(repo)
    assert "close the code fence" in step(repo, "integrate", expect=2).err
    assert files_of(repo) == before


def test_skills_and_commands_are_valid_for_their_agent(repo):
    when = 'Use when: "a" <b> --- #c\n' + "long " * 300
    place(repo, approved("123", category="skills", when_to_use=when), approved("Ship", "Other.", "commands"))
    _, head, _ = repo.read(".claude/skills/123/SKILL.md").split("---", 2)
    skill = yaml.safe_load(head)
    description = skill.pop("description")
    assert skill == {"name": "123", "trust_tier": 0, "trust_tier_label": "Advisory"}
    assert (description[:28], len(description)) == ('123. Use when: "a" b — #c lo', 1024)
    assert repo.read(".claude/commands/ship.md").startswith("---\ndescription: Ship. Whenever")
    assert repo.read(".claude/commands/ship.md").endswith("\n$ARGUMENTS\n")


def test_a_dry_run_writes_nothing(repo):
    write_findings(repo, approved(), rule())
    before = files_of(repo)
    assert f"#2 Frozen migrations → {RULE}" in step(repo, "integrate", "--dry-run").out
    assert files_of(repo) == before


@pytest.mark.parametrize("existing", ["Mine.\n", "", b"\xff"])
def test_an_existing_file_is_never_overwritten(repo, existing):
    repo.write({RULE: existing, ".gitignore": ".claude\n"})
    before = files_of(repo)[RULE]
    place(repo, rule(), approved(), expect=1)
    assert (files_of(repo)[RULE], stored(repo, "status")) == (before, ["approved", "integrated"])


def test_a_later_run_finishes_the_session_with_one_row_one_record_and_one_event(repo):
    place(repo, approved(), finding("Frozen migrations", "Other."), expect=1)
    edit_finding(repo, 2, status="approved", category="rules")
    step(repo, "integrate", "--reference-date", "2026-03-03", "--reward", "0.7", "--domain", "retail")
    assert re.findall(r"\| shop.*", repo.read(TOOLKIT)) == ["| shop | 2026-01-02 | 2 approved / 2 total |"]
    record = json.loads(repo.read(MEMORY))
    assert (record["reward"], record["domain"], record["outcome"]["artifacts_created"]) == (
        0.7,
        "retail",
        [TOOLKIT, RULE],
    )
    (event,) = json.loads(repo.read(TRIGGER))["pending_events"]
    assert event["details"] == "Harvest completed for shop: 2 artifacts placed"


def test_two_sessions_with_one_id_keep_their_own_rows_reports_and_records(repo):
    place(repo, approved())
    place(repo, rule())
    assert repo.read(TOOLKIT).count("| shop | 2026-01-02 | 1 approved / 1 total |") == 2
    assert "Transactional outbox" in repo.read(REPORT)
    assert [json.loads(line)["reward"] for line in repo.read(MEMORY).splitlines()] == [None, None]


@pytest.mark.parametrize(
    "second",
    [rule("Frozen: migrations", "Other."), approved("The frozen migrations"), rule("Freeze migrations")],
    ids=["file name", "title", "key"],
)
def test_two_findings_of_one_file_can_collide(repo, second):
    place(repo, rule(), second, expect=1)
    assert stored(repo, "status") == ["integrated", "approved"]
    assert repo.problems("--all") == []


def test_a_duplicate_that_arrived_after_classify_waits(repo):
    repo.write({TOOLKIT: toolkit(card())})
    assert 'it collides with "Transactional outbox"' in place(repo, approved(), expect=1).out
    assert repo.read(TOOLKIT) == toolkit(card())


@pytest.mark.parametrize(
    ("config", "long", "cap"),
    [
        ("", rule(content=numbered_lines(200)), "caps/always-loaded"),
        ("", approved(content=numbered_lines(500), category="skills"), "caps/on-demand"),
        ("caps: {budget_lines: 5}", rule(), "caps/budget"),
    ],
)
def test_a_placement_that_breaks_a_cap_is_refused(repo, config, long, cap):
    repo.write({".lorelint.yaml": config})
    assert f"would break a cap ({cap})" in place(repo, long, expect=1).out
    assert not (repo.path / ".claude").exists()


def test_the_budget_counts_the_rules_of_this_run(repo):
    repo.write({".lorelint.yaml": "caps: {budget_lines: 10}"})
    place(repo, rule(), rule("Times in UTC", "Store instants, not wall clocks."), expect=1)
    assert stored(repo, "status") == ["integrated", "approved"]


@pytest.mark.parametrize("config", ["", "caps: {budget_lines: 5}\nseverity: {caps/budget: off}"])
def test_caps_that_are_off_or_broken_elsewhere_do_not_count(repo, config):
    repo.write({".lorelint.yaml": config, "CLAUDE.md": numbered_lines(300)})
    place(repo, rule())
    assert (repo.path / RULE).exists()


def test_a_tracked_symlink_out_of_the_repo_is_not_written_through(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    repo.symlink(".claude/rules", tmp_path / "outside")
    repo.commit()
    assert "leads outside the repo" in place(repo, rule(), expect=1).out
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_symlinked_rules_folder(repo):
    repo.write({"shared/keep.md": "Mine.\n"})
    repo.symlink(".claude/rules", "../shared")
    repo.commit()
    place(repo, rule())
    repo.stage()
    assert repo.read("shared/frozen-migrations.md").startswith("# Frozen migrations\n")
    assert repo.problems("--staged") == []


def test_a_folder_that_is_no_repo(tmp_path):
    folder = Sandbox(tmp_path)
    place(folder, rule())
    assert folder.read(RULE).startswith("# Frozen migrations\n")


def test_the_report_holds_blocked_findings_whole(repo):
    blocked = approved(
        "Weak", "```\n## x", status="blocked", gate_results={"G8": {"passed": False}}, mine=[1]
    )
    removed = finding("Gone", status="removed", confidence=0.95)
    gaps = {"failed_lenses": [{"lens": "rules", "reason": "timed out"}]}
    place(repo, approved(confidence=0.9), blocked, removed, **gaps)
    report = repo.read(REPORT)
    copies = [json.loads(text) for _, text in re.findall(r"(?s)(`{3,})json\n(.*?)\n\1\n", report)]
    assert copies == [{"number": 2, **blocked}, {"number": 3, **removed}]
    for row in ("| User removals | 1 |", "| Gate pass rate | 50% |", "| G8 Worth having | 0 | 1 | 0 | 1 |"):
        assert row in report
    assert "| 0.9 and over | 1 |\n| 0.7 to under 0.9 | 1 |\n" in report
    assert "## Coverage gaps\n\n- The rules lens failed: timed out\n" in report


def test_the_trigger_state_keeps_its_other_keys(repo):
    repo.write({TRIGGER: '{"version": "1.0", "pending_events": [{"event_type": "x"}]}', MEMORY: '{"old": 1}'})
    place(repo, approved())
    state = json.loads(repo.read(TRIGGER))
    assert (state["version"], [each["event_type"] for each in state["pending_events"]]) == (
        "1.0",
        ["x", "case_completion"],
    )
    assert repo.read(MEMORY).startswith('{"old": 1}\n{')


@pytest.mark.parametrize("state", ["{", "[]", '{"pending_events": 1}'])
def test_a_broken_trigger_state_is_only_a_warning(repo, state):
    repo.write({TRIGGER: state})
    assert "warning: The trigger event was not recorded" in place(repo, approved()).err
    assert (repo.read(TRIGGER), (repo.path / FINDINGS).exists()) == (state, False)


@pytest.mark.parametrize("line", ["##\xa0Rules", "[## Rules](rules.md)"])
def test_a_heading_in_disguise_stays_in_its_card(repo, line):
    place(repo, approved(content=f"Keep an outbox.\n\n{line}"))
    assert f"```\nKeep an outbox.\n\n{line}\n```" in repo.read(TOOLKIT)


@pytest.mark.parametrize(
    ("written", "placed"),
    [
        ("[the *guide*](docs/guide.md)", "the *guide* (`docs/guide.md`)"),
        ('![a chart](/img/a.png "Load")', 'a chart (`/img/a.png "Load"`)'),
        ("[below](#setup)", "below (`#setup`)"),
        ("[the spec](https://example.com/a.md)", "[the spec](https://example.com/a.md)"),
        ("`[a](b.md)`", "`[a](b.md)`"),
    ],
)
def test_links_into_the_source_project_do_not_break_the_commit(repo, written, placed):
    place(repo, rule(content=f"Never edit one: see {written}.", example=f"Read {written} first."))
    assert (repo.read(RULE).count(placed), repo.read(TOOLKIT).count(placed)) == (1, 2)
    repo.stage()
    assert repo.problems("--staged") == []


def test_the_next_step_is_one_that_can_help(repo):
    repo.write({".claude/rules/frozen-migrations.md": "# Mine\n"})
    assert place(repo, rule(), expect=1).out.endswith("Next: lorelint harvest review\n")
    assert place(repo, approved(confidence=0.1), expect=1).out.endswith("Next: lorelint harvest gate\n")
    assert step(repo, "classify").out.endswith("Next: lorelint harvest gate\n")
    assert "from 0 to 1" in step(repo, "integrate", "--reward", "5", expect=2).err
    step(repo, "review", "--remove", "1")
    assert step(repo, "integrate").out.endswith("There was no card to place.\n")


def test_a_merged_note_goes_above_the_files_footer(repo):
    footer = "\n---\n\n_Kept by the platform team._\n"
    repo.commit({TOOLKIT: toolkit(card()) + footer})
    proposal = {"entry": "Transactional outbox", "path": TOOLKIT, "reason": "", "decision": "variant"}
    place(repo, approved("Outbox relay", "Poll the table.", merge_proposal=proposal))
    assert repo.read(TOOLKIT).index("Poll the table.") < repo.read(TOOLKIT).index(footer)


def test_a_file_that_a_sparse_checkout_hides_is_not_replaced(repo):
    repo.commit({RULE: "Mine.\n", "src/a.py": ""})
    repo.git("sparse-checkout", "set", "src")
    assert "sparse-checkout" in place(repo, rule(), expect=1).out
    assert not (repo.path / RULE).exists()


@pytest.mark.parametrize("hidden", [MEMORY, "docs/kit.md"])
def test_records_that_a_sparse_checkout_hides_stop_the_step_before_it_writes(repo, hidden):
    repo.commit({hidden: "{}\n", "src/a.py": "", ".lorelint.yaml": "harvest: {toolkit: docs/kit.md}"})
    repo.git("sparse-checkout", "set", "src")
    write_findings(repo, rule())
    before = files_of(repo)
    assert "sparse-checkout" in step(repo, "integrate", expect=2).err
    assert files_of(repo) == before
