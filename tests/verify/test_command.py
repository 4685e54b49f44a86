import shlex
import sys

import pytest

from lorelint.llm.model import ModelError
from lorelint.llm.quoting import estimate_tokens
from lorelint.llm.replies import instructions
from tests.models import ModelServer
from tests.verify.support import (
    CLAIM,
    DOC,
    FILES,
    Verified,
    careful,
    filler,
    finding,
    reporting,
    say,
    script,
    search,
)


def test_a_finding_names_both_places(repo):
    repo.commit(FILES)
    outcome = say(repo)
    name = Verified(repo).findings[0]["id"]
    assert outcome == (
        0,
        f"CLAUDE.md:5: false statement {name} The limit is seven.\n"
        "    doc:  Jobs are retried three times.\n"
        "    code: src/jobs.py:3: RETRY_LIMIT = 7\n"
        "    try:  Jobs are retried seven times.\n\n"
        "Found 1 false statement.\n"
        "Made 2 calls to claude-cli sonnet, with 200 tokens in and 20 out.\n"
        "Verified 100%: 1 of 1 section, cache included.\n",
        "",
    )
    assert repo.git("status", "--short", "--ignored") == ""


def test_only_strict_fails_on_a_finding(repo):
    repo.commit(FILES)
    assert say(repo, "--strict").code == 1
    repo.commit({"CLAUDE.md": DOC.replace("three", "seven")})
    outcome = say(repo, "--strict")
    assert outcome.code == 0 and outcome.out.startswith("No false statements in what was verified.")


def test_annotations_keep_a_models_words_inside_one_command(repo):
    repo.commit(FILES)
    answer = reporting(finding(why="Seven.\n::error::forged \x1b[2J"))
    first, closing = say(repo, "--format=github", answer=answer).out.splitlines()
    assert first.startswith("::warning file=CLAUDE.md,line=5,endLine=5,title=false statement ")
    assert "src/jobs.py:3" in first and "\x1b" not in first + say(repo).out
    assert closing.startswith("::notice title=lorelint::Found 1 false statement.")


def test_a_section_comes_whole_with_its_file_and_headings(repo):
    body = "### Limits\n\n| Key | Value |\n|---|---|\n| retries | 3 |\n\n```sh\n# not a heading\nrun\n```"
    repo.commit({"CLAUDE.md": f"# Project\n\n## Jobs\n\n{body}\n"})
    assert f"=== Section 1, in CLAUDE.md > Project > Jobs\n{body}\n" in Verified(repo).prompts[0]


def test_frontmatter_is_verified_too(repo):
    repo.commit(
        FILES | {"CLAUDE.md": "", ".claude/skills/a/SKILL.md": f"---\ndescription: {CLAIM}\n---\n# A\n"}
    )
    run = Verified(repo, answer=reporting(finding(doc=".claude/skills/a/SKILL.md")))
    assert run.places == [".claude/skills/a/SKILL.md:2"]


def test_a_huge_section_is_cut_between_its_blocks_and_loses_no_line(repo):
    blocks = [f"```\nblock{number}\n{'x ' * 900}\n```" for number in range(12)]
    repo.commit({"CLAUDE.md": "# All\n\n" + "\n\n".join(blocks) + "\n"})
    run = Verified(repo, answer=script())
    assert len(run.prompts) > 2
    assert all(sum(block in prompt for prompt in run.prompts) == 1 for block in blocks)


def test_what_is_always_loaded_goes_first(repo):
    scoped = "---\npaths: [src/**]\n---\nScoped.\n"
    repo.commit(
        {".claude/skills/a/SKILL.md": "Skill.\n", ".claude/rules/a.md": scoped, "CLAUDE.md": "Root.\n"}
    )
    planned = [each["path"] for each in Verified(repo, "--dry-run").json["plan"]["sections"]]
    assert planned == ["CLAUDE.md", ".claude/rules/a.md", ".claude/skills/a/SKILL.md"]


def test_a_dry_run_calls_nothing_and_writes_nothing(repo):
    repo.commit(FILES)
    run = Verified(repo, "--dry-run")
    assert (run.code, run.prompts) == (0, []) and not (repo.path / ".git/lorelint/verify").exists()
    assert "    CLAUDE.md:3: Project > Jobs\n" in say(repo, "--dry-run").out
    assert run.json["tokens"]["estimated"] == Verified(repo, answer=script()).json["tokens"]["estimated"]


def test_paths_choose_docs_and_any_named_markdown_file_counts(repo):
    repo.commit(FILES | {"web/CLAUDE.md": "Web notes.\n", "README.md": "Readme notes.\n"})
    assert "Readme notes" not in Verified(repo, "--cache-dir", repo.path.parent / "other").sent
    sent = Verified(repo, ".", "../README.md", cwd="web").sent
    assert "Web notes" in sent and "Readme notes" in sent and CLAIM not in sent


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("nothing.md", "does not exist"),
        ("src", "holds no living doc"),
        ("..", "outside the repo"),
        ("thoughts/shared/research/a.md", "is a source doc"),
    ],
)
def test_a_path_with_nothing_to_verify_is_refused(repo, path, reason):
    repo.commit(FILES | {"thoughts/shared/research/a.md": "Then.\n"})
    outcome = say(repo, path)
    assert outcome.code == 2 and reason in outcome.err


def test_a_repo_without_docs_says_so(repo):
    repo.commit({"a.py": ""})
    assert say(repo) == (0, "There are no docs to verify.\n", "")


