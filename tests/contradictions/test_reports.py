"""What becomes of a model's reports: those that share a statement, and those that misquote."""

from tests.contradictions.support import (
    LIVING,
    LIVING_LOG,
    LOG,
    NPM,
    PNPM,
    RESEARCH,
    RETRIES_3,
    RETRIES_5,
    RULE,
    Pass,
    entry,
    knowing,
    replying,
    say,
)

YARN, AGENT = "Packages are installed with `yarn`.", ".claude/agents/builder.md"
THREE = LIVING | {AGENT: YARN}
both = knowing((PNPM, NPM), (PNPM, YARN))
misquoting = replying(entry("CLAUDE.md", "Use only pnpm here", RULE, NPM))


def dismiss(repo, name):
    assert say(repo, "contradictions", "--dismiss", name, "--reason=Meant").code == 0


def test_reports_that_share_a_statement_are_one(repo):
    repo.commit(THREE)
    [found] = Pass(repo, answer=both).json["contradictions"]
    assert {each["quote"] for each in (found["a"], found["b"], *found["other_quotes"])} == {PNPM, NPM, YARN}
    text, log = say(repo, "contradictions").out, repo.read(LIVING_LOG)
    assert "Found 1 contradiction." in text and f"{found['id']},{found['other_ids'][0]} " in text
    assert [each.count(quote) for each in (text, log) for quote in (PNPM, NPM, YARN)] == [1] * 6
    assert (log.count("↔"), log.count("- id: ")) == (1, 2)
    assert say(repo, "report").code == 0 and "yarn" in repo.read("lorelint-report.html")
    dismiss(repo, found["id"])
    assert Pass(repo).ids == []


def test_a_dismissed_pair_does_not_hide_a_new_one_with_the_same_statement(repo):
    repo.commit(LIVING)
    dismiss(repo, *Pass(repo).ids)
    repo.commit(THREE)
    run = Pass(repo, answer=both)
    assert (run.places, run.json["dismissed"]) == ([("CLAUDE.md:3", f"{AGENT}:1")], 1)


def test_ids_that_no_log_holds_are_dismissed_as_they_are_printed(repo):
    base = repo.commit({RULE: NPM, AGENT: YARN})
    repo.commit({"CLAUDE.md": PNPM})
    dismiss(repo, say(repo, "contradictions", "--base", base, answer=both).out.split()[2])
    assert Pass(repo, "--base", base).json["dismissed"] == 2


def test_a_call_with_a_dropped_quote_is_asked_again(repo):
    repo.commit(LIVING)
    assert "No contradictions" not in say(repo, "contradictions", answer=misquoting).out
    run = Pass(repo)
    assert (len(run.prompts), len(run.ids), run.json["in_doubt"]) == (1, 1, False)


def test_a_model_that_keeps_misquoting_is_not_paid_for_ever_and_never_gives_a_pass(repo):
    repo.commit(LIVING)
    assert [len(Pass(repo, answer=misquoting).prompts) for _ in range(3)] == [1, 1, 0]
    text = say(repo, "contradictions").out
    assert "No contradictions" not in text and "one may be missing" in text


def test_a_log_heading_is_the_docs_own_title(repo):
    old, new = (f"{RESEARCH}/2026-01-0{day}-add-dashboard-dashboarditem.md" for day in (1, 2))
    repo.commit({old: f"# Add a dashboard\n\n{RETRIES_3}", new: RETRIES_5})
    Pass(repo)
    assert "## 2026-03-01 — Add a dashboard\n" in repo.read(LOG)
