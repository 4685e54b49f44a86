"""action.yml's own steps, on a depth-1 checkout of a pull request's merge commit."""

import os
import re
import sys

import pytest

from fixtures.publish import publish
from lorelint.action.comment import MARKER
from tests.action.github import BOT, TOKEN, person
from tests.action.scenes import (
    CONTRADICTING,
    HARMLESS,
    LEARNINGS,
    NEW,
    OLD,
    OVERGROWN,
    REWRITING,
    RULE,
    SEALED,
    SEALED_TEXT,
    judge,
    on_branch,
    start,
)
from tests.local_server import Response
from tests.models import ModelServer, failure

REWRITTEN = ("error", "immutable/edited", SEALED)


@pytest.fixture(autouse=True)
def started(repo):
    start(repo)


@pytest.fixture
def model():
    with ModelServer(judge) as server:
        yield server


def local(model):
    return {"base-url": f"{model.url}/v1"}


@pytest.mark.usefixtures("shell")
def test_installed_from_its_own_checkout_and_given_only_a_key(repo, runner, github, model, tmp_path):
    runner.action_path = tmp_path / "the action"
    publish(runner.action_path)
    traps = dict.fromkeys(["pip.py", "venv.py", "lorelint/__init__.py"], "raise SystemExit('imported')\n")
    on_branch(repo, CONTRADICTING | traps)

    job = runner.pull_request({"api-key": "sk-secret", "base-url": model.url})

    assert (job.code, job.counts) == (0, ("0", "0", "1")), job.log
    assert {(each.path, each.headers["authorization"]) for each in model.received} == {
        ("/v1/messages", "Bearer sk-secret")
    }
    assert job.annotations == [("warning", "contradiction", RULE)]
    blob = f"{github.repository_url}/blob/{runner.merge}"
    assert f"  - [{RULE}:5]({blob}/{RULE}?plain=1#L5): {NEW}\n" in job.summary
    assert f"  - [CLAUDE.md:3]({blob}/CLAUDE.md?plain=1#L3): {OLD}\n" in job.summary
    assert github.bodies == [f"{MARKER}\n{job.summary}"]
    assert "sk-secret" not in job.log + job.summary
    assert "Calls to anthropic claude-sonnet-5-5: 1 of 1 checked." in job.summary
    assert runner.workspace.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("checkout", [{}, {"persist_credentials": True}, {"depth": 2}, {"depth": 0}], ids=str)
def test_a_rewritten_doc_fails_from_any_checkout(repo, runner, checkout):
    on_branch(repo, REWRITING)
    on_branch(repo, HARMLESS)

    job = runner.pull_request(**checkout)

    assert (job.code, job.annotations, job.counts) == (1, [REWRITTEN], ("1", "0", "")), job.log
    assert ("extraheader" in runner.workspace.read(".git/config")) == ("persist_credentials" in checkout)


@pytest.mark.parametrize("depth", [1, 0])
def test_a_checkout_without_old_files_contents(repo, runner, depth):
    repo.git("config", "uploadpack.allowFilter", "true")
    on_branch(repo, REWRITING)

    job = runner.pull_request(blobless=True, depth=depth)

    assert (job.code, job.annotations) == (1, [REWRITTEN]), job.log


def test_an_amendment_in_an_earlier_commit_is_seen(repo, runner):
    on_branch(repo, REWRITING, f"Correct it\n\nLore-Amend: {SEALED}: it was wrong")
    on_branch(repo, HARMLESS)

    job = runner.pull_request()

    assert (job.code, job.annotations) == (0, []), job.log


def test_a_clean_change_gets_no_comment_and_no_blame_for_the_base(repo, runner, github):
    stale_base = repo.git("rev-parse", "HEAD")
    on_branch(repo, HARMLESS)
    repo.commit(OVERGROWN | REWRITING)
    event = runner.open_pull_request()
    event["pull_request"]["base"]["sha"] = stale_base

    job = runner.run("pull_request", event)

    assert (job.code, job.annotations, github.writes) == (0, [], []), job.log
    assert job.summary.startswith("## lorelint: no problems found\n")
    assert "No model was asked: the input `api-key` is empty." in job.summary


