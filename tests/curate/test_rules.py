import pytest

from tests.curate.scene import apply, bullets, column, curate, learnings, report

SAID = bullets(
    "Run the database migrations before the integration tests", "Name each migration after its ticket"
)
OLD = "2026-01-01"
CHECKLIST = "memory/scratch/rules-review.md"


def rule(name):
    return f".claude/rules/{name}.md"


def scoped(glob, text):
    return f'---\npaths: ["{glob}"]\n---\n{text}'


def verdicts(repo, tasks="Paint the shed"):
    return {
        path: rest
        for path, *rest in column(report(repo, name="rules", tasks=tasks), "path", "action", "relevance")
    }


def test_relevance_and_freshness_decide(repo):
    files = {
        rule("api"): scoped("src/api/**", "Validate input.\n"),
        rule("db"): scoped("src/db/**", "Index keys.\n"),
        rule("web"): scoped("web/**", "Label buttons.\n"),
        rule("commits"): "Write short subjects.\n",
        rule("kafka"): "# Kafka\nKey every message.\n",
        rule("redis"): "---\nfreshness: 2026-05-20\n---\nExpire keys.\n",
    }
    repo.commit({**files, "src/api/pay.py": ""}, date=OLD)
    repo.commit({"web/app.css": ""}, date="2026-05-25")
    assert verdicts(repo, "Fix src/api/pay.py") == {
        rule("api"): ["KEEP", "high"],
        rule("commits"): ["KEEP", "medium"],
        rule("web"): ["KEEP", "medium"],
        rule("redis"): ["KEEP", "low"],
        rule("db"): ["REVIEW", "low"],
        rule("kafka"): ["REVIEW", "low"],
    }
    assert verdicts(repo, "Upgrade Kafka")[rule("kafka")] == ["KEEP", "high"]


def test_of_duplicates_one_stays(repo):
    repo.commit({rule(name): SAID for name in ("ant", "bee", "cow")}, date=OLD)
    assert verdicts(repo) == {
        rule("ant"): ["KEEP", "medium"],
        rule("bee"): ["REVIEW", "passive"],
        rule("cow"): ["REVIEW", "passive"],
    }


@pytest.mark.parametrize(
    ("files", "passive"),
    [
        ({rule("ant"): SAID, "CLAUDE.md": "# Hi\n" + SAID}, [rule("ant")]),
        ({rule("ant"): scoped("src/**", SAID), rule("bee"): SAID}, [rule("ant")]),
        ({rule("ant"): scoped("src/db/**", SAID), rule("bee"): scoped("src/**", SAID)}, [rule("ant")]),
        ({rule("ant"): scoped("src/**", SAID), rule("bee"): scoped("web/**", SAID)}, []),
        ({rule("ant"): SAID + "- Seed the tenants table by hand\n", "CLAUDE.md": SAID}, []),
        ({rule("ant"): SAID + "\n```\nmake db reset seed check\n```\n", "CLAUDE.md": SAID}, []),
        ({rule("ant"): SAID.replace("Run", "Never run"), "CLAUDE.md": SAID}, []),
        ({".cursor/rules/ant.mdc": "---\nalwaysApply: true\n---\n" + SAID, "CLAUDE.md": SAID}, []),
        ({rule("ant"): SAID, **{learnings(name): SAID for name in "abc"}}, [rule("ant")]),
        ({rule("ant"): SAID, **{learnings(name): SAID for name in "ab"}}, []),
        (
            {
                rule("ant"): SAID,
                **{learnings(name): SAID for name in "ab"},
                learnings("c"): SAID.replace("\n", " (copied from: a/learnings.md, on: 2026-05-01)\n"),
            },
            [],
        ),
    ],
)
def test_passive(repo, files, passive):
    repo.write(files)
    assert [path for path, verdict in verdicts(repo).items() if verdict == ["REVIEW", "passive"]] == passive


def test_a_domain_makes_its_rules_relevant_and_is_a_gap_without_any(repo):
    table = f"| Type | Source |\n|-|-|\n| Rule | `{rule('cents')}` |\n"
    domains = f"### Money\n\n`src/api/**`\n\n{table}\n### Looks\n\n`web/<page>/app.css`\n"
    repo.commit({rule("cents"): "Count in cents.\n", "docs/domains.md": domains}, date=OLD)
    result = report(repo, name="rules", tasks="Fix src/api/pay.py\nTidy web/home/app.css")
    assert (column(result, "relevance"), [gap["area"] for gap in result["gaps"]]) == (["high"], ["Looks"])


