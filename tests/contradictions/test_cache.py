import pytest

from tests.contradictions.support import (
    LIVING,
    NEW,
    OLD,
    PNPM,
    RECORDS,
    RESEARCH,
    RETRIES_3,
    RETRIES_5,
    RULE,
    Pass,
    cluster,
)


def test_a_second_run_pays_nothing_and_still_reports(repo):
    repo.commit(LIVING | cluster("queue", RETRIES_3, RETRIES_5, "x"))
    first, second = Pass(repo), Pass(repo)
    assert (len(first.prompts), len(first.ids), second.prompts) == (3, 2, [])
    assert second.json["contradictions"] == first.json["contradictions"]
    assert Pass(repo, "--dry-run").ids == first.ids
    assert all(
        "CONTRADICTIONS" in line for line in repo.git("status", "-s", "-uall", "--ignored").split("\n")
    )


def test_moved_lines_and_docs_are_not_paid_for_again(repo):
    repo.commit(RECORDS)
    first = Pass(repo)
    moved = f"{RESEARCH}/done/2026-02-09-outage.md"
    repo.commit({NEW: None, moved: "\n\n" + RECORDS[NEW]})
    second = Pass(repo)
    assert (second.prompts, second.ids, second.json["appended"]) == ([], first.ids, {})
    assert second.places == [(f"{OLD}:8", f"{moved}:5")]


def test_only_what_changed_is_asked_and_a_mended_contradiction_goes(repo):
    repo.commit(RECORDS | LIVING)
    Pass(repo)
    repo.commit({NEW: RECORDS[NEW].replace("5 times", "thrice")})
    run = Pass(repo)
    assert "thrice" in run.sent and PNPM not in run.sent
    assert run.places == [("CLAUDE.md:3", f"{RULE}:3")]


def test_a_new_scope_is_judged_afresh(repo):
    repo.commit(LIVING)
    Pass(repo)
    repo.commit({RULE: "---\npaths: [legacy/**]\n---\n" + LIVING[RULE]})
    run = Pass(repo, answer=lambda prompt: {"contradictions": []})
    assert (len(run.prompts), run.ids) == (1, [])


def test_another_model_or_prompt_is_asked_again(repo, monkeypatch):
    repo.commit(LIVING)
    assert [len(Pass(repo, f"--model={name}").prompts) for name in "aba"] == [1, 1, 0]
    monkeypatch.setattr("lorelint.contradictions.prompts.PASSAGE_TASK", "Compare.")
    assert len(Pass(repo, "--model=a").prompts) == 1


def test_a_chosen_folder_serves_another_clone(repo, tmp_path):
    repo.commit(LIVING)
    first = Pass(repo, "--cache-dir", tmp_path / "cache")
    second = Pass(repo.clone(tmp_path / "clone"), env={"LORELINT_CACHE_DIR": str(tmp_path / "cache")})
    assert (second.prompts, second.ids) == ([], first.ids)


@pytest.mark.parametrize(
    "damage", ["", '{"checked": ["', "[]", '{"checked": [1], "findings": []}', '{"findings": [7]}']
)
def test_a_damaged_entry_is_asked_again(repo, tmp_path, damage):
    repo.commit(LIVING)
    Pass(repo, "--cache-dir", tmp_path / "cache")
    [stored] = (tmp_path / "cache").rglob("*.json")
    stored.write_text(damage)
    run = Pass(repo, "--cache-dir", tmp_path / "cache")
    assert (run.code, len(run.prompts), len(run.ids)) == (0, 1, 1)


def test_a_cache_that_cannot_be_written_loses_no_result(repo):
    repo.commit(LIVING)
    run = Pass(repo, "--cache-dir=CLAUDE.md")
    assert (run.code, len(run.ids)) == (0, 1) and run.json["notes"][0].startswith("Answers were not cached")