def test_a_checkout_of_the_branch_itself(repo, runner):
    head = on_branch(repo, REWRITING)
    repo.commit(OVERGROWN)
    event = runner.open_pull_request()
    runner.checkout(head)

    assert runner.run("pull_request", event).annotations == [REWRITTEN]


def test_a_checkout_without_the_change_is_no_pass(repo, runner):
    on_branch(repo, REWRITING)
    event = runner.open_pull_request()
    runner.checkout(repo.git("rev-parse", "main"))

    job = runner.run("pull_request_target", event, {"fail-on": "never"})

    assert (job.code, job.counts) == (2, ("", "", ""))
    assert "does not hold the pull request's last commit" in job.summary


def test_a_base_that_cannot_be_fetched_is_no_pass(repo, runner):
    on_branch(repo, REWRITING)

    job = runner.pull_request({"github-token": "", "fail-on": "never"})

    assert job.code == 3
    assert job.summary.startswith("## lorelint: not everything was checked\n")
    assert "fetch-depth: 0" in job.commands[0]


@pytest.mark.usefixtures("shell")
def test_a_fork(repo, runner, github, model):
    github.is_read_only = True
    on_branch(repo, REWRITING | CONTRADICTING)
    event = runner.open_pull_request(fork=True)
    repo.git("branch", "--delete", "--force", "topic")

    job = runner.run("pull_request", event, local(model))

    assert (job.code, job.annotations, job.counts) == (1, [REWRITTEN], ("1", "0", ""))
    assert (model.received, github.comments) == ([], [])
    assert "No model was asked: a pull request from a fork" in job.summary
    assert "this run's token is read-only" in job.summary


@pytest.mark.usefixtures("shell")
def test_the_133rd_comment_follows_the_pull_request(repo, runner, github):
    for _ in range(132):
        github.add_comment("Looks good", person("someone"))
    on_branch(repo, REWRITING)
    runner.pull_request()
    assert "immutable/edited" in github.bodies[132]

    on_branch(repo, {SEALED: SEALED_TEXT})
    job = runner.pull_request()

    assert (job.code, github.writes, len(github.comments)) == (0, ["POST", "PATCH"], 133)
    assert github.bodies[132].startswith(f"{MARKER}\n## lorelint: no problems found\n")


@pytest.mark.usefixtures("shell")
def test_2000_results(repo, runner, github):
    on_branch(repo, {f".claude/rules/{number}.md": b"\xff" for number in range(2000)})

    job = runner.pull_request()

    [body] = github.bodies
    [left_out] = re.findall(r"\*\*([\d,]+) more left out", body)
    assert body.count("\n- [") + int(left_out.replace(",", "")) == len(job.annotations) == 2000
    assert len(body.encode()) <= 65_000


def test_a_failing_job_s_answers_are_not_paid_for_again(repo, runner, model):
    on_branch(repo, CONTRADICTING)
    inputs = {**local(model), "fail-on": "error, contradiction", "comment": "false"}
    first = runner.pull_request(inputs)
    asked = len(model.received)

    second = runner.pull_request(inputs)

    assert (first.code, first.counts) == (second.code, second.counts) == (1, ("0", "0", "1"))
    assert len(model.received) == asked > 0
    assert model.url.removeprefix("http://") not in first.log + first.summary
    assert (len(runner.caches), runner.github.writes) == (1, [])


@pytest.mark.parametrize("answer", ["All is well.", failure(529, "Overloaded")], ids=["prose", "overloaded"])
def test_a_failed_call_is_never_a_clean_comment(repo, runner, github, model, answer):
    runner.uses_shell = isinstance(answer, str)
    model.answer = lambda prompt: answer
    github.add_comment(f"{MARKER}\n1 contradiction", BOT)
    on_branch(repo, CONTRADICTING)

    job = runner.pull_request(local(model))

    assert (job.code, runner.caches) == (3, {})
    assert "## lorelint: not everything was checked\n" in github.bodies[0]
    assert "0 of 1 checked" in github.bodies[0]