def test_an_unreadable_doc_is_no_pass(repo):
    repo.commit({"CLAUDE.md": b"caf\xe9\n"})
    outcome = say(repo)
    assert outcome.code == 3 and "CLAUDE.md was not read" in outcome.err


def test_a_dismissed_finding_stays_dismissed_however_it_is_quoted(repo):
    repo.commit(FILES)
    name = Verified(repo).findings[0]["id"]
    assert repo.lorelint("verify", "--dismiss", name, "--reason", "It means the default.").code == 0
    repo.commit({"CLAUDE.md": "\n\n" + DOC + "\nMore.\n"})
    run = Verified(repo, "--strict", answer=reporting(finding(quote="retried three times")))
    assert (run.code, run.findings, run.json["dismissed"]) == (0, [], 1)


def test_what_refs_reports_is_not_reported_again(repo):
    line = "Jobs in `src/old.py` are retried three times."
    repo.commit(FILES | {"src/old.py": "x = 1\n", "CLAUDE.md": f"{line}\n"})
    repo.commit({"src/old.py": None})
    gone = finding({"kind": "missing", "path": "src/old.py"}, quote=line, replacement="")
    run = Verified(repo, answer=reporting(gone))
    assert (run.findings, run.json["left_to_refs"]) == ([], 1)
    other = finding(quote=line, replacement=line.replace("three", "seven"))
    assert Verified(repo, "--model=b", answer=reporting(other)).places == ["CLAUDE.md:1"]


def test_a_model_that_never_stops_asking_is_stopped(repo):
    repo.commit(FILES)
    lookups = [search(f"word{number}") for number in range(50)]
    run = Verified(repo, answer=lambda prompt: {"lookups": lookups, "findings": [finding()]})
    assert (run.code, len(run.prompts), run.share, run.places) == (3, 3, (0, 1), ["CLAUDE.md:5"])
    assert "word7" in run.prompts[2] and "word8" not in run.sent and "Only the first 8" in run.prompts[1]
    assert "lookups" not in run.requests[2].schema["properties"]


@pytest.mark.parametrize("second", [ModelError("the server is down"), "Sorry.", {"findings": "none"}])
def test_a_failure_in_round_two_is_no_pass_and_is_asked_again(repo, second):
    repo.commit(FILES)
    outcome = say(repo, answer=script({"lookups": [search("retry")]}, second))
    assert outcome.code == 3 and "1 failed" in outcome.out and "No false" not in outcome.out
    assert Verified(repo).places == ["CLAUDE.md:5"]


def test_a_failure_costs_other_sections_nothing(repo):
    repo.commit(FILES | {"CLAUDE.md": DOC + filler(2)})
    run = Verified(repo, answer=lambda prompt: "no" if "note1" in prompt else careful(prompt))
    assert (run.code, run.places, run.share) == (3, ["CLAUDE.md:5"], (2, 3))
    assert all("note1" in prompt for prompt in Verified(repo).prompts)


@pytest.mark.parametrize("budget", [5_000, 12_000, 40_000])
def test_the_budget_counts_every_round(repo, budget):
    big = "".join(f"value_{number} = '{'x' * 150}'\n" for number in range(900))
    repo.commit({"CLAUDE.md": filler(30), "big.py": big})
    rounds = [
        {"lookups": [{"kind": "read", "path": "big.py", "line": at + 70 * n} for n in range(5)]}
        for at in (1, 400)
    ]
    run = Verified(repo, "--max-tokens", budget, answer=script(*rounds))
    assert 0 < sum(estimate_tokens(instructions(each) + each.prompt) for each in run.requests) <= budget


def test_runs_catch_up_and_say_how_far_they_are(repo):
    repo.commit(FILES | {"CLAUDE.md": filler(8)})
    first = say(repo, "--max-tokens=20000")
    assert first.code == 0 and "The next run goes on from there" in first.out
    shares = [Verified(repo, "--max-tokens=20000").share[0] for _ in range(4)]
    assert shares[0] < shares[1] and shares[-1] == 8


def test_a_budget_too_small_for_anything_is_no_pass(repo):
    repo.commit(FILES)
    outcome = say(repo, "--max-tokens=50")
    assert outcome.code == 3 and "Raise `--max-tokens`" in outcome.err


def test_a_missing_model_is_asked_no_further(repo):
    repo.commit({"CLAUDE.md": filler(40)})
    outcome = repo.lorelint("verify", "--llm-cmd", str(repo.path / "no-such-model"), "--format=json")
    assert outcome.code == 3 and outcome.json["calls"]["made"] < 15


def test_a_command_gets_each_round_as_one_whole_prompt(repo, tmp_path):
    repo.commit(FILES)
    program = tmp_path / "model.py"
    program.write_text(
        "import json, sys\nprompt = sys.stdin.read()\n"
        f"assert 'JSON Schema' in prompt and {CLAIM!r} in prompt\n"
        f"print(json.dumps({{'findings': [{finding()!r}]}} if '3: RETRY_LIMIT' in prompt "
        f"else {{'lookups': [{search('retry_limit')!r}]}}))\n"
    )
    outcome = repo.lorelint("verify", "--strict", "--llm-cmd", shlex.join([sys.executable, str(program)]))
    assert outcome.code == 1, outcome


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_the_sdks_hold_the_same_exchange(repo, provider):
    repo.commit(FILES)
    with ModelServer(careful) as server:
        outcome = repo.lorelint("verify", "--strict", env=server.env(provider))
    assert (outcome.code, len(server.prompts)) == (1, 2), outcome
