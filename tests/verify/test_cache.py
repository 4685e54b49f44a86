import contextlib
from datetime import date

import pytest

from lorelint.knowledge.folders import open_collections
from lorelint.verify.run import open_findings
from tests.verify.support import CODE, DOC, FILES, Verified, filler, finding, reporting, script, search


def test_a_second_run_is_free_and_still_reports(repo):
    repo.commit(FILES)
    first, second = Verified(repo), Verified(repo)
    assert (second.prompts, second.findings, second.share) == ([], first.findings, (1, 1))
    assert Verified(repo, "--dry-run").findings == first.findings


def test_moved_lines_and_unrelated_code_are_not_paid_for(repo):
    repo.commit(FILES)
    Verified(repo)
    repo.commit({"CLAUDE.md": "\n" + DOC, "src/jobs.py": "# New.\n" + CODE, "lib/new.py": "x = 1\n"})
    run = Verified(repo)
    assert (run.prompts, run.places, run.findings[0]["evidence"][0]["line"]) == ([], ["CLAUDE.md:6"], 4)


def test_a_changed_answer_is_asked_again_though_the_doc_is_the_same(repo):
    repo.commit(FILES | {"src/jobs.py": CODE.replace("7", "3")})
    assert Verified(repo).findings == []
    repo.commit({"src/jobs.py": CODE})
    assert Verified(repo).places == ["CLAUDE.md:5"]


def test_a_search_that_found_nothing_is_repeated_too(repo):
    repo.commit(FILES)
    answer = script({"lookups": [search("park_job")]})
    Verified(repo, answer=answer)
    repo.commit({"lib/new.py": "park_job()\n"})
    assert len(Verified(repo, answer=answer).prompts) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"src/jobs.py": "RETRY_LIMIT = 8\n"},
        {"Makefile": "check:\n"},
        {"src/new/a.py": ""},
        {"docs/a.txt": None},
    ],
)
def test_what_the_model_was_told_at_the_start_counts_as_a_look_up(repo, change):
    doc = "`RETRY_LIMIT` is seven. Run `make test`. `src/` has no folders. See `docs/a.txt`.\n"
    repo.commit(FILES | {"CLAUDE.md": doc, "Makefile": "test:\n", "docs/a.txt": ""})
    Verified(repo, answer=script())
    repo.commit(change)
    assert len(Verified(repo, answer=script()).prompts) == 1


def test_a_finding_goes_when_its_evidence_does(repo):
    repo.commit(FILES)
    Verified(repo, answer=reporting(finding()))
    repo.commit({"src/jobs.py": CODE.replace("7", "3")})
    run = Verified(repo, "--dry-run")
    assert (run.findings, run.share) == ([], (0, 1))


def test_only_the_edited_section_is_asked_again(repo):
    repo.commit(FILES | {"CLAUDE.md": DOC + "\n## Other\n\nAll is well.\n"})
    Verified(repo)
    repo.write({"CLAUDE.md": DOC + "\n## Other\n\nAll is very well.\n"})
    run = Verified(repo)
    assert "very well" in run.sent and "retried" not in run.sent and run.places == ["CLAUDE.md:5"]


def test_a_section_that_cannot_be_settled_does_not_hold_the_others_up(repo):
    repo.commit(FILES | {"CLAUDE.md": filler(3)})
    answer = lambda prompt: {"findings": [finding()] if "note0" in prompt else []}  # noqa: E731
    shares = [Verified(repo, "--max-tokens=3000", answer=answer).share[0] for _ in range(3)]
    assert shares == [0, 1, 2]


def test_each_model_has_its_own_verdicts_and_a_chosen_folder_serves_another_clone(repo, tmp_path):
    repo.commit(FILES)
    flags = ("--cache-dir", tmp_path / "cache")
    assert [len(Verified(repo, *flags, f"--model={name}").prompts) for name in "aba"] == [2, 2, 0]
    assert Verified(repo.clone(tmp_path / "clone"), *flags, "--model=b").prompts == []


@pytest.mark.parametrize("damage", ["", "[]", '{"section": 7}'])
def test_a_damaged_verdict_is_asked_again(repo, damage):
    repo.commit(FILES)
    Verified(repo)
    [stored] = (repo.path / ".git/lorelint/verify").rglob("*.json")
    stored.write_text(damage)
    assert len(Verified(repo).prompts) == 2


def test_a_cache_that_cannot_be_written_loses_no_result(repo):
    repo.commit(FILES)
    run = Verified(repo, "--cache-dir=CLAUDE.md")
    assert (run.code, run.places) == (0, ["CLAUDE.md:5"]) and "not cached" in run.json["notes"][0]


def test_open_findings_need_no_model(repo):
    def places():
        with contextlib.chdir(repo.path):
            return [(each.path, each.line) for each in open_findings(open_collections([])[0], date.today())]

    repo.commit(FILES)
    assert places() == []
    Verified(repo, "--model=a")
    Verified(repo, "--model=b")
    assert places() == [("CLAUDE.md", 5)]
    repo.write({"src/jobs.py": CODE.replace("7", "3")})
    assert places() == []


def test_code_that_keeps_changing_does_not_keep_new_sections_waiting(repo):
    repo.commit(FILES | {"CLAUDE.md": filler(8)})
    sent = ""
    for limit in range(8):
        repo.commit({"src/jobs.py": f"RETRY_LIMIT = {limit}\n"})
        sent += Verified(repo, "--max-tokens=35000").sent
    assert "note7" in sent


def test_a_failed_round_does_not_send_a_section_to_the_back(repo):
    repo.commit(FILES | {"CLAUDE.md": DOC + filler(8)})
    Verified(repo, "--max-tokens=12000", answer=script({"lookups": [search("x")]}, "Sorry."))
    assert Verified(repo, "--max-tokens=12000").places == ["CLAUDE.md:5"]


def test_a_servers_error_in_json_is_no_verdict(repo):
    repo.commit(FILES)
    run = Verified(repo, answer=script({"error": {"message": "Overloaded"}}))
    assert (run.code, run.share) == (3, (0, 1)) and "Overloaded" in run.json["calls"]["failures"][0]
    assert Verified(repo).places == ["CLAUDE.md:5"]