def test_misplaced(repo):
    files = {
        "rules/here.md": "Keep `src/api/pay.py` small.\n",
        "rules/anywhere.md": "Be brief.\n",
        rule("anywhere"): "Be kind.\n",
        rule("globs"): "---\nglobs: src/**\n---\nMind `src/api/pay.py`.\n",
        rule("here"): "Test `src/api/pay.py` twice.\n",
    }
    repo.write({**files, "src/api/pay.py": ""})
    found = column(report(repo, name="rules"), "path", "misplaced")
    assert [path for path, advice in found if advice] == [rule("anywhere"), rule("globs"), "rules/here.md"]


def test_a_gap_with_a_promote_candidate(repo):
    lesson = bullets("Every table in `src/db/schema.sql` needs a tenant column")
    repo.write(
        {rule("api"): scoped("src/api/**", "Validate.\n"), learnings("a"): lesson, learnings("b"): lesson}
    )
    (gap,) = report(repo, name="rules", tasks="Fix src/api/pay.py\nGrow src/db/schema.sql")["gaps"]
    assert (gap["area"], [each["agents"] for each in gap["promote"]]) == ("src/db/", [["a", "b"]])


def test_the_budget_agrees_with_the_budget_command(repo):
    repo.write(
        {
            "CLAUDE.md": "@docs/a.md\n",
            "docs/a.md": SAID,
            rule("ant"): SAID,
            rule("bee"): scoped("a/**", "Hi\n"),
        }
    )
    budget = report(repo, name="RULES")["budget"]
    (claude,) = repo.lorelint("budget", "--format=json").json["agents"]
    assert budget == {
        "rule_files": 2,
        "rule_lines": 6,
        "savings": {"files": 1, "lines": 2},
        "agents": [{"agent": "claude", "lines": claude["lines"], "cap_lines": claude["cap_lines"]}],
    }
    assert "| Always loaded by Claude Code | 5 of 1,000 lines |" in curate(repo, name="rules").out


def test_apply_writes_only_the_checklist_and_keeps_its_ticks(repo):
    repo.commit({rule("ant"): SAID, "CLAUDE.md": SAID, learnings(): ""}, date=OLD)
    assert apply(repo, name="rules")["written"] == [CHECKLIST]
    assert repo.git("status", "--porcelain", "-uall") == f"?? {CHECKLIST}"
    assert f"- [ ] **REVIEW: ant** ({rule('ant')}, 2 lines) — relevance: passive" in repo.read(CHECKLIST)
    repo.write({CHECKLIST: repo.read(CHECKLIST).replace("[ ]", "[x]")})
    assert apply(repo, name="rules")["written"] == []


def test_no_rules(repo):
    result = apply(repo, name="rules", tasks="Paint the shed")
    assert (result["items"], result["gaps"], result["written"]) == ([], [], [])
    assert result["notes"] == ["There are no rule files, so there is nothing to curate."]


def test_a_summary_drops_bold_and_keeps_globs(repo):
    repo.write({".claude/rules/a.md": "# A\n\n**Count first.** See `a/**/b/**`.\n"})
    assert column(report(repo, name="rules"), "text") == ["Count first. See `a/**/b/**`."]


@pytest.mark.parametrize(("removed", "verdict"), [(5, ("REVIEW", "dead")), (1, ("KEEP", None))])
def test_a_rule_whose_references_are_mostly_dead(repo, removed, verdict):
    code = {f"src/old/part{number}.py": f"size = {number}\n" for number in range(6)}
    repo.commit(
        {**code, rule("old"): scoped("src/**", bullets(*(f"Mind `{path}`" for path in code)))}, date=OLD
    )
    repo.commit(dict.fromkeys(list(code)[:removed]), date="2026-05-01")
    result = report(repo, name="rules", tasks="Fix src/old/part5.py")
    assert column(result, "relevance", "action", "cause") == [("high", *verdict)]
    text = repo.lorelint("curate", "rules", "--apply", "--yes").out
    assert ("relevance: " in text) == (verdict[0] == "KEEP")
