import pytest

from tests.curate.scene import (
    FRESH,
    STALE,
    TEAM,
    apply,
    archive,
    bullets,
    column,
    curate,
    distinct,
    learnings,
    prune,
    report,
)

CODE = {"src/api/pay.py": "", "src/db/schema.sql": "", "src/db/seed.sql": "", "web/ui/app.css": ""}
SCHEMA = f"Every table in `src/db/schema.sql` needs a tenant column {STALE}"
TASK = "Add a table to src/db/schema.sql"


def gaps(result):
    return [gap["area"] for gap in result["gaps"]]


def test_gaps_are_folders_domains_and_given_tasks(repo):
    repo.write(
        {**CODE, learnings(): bullets("`pay.py` counts cents"), "docs/domains.md": "### Looks\n\n`web/**`\n"}
    )
    tasks = "Touch src/api/pay.py\nGrow src/db/seed.sql\nTidy web/ui/app.css\nAdopt Kafka\nFix it"
    assert sorted(gaps(report(repo, tasks=tasks))) == ["Adopt Kafka", "Looks", "src/db/"]


def test_a_long_backlog_does_not_flood_the_report(repo):
    repo.write({learnings(): bullets("Zebras gallop")})
    tasks = "\n".join(distinct(25, ""))
    out = curate(repo, tasks=tasks).out
    assert (out.count("**GAP"), "- 5 more" in out, len(gaps(report(repo, tasks=tasks)))) == (20, True, 25)


def test_commits_leave_no_gap_and_fetch_nothing(repo):
    repo.commit({learnings(): bullets("Zebras gallop"), learnings("db"): bullets(SCHEMA)}, date="2026-05-01")
    repo.commit(CODE, TASK, date="2026-05-30")
    result = report(repo)
    assert (gaps(result), column(result, "action")) == ([], ["KEEP"])


@pytest.mark.parametrize(("name", "action"), [("web", "ADD"), ("db", "SEED")])
def test_by_default_additions_and_seeds_are_only_suggested(repo, name, action):
    repo.write({**CODE, ".claude/team.yaml": TEAM, learnings("web"): "", learnings(): bullets(SCHEMA)})
    result = apply(repo, name=name, tasks=TASK)
    assert (column(result, "action", "suggestion"), result["written"]) == ([(action, True)], [])
    assert "### Items (0)\n\n### Suggestions (1)" in curate(repo, name=name, tasks=TASK).out


def test_stray_words_fetch_nothing_from_another_agent(repo):
    repo.write({learnings(): "", learnings("db"): bullets("`URLSearchParams` keys are like `per_page`")})
    assert report(repo, tasks="Page through search results")["items"] == []


def test_a_fill_from_the_archive_is_a_copy(repo):
    old = bullets(f"{SCHEMA} (archived: 2026-02-01, reason: relevance low)")
    repo.write({**CODE, learnings(): "# Learnings\n", archive(): old})
    result = prune(repo, tasks=TASK)
    assert (column(result, "action", "from_agent"), gaps(result)) == ([("ADD", None)], [])
    assert repo.read(archive()) == old
    assert repo.read(learnings()).endswith(f"- {SCHEMA} (copied from: api/archive.md, on: 2026-06-01)\n")

    repo.write({learnings(): repo.read(learnings()) + "- Paint dries slowly\n"})
    prune(repo, tasks="Paint", today="2026-07-01")
    assert (repo.read(archive()), SCHEMA in repo.read(learnings())) == (old, False)


def test_a_copy_is_not_a_second_agent_learning_it(repo):
    repo.write(
        {
            **CODE,
            learnings(): "",
            learnings("db"): bullets(SCHEMA),
            learnings("ui"): bullets(f"(from db) {SCHEMA}"),
        }
    )
    assert column(prune(repo, tasks=TASK), "action", "from_agent") == [("ADD", "db")]
    assert "(copied from: db/learnings.md" in repo.read(learnings())
    assert report(repo, tasks=TASK)["promote"] == report(repo, tasks=TASK, name="db")["promote"] == []

    repo.write({learnings("ui"): bullets(SCHEMA)})
    assert [each["agents"] for each in report(repo, tasks=TASK, name="db")["promote"]] == [["db", "ui"]]


@pytest.mark.parametrize("rule", [SCHEMA, SCHEMA.replace("needs", "never needs")])
def test_what_a_rule_settles_is_not_fetched(repo, rule):
    repo.write(
        {**CODE, learnings(): "", learnings("db"): bullets(SCHEMA), "CLAUDE.md": rule.replace(STALE, "")}
    )
    assert report(repo, tasks=TASK)["items"] == []


def test_a_candidate_without_room_is_deferred(repo):
    full = (
        "## Core\n"
        + bullets(*distinct(30, FRESH))
        + "\n## Task-Relevant\n"
        + bullets(*distinct(57, FRESH)[30:])
    )
    repo.write({**CODE, learnings(): full, learnings("db"): bullets(SCHEMA)})
    result = prune(repo, tasks=f"{TASK}\n{distinct(1, '')[0]}")
    assert ([each["from_agent"] for each in result["deferred"]], result["written"]) == (["db"], [])


def test_opposites_are_related_but_no_promote_signal(repo):
    repo.write(
        {
            learnings(): bullets("Always squash merge commits"),
            learnings("db"): bullets("Never squash merge commits"),
        }
    )
    result = report(repo)
    assert (result["promote"], [each["path"] for each in result["items"][0]["related"]]) == (
        [],
        [learnings("db")],
    )


def test_coalescence(repo):
    mine = bullets(
        "`retryQueue` drops poison messages", "`retryQueue` backs off on poison messages", "Zebras gallop"
    )
    repo.write({learnings(): mine, learnings("db"): bullets("Drain `retryQueue` of poison messages first")})
    (cluster,) = report(repo)["coalescence"]
    assert (cluster["agents"], len(cluster["entries"])) == (["api", "db"], 3)
    assert cluster["suggested_doc"] == "docs/patterns/retryqueue.md"


def test_bootstrap(repo):
    known = {
        learnings(): bullets(f"Migrations lock the ledger {STALE}", "Zebras gallop"),
        archive(): bullets(f"{SCHEMA} (archived: 2026-02-01, reason: low)"),
    }
    repo.write({**CODE, ".claude/team.yaml": TEAM, **known})
    result = prune(repo, name="db", tasks="Adopt Kafka")
    assert (result["mode"], gaps(result)) == ("bootstrap", ["Adopt Kafka"])
    assert column(result, "action", "relevance", "path") == [
        ("SEED", "high", archive()),
        ("SEED", "medium", learnings()),
    ]
    assert repo.read(learnings("db")) == (
        "# Learnings: db\n\n## Core\n\n"
        f"- {SCHEMA} (copied from: api/archive.md, on: 2026-06-01)\n"
        f"- Migrations lock the ledger {STALE} (copied from: api/learnings.md, on: 2026-06-01)\n"
        "\n## Task-Relevant\n"
    )
    assert {path: repo.read(path) for path in known} == known
    assert prune(repo, name="db", tasks="Tune migrations")["written"] == []
