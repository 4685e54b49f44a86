import json
import os
from pathlib import Path

import jsonschema
import pytest

from lorelint.catalogue import RULES
from lorelint.diagnostic import Diagnostic, Place
from lorelint.formats.sarif import line_hashes
from tests.sandbox import numbered_lines

DOC = "thoughts/shared/research/2026-01-05-cache.md"
GONE = "thoughts/shared/research/2026-01-06-queue.md"
RULE = ".claude/rules/café [1] #2.md"


def sarif(repo, *args, code=1):
    outcome = repo.lorelint("check", *args, "--format", "sarif")
    assert outcome.code == code, outcome
    return outcome.json


def reporting(monkeypatch, *diagnostics):
    monkeypatch.setattr("lorelint.caps.check.check", lambda run: diagnostics)


@pytest.fixture
def log(repo):
    repo.commit({DOC: "# Cache\n\nOne minute.\n", GONE: "# Queue\n"})
    repo.write({DOC: "# Cache\n\nOne hour.\n", GONE: None, RULE: numbered_lines(1001)})
    return sarif(repo, "caps", "immutable", "--all")


def test_every_problem_is_a_result_at_its_place(log):
    places = [
        (result["ruleId"], result["level"], where["artifactLocation"]["uri"], *where["region"].values())
        for result in log["runs"][0]["results"]
        for where in [result["locations"][0]["physicalLocation"]]
    ]
    uri = ".claude/rules/caf%C3%A9%20%5B1%5D%20%232.md"
    assert places == [
        ("caps/always-loaded", "error", uri, 1, 1, 1, 10),
        ("caps/budget", "error", uri, 1, 1, 1, 10),
        ("immutable/edited", "error", DOC, 3, 1, 3, 10),
        ("immutable/removed", "error", GONE, 1, 1, 1, 1),
    ]


def test_has_what_github_requires(log):
    (run,) = log["runs"]
    driver = run["tool"]["driver"]
    assert (log["version"], driver["name"]) == ("2.1.0", "lorelint")
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert [rule["id"] for rule in driver["rules"]] == list(RULES)
    for rule in driver["rules"]:
        assert all(
            0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help")
        )
        assert rule["defaultConfiguration"]["level"] in ("note", "warning", "error")
    for result in run["results"]:
        assert result["message"]["text"]
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        assert list(result["locations"][0]["physicalLocation"]["region"]) == [
            "startLine",
            "startColumn",
            "endLine",
            "endColumn",
        ]


def test_is_valid_against_the_oasis_schema(log):
    path = os.environ.get("LORELINT_TEST_SARIF_SCHEMA")
    if not path:
        pytest.skip("set LORELINT_TEST_SARIF_SCHEMA to a copy of OASIS's sarif-schema-2.1.0.json")
    schema = json.loads(Path(path).read_text("utf-8"))
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())


def test_a_clean_run_has_an_empty_list_of_results(repo):
    (run,) = sarif(repo, "--all", code=0)["runs"]
    assert (run["results"], run["invocations"][0]["executionSuccessful"]) == ([], True)


def test_an_unfinished_run_says_so(repo, monkeypatch):
    monkeypatch.setattr("lorelint.caps.check.check", lambda run: 1 / 0)
    (invocation,) = sarif(repo, "caps", "--all", code=3)["runs"][0]["invocations"]
    assert invocation["executionSuccessful"] is False
    assert "caps crashed" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_text_from_docs_makes_no_link_or_placeholder(repo, monkeypatch):
    reporting(monkeypatch, Diagnostic("caps/budget", "a.md", 9, "[x](1) {0}", "\x1b", (Place("b].md", 2),)))
    (result,) = sarif(repo, "caps", "--all")["runs"][0]["results"]
    assert result["message"]["text"] == "\\[x\\](1) {{0}}\n\\\\x1b\nSee [b\\].md:2](1)."
    assert [each["id"] for each in result["relatedLocations"]] == [1]


def test_over_githubs_limit_errors_are_kept_first(repo, monkeypatch):
    monkeypatch.setattr("lorelint.formats.sarif.MAX_RESULTS", 1)
    reporting(
        monkeypatch, Diagnostic("caps/bytes", "a.md", 1, "A"), Diagnostic("caps/budget", "b.md", 1, "B")
    )
    (run,) = sarif(repo, "caps", "--all")["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["caps/budget"]
    assert "left out" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_fingerprints_are_those_of_githubs_upload_action():
    # The values are from the tests of github/codeql-action.
    assert line_hashes("", {1}) == {1: "c129715d7a2bc9a3:1"}
    assert line_hashes(" a\nb\n  \t\tc\n d", {1, 4}) == {1: "271789c17abda88f:1", 4: "a23a3dc5e078b07b:1"}
    repeated = line_hashes("Lorem ipsum dolor sit amet.\n" * 10, {6, 7})
    assert repeated == {6: "a7f2ff13bc495cf2:6", 7: "a7f2ff1481e87703:1"}


def test_a_fingerprint_survives_moved_lines():
    assert line_hashes("😀 a\nb\n", {1})[1] == line_hashes("new\n\n😀 a\nb\n", {3})[3]
