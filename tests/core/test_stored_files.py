"""What users stored with the first release opens whole."""

import json
import shutil

import pytest

from tests.sandbox import PROJECT_ROOT

STORED = PROJECT_ROOT / "fixtures/stored-v1"
TODAY = ("--reference-date", "2026-12-20")
LOG = ".claude/CONTRADICTIONS.md"
OPEN_ID, DISMISSED_ID = "cac617f74e7f", "845fe2f9d192"
SAME_TWO = {
    "contradictions": [
        {
            "between": ["AGENTS", "carriers"],
            "claim_a": "Give up on a carrier after 10 seconds",
            "claim_b": "Give up on a carrier after 3 seconds",
            "explanation": "They differ.",
        },
        {
            "between": ["invoices", "money"],
            "claim_a": "Round twice, before and after the surcharges have been added.",
            "claim_b": "Round once, when the surcharges have been added.",
            "explanation": "They differ.",
        },
    ]
}


@pytest.fixture
def stored(repo):
    shutil.copytree(STORED / "repo", repo.path, dirs_exist_ok=True)
    repo.commit({"parcel/labels.py": "def print_label():\n    pass\n"})
    repo.commit({"parcel/labels.py": None})
    return repo


def test_the_baseline_covers_what_it_recorded_under_its_configuration(stored):
    unaccepted = stored.problems("--no-baseline", *TODAY)
    recorded = json.loads(stored.read(".lorelint-baseline.json"))["problems"]
    assert sorted((rule, path) for rule, path, _ in unaccepted) == sorted(
        (each["rule"], each["path"]) for each in recorded
    )
    result = stored.check("--strict", *TODAY)
    assert result["diagnostics"] == []
    assert not any("--prune" in note for note in result["notes"])


def test_the_indexes_pass_and_are_left_alone(stored):
    assert stored.lorelint("check", "index", "--write-index", "--strict", *TODAY).code == 0
    assert stored.git("status", "--porcelain") == ""


def test_the_log_keeps_its_ids_and_its_dismissal(stored, tmp_path):
    cache = shutil.copytree(STORED / "cache", tmp_path / "cache")
    (reply := tmp_path / "reply.json").write_text(json.dumps(SAME_TWO))
    model = ("--llm-cmd", f"cat >/dev/null; cat '{reply}'", "--cache-dir", cache)
    outcome = stored.lorelint("contradictions", *model, *TODAY)
    assert outcome.code == 0 and OPEN_ID in outcome.out and DISMISSED_ID not in outcome.out
    assert stored.read(LOG) == (STORED / "repo" / LOG).read_text(encoding="utf-8")


def test_the_cache_still_gives_its_findings(stored, tmp_path):
    [answers] = (STORED / "cache/contradictions").iterdir()
    # The name that the first release gives this folder for `--llm-cmd false`.
    shutil.copytree(answers, tmp_path / "contradictions/030b330b7965bde362fe0ae5")
    outcome = stored.lorelint("contradictions", "--llm-cmd=false", "--cache-dir", tmp_path, "--dry-run")
    assert OPEN_ID in outcome.out and DISMISSED_ID not in outcome.out


def test_the_report_reads_the_log(stored):
    assert stored.lorelint("report", *TODAY).code == 0
    page = stored.read("lorelint-report.html")
    assert OPEN_ID in page and DISMISSED_ID not in page


def test_the_archive_is_searched_and_keeps_every_line(stored):
    archive = "memory/agents/backend/archive.md"
    before = stored.read(archive)
    task = "Fix the tariff code on the customs form for the importer's spreadsheet\n"
    assert "six-digit tariff code" in stored.lorelint("curate", "backend", "--tasks", "-", stdin=task).out
    learnings = "memory/agents/backend/learnings.md"
    stored.write({learnings: stored.read(learnings) + "- Never log a recipient's address.\n"})
    assert stored.lorelint("curate", "backend", "--apply", "--yes", *TODAY).code == 0
    assert set(before.split("\n")) <= set(stored.read(archive).split("\n"))


@pytest.mark.parametrize("card", ["Circuit breaker", "Released migrations are frozen"])
def test_cards_can_be_promoted(stored, card):
    outcome = stored.lorelint("harvest", "promote", card, "--used-in", "depot", "--evidence", "Reused as is.")
    assert outcome.code == 0 and "BETA" in outcome.out.upper(), outcome
    assert stored.problems("harvest") == []


def test_gated_findings_can_be_placed(repo):
    (findings,) = STORED.glob("findings-*.json")
    repo.commit({f".keysarium/harvest/{findings.name}": findings.read_bytes()})
    assert repo.problems("harvest") == []
    assert "Extracted 16, approved 10, blocked 5, placed 10." in repo.lorelint("harvest", "integrate").out
