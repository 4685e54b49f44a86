"""The fixture, from folder to placed cards."""

import json
import shutil
from unittest import mock

import pytest

from fixtures.harvest import model
from lorelint.llm.model import Reply
from tests.harvest.harvesting import MEMORY, TOOLKIT, files_of, step, stored
from tests.sandbox import PROJECT_ROOT

FIXTURE = PROJECT_ROOT / "fixtures/harvest"
TAKEN = ".claude/rules/released-migrations-are-frozen.md"
HEADINGS = {
    "en": "Patterns (2), Rules, Snippets, Skills, Commands, Hooks, Templates, Processed projects",
    "ru": "Паттерны (2), Правила, Сниппеты, Скиллы, Команды, Хуки, Шаблоны, Обработанные проекты",
}


@pytest.fixture(autouse=True)
def stand_in(no_model, monkeypatch):
    fake = mock.Mock(ask=lambda request: Reply(model.answer(f"{request.system}\n{request.prompt}"), 1, 1))
    fake.name = "stand-in"
    monkeypatch.setattr("lorelint.llm.providers.connect", lambda choice: fake)


def findings_path(repo):
    (path,) = repo.path.glob(".keysarium/harvest/findings-*.json")
    return path


@pytest.mark.parametrize("language", HEADINGS)
def test_from_folder_to_cards(repo, language):
    shutil.copytree(FIXTURE / "parcel-tracker", repo.path / "parcel-tracker")
    before = (FIXTURE / f"toolkit-{language}.md").read_text(encoding="utf-8")
    repo.commit(
        {
            TOOLKIT: before,
            TAKEN: "# Ask first\n\nSchema changes need a second reader.\n",
            "db/migrations/1.sql": "",
        }
    )

    assert step(repo, "extract", "parcel-tracker").out.endswith("Next: lorelint harvest classify\n")
    path = findings_path(repo)
    classified = step(repo, "classify").out
    assert " ".join(stored(repo, "category", path)) == (
        "patterns skills patterns patterns patterns commands hooks rules patterns rules rules rules rules "
        "templates templates snippets"
    )
    assert "Dedup: #9 removed (duplicate of #1, similarity: 1.00)" in classified
    assert 'MERGE PROPOSAL: Finding #4 improves existing entry "Idempotent webhook receiver" — ' in classified

    session = json.loads(path.read_text(encoding="utf-8"))
    session["findings"]["12"]["maturity"] = "proven"
    path.write_text(json.dumps(session), encoding="utf-8")
    step(repo, "gate")
    failed = {
        each["number"]: [gate for gate, result in each["gate_results"].items() if not result["passed"]]
        for each in stored(repo, path=path)
        if each["status"] == "blocked"
    }
    assert failed == {3: ["G6"], 5: ["G3"], 10: ["G8"], 11: ["G1", "G2"], 12: ["G5", "G7"], 15: ["G4"]}

    for number, gate in (("3", "G6"), ("10", "G8")):
        assert (
            "can never be overridden" in step(repo, "override", number, gate, "--reason", "x", expect=2).err
        )
    step(repo, "override", "12", "G5,G7", "--reason", "It saved a weekend")
    step(repo, "gate")
    waiting = step(repo, "integrate", expect=1).out
    assert f"#8 Released migrations are frozen waits: {TAKEN} already exists." in waiting
    assert "#4 Receiving repeated deliveries waits: its merge proposal is open." in waiting

    step(repo, "review", "--variant", "4")
    repo.git("mv", TAKEN, ".claude/rules/ask-first.md")
    step(repo, "integrate")
    assert not path.exists()
    assert sorted(name for name in files_of(repo) if name.startswith(".claude/")) == [
        ".claude/commands/release-notes.md",
        ".claude/rules/ask-first.md",
        ".claude/rules/deploy-freeze-on-fridays.md",
        ".claude/rules/logi-bez-personalnykh-dannykh.md",
        TAKEN,
        ".claude/skills/hunting-a-flaky-test/SKILL.md",
    ]
    lines = repo.read(TOOLKIT).split("\n")
    headings = [line[3:] for line in lines if line.startswith("## ")]
    in_a_fence = ["Impact", "Timeline", "What we will change"]
    assert ", ".join(each for each in headings if each not in in_a_fence) == HEADINGS[language]
    assert lines[-2] == "| parcel-tracker | 2026-01-02 | 10 approved / 16 total |"
    remaining = iter(lines)
    assert all(line in remaining for line in before.split("\n"))
    assert repo.read(MEMORY).count("\n") == 1

    repo.stage()
    assert repo.problems("--staged") == repo.problems("--all") == []

    def cards():
        return {name: data for name, data in files_of(repo).items() if not name.startswith(".keysarium/")}

    placed = cards()
    for again in (("extract", "parcel-tracker"), ("classify",), ("gate",), ("integrate",)):
        step(repo, *again)
    assert cards() == placed


