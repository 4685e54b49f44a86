from lorelint.llm.model import ModelError
from tests.contradictions.support import LIVING, LIVING_LOG, LOG, RESEARCH, RETRIES_3, RETRIES_5, cluster, say
from tests.sandbox import Sandbox

DOCS = cluster("queue", RETRIES_3, RETRIES_5, "See `src/app.py:1`.") | {"src/app.py": "x = 1\n"}
INDEX_LINE = f"{RESEARCH}: current=3 needs-review=0 likely-stale=0 → {RESEARCH}/INDEX.md\n"


def second_line(appended, log=LOG):
    return f"{RESEARCH}: contradictions clusters=1 appended={appended} → {log}\n"


def refuse(prompt):
    raise ModelError("no answer")


def test_it_prints_research_curates_two_lines_and_leaves_source_docs_alone(repo):
    repo.commit(DOCS | LIVING)
    assert say(repo, "research", RESEARCH)[:2] == (0, INDEX_LINE + second_line(1))
    assert say(repo, "research", RESEARCH, "--strict")[:2] == (1, INDEX_LINE + second_line(0))
    assert repo.git("status", "--short") == f"?? {LOG}\n?? {RESEARCH}/INDEX.md"


def test_with_no_folder_it_covers_living_docs_too(repo):
    repo.commit(DOCS | LIVING)
    living = f".claude: contradictions clusters=0 appended=1 → {LIVING_LOG}\n"
    assert say(repo, "research").out == INDEX_LINE + second_line(1) + living


def test_skipping_contradictions_needs_no_model(repo):
    repo.commit(DOCS)
    assert say(repo, "research", "--skip-contradictions", answer=refuse) == (0, INDEX_LINE, "")


def test_a_dry_run_touches_nothing(repo):
    repo.commit(DOCS)
    outcome = say(repo, "research", "--dry-run", answer=refuse)
    assert (outcome.code, outcome.out.count("\n"), repo.git("status", "--short")) == (0, 1, "")
    assert "would make 2 calls" in outcome.err


def test_a_failed_call_keeps_the_index_and_exits_3(repo):
    repo.commit(DOCS)
    outcome = say(repo, "research", answer=refuse)
    assert outcome[:2] == (3, INDEX_LINE + second_line(0)) and "0 of 2 checked" in outcome.err


def test_git_dir_and_another_destination(repo, tmp_path):
    repo.commit(DOCS)
    elsewhere = Sandbox(tmp_path)
    args = ("research", repo.path / RESEARCH, "--git-dir", repo.path, "--contradictions-dest", "out/log.md")
    assert say(elsewhere, *args).out == INDEX_LINE + second_line(1, "out/log.md")
    assert say(elsewhere, *args).out == INDEX_LINE + second_line(0, "out/log.md")
    assert RETRIES_5 in elsewhere.read("out/log.md") and not (repo.path / LOG).exists()
