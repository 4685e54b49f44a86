"""action.yml's own steps on a push, in a merge queue and on a schedule."""

from pathlib import Path

import pytest

from tests.action.scenes import (
    CONTRADICTING,
    HARMLESS,
    LEARNINGS,
    NEW,
    OVERGROWN,
    REWRITING,
    SEALED,
    SEALED_TEXT,
    judge,
    on_branch,
    start,
)
from tests.models import ModelServer

NO_COMMIT = "0" * 40
REWRITTEN = ("error", "immutable/edited", SEALED)
INDEX = "thoughts/shared/research/INDEX.md"


@pytest.fixture(autouse=True)
def first(repo):
    return start(repo)


@pytest.mark.usefixtures("shell")
def test_a_push_answers_for_all_its_commits_and_no_others(repo, runner, github):
    before = repo.commit(OVERGROWN)
    repo.commit(REWRITING)
    repo.commit(CONTRADICTING)

    with ModelServer(judge) as model:
        job = runner.push(before, inputs={"api-key": "key", "base-url": model.url})

    assert (job.code, job.annotations, job.counts) == (1, [REWRITTEN], ("1", "0", "")), job.log
    assert (model.received, github.writes) == ([], [])


def test_a_force_push_fetches_the_commit_that_it_replaced(repo, runner, first):
    before = repo.commit(HARMLESS)
    repo.git("reset", "--hard", first)
    repo.commit(REWRITING)

    assert runner.push(before).annotations == [REWRITTEN]


@pytest.mark.parametrize("branch", ["main", "pages"], ids=["force push", "orphan branch"])
@pytest.mark.parametrize(("fail_on", "code"), [("never", 0), ("error", 1)])
def test_unrelated_history_is_checked_whole(repo, runner, first, branch, fail_on, code):
    repo.git("checkout", "--orphan", "pages")
    repo.commit(OVERGROWN)
    repo.git("branch", "--move", "--force", branch)

    job = runner.push(first if branch == "main" else NO_COMMIT, branch, {"fail-on": fail_on})

    assert (job.code, job.annotations) == (code, [("error", "caps/learnings", LEARNINGS)]), job.log
    assert f"shares no history with {first[:7]}" in job.summary


def test_a_force_push_whose_old_commit_is_gone_is_checked_whole(repo, runner, first):
    repo.commit(OVERGROWN)

    job = runner.push("1234567" + "0" * 33, "main", {"fail-on": "never"})

    assert (job.code, job.annotations) == (0, [("error", "caps/learnings", LEARNINGS)]), job.log
    assert "1234567, cannot be had" in job.summary


def test_a_pull_request_of_unrelated_history_is_checked_whole(repo, runner, first):
    repo.git("checkout", "--orphan", "pages")
    head = repo.commit(OVERGROWN)
    runner.checkout(head)
    event = {"pull_request": {"number": 1, "base": {"sha": first}, "head": {"sha": head}}}

    job = runner.run("pull_request", event, {"llm-cmd": "exit 1", "comment": "false"})

    assert (job.code, job.counts) == (1, ("1", "0", "")), job.log
    assert "there is no base to compare with" in job.summary


@pytest.mark.parametrize("before", [NO_COMMIT, "1" * 40], ids=["new", "rebased"])
def test_another_branch_is_compared_with_the_default_one(repo, runner, before):
    repo.git("branch", "--move", "trunk")
    runner.default_branch = "trunk"
    repo.commit(OVERGROWN)
    on_branch(repo, REWRITING)

    assert runner.push(before, "topic").annotations == [REWRITTEN]


def test_a_doc_is_open_until_it_is_on_the_default_branch_whatever_its_name(repo, runner):
    repo.git("branch", "--move", "trunk")
    runner.default_branch = "trunk"
    draft = SEALED.replace("queues", "draft")
    repo.stage({draft: SEALED_TEXT})
    repo.lorelint("index")
    before = on_branch(repo, {})
    on_branch(repo, {draft: REWRITING[SEALED]})

    job = runner.push(before, "topic")

    assert (job.code, job.annotations) == (0, []), job.log


def test_a_first_push_reports_everything(repo, runner):
    repo.commit(OVERGROWN)

    assert ("error", "caps/learnings", LEARNINGS) in runner.push(NO_COMMIT).annotations


def test_a_deleted_branch(runner, first):
    runner.checkout(first)

    job = runner.run("push", {"before": "1" * 40, "ref": "refs/heads/old", "deleted": True})

    assert (job.code, job.counts) == (0, ("", "", ""))
    assert job.summary.startswith("## lorelint: nothing to check\n")


def test_a_merge_queue(repo, runner, first):
    runner.checkout(on_branch(repo, REWRITING))

    assert runner.run("merge_group", {"merge_group": {"base_sha": first}}).annotations == [REWRITTEN]


def test_research_leaves_its_changes_in_the_working_tree(repo, runner, github):
    head = repo.commit(CONTRADICTING | {SEALED.replace("queues", "more"): "# More\n"})
    runner.checkout(head)

    with ModelServer(judge) as model:
        job = runner.run("schedule", {}, {"provider": "openai", "base-url": f"{model.url}/v1"})

    assert (job.code, job.counts, github.writes) == (0, ("", "", "1"), []), job.log
    assert runner.workspace.git("rev-parse", "HEAD") == head
    assert runner.workspace.git("status", "--porcelain") == f"M {INDEX}\n?? .claude/CONTRADICTIONS.md"
    assert NEW in runner.workspace.read(".claude/CONTRADICTIONS.md")
    assert NEW in Path(job.outputs["report-file"]).read_text(encoding="utf-8")


def test_research_without_a_key_only_indexes(repo, runner):
    runner.checkout(repo.commit({INDEX: None}))

    job = runner.run("workflow_dispatch", {"ref": "refs/heads/main"})

    assert (job.code, runner.workspace.git("status", "--porcelain")) == (0, f"?? {INDEX}")
    assert "No model was asked" in job.summary


def test_research_keeps_a_hand_written_index_and_says_so(repo, runner):
    runner.checkout(repo.commit({INDEX: "# Mine\n"}))

    job = runner.run("schedule", {})

    assert (job.code, runner.workspace.git("status", "--porcelain")) == (0, "")
    assert "so it was left alone" in job.summary


def test_research_passes_over_a_site_s_own_index_page(repo, runner):
    repo.git("mv", INDEX, INDEX.lower())
    runner.checkout(repo.commit())

    job = runner.run("schedule", {})

    assert (job.code, runner.workspace.git("status", "--porcelain")) == (0, "")
    assert "--force" not in job.summary


def test_research_that_could_not_read_a_doc_says_why_it_failed(repo, runner):
    runner.checkout(repo.commit({SEALED: b"\xff"}))

    job = runner.run("schedule", {})

    assert job.code == 3
    assert job.summary.startswith("## lorelint: not everything was checked\n")
    assert f"{SEALED} was not read" in job.summary


def test_an_event_with_no_meaning_here(runner, first):
    runner.checkout(first)

    job = runner.run("issue_comment", {})

    assert job.code == 2
    assert job.commands[0].startswith("::error title=lorelint::the Action does not run on `issue_comment`")
