import sys

import pytest

from tests.curate.scene import (
    AGING,
    FRESH,
    STALE,
    TEAM,
    apply,
    archive,
    bullets,
    column,
    curate,
    learnings,
    prune,
    report,
)

TASK = "Fix rounding of invoices in src/api/pay.py: `parseAmount` fails under npm run e2e"
CODE = {
    "src/api/pay.py": "def settle_batch(): ...  # the ledger, nightly\n",
    "src/api/refund.py": "",
    "web/app.css": "",
}
SAID = "Run the database migrations before the integration tests"


@pytest.mark.parametrize(
    ("entry", "level", "evidence"),
    [
        ("Amounts in pay.py are cents", "high", "`src/api/pay.py`"),
        ("`parse_amount` takes text", "high", "`parse_amount`"),
        ("`npm run e2e -- --headed` needs a display", "high", "`npm run e2e`"),
        ("`settle_batch` is slow", "medium", "which is in `src/api/pay.py`"),
        ("`src/api/refund.py` is generated", "medium", "`src/api/`"),
        ("Settle each batch in ledger order, nightly", "medium", "most of its words in `src/api/pay.py`"),
        ("An invoice is immutable", "medium", "`invoice`"),
        ("Fix `web/app.css` by hand when it fails", "low", "shares no"),
    ],
)
def test_relevance_and_its_evidence(repo, entry, level, evidence):
    repo.write({**CODE, learnings(): bullets(f"{entry} {STALE}")})
    (item,) = report(repo, tasks=TASK)["items"]
    assert (item["relevance"], item["action"]) == (level, "KEEP")
    assert evidence in item["reasons"]["relevance"]


@pytest.mark.parametrize(
    ("entry", "task", "level"),
    [
        ("`due_date` is stored in UTC", "Show due dates", "high"),
        ("`startTime` is local", "Fix start time", "high"),
        ("The start time is local", "Rename `start_time`", "high"),
        ("`startTime` is local", "Start it, time it", "low"),
    ],
)
def test_words_meet_identifiers(repo, entry, task, level):
    repo.write({learnings(): bullets(entry)})
    assert column(report(repo, tasks=task), "relevance") == [level]


def test_a_domain_links_an_entry_to_work(repo):
    repo.write({**CODE, learnings(): bullets(f"Ledger totals are kept in cents {STALE}")})
    assert column(report(repo, tasks=TASK), "relevance") == ["low"]
    repo.write({"docs/domains.md": "### Money\n\nThe ledger and its totals (`src/api/**`).\n"})
    (item,) = report(repo, tasks=TASK)["items"]
    assert (item["relevance"], "docs/domains.md:1" in item["reasons"]["relevance"]) == ("medium", True)


@pytest.mark.parametrize(
    ("day", "freshness", "action"),
    [
        ("2026-05-19", "fresh", "KEEP"),
        ("2026-05-18", "aging", "ARCHIVE"),
        ("2026-04-02", "aging", "ARCHIVE"),
        ("2026-04-01", "stale", "ARCHIVE"),
        ("2027-01-01", "fresh", "KEEP"),
    ],
)
def test_freshness_bands(repo, day, freshness, action):
    repo.write({learnings(): bullets("Invoices round up", f"Zebras gallop (added: {day})")})
    assert column(report(repo, "--prune", tasks=TASK), "freshness", "action")[1] == (freshness, action)


def test_the_bands_can_be_set(repo):
    repo.write(
        {learnings(): bullets(f"Zebras gallop {AGING}"), ".lorelint.yaml": "curate: {entry_aging_days: 40}\n"}
    )
    assert column(report(repo, tasks=TASK), "freshness") == ["fresh"]


def test_an_ambiguous_date_is_named_and_not_guessed(repo):
    repo.write({learnings(): bullets("Zebras gallop (added: 01/02/2026)")})
    result = report(repo, tasks=TASK)
    assert column(result, "action", "date") == [("KEEP", None)]
    assert "could be 2026-01-02 or 2026-02-01" in result["notes"][0]


