import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.repos import sentence
from lorelint.contradictions.parts import _parts_of
from lorelint.contradictions.sources import Source
from lorelint.llm.model import ModelError
from lorelint.markdown.document import Document
from tests.contradictions.support import LIVING, NPM, PNPM, RULE, Pass, entry, knowing, replying, say

SETUP = "# Setup\n\n```sh\ncd web\n\nnpm install --global\n```\n\n| Port | Use |\n|---|---|\n| 3000 | web |\n"
in_code = knowing(("npm install --global", PNPM))


def long_doc(seed, sections):
    rng = random.Random(seed)
    return "".join(f"## Part {number}\n\n{sentence(rng)} {sentence(rng)}\n\n" for number in range(sections))


def test_docs_that_fit_go_whole_in_one_call(repo):
    repo.commit(LIVING | {RULE: SETUP})
    run = Pass(repo, answer=in_code)
    assert len(run.prompts) == 1 and SETUP in run.sent and LIVING["CLAUDE.md"] in run.sent
    assert "[new]" not in run.sent and run.places == [(f"{RULE}:6", "CLAUDE.md:3")]
    again = Pass(repo, answer=in_code)
    assert (again.prompts, again.ids) == ([], run.ids)


@pytest.mark.parametrize(
    ("path", "scope"),
    [
        (".claude/agents/builder.md", "the sub-agent builder"),
        (".claude/commands/ship.md", "the command ship"),
        (".claude/skills/ship/setup.md", "a reference file of a skill"),
        (".cursor/rules/tools.mdc", "rules for cursor"),
    ],
)
@pytest.mark.parametrize("method", ["docs", "passages"])
def test_every_kind_of_living_doc_is_compared(repo, path, scope, method):
    repo.commit({"CLAUDE.md": PNPM, ".claude/skills/ship/SKILL.md": "Ship it.", path: NPM})
    run = Pass(repo, "--only", method)
    assert run.places == [("CLAUDE.md:1", f"{path}:1")] and scope in run.sent


def test_a_change_marks_its_lines_and_reports_only_those(repo):
    base = repo.commit(LIVING | {RULE: f"{NPM}\n\n" + SETUP.replace("npm install --global\n", "")})
    repo.commit({RULE: f"{NPM}\n\n{SETUP}"})
    both = replying(
        entry("CLAUDE.md", PNPM, RULE, "cd web\n\n[new] npm install --global"),
        entry("CLAUDE.md", PNPM, RULE, NPM),
    )
    run = Pass(repo, "--base", base, answer=both)
    assert [line for line in run.sent.split("\n") if line.startswith("[new]")] == [
        "[new] npm install --global"
    ]
    assert run.places == [(f"{RULE}:6", "CLAUDE.md:3")] and run.json["contradictions"][0]["other_ids"] == []
    again = Pass(repo, "--base", base)
    assert (again.prompts, again.ids) == ([], run.ids)
    assert len(Pass(repo).prompts) == 1


def test_a_small_change_to_large_docs_goes_with_the_sections_nearest_to_it(repo):
    skills = {f".claude/skills/s{seed}/SKILL.md": long_doc(seed, 80) for seed in range(8)}
    skills[".claude/skills/s3/SKILL.md"] += "# Tools\n\n## Node\n\n```\nnpm install --global\n```\n"
    base = repo.commit(skills | {"CLAUDE.md": "Be brief.\n"})
    repo.commit({RULE: PNPM})
    run = Pass(repo, "--base", base, answer=in_code)
    assert len(run.ids) == 1 and run.json["tokens"]["estimated"] < 6000
    assert "Be brief." in run.sent and "[…]\n# Tools\n## Node\n" in run.sent


def test_docs_that_do_not_fit_are_checked_over_several_runs_within_the_limits(repo):
    repo.commit({f".claude/rules/r{seed}.md": long_doc(seed, 40) for seed in range(6)})
    flags, runs = ("--only=docs", "--max-tokens=7000", "--max-call-tokens=3500"), []
    while calls := Pass(repo, "--dry-run", *flags).json["plan"]["calls"]:
        assert max(call["estimated_tokens"] for call in calls) <= 3500
        runs.append(Pass(repo, *flags).json)
    assert len(runs) > 1 and all(run["tokens"]["estimated"] <= 7000 for run in runs)
    assert runs[-1]["coverage"]["sections"] == {"checked": 240, "total": 240}


def test_a_call_that_is_too_long_says_what_to_do(repo):
    def refuse(prompt):
        raise ModelError("the request exceeds the available context size")

    repo.commit(LIVING)
    assert "lower `--max-call-tokens`" in say(repo, "contradictions", answer=refuse).out


def test_a_model_with_a_small_context_gets_shorter_calls(repo):
    def small(prompt):
        if len(prompt) > 26_000:
            raise ModelError("the request exceeds the available context size")
        return in_code(prompt)

    repo.commit({"CLAUDE.md": PNPM + "\n\n" + long_doc(0, 250), RULE: SETUP})
    run = Pass(repo, "--only=docs", answer=small)
    assert (run.code, len(run.ids), run.json["calls"]["failures"]) == (0, 1, [])
    assert run.json["coverage"]["sections"] == {"checked": 252, "total": 252}
    assert "shorter ones were made" in run.json["notes"][0]


def test_what_fits_no_call_is_no_pass(repo):
    repo.commit(LIVING)
    run = Pass(repo, "--only=docs", "--max-call-tokens=100")
    assert (run.code, run.json["notes"]) == (3, ["2 sections did not fit in a call. Leave out `--only`."])


LINES = ["", "# A", "## B", "Never:", "- item " * 100, "```", "| a |", "---", "text " * 150, "[a]: b", "> q"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=30))
def test_the_parts_of_a_doc_hold_each_line_once(lines):
    document = Document("a.md", "\n".join(lines))
    held = [line for part in _parts_of(Source(document, None, None)) for line in part.lines]
    assert held == list(range(1, document.line_count + 1))


def test_a_statement_can_contradict_itself(repo):
    repo.commit({"CLAUDE.md": "# Modes\n\nTwo modes exist, and examples must cover all three.\n"})
    run = Pass(repo, answer=replying(entry("CLAUDE.md", "Two modes exist", "CLAUDE.md", "cover all three")))
    assert run.places == [("CLAUDE.md:3", "CLAUDE.md:3")] and Pass(repo).ids == run.ids


def test_a_new_description_is_a_new_claim(repo):
    agent, text = ".claude/agents/builder.md", "---\nname: builder\ndescription: {}\n---\nBuild it.\n"
    base = repo.commit({"CLAUDE.md": PNPM, agent: text.format("Builds")})
    repo.commit({agent: text.format(NPM)})
    assert Pass(repo, "--base", base).places == [(f"{agent}:3", "CLAUDE.md:1")]
