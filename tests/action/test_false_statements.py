import pyromark
import pytest

from lorelint.action.comment import MARKER
from tests.action.scenes import on_branch
from tests.models import ModelServer, failure
from tests.verify.support import CLAIM, CODE, FILES, LIMIT, careful, finding, reporting


def model_for(verdicts):
    return ModelServer(lambda prompt: verdicts(prompt) if "<repo-text>" in prompt else {"contradictions": []})


def sent_code(model):
    return [prompt for prompt in model.prompts if "<repo-text>" in prompt]


def inputs(model, **more):
    return {"base-url": f"{model.url}/v1", "verify": "true", **more}


@pytest.fixture(autouse=True)
def broken_on_a_branch(repo):
    repo.commit(FILES | {"src/jobs.py": CODE.replace("7", "3") + "# parked\n"})
    on_branch(repo, {"src/jobs.py": CODE})


def test_no_code_is_sent_unless_asked_for(runner):
    with model_for(careful) as model:
        job = runner.pull_request({"base-url": f"{model.url}/v1"})
    assert (job.code, job.outputs["false-statements"], sent_code(model)) == (0, "", [])


@pytest.mark.usefixtures("shell")
def test_a_finding_joins_the_comment_with_both_places_and_a_diff(runner, github):
    with model_for(careful) as model:
        job = runner.pull_request(inputs(model))
    blob = f"{github.repository_url}/blob/{runner.merge}"
    assert (job.code, job.outputs["false-statements"]) == (0, "1"), job.log
    assert job.annotations == [("warning", "false", "CLAUDE.md")]
    assert job.summary.startswith("## lorelint: 1 false statement\n")
    assert (
        f"  - [CLAUDE.md:5]({blob}/CLAUDE.md?plain=1#L5): {CLAIM}\n"
        f"  - [src/jobs.py:3]({blob}/src/jobs.py?plain=1#L3): `RETRY_LIMIT = 7`\n"
        f"  ```diff\n  -{CLAIM}\n  +Jobs are retried seven times.\n  ```\n"
    ) in job.summary
    assert "lorelint verify --dismiss ID" in job.summary and model.url not in job.summary + job.log
    assert github.bodies == [f"{MARKER}\n{job.summary}"]


def test_it_fails_the_job_only_if_told_to_and_a_second_run_is_free(runner):
    with model_for(careful) as model:
        first = runner.pull_request(inputs(model, **{"fail-on": "error, contradiction"}))
        paid = len(model.prompts)
        second = runner.pull_request(inputs(model, **{"fail-on": "false-statements"}))
    assert (first.code, second.code, len(model.prompts)) == (0, 1, paid)


def test_a_models_words_stay_text(runner):
    hostile = "@team ![x](https://x.example/a.png) <b>\n```\n::error::x"
    absent = {"kind": "absent", "path": "src", "text": "parked"}
    with model_for(reporting(finding(LIMIT, absent, why=hostile, replacement=hostile))) as model:
        job = runner.pull_request(inputs(model))
    html = pyromark.html(job.summary)
    assert "<code>parked</code> is nowhere in <a" in html and "<img" not in html and "<b>" not in html
    assert "::error::x" not in job.commands


def test_a_failed_call_is_no_pass(runner):
    with model_for(lambda prompt: failure(400, "too long")) as model:
        job = runner.pull_request(inputs(model))
    assert job.code == 3 and "not everything was checked" in job.summary


def test_the_scheduled_run_verifies_what_is_still_open_and_edits_nothing(repo, runner):
    with model_for(careful) as model:
        for _ in range(2):
            runner.checkout(repo.git("rev-parse", "topic"))
            job = runner.run("schedule", {}, inputs(model))
            assert (job.code, job.outputs["false-statements"], len(sent_code(model))) == (0, "1", 2), job.log
    assert "Verified 100%" in job.summary and runner.workspace.git("status", "--porcelain") == ""


def test_a_bad_value_is_refused(runner):
    job = runner.pull_request({"verify": "yes"})
    assert job.code == 2 and "`verify` must be true or false" in job.summary