def test_max_call_tokens_makes_the_calls_smaller(repo, runner, model):
    notes = "".join(f"## Part {n}\n\n{f'Install pnpm package {n} with care. ' * 20}\n\n" for n in range(30))
    on_branch(repo, {".claude/rules/notes.md": notes})
    event = runner.open_pull_request()

    runner.run("pull_request", event, local(model) | {"max-call-tokens": "1000"})
    small = max(map(len, model.prompts))
    # Another model's name keeps the cached answers out of it.
    runner.run("pull_request", event, local(model) | {"model": "other"})

    assert 2 * small < max(map(len, model.prompts))


@pytest.mark.usefixtures("shell")
def test_a_command_gets_the_key_but_not_the_token(repo, runner):
    seen = f"os.environ['LORELINT_API_KEY'][::-1], {TOKEN!r} in str(os.environ)"
    repo.commit({"model.py": f"import os\nprint({seen})\nraise SystemExit(1)\n"})
    on_branch(repo, CONTRADICTING)

    job = runner.pull_request({"llm-cmd": f'"{sys.executable}" model.py', "api-key": "abc"})

    assert "exited with 1: cba False" in job.summary


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file name")
@pytest.mark.usefixtures("shell")
def test_names_and_a_model_s_words_stay_text(repo, runner, github, model):
    model.answer = lambda prompt: judge(prompt, "@acme/all <img src=x>\n::add-mask::a ##[error]b")
    on_branch(repo, CONTRADICTING | {f"::add-mask::c/{LEARNINGS}": OVERGROWN[LEARNINGS]})

    job = runner.pull_request(local(model))

    assert [line.split(" ")[0] for line in job.commands] == ["::warning", "::notice", "::error"]
    assert "- `@acme/all` \\<img src=x\\> " in github.bodies[0]


def test_a_comment_that_cannot_be_written_fails_nothing(repo, runner, github):
    github.faults = [lambda received: Response(403, {"message": "Slow down"}, {"retry-after": 0})] * 3
    on_branch(repo, OVERGROWN)

    job = runner.pull_request({"fail-on": "never"})

    assert (job.code, job.outputs["errors"]) == (0, "1")
    assert "The comment could not be written: HTTP 403: Slow down" in job.summary


def test_a_broken_configuration_reaches_the_comment(repo, runner, github):
    on_branch(repo, {".lorelint.yaml": "capz: 1\n"})

    assert runner.pull_request().code == 2
    assert "Did you mean `caps`?" in github.bodies[0]


def test_no_link_leads_to_a_file_that_is_not_there(repo, runner):
    on_branch(repo, {SEALED: None, "thoughts/shared/plans/a.md": "# A\n"})

    summary = runner.pull_request().summary

    assert f"/blob/{repo.git('rev-parse', 'main')}/{SEALED})" in summary
    assert "- thoughts/shared/plans/INDEX.md `index/outdated`" in summary


def test_an_old_unreadable_doc_is_named(repo, runner, model):
    repo.commit({".claude/rules/old.md": b"\xff"})
    on_branch(repo, CONTRADICTING)

    job = runner.pull_request(local(model))

    assert (job.code, job.counts) == (0, ("0", "0", "1")), job.log
    assert ".claude/rules/old.md was not read" in job.summary


@pytest.mark.usefixtures("shell")
def test_a_checkout_in_a_sub_folder(repo, runner):
    on_branch(repo, REWRITING)
    event = runner.open_pull_request()
    runner.workspace.path = runner.workspace.path.parent

    lost = runner.run("pull_request", event, {"comment": "false"})
    found = runner.run("pull_request", event, {"working-directory": "work space"})

    assert (lost.code, found.annotations) == (2, [REWRITTEN])
    assert "`working-directory`" in lost.summary


@pytest.mark.parametrize(("provider", "is_named"), [("", True), ("anthropic", False)])
def test_a_failure_names_the_provider_that_was_assumed(repo, runner, model, provider, is_named):
    on_branch(repo, CONTRADICTING)

    job = runner.pull_request({"api-key": "sk-secret", "provider": provider, **local(model)})

    assert (job.code, "HTTP 404" in job.summary) == (3, True)
    assert ("set `provider: openai`" in job.summary) == is_named