def test_an_undated_entry_keeps_the_date_of_its_commit_through_every_move(repo):
    repo.commit(
        {"old/" + learnings(): "## Gotchas\n- Zebras gallop\n- Invoices round up\n"}, date="2026-01-05"
    )
    repo.commit(
        {"old/" + learnings(): None, learnings(): "- Invoices round up\n- Zebras gallop\n"}, date="2026-05-30"
    )
    prune(repo, tasks=TASK)
    repo.commit(date="2026-05-31")
    result = prune(repo, tasks=f"{TASK}\nFeed the zebras")
    assert column(result, "action", "date") == [("ADD", "2026-01-05"), ("KEEP", "2026-01-05")]
    assert column(report(repo), "date") == ["2026-01-05", "2026-01-05"]


def test_a_shallow_clone_gives_no_age(repo, tmp_path):
    repo.commit({learnings(): "- Zebras gallop\n"}, date="2026-01-05")
    repo.commit({"a.py": ""}, date="2026-01-06")
    result = report(repo.clone(tmp_path / "clone", "--depth=1"), tasks=TASK)
    assert column(result, "action", "date") == [("KEEP", None)]
    assert "shallow" in result["notes"][0]


def test_scope(repo):
    entries = ["`src/api/pay.py` is hot", "`web/app.css` is cold", "Sleep on hard problems"]
    repo.write({**CODE, ".claude/team.yaml": TEAM, learnings(): bullets(*entries)})
    assert column(report(repo), "scope") == ["agent", "project", "global"]


def test_a_passive_entry_cites_its_rule(repo):
    repo.write({learnings(): bullets(f"{SAID} {FRESH}"), ".claude/rules/db.md": f"# DB\n\n{SAID}.\n"})
    (item,) = report(repo, tasks="Speed up the migrations")["items"]
    assert (item["action"], item["covered_by"]) == ("ARCHIVE", {"path": ".claude/rules/db.md", "line": 3})


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": bullets(SAID.replace("Run", "Never run"))},
        {"CLAUDE.md": bullets(SAID.replace("before", "after"))},
        {"CLAUDE.md": "## Avoid\n" + bullets(SAID)},
        {".claude/rules/web.md": "---\npaths: [web/**]\n---\n" + bullets(SAID)},
        {"skills/db/SKILL.md": bullets(SAID)},
        {"CLAUDE.md": bullets(SAID), learnings(): "<!-- lorelint-ignore duplicates -->\n" + bullets(SAID)},
    ],
)
def test_what_does_not_cover_an_entry(repo, files):
    repo.write({".claude/team.yaml": TEAM, learnings(): bullets(SAID), **files})
    assert column(report(repo), "action") == ["KEEP"]


def test_a_scoped_rule_covers_an_agent_that_works_only_within_it(repo):
    rule = "---\npaths: [src/**]\n---\n" + bullets(SAID)
    repo.write({".claude/team.yaml": TEAM, learnings(): bullets(SAID), ".claude/rules/src.md": rule})
    assert column(report(repo), "relevance") == ["passive"]


def test_of_two_entries_that_say_the_same_the_newer_stays(repo):
    repo.write({learnings(): bullets(f"{SAID} {STALE}", f"{SAID}. {FRESH}")})
    assert column(apply(repo), "action", "line") == [("KEEP", 2), ("ARCHIVE", 1)]
    assert repo.problems("duplicates", "--all") == []


