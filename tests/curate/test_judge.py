import pytest

from tests.curate.scene import FRESH, STALE, TEAM, apply, archive, bullets, column, curate, learnings, report
from tests.models import fake_model

ENTRIES = bullets(f"Zebras gallop {STALE}", f"Owls hoot {STALE}", f"Money is whole cents {FRESH}")


def score(name, relevance, *covered_by):
    return {"id": name, "reason": "since <b>so</b>", "relevance": relevance, "covered_by": covered_by}


SCORES = [score("E1", "high"), score("E2", "low"), score("E3", "passive", "D1:3")]


def judged(repo, reply, *flags, run=report, **options):
    """The result, and the one prompt that the model got."""
    with fake_model(lambda prompt: reply) as model:
        result = run(repo, "--judge", *flags, **options)
    (prompt,) = model.prompts
    return result, prompt


@pytest.fixture
def team(repo):
    files = {
        "CLAUDE.md": "# Shop\n\nNo floats for prices.\n",
        ".claude/team.yaml": TEAM,
        learnings(): ENTRIES,
    }
    repo.stage({**files, learnings("ui"): bullets(f"Striped horses run fast {STALE}")})
    return repo


def test_the_whole_table_applies_after_one_call(team):
    gaps = [{"area": "Hay", "reason": "Feeding needs it."}]
    reply = {"scores": SCORES, "additions": [score("C1", "medium")], "gaps": gaps, "shared": [["E1", "C1"]]}
    result, prompt = judged(team, reply, run=apply, tasks="Feed the animals")
    assert column(result, "action", "cause") == [
        ("ADD", None),
        ("KEEP", None),
        ("ARCHIVE", "low"),
        ("ARCHIVE", "passive"),
    ]
    assert result["gaps"] == [{"area": "Hay", "reason": "Feeding needs it", "promote": []}]
    assert [each["agents"] for each in result["promote"]] == [["api", "ui"]]
    assert team.read(learnings()) == (
        f"## Core\n\n## Task-Relevant\n\n- Zebras gallop {STALE}\n"
        f"- Striped horses run fast {STALE} (copied from: ui/learnings.md, on: 2026-06-01)\n"
    )
    note = "(archived: 2026-06-01, reason: relevance passive — covered by rule: CLAUDE.md:3)"
    assert f"- Money is whole cents {FRESH} {note}" in team.read(archive())
    assert "since" not in team.read(archive())
    assert all(text in prompt for text in ("Feed the animals", "HTTP handlers", "3: No floats"))


def test_its_words_stay_text(team):
    assert (
        "reason: since \\<b\\>so\\</b\\>" in judged(team, {"scores": SCORES}, run=curate, tasks="Feed")[0].out
    )


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"scores": SCORES[:2]},
        {"scores": [*SCORES, score("E1", "low")]},
        {"scores": [*SCORES, score("E4", "low")]},
        {"scores": [*SCORES[:2], score("E3", "useless")]},
        {"scores": [*SCORES[:2], score("E3", "passive")]},
        {"scores": [*SCORES[:2], score("E3", "passive", "D1:2")]},
        {"scores": [*SCORES[:2], score("E3", "passive", "C1")]},
        {"scores": SCORES, "additions": [score("C2", "high")]},
        {"scores": SCORES, "shared": [["E1", "X"]]},
    ],
)
def test_a_bad_reply_changes_nothing(team, reply):
    outcome, _ = judged(team, reply, "--apply", "--yes", run=curate, tasks="Feed")
    assert (outcome.code, "the reply" in outcome.err) == (3, True)
    assert team.git("diff", "--name-only") == team.git("ls-files", "--others") == ""


def test_a_failed_call_does_not_archive_even_what_is_proved(team):
    team.stage({"CLAUDE.md": "- Zebras gallop\n"})
    outcome = curate(team, "--judge", "--llm-cmd", "exit 1", "--apply", "--yes")
    assert (outcome.code, team.read(learnings())) == (3, ENTRIES)


