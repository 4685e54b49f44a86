import json
import sys

import pytest

from tests.curate.scene import STALE, bullets, column, curate, learnings, prune, report

ENTRIES = bullets(f"Webhooks are signed {STALE}", f"Zebras gallop {STALE}")
BY_WEBHOOKS = [("medium", 1), ("low", 2)]
GH = [
    {"number": 7, "title": "Retry", "body": "", "labels": [{"name": "webhooks"}], "state": "OPEN"},
    {"number": 8, "title": "Feed zebras", "body": None, "state": "CLOSED"},
]
BEADS = ".beads/issues.jsonl"
BD = [
    {"id": "bd-1", "title": "Retry", "description": "Failed webhooks", "labels": None, "status": "open"},
    {"id": "bd-2", "title": "Feed zebras", "status": "closed"},
]


@pytest.fixture
def team(repo):
    repo.write({learnings(): ENTRIES})
    return repo


@pytest.mark.parametrize(
    "tasks",
    [
        "Retry webhooks",
        "\ufeff# Sprint\r\n\r\n- [ ] Retry\r\n  the WEBHOOKS\r\n- [x] Feed zebras\r\n  soon",
        "[P1] Retry webhooks\n",
        "7\tOPEN\tRetry the webhooks\tbug\n8\tCLOSED\tFeed the zebras\tbug\n",
        json.dumps(GH, indent=2),
        json.dumps(BD),
        f"// exported\n```json\n{json.dumps(BD)}\n```\n",
        json.dumps({"issues": BD}),
        "\n".join(map(json.dumps, BD)),
        json.dumps(["Retry webhooks"]),
    ],
)
def test_forms_of_tasks(team, tasks):
    result = report(team, tasks=tasks)
    assert (column(result, "relevance", "line"), result["upcoming_work"]["sources"]) == (
        BY_WEBHOOKS,
        ["tasks"],
    )


def test_tasks_from_standard_input(team):
    command = (sys.executable, "-m", "lorelint", "curate", "api", "--tasks", "-", "--format", "json")
    assert "(#7)" in team.run(*command, stdin=json.dumps(GH)).json["items"][0]["reasons"]["relevance"]


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ('[{"title": "a"},\n{"title"', "tasks.txt:2: not valid JSON"),
        ('[{"number": 1}]', "task 1 has no `title`"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("Café".encode("latin-1"), "is not UTF-8"),
        ("x" * 5_000_000, "over the limit"),
    ],
    ids=range(5),
)
def test_bad_tasks(team, tasks, message):
    outcome = curate(team, tasks=tasks)
    assert (outcome.code, outcome.out, message in outcome.err) == (2, "", True)


def test_missing_tasks(team):
    assert curate(team, "--tasks", "nope.txt") == (
        2,
        "",
        "lorelint: nope.txt cannot be opened: No such file or directory\n",
    )


@pytest.mark.parametrize(
    "epic",
    [
        "# Epic\n\n1. **Retry webhooks** — soon\n- [x] Feed zebras\n",
        "| Id | Title | Status |\n|-|-|-|\n| 1 | Retry webhooks | open |\n"
        "| 2 | Feed zebras | closed (1a2b3c) |\n",
    ],
)
def test_epics_count_even_if_ignored_less_what_is_done(team, epic):
    done = "---\nstatus: complete\n---\n- Feed zebras\n"
    team.write({".gitignore": "memory/\n", "memory/epics/a/epic.md": epic, "memory/epics/b/epic.md": done})
    result = report(team)
    assert column(result, "relevance", "line") == BY_WEBHOOKS
    assert result["upcoming_work"] == {"sources": ["epics"], "description": "1 epic in memory/epics"}
    assert report(team, tasks="Paint")["upcoming_work"]["sources"] == ["tasks", "epics"]


def test_commits_are_the_fallback(team):
    team.commit({"zoo.py": ""}, "Feed zebras", date="2026-01-01")
    team.commit({"hooks.py": ""}, "fix: retry webhooks", date="2026-05-30")
    team.commit({"zoo.py": "1"}, "Feed zebras later", date="2026-07-01")
    result = report(team, tasks="[]")
    assert (column(result, "relevance", "line"), result["upcoming_work"]["sources"]) == (
        BY_WEBHOOKS,
        ["commits"],
    )
    assert result["notes"] == ["There are 0 open tasks in ../tasks.txt."]
    assert column(report(team, tasks="Feed zebras"), "relevance", "line") == [("medium", 2), ("low", 1)]


def test_committing_the_result_does_not_change_the_next(team):
    team.commit({"hooks.py": ""}, "Retry webhooks", date="2026-05-30")
    assert prune(team)["written"]
    team.commit(message="Archive the zebras", date="2026-05-31")
    assert prune(team)["written"] == []


def test_without_any_work_no_entry_is_low(team):
    result = report(team)
    assert (column(result, "relevance"), result["upcoming_work"]["sources"]) == (["medium", "medium"], [])


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_open_beads_are_the_work_unless_tasks_are_given(team, start, newline):
    records = [*BD, {"id": "bd-3", "title": "Zebras", "status": "tombstone"}, {"_type": "memory", "key": "a"}]
    team.write({BEADS: start + "".join(json.dumps(each) + newline for each in records)})
    result = report(team)
    assert column(result, "relevance", "line") == BY_WEBHOOKS
    assert result["upcoming_work"] == {"sources": ["beads"], "description": f"1 open task in {BEADS}"}
    assert report(team, tasks="Paint")["upcoming_work"]["sources"] == ["tasks"]


@pytest.mark.parametrize(("folder", "head"), [("bd-2", ""), ("2", ""), ("zoo", "**Epic ID**: bd-2\n\n")])
def test_an_epic_that_beads_shows_closed_is_left_out(team, folder, head):
    epics = {
        "memory/epics/12/epic.md": "- Retry webhooks\n",
        f"memory/epics/{folder}/epic.md": f"{head}- Feed zebras\n",
    }
    team.write({BEADS: json.dumps(BD[1]), **epics})
    assert column(report(team), "relevance", "line") == BY_WEBHOOKS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{json.dumps(BD[0])}\n<<<<<<< HEAD\n", f"{BEADS}:2: not valid JSON"),
        ("é".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_broken_beads_file_is_named_and_passed_over(team, text, cause):
    team.write({BEADS: text})
    assert cause in report(team)["notes"][0]
