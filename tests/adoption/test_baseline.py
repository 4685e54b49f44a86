import errno
import json
import subprocess
import sys

import pytest

from lorelint.diagnostic import Diagnostic
from tests.sandbox import numbered_lines

BASELINE = ".lorelint-baseline.json"
RULE = ".claude/rules/style.md"
DOC = "thoughts/shared/research/2026-01-05-cache.md"
INDEX = "thoughts/shared/research/INDEX.md"
LEARNINGS = "memory/agents/backend/learnings.md"
HIDDEN = f"1 known problem is in {BASELINE}. `--no-baseline` shows all."
PRUNE = "`lorelint baseline --prune` updates that."
ENTRY_FOR = f"The baseline entry for caps/always-loaded in {RULE} (always_loaded_lines)"
OVER_CAP = ("caps/always-loaded", RULE, None)


def entry(path=RULE, rule="caps/always-loaded", subject="always_loaded_lines", size=250):
    return {"path": path, "rule": rule, "subject": subject, "size": size}


def entries(repo):
    return json.loads(repo.read(BASELINE))["problems"]


def write_baseline(repo, *problems):
    repo.write({BASELINE: json.dumps({"version": 1, "problems": problems})})


def notes(repo, *args):
    return [note for note in repo.check(*args, "--all")["notes"] if "baseline" in note]


@pytest.fixture
def indebted(repo):
    repo.commit({RULE: numbered_lines(250)})
    assert repo.lorelint("baseline") == (0, f"{BASELINE} has 1 entry (1 added, 0 removed). Commit it.\n", "")
    repo.commit()
    return repo


@pytest.fixture
def todos(monkeypatch):
    """A check that reports lines, by their text."""

    def check(run):
        for document in run.project.documents(list(run.project.living_docs)):
            for number, line in enumerate(document.lines, 1):
                if "TODO" in line:
                    yield Diagnostic("caps/bytes", document.path, number, "Do it.", subject=line)

    monkeypatch.setattr("lorelint.caps.check.check", check)


def test_recorded_problems_pass_and_are_counted(indebted):
    assert entries(indebted) == [entry()]
    assert indebted.lorelint("check", "--all", "--strict") == (0, f"note: {HIDDEN}\n", "")


def test_no_baseline_shows_them_and_repeats_itself(indebted):
    assert indebted.problems("--all", "--no-baseline") == [OVER_CAP]
    assert indebted.lorelint("check", "--no-baseline").out.endswith("lorelint check --no-baseline --all\n")


def test_a_new_problem_fails(indebted):
    indebted.write({"CLAUDE.md": numbered_lines(201)})
    assert indebted.problems("--all") == [("caps/always-loaded", "CLAUDE.md", None)]


def test_a_file_may_not_grow(indebted):
    indebted.write({RULE: numbered_lines(251)})
    (found,) = indebted.check("--all")["diagnostics"]
    assert found["hint"].startswith("It has grown from 250 in the baseline to 251.\n")


def test_a_file_may_shrink_and_pruning_holds_it_there(indebted):
    indebted.write({RULE: numbered_lines(220)})
    shrunk = f"{ENTRY_FOR} has shrunk from 250 to 220."
    assert (indebted.problems("--all"), notes(indebted)) == ([], [HIDDEN, shrunk, PRUNE])
    indebted.lorelint("baseline", "--prune")
    assert notes(indebted) == [HIDDEN]
    indebted.write({RULE: numbered_lines(221)})
    assert indebted.problems("--all") == [OVER_CAP]


@pytest.mark.parametrize("text", ["Short.\n", None])
def test_says_when_an_entry_is_no_longer_needed(indebted, text):
    indebted.write({RULE: text})
    gone = f"{ENTRY_FOR} is no longer needed."
    assert indebted.lorelint("check", "--all", "--strict") == (0, f"note: {gone}\nnote: {PRUNE}\n", "")
    assert "0 entries (0 added, 1 removed)" in indebted.lorelint("baseline", "--prune").out
    assert (entries(indebted), notes(indebted)) == ([], [])