def test_without_any_work_nothing_is_low(team):
    assert column(judged(team, {"scores": SCORES})[0], "relevance") == ["high", "medium", "passive"]


def test_one_agent_alone_shares_nothing_and_cannot_add_its_own_entry(team):
    reply = {"scores": SCORES, "shared": [["E1", "E2"], []], "additions": [score("E2", "high")]}
    result, _ = judged(team, reply, tasks="Feed")
    assert (result["promote"], column(result, "action")) == ([], ["KEEP", "ARCHIVE", "ARCHIVE"])


def test_what_only_other_agents_share_is_left_to_them(team):
    team.stage({learnings("db"): "- Zebras are quick\n"})
    assert judged(team, {"scores": SCORES, "shared": [["C1", "C2"]]})[0]["promote"] == []


def test_seeds(team):
    result, _ = judged(team, {"scores": [], "additions": [score("C3", "high")]}, run=apply, name="db")
    assert column(result, "action", "from_agent") == [("SEED", "api")]
    assert "Money is whole cents" in team.read(learnings("db"))


def test_private_docs_are_sent_only_when_named_or_asked_for(team):
    team.write(
        {"CLAUDE.local.md": "My sandbox\n", learnings("own"): "- My diary\n", learnings("x"): "- Theirs\n"}
    )
    reply = {"scores": [score("E1", "medium")]}
    result, prompt = judged(team, reply, name="own")
    assert "Left out as private: 2" in " ".join(result["notes"])
    assert [text in prompt for text in ("My diary", "My sandbox", "Theirs")] == [True, False, False]
    assert "My sandbox" in judged(team, reply, "--include-ignored", name="own")[1]


def test_what_the_model_did_not_see_whole_is_not_archived(team, monkeypatch):
    monkeypatch.setattr("lorelint.curate.judge._MOST_RECORDS", 2)
    monkeypatch.setattr("lorelint.curate.judge._MAX_ENTRY", 10)
    scores = [score("E1", "passive", "D1:3"), score("E2", "high")]
    result, _ = judged(team, {"scores": scores}, tasks="Feed", today="2026-12-01")
    assert (set(column(result, "action")), result["notes"][0]) == (
        {"KEEP"},
        "The model saw 2 of 3 ENTRIES records.",
    )


@pytest.mark.parametrize("flags", [("--llm-cmd", "true"), ("--judge", "--prune")])
def test_flags_that_do_not_go_together(team, flags):
    assert curate(team, *flags).code == 2


SCOPED = "---\npaths: [web/**]\n---\n"


@pytest.mark.parametrize(
    ("head", "scores", "causes"),
    [
        ("", [score("D1", "low"), score("D2", "high")], ["low", None]),
        ("", [score("D1", "passive", "D2:1"), score("D2", "medium")], ["passive", None]),
        ("", [score("D1", "passive", "D2:1"), score("D2", "passive", "D1:1")], ["passive", None]),
        ("", [score("D1", "passive", "D1:1"), score("D2", "medium")], [None, None]),
        (SCOPED, [score("D1", "passive", "D2:4"), score("D2", "medium")], [None, None]),
        ("", [score("D1", "passive", "L1", "L2", "L3"), score("D2", "medium")], ["passive", None]),
        ("", [score("D1", "passive", "L1", "L2"), score("D2", "medium")], [None, None]),
    ],
)
def test_rules(repo, head, scores, causes):
    rules = {
        ".claude/rules/a.md": "Count cents.\n",
        ".claude/rules/b.md": f"{head}Keep floats out of prices.\n",
    }
    repo.commit({**rules, **{learnings(name): "- Money is whole\n" for name in "xyz"}}, date="2026-01-01")
    result, _ = judged(repo, {"scores": scores}, name="rules", tasks="Paint")
    assert sorted(column(result, "path", "cause")) == list(zip(rules, causes, strict=True))