@pytest.fixture
def tracker(repo):
    shutil.copytree(FIXTURE / "parcel-tracker", repo.path / "parcel-tracker")
    repo.commit({"db/migrations/1.sql": ""})
    return repo


def answering(repo, *answers):
    """`run` on a terminal."""
    with mock.patch("lorelint.cli.harvest_steps._has_terminal", return_value=True):
        return step(repo, "run", "parcel-tracker", stdin="".join(f"{answer}\n" for answer in answers))


def test_run_stops_for_review_and_goes_on_without_asking_the_model_again(tracker):
    out = step(tracker, "run", "parcel-tracker").out
    assert "To .claude/commands/release-notes.md:\n  #6  [" in out
    assert "Blocked: #10 Use version control\n" in out
    assert out.endswith("Next: lorelint harvest integrate\n")
    assert [name for name in files_of(tracker) if name.startswith((".claude", TOOLKIT))] == []
    with mock.patch("lorelint.llm.providers.connect", side_effect=AssertionError):
        assert "Harvest complete" in step(tracker, "run", "parcel-tracker", "--yes").out
    tracker.stage()
    assert tracker.problems("--staged") == []


def test_run_takes_edits_at_its_one_stop(tracker):
    out = answering(tracker, "show 8", "remove 99", "what?", "remove 6, 7", "merge 3 4", "y").out
    for text in (f"#8 as {TAKEN}:\n    ---\n    paths:\n", "there is no finding #99", "none of the choices"):
        assert text in out
    assert "Harvest complete" in out
    assert not (tracker.path / ".claude/commands").exists()
    assert 'MERGED: "Receiving repeated deliveries"' in tracker.read(TOOLKIT)


@pytest.mark.parametrize("answers", [["n"], [""], []])
def test_run_places_nothing_without_a_yes(tracker, answers):
    assert "Nothing is placed yet." in answering(tracker, *answers).out
    assert not (tracker.path / TOOLKIT).exists()


def test_run_does_not_pass_when_the_gates_had_no_answer(tracker, monkeypatch):
    monkeypatch.setattr(model, "_verdict", lambda note: {})
    assert "it is unevaluated" in step(tracker, "run", "parcel-tracker", "--yes", expect=3).out
    assert not (tracker.path / TOOLKIT).exists()


def test_run_asks_nothing_if_it_could_not_use_the_answer(tracker):
    tracker.write({TOOLKIT: b"caf\xe9"})
    with mock.patch("lorelint.llm.providers.connect", side_effect=AssertionError):
        assert "is not UTF-8" in step(tracker, "run", "parcel-tracker", expect=2).err


def test_run_leaves_a_toolkit_that_a_sparse_checkout_hides(tracker):
    tracker.commit({TOOLKIT: "# Ours\n"})
    tracker.git("sparse-checkout", "set", "--no-cone", "/parcel-tracker/")
    assert "sparse-checkout add" in step(tracker, "run", "parcel-tracker", "--yes", expect=2).err
    assert tracker.git("status", "--short") == ""