def test_names_only_a_few_spent_entries(repo):
    write_baseline(repo, *(entry(f"{number}.md") for number in range(8)))
    assert notes(repo)[5:] == ["`lorelint baseline --prune` updates those, and 3 more like them."]


def test_pruning_accepts_nothing_new(indebted):
    indebted.write({RULE: numbered_lines(260), "CLAUDE.md": numbered_lines(201)})
    assert indebted.lorelint("baseline", "--prune").out == f"{BASELINE} has 1 entry, as before.\n"
    assert entries(indebted) == [entry()]


def test_pruning_needs_a_baseline(repo):
    assert repo.lorelint("baseline", "--prune").code == 2


def test_a_clean_repo_gets_no_file(repo):
    repo.commit({"CLAUDE.md": "# App\n"})
    assert repo.lorelint("baseline") == (0, "There is nothing to record.\n", "")
    assert repo.git("status", "--porcelain") == ""


def test_a_second_run_from_a_sub_folder_changes_nothing(indebted):
    assert indebted.lorelint("baseline", cwd=".claude").out.endswith("as before.\n")
    assert indebted.git("status", "--porcelain") == ""


def test_survives_moved_lines_but_not_one_more_of_the_same(repo, todos):
    repo.commit({"CLAUDE.md": "TODO a\n\nTODO b\n"})
    repo.lorelint("baseline")
    repo.write({"CLAUDE.md": "# App\n\nTODO b\n\nText.\n\nTODO a\n"})
    assert repo.problems("caps", "--all") == []
    repo.write({"CLAUDE.md": "TODO a\nTODO b\nTODO b\nTODO c\n"})
    assert [line for _, _, line in repo.problems("caps", "--all")] == [2, 3, 4]


@pytest.mark.parametrize("is_committed", [False, True])
def test_follows_a_renamed_file(indebted, is_committed):
    moved = ".claude/rules/code style é.md"
    indebted.git("mv", RULE, moved)
    if is_committed:
        indebted.commit()
    assert indebted.problems("--all") == []
    assert notes(indebted)[1].endswith("is listed under the file's old name.")
    indebted.lorelint("baseline", "--prune")
    assert (entries(indebted), notes(indebted)) == ([entry(moved)], [HIDDEN])


def test_a_copy_is_a_new_problem(indebted):
    indebted.commit({".claude/rules/copy.md": numbered_lines(250)})
    assert indebted.problems("caps", "--all") == [("caps/always-loaded", ".claude/rules/copy.md", None)]


@pytest.mark.parametrize("scope", [("--staged",), ("--base", "main")])
def test_a_change_cannot_record_its_own_problem(indebted, scope):
    indebted.git("switch", "--quiet", "--create", "work")
    indebted.write({RULE: numbered_lines(300)})
    indebted.lorelint("baseline")
    indebted.stage() if scope == ("--staged",) else indebted.commit()
    assert indebted.problems(*scope) == [OVER_CAP]


def test_never_silences_a_rewritten_doc(repo):
    repo.stage({DOC: "# Cache\n\nOne minute.\n"})
    repo.lorelint("index")
    repo.commit()
    repo.write({DOC: "# Cache\n\nOne hour.\n"})
    outcome = repo.lorelint("baseline")
    assert outcome.code == 1
    assert "error immutable/edited" in outcome.out
    assert "1 problem above cannot go in a baseline." in outcome.out
    assert not (repo.path / BASELINE).exists()
    write_baseline(repo, entry(DOC, "immutable/edited", "", 99))
    assert repo.problems("immutable", "--all") == [("immutable/edited", DOC, 3)]


def test_never_silences_a_file_that_was_not_checked(indebted):
    indebted.write({RULE: b"caf\xe9\n"})
    assert indebted.lorelint("baseline").code == 1
    assert entries(indebted) == [entry()]
    write_baseline(indebted, entry(rule="caps/unreadable", subject=""))
    assert indebted.problems("--all") == [("caps/unreadable", RULE, None)]


def test_a_missing_index_is_to_be_written_and_not_accepted(repo):
    repo.commit({DOC: "# Cache\n"})
    outcome = repo.lorelint("baseline")
    assert (outcome.code, "--write-index" in outcome.out) == (1, True)
    write_baseline(repo, entry(INDEX, "index/outdated", "", 99))
    assert repo.problems("--all") == [("index/outdated", INDEX, None)]


