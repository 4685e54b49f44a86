import json
import shlex
import shutil
import sys

import pytest

from lorelint.llm.model import ModelError
from tests.contradictions.support import (
    LIVING,
    LIVING_LOG,
    LOG,
    NEW,
    NOTHING,
    OLD,
    RECORDS,
    RESEARCH,
    RETRIES_3,
    RETRIES_5,
    RULE,
    Pass,
    cluster,
    entry,
    files_in,
    judge,
    knowing,
    replying,
    say,
)
from tests.models import ModelServer


def test_text_gives_both_places_and_how_far_the_run_got(repo):
    repo.commit(RECORDS)
    outcome = say(repo, "contradictions", "--llm-cmd=judge")
    run = Pass(repo, "--llm-cmd=judge")
    assert outcome == (
        0,
        f"{OLD}:8: contradiction {run.ids[0]} They differ.\n"
        f"    {OLD}:8: {RETRIES_3}\n"
        f"    {NEW}:3: {RETRIES_5}\n\n"
        "Found 1 contradiction.\n"
        f"Appended 1 to {LOG}.\n"
        f"Calls to {run.json['model']}: 1 of 1 checked.\n"
        "Covered 66% of 3 statements: 1 of 1 pair, cache included.\n"
        "Used 100 tokens in and 10 out.\n",
        "",
    )


def test_json(repo):
    repo.commit(RECORDS)
    found = Pass(repo).json
    assert found.pop("model") and 0 < found["tokens"].pop("estimated") < 1000
    assert found == {
        "version": 1,
        "notes": [],
        "dry_run": False,
        "complete": True,
        "contradictions": [
            {
                # Logs and dismissals hold ids, so this one may never change.
                "id": "02794353dafd",
                "a": {"path": OLD, "line": 8, "quote": RETRIES_3},
                "b": {"path": NEW, "line": 3, "quote": RETRIES_5},
                "explanation": "They differ.",
                "topic": "Queue",
                "other_quotes": [],
                "other_ids": [],
            }
        ],
        "dismissed": 0,
        "dropped": 0,
        "in_doubt": False,
        "appended": {LOG: 1},
        "calls": {"planned": 1, "checked": 1, "failures": []},
        "coverage": {
            "sections": {"checked": 0, "total": 0},
            "clusters": {"checked": 0, "total": 0},
            "pairs": {"checked": 1, "total": 1},
            "statements": {"checked": 2, "total": 3},
        },
        "tokens": {"budget": 75000, "input": 100, "output": 10},
    }


def test_advice_fails_only_when_strict(repo):
    repo.commit(RECORDS)
    assert [Pass(repo).code, Pass(repo, "--strict").code] == [0, 1]
    repo.commit({NEW: None})
    assert Pass(repo, "--strict").code == 0


@pytest.mark.parametrize("output", ["text", "github"])
def test_a_models_words_stay_text(repo, output):
    repo.commit(RECORDS)
    hostile = replying(entry(OLD, RETRIES_3, NEW, RETRIES_5, "100%\n::error::forged \x1b[2J \ud800"))
    outcome = say(repo, "contradictions", f"--format={output}", answer=hostile)
    assert outcome.code == 0 and "\x1b" not in outcome.out + repo.read(LOG)
    commands = [line.split()[:2] for line in outcome.out.splitlines() if line.lstrip().startswith("::")]
    starts = [(level, rest.split(",")[0].split("::")[0]) for level, rest in commands]
    assert starts == ([("::warning", f"file={OLD}"), ("::notice", "title=lorelint")] * (output == "github"))


def test_one_failed_call_of_three_keeps_the_rest_and_is_asked_again(repo):
    docs = cluster("queue", RETRIES_3, RETRIES_5, "x") | cluster("auth", *"abc") | cluster("mail", *"abc")
    repo.commit(docs)

    def flaky(prompt):
        if "auth" in prompt:
            raise ModelError("the server is overloaded")
        return judge(prompt)

    outcome = say(repo, "contradictions", "--only=clusters", "--strict", answer=flaky)
    assert outcome.code == 3
    assert "2 of 3 checked.\n    1 failed: the server is overloaded\n" in outcome.out
    assert RETRIES_5 in repo.read(LOG)
    again = Pass(repo, "--only=clusters")
    assert (again.code, ["auth" in prompt for prompt in again.prompts], len(again.ids)) == (0, [True], 1)


@pytest.mark.parametrize(
    "reply",
    [
        "I found no contradictions.",
        {},
        {"contradictions": None},
        {"contradictions": "none"},
        {"contradictions": ["x"]},
        {"contradictions": [{"between": ["a", "b"], "explanation": "no quotes"}]},
        {"contradictions": [{**entry("a", "b", "c", "d"), "between": ["a"]}]},
        {"contradictions": [entry("a", 1, "c", "d")]},
    ],
)
def test_a_reply_of_another_shape_is_a_failed_call(repo, reply):
    repo.commit(RECORDS)
    outcome = say(repo, "contradictions", answer=lambda prompt: reply)
    assert outcome.code == 3 and "0 of 1 checked" in outcome.out and "No contradictions" not in outcome.out
    assert len(Pass(repo).prompts) == 1


