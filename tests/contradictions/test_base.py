import pytest

from tests.contradictions.support import (
    LIVING,
    LOG,
    NEW,
    NPM,
    OLD,
    PNPM,
    RECORDS,
    RESEARCH,
    RETRIES_3,
    RETRIES_5,
    RULE,
    Pass,
    cluster,
    say,
)


def test_only_what_was_added_is_checked_against_everything_and_nothing_is_written(repo):
    base = repo.commit(LIVING | {OLD: RECORDS[OLD]})
    repo.commit(RECORDS)
    run = Pass(repo, "--base", base)
    assert run.places == [(f"{NEW}:3", f"{OLD}:8")]
    assert PNPM not in run.sent and repo.git("status", "--short") == ""


def test_the_cache_gives_what_concerns_the_change_under_the_same_id(repo):
    base = repo.commit(LIVING | {OLD: RECORDS[OLD]})
    repo.commit(RECORDS)
    whole, change = Pass(repo), Pass(repo, "--base", base)
    assert (change.prompts, change.ids) == ([], whole.ids[1:])


@pytest.mark.parametrize(
    "change",
    [
        {"src/app.py": "x = 1\n"},
        {NEW: None, f"{RESEARCH}/done/outage.md": RECORDS[NEW]},
        {NEW: RECORDS[NEW].replace("retries a", "retries\na")},
        {RULE: None},
    ],
)
def test_a_change_that_adds_no_statement_asks_nothing(repo, change):
    base = repo.commit(RECORDS | LIVING)
    repo.commit(change)
    run = Pass(repo, "--base", base)
    assert (run.code, run.prompts, run.ids) == (0, [], [])


@pytest.mark.parametrize("head", ["---\npaths: [legacy/**]\n---\n", "---\nstatus: superseded\n---\n"])
def test_a_rule_that_comes_into_force_is_new(repo, head):
    base = repo.commit(LIVING | {RULE: head + LIVING[RULE]})
    repo.commit(LIVING)
    assert Pass(repo, "--base", base).places == [(f"{RULE}:3", "CLAUDE.md:3")]


def test_a_newly_imported_doc_is_new(repo):
    base = repo.commit({"CLAUDE.md": PNPM, "docs/setup.md": NPM})
    repo.commit({"CLAUDE.md": f"{PNPM}\n\n@docs/setup.md\n"})
    assert Pass(repo, "--base", base).places == [("docs/setup.md:1", "CLAUDE.md:1")]


def test_a_cluster_is_asked_but_its_old_contradictions_are_not_the_changes(repo):
    base = repo.commit(cluster("queue", RETRIES_3, RETRIES_5) | cluster("auth", *"abc"))
    repo.commit(cluster("queue", RETRIES_3, RETRIES_5, "Mail goes out hourly."))
    run = Pass(repo, "--base", base)
    assert (len(run.prompts), RETRIES_5 in run.sent, run.ids) == (1, True, [])


def test_it_reads_head_since_the_merge_base(repo):
    repo.commit({"CLAUDE.md": PNPM, OLD: RECORDS[OLD]})
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit({RULE: NPM})
    repo.git("branch", "--force", "main", repo.git("commit-tree", "-p", "main", "-m", "x", "HEAD^{tree}"))
    repo.stage(RECORDS)
    assert Pass(repo, "--base=main").places == [(f"{RULE}:1", "CLAUDE.md:1")]


def test_an_id_that_no_log_holds_can_be_dismissed(repo):
    base = repo.commit({OLD: RECORDS[OLD]})
    repo.commit(RECORDS)
    [name] = Pass(repo, "--base", base).ids
    assert say(repo, "contradictions", "--dismiss", name, "--reason=Raised since").code == 0
    assert Pass(repo, "--base", base, "--strict").code == 0
    assert Pass(repo).json["dismissed"] == 1 and not (repo.path / LOG).exists()


def test_a_named_folder_narrows_the_change(repo):
    base = repo.commit({"CLAUDE.md": PNPM, OLD: RECORDS[OLD]})
    repo.commit(RECORDS | LIVING)
    assert Pass(repo, RESEARCH, "--base", base).places == [(f"{NEW}:3", f"{OLD}:8")]


def test_pre_commits_range_is_the_default_base(repo):
    base = repo.commit(LIVING | {OLD: RECORDS[OLD]})
    repo.commit(RECORDS)
    assert len(Pass(repo, env={"PRE_COMMIT_FROM_REF": base, "PRE_COMMIT_TO_REF": "HEAD"}).ids) == 1


def test_a_missing_base_says_how_to_get_it(repo):
    repo.commit(RECORDS)
    outcome = say(repo, "contradictions", "--base=origin/main")
    assert outcome.code == 3 and "git fetch" in outcome.err


def test_an_unreadable_doc_fails_only_the_change_that_touches_it(repo):
    first = repo.commit({OLD: RECORDS[OLD]})
    second = repo.commit({RULE: b"caf\xe9\n"})
    repo.commit(RECORDS)
    runs = [Pass(repo, "--base", base) for base in (first, second)]
    assert [(run.code, len(run.ids), len(run.json["notes"])) for run in runs] == [(3, 1, 1), (0, 1, 1)]


def test_an_item_moved_out_from_under_a_prohibition_is_new(repo):
    base = repo.commit(LIVING | {RULE: f"## Never\n- {NPM}\n"})
    repo.commit({RULE: f"## Setup\n- {NPM}\n"})
    assert Pass(repo, "--base", base).places == [(f"{RULE}:2", "CLAUDE.md:3")]


def test_a_new_line_is_compared_with_the_old_one_beside_it(repo):
    base = repo.commit({"CLAUDE.md": f"- {PNPM}\n"})
    repo.commit({"CLAUDE.md": f"- {PNPM}\n- {NPM}\n"})
    assert Pass(repo, "--base", base).places == [("CLAUDE.md:2", "CLAUDE.md:1")]