def test_does_not_quote_ignored_files_and_keeps_their_entries_in_other_clones(repo, todos, tmp_path):
    repo.commit({".gitignore": "memory/\n", LEARNINGS: "- TODO hunter2\n"})
    repo.lorelint("baseline")
    assert "hunter2" not in repo.read(BASELINE)
    assert repo.problems("--all") == []
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    assert notes(clone) == []
    assert clone.lorelint("baseline").out.endswith("1 entry, as before.\n")


def test_entries_of_checks_that_did_not_run_are_not_called_spent(indebted):
    assert notes(indebted, "index") == []
    write_baseline(indebted, entry(), entry(rule="future/rule"))
    indebted.lorelint("baseline", "--prune")
    assert (notes(indebted), len(entries(indebted))) == ([HIDDEN], 2)


def test_a_shallow_clone_drops_nothing(indebted, tmp_path):
    indebted.commit({RULE: "Short.\n"})
    clone = indebted.clone(tmp_path / "clone", "--depth=1")
    assert notes(clone) == []
    assert "shallow" in clone.lorelint("baseline", "--prune").err
    assert entries(clone) == [entry()]


def test_a_crashed_check_records_nothing(indebted, monkeypatch):
    monkeypatch.setattr("lorelint.caps.check.check", lambda run: 1 / 0)
    assert indebted.lorelint("baseline").code == 3
    assert entries(indebted) == [entry()]


def test_reads_a_file_saved_on_windows(indebted):
    indebted.write({BASELINE: "\ufeff" + indebted.read(BASELINE).replace("\n", "\r\n").rstrip()})
    assert indebted.problems("--all") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "line 1"),
        ('{\n<<<<<<< HEAD\n"version": 1}', "conflict markers"),
        ('{"version": 2, "problems": []}', '"version": 1'),
        ('{"version": 1, "problems": [{"path": "a"}]}', "problem 1 needs"),
        pytest.param("[" * 100_000, "cannot be read", id="deep"),
        (b"\xff\xfe{", "not UTF-8"),
    ],
)
def test_a_broken_file_is_named_and_can_be_written_afresh(indebted, content, cause):
    indebted.write({BASELINE: content})
    for command in (("check", "--all"), ("baseline", "--prune")):
        outcome = indebted.lorelint(*command)
        assert (outcome.code, cause in outcome.err, BASELINE in outcome.err) == (2, True, True), outcome
    assert indebted.lorelint("baseline").code == 0
    assert entries(indebted) == [entry()]


def test_a_full_disk_keeps_the_old_baseline(indebted, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    indebted.commit({RULE: numbered_lines(220)})
    monkeypatch.setattr("os.fsync", no_space)
    assert indebted.lorelint("baseline").code == 3
    assert indebted.git("status", "--porcelain") == ""


def test_two_runs_at_once_leave_one_whole_file(repo):
    repo.commit({RULE: numbered_lines(250)})
    command = [sys.executable, "-m", "lorelint", "baseline"]
    runs = [subprocess.Popen(command, cwd=repo.path, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in runs] == [0, 0]
    assert entries(repo) == [entry()]


def test_the_baseline_is_not_code_in_which_a_removed_name_lives_on(repo):
    repo.commit({"app.py": "def load_rates():\n    pass\n", "CLAUDE.md": "Call `load_rates()` first.\n"})
    repo.commit({"app.py": "x = 1\n"})
    repo.lorelint("baseline")
    repo.commit()
    assert notes(repo) == [HIDDEN]


def test_a_known_problem_is_still_fixed(repo):
    repo.commit({"src/a.py": "x = 1\n", "CLAUDE.md": "See `src/a.py`.\n"})
    repo.git("mv", "src/a.py", "src/b.py")
    repo.commit()
    repo.lorelint("baseline")
    assert repo.problems("--all") == []
    assert repo.problems("--all", "--fix") == [("refs/path", "CLAUDE.md", 1)]
    assert repo.read("CLAUDE.md") == "See `src/b.py`.\n"