def test_an_entry_about_what_is_gone_is_archived_and_a_passing_mention_is_not(repo):
    entries = bullets(
        "`src/old/tax.py` feeds `src/api/pay.py` and `src/api/refund.py`",
        "`src/api/pay.py` and `src/api/refund.py` round as `src/old/tax.py` does",
        "Zebras gallop",
    )
    repo.commit({**CODE, "src/old/tax.py": "rate = 1\n", learnings(): entries}, date="2026-05-20")
    removal = repo.commit({"src/old/tax.py": None}, date="2026-05-26")
    result = apply(repo, tasks=TASK)
    assert column(result, "line", "cause") == [(2, None), (3, None), (1, "dead")]
    assert [removal[:7] in "".join(dead) for dead in column(result, "dead")] == [True, False, True]
    assert "reason: dead reference" in repo.read(archive())

    repo.write({".lorelint.yaml": "caps: {learnings_lines: 1}\n"})
    apply(repo, tasks=TASK)
    repo.write({".lorelint.yaml": None})
    assert column(report(repo, tasks=TASK, today="2026-09-01"), "text") == ["Zebras gallop"]


def test_an_entry_about_a_renamed_file_stays(repo):
    repo.commit({"src/tax.py": "rate = 1\n", learnings(): bullets("`src/tax.py` is hot")}, date="2026-05-20")
    repo.commit({"src/tax.py": None, "src/vat.py": "rate = 1\n"}, date="2026-05-26")
    assert column(report(repo), "action") == ["KEEP"]


def test_epics_leave_core_standing_but_given_tasks_do_not(repo):
    repo.write({**CODE, learnings(): "## Core\n" + bullets("Invoices round up", f"Zebras gallop {STALE}")})
    assert column(report(repo, "--prune", tasks=TASK), "action") == ["KEEP", "ARCHIVE"]
    repo.write({"memory/epics/a/epic.md": bullets(TASK)})
    assert column(report(repo, "--prune"), "action") == ["KEEP", "KEEP"]


def test_the_pipe_format(repo):
    repo.write(
        {
            **CODE,
            learnings(): bullets(
                f"Zebras <b>gallop</b> \x1b[2J {STALE}", f"`pay.py` counts cents — always {FRESH}"
            ),
            archive(): bullets(
                f"Buttons in `web/app.css` are flat {AGING} (archived: 2026-05-02, reason: low)"
            ),
        }
    )
    outcome = curate(repo, "--prune", tasks="Fix src/api/pay.py\nTidy web/app.css\nAdopt Kafka")
    lines = outcome.out.split("\n")
    assert lines[:8] == [
        "## Curated Learnings: api",
        "",
        "**Source**: /curate",
        "**Input**: api",
        "**Pipeline**: (none — working from direct input)",
        "**Upcoming work**: 3 open tasks in ../tasks.txt",
        "",
        "### Items (3)",
    ]
    assert [line.partition("** — ")[0] for line in lines if line[1:3] == ". " or "GAP" in line] == [
        "1. **ADD (from archive): Buttons in `web/app.css` are flat",
        "2. **KEEP: `pay.py` counts cents",
        "3. **ARCHIVE: Zebras \\<b\\>gallop\\</b\\> \\\\x1b\\[2J",
        "- **GAP: Adopt Kafka",
    ]
    assert [line for line in lines if line.startswith("###")] == [
        "### Items (3)",
        "### Gaps (1)",
        "### Summary",
    ]
    assert lines[10:13] == ["   - relevance: high", "   - freshness: aging", "   - scope: project"]


def test_a_title_does_not_depend_on_wrapping(repo):
    repo.write(
        {learnings(): "- Uploads reject names\n  with spaces. Rename them.\n- Zebras gallop\n  - uphill\n"}
    )
    assert sorted(column(report(repo), "title")) == ["Uploads reject names with spaces", "Zebras gallop"]


def test_the_answer_does_not_depend_on_hash_order(repo):
    entries = [
        "`pay.py` and `refund.py` share `parseAmount`",
        "Invoices round in `pay.py`",
        "Invoices round up",
    ]
    repo.write(
        {**CODE, "tasks.txt": TASK, **{learnings(name): bullets(*entries) for name in ("api", "db", "ui")}}
    )
    command = (sys.executable, "-m", "lorelint", "curate", "api", "--tasks", "tasks.txt")
    first, second = (repo.run(*command, env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert (first.code, first) == (0, second)