@pytest.mark.parametrize(
    ("reported", "is_kept"),
    [
        (entry("2026-01-05-queue", RETRIES_3, "[[2026-02-09-outage]]", RETRIES_5), True),
        (entry(OLD, "retries a **failed**\n job 3 times", NEW, "“FAILED JOB 5 times…”"), True),
        (entry(NEW, RETRIES_3, OLD, RETRIES_5), True),
        (entry(OLD, "The worker retries three times.", NEW, RETRIES_5), False),
        (entry(OLD, RETRIES_3, OLD, RETRIES_5), False),
        (entry(OLD, RETRIES_3, OLD, "a failed job"), False),
        (entry(OLD, RETRIES_3, NEW, ""), False),
        (entry(OLD, RETRIES_3, NEW, "job"), False),
        (entry(OLD, RETRIES_3, "../outside.md", RETRIES_5), False),
    ],
)
def test_quotes_must_be_in_their_files(repo, reported, is_kept):
    repo.commit(RECORDS)
    (repo.path.parent / "outside.md").write_text(RETRIES_5)
    run = Pass(repo, answer=replying(reported))
    assert (run.code, run.json["dropped"]) == (0, not is_kept)
    assert run.places == [(f"{OLD}:8", f"{NEW}:3")] * is_kept


def test_a_quote_from_a_code_block_of_a_cluster_is_placed_and_cached(repo):
    repo.commit(cluster("queue", "```\nretries = 3\n```", "Set retries = 5 here.", "x"))
    answer = knowing(("retries = 3", "retries = 5"))
    places = [(f"{RESEARCH}/queue-00.md:6", f"{RESEARCH}/queue-01.md:5")]
    assert Pass(repo, answer=answer).places == places == Pass(repo, answer=answer).places


def test_a_dry_run_calls_and_writes_nothing(repo):
    repo.commit(RECORDS | LIVING | cluster("auth", *"abc"))
    before = files_in(repo)
    run, text = Pass(repo, "--dry-run"), say(repo, "contradictions", "--dry-run").out
    assert (run.code, run.prompts, files_in(repo)) == (0, [], before)
    assert [call["method"] for call in run.json["plan"]["calls"]] == ["docs", "clusters", "passages"]
    candidates = {(each["a"]["path"], each["b"]["path"]) for each in run.json["plan"]["candidates"]}
    assert candidates == {(RULE, "CLAUDE.md"), (OLD, NEW)}
    assert f"    {NEW}:3: {RETRIES_5}\n" in text and "would make 3 calls" in text
    assert Pass(repo).json["tokens"]["estimated"] == run.json["tokens"]["estimated"]


def test_with_no_model_it_says_how_to_choose_one(repo, tmp_path):
    repo.commit(RECORDS)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    env = {"PATH": str(tmp_path / "bin")}
    outcome = repo.lorelint("contradictions", env=env)
    assert outcome.code == 3 and "--provider" in outcome.out and "--llm-cmd" in outcome.out
    assert repo.lorelint("contradictions", "--dry-run", env=env).code == 0


def test_a_script_written_for_research_curate_works(repo):
    repo.commit(cluster("queue", RETRIES_3, RETRIES_5, "x"))
    reply = json.dumps({"contradictions": [entry("queue-00", RETRIES_3, "queue-01", RETRIES_5)]})
    script = f"import sys; sys.stdin.read(); print({reply!r})"
    outcome = repo.lorelint("contradictions", "--llm-cmd", shlex.join([sys.executable, "-c", script]))
    assert outcome.code == 0
    assert repo.read(LOG).count("- [[queue-00]] ↔ [[queue-01]]: They differ.\n") == 1


def test_through_a_real_sdk(repo):
    repo.commit(LIVING)
    with ModelServer(judge) as server:
        outcome = repo.lorelint("contradictions", "--format=json", env=server.env("openai"))
    assert (outcome.code, outcome.json["appended"]) == (0, {LIVING_LOG: 1})


def test_an_unreadable_doc_is_named_and_the_rest_are_checked(repo):
    repo.commit(RECORDS | {f"{RESEARCH}/latin.md": b"caf\xe9\n"})
    run = Pass(repo)
    assert (run.code, len(run.ids)) == (3, 1)
    assert run.json["notes"] == [
        f"{RESEARCH}/latin.md was not read: it is not UTF-8 text (line 1); save it as UTF-8."
    ]


def test_an_empty_repo_needs_no_model(repo):
    run = Pass(repo, answer=lambda prompt: NOTHING)
    assert (run.code, run.prompts, run.json["notes"]) == (0, [], ["There are no docs to compare."])


def test_files_as_windows_saves_them_give_the_same_result_from_any_folder(repo):
    repo.commit(RECORDS)
    clean = Pass(repo, "--model=one")
    repo.commit({path: "\ufeff" + text.replace("\n", "\r\n").rstrip() for path, text in RECORDS.items()})
    saved = Pass(repo, "--model=two", cwd="thoughts")
    assert (saved.prompts, saved.json["contradictions"]) == (clean.prompts, clean.json["contradictions"])


@pytest.mark.parametrize("args", [["--max-tokens=0"], ["--max-tokens=lots"], ["--only=both"], ["no/such"]])
def test_bad_usage(repo, args):
    assert say(repo, "contradictions", *args).code == 2
