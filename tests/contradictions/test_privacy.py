import pytest

from tests.contradictions.support import (
    LIVING_LOG,
    LOG,
    NEW,
    NPM,
    OLD,
    PNPM,
    RECORDS,
    RESEARCH,
    RETRIES_3,
    RETRIES_5,
    Pass,
    say,
)
from tests.sandbox import Sandbox


@pytest.fixture(params=["", "*outage.md\n"], ids=["untracked", "ignored"])
def with_private_doc(repo, request):
    repo.commit({OLD: RECORDS[OLD], ".gitignore": request.param})
    repo.write(RECORDS)
    return repo


def test_a_private_doc_is_not_sent(with_private_doc):
    run = Pass(with_private_doc)
    assert run.prompts == [] and "--include-ignored" in run.json["notes"][0]


def test_leaving_everything_out_is_not_called_no_contradictions(with_private_doc):
    out = say(with_private_doc, "contradictions").out
    assert out == "There was nothing to compare.\nUsed 0 tokens in and 0 out.\n"


@pytest.mark.parametrize("consent", ["--include-ignored", RESEARCH])
def test_with_consent_it_is_sent_but_stays_out_of_a_log_among_tracked_docs(with_private_doc, consent):
    run = Pass(with_private_doc, consent)
    assert (run.code, len(run.ids), run.json["appended"]) == (0, 1, {})
    assert run.json["notes"] == [f"1 contradiction kept out of {LOG}, for quoting a private file."]
    assert not (with_private_doc.path / LOG).exists()
    assert Pass(with_private_doc).ids == []


def test_an_ignored_log_takes_private_quotes_unless_it_is_tracked_too(with_private_doc):
    repo = with_private_doc
    repo.write({".git/info/exclude": "*.local.md\n", "held.local.md": ""})
    repo.git("add", "--force", "held.local.md")
    assert Pass(repo, RESEARCH, "--contradictions-dest=held.local.md").json["appended"] == {}
    assert Pass(repo, RESEARCH, "--contradictions-dest=mine.local.md").json["appended"] == {
        "mine.local.md": 1
    }


def test_an_ignored_link_to_a_tracked_log_is_a_tracked_log(repo):
    repo.commit({"CLAUDE.md": PNPM, "notes.md": "", ".gitignore": ".claude/\n*.local.md\n"})
    repo.write({"CLAUDE.local.md": NPM})
    repo.symlink(LIVING_LOG, "../notes.md")
    assert len(Pass(repo, "--include-ignored").ids) == 1 and repo.read("notes.md") == ""


def test_naming_a_folder_gives_no_consent_for_private_docs_elsewhere(repo):
    repo.commit(RECORDS | {".gitignore": "memory/\n"})
    repo.write({"memory/agents/qa/learnings.md": "- The worker retries a secret job.\n"})
    assert "secret" not in Pass(repo, RESEARCH).sent
    assert "secret" in Pass(repo, RESEARCH, "--include-ignored").sent


@pytest.mark.parametrize("args", [[], [RESEARCH]])
def test_a_tracked_link_or_import_does_not_publish_a_private_file(repo, args):
    repo.symlink(f"{RESEARCH}/link.md", "../../../private.md")
    repo.commit(RECORDS | {"CLAUDE.md": "@private.md\n"})
    repo.write({"private.md": "The worker retries a secret job.\n"})
    sent = Pass(repo, *args).sent
    assert RETRIES_3 in sent and "secret" not in sent


@pytest.mark.parametrize("ignore", ["", "thoughts/\n"])
def test_a_folder_that_git_does_not_hold_keeps_its_own_log(repo, ignore):
    repo.commit({".gitignore": ignore})
    repo.write(RECORDS)
    assert Pass(repo, RESEARCH).json["appended"] == {LOG: 1}


def test_an_ignored_doc_stays_out_of_the_log_of_a_folder_about_to_be_added(repo):
    repo.commit({".gitignore": "*outage.md\n"})
    repo.write(RECORDS)
    assert Pass(repo, RESEARCH).json["appended"] == {}


def test_a_linked_repos_log_takes_its_own_docs_but_not_this_ones_private_files(repo, tmp_path):
    other = Sandbox.init(tmp_path / "other")
    other.commit(RECORDS | {f"{RESEARCH}/tools.md": PNPM})
    repo.commit({".gitignore": "thoughts\n*.local.md\n"})
    repo.symlink("thoughts", other.path / "thoughts")
    repo.write({"CLAUDE.local.md": NPM})
    assert Pass(repo).prompts == []
    assert len(Pass(repo, "--include-ignored").ids) == 2
    assert RETRIES_5 in other.read(LOG) and NPM not in other.read(LOG)


def test_a_folder_outside_any_repo(tmp_path):
    plain = Sandbox(tmp_path)
    plain.write(RECORDS)
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert Pass(plain, RESEARCH, env=env).json["appended"] == {LOG: 1}
    assert Pass(plain, RESEARCH, env=env).prompts == [] and (tmp_path / "cache/lorelint").is_dir()


def test_a_log_outside_the_repo_holds_no_path_of_this_machine(repo, tmp_path):
    outside = Sandbox(tmp_path / "outside")
    outside.write(RECORDS)
    assert say(repo, "contradictions", outside.path / RESEARCH).code == 0
    assert "`./2026-01-05-queue.md:8`" in outside.read(LOG) and str(tmp_path) not in outside.read(LOG)


def test_a_change_is_compared_with_private_docs_only_by_consent(repo):
    base = repo.commit({".gitignore": "*queue.md\n"})
    repo.commit(RECORDS)
    assert Pass(repo, "--base", base).prompts == []
    assert Pass(repo, "--base", base, "--include-ignored").places == [(f"{NEW}:3", f"{OLD}:8")]


def test_a_tracked_link_out_of_the_repo_is_named_and_never_read(repo, tmp_path):
    (tmp_path / "secret.md").write_text(NPM)
    repo.symlink("AGENTS.md", "../secret.md")
    repo.commit({"CLAUDE.md": PNPM})
    run = Pass(repo, "--include-ignored")
    assert run.prompts == [] and run.json["notes"][0].startswith("AGENTS.md was not read")


def test_a_link_does_not_make_a_doc_of_a_secret(repo):
    repo.symlink("AGENTS.md", ".env")
    repo.commit({".env": "API_KEY=hunter2\n", "CLAUDE.md": f"{NPM}\n\n{PNPM}\n"})
    (prompt,) = Pass(repo).prompts
    assert NPM in prompt and "hunter2" not in prompt
