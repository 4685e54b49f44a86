"""When a line counts as written."""

import pytest

from tests.refs.helpers import DOC, files, found, gone, messages, move

LINE = "Start every new job from the template in `src/run.py` and keep it small.\n"
LEARNINGS = "memory/agents/dev/learnings.md"


@pytest.fixture
def stale(repo):
    repo.commit({**files("src/run.py"), DOC: f"# Guide\n\n{LINE}"})
    repo.commit(gone("src/run.py"))
    return repo


@pytest.mark.parametrize(
    ("edit", "place"),
    [
        (
            {DOC: "Start every new job\nfrom the template in\n`src/run.py` and\nkeep it small.\n"},
            "CLAUDE.md:3",
        ),
        ({DOC: f"# Other\n\n> 1. **Note.** {LINE[:-1]} Then test.\n"}, "CLAUDE.md:3"),
        ({DOC: ("\ufeff" + LINE).replace("\n", "\r\n")}, "CLAUDE.md:1"),
        ({DOC: LINE.replace("keep", "`src/new.py` keep")}, "CLAUDE.md:1"),
        ({DOC: None, "AGENTS.md": f"# Guide\n\n{LINE}"}, "AGENTS.md:3"),
        (
            {DOC: "# Guide\n", ".claude/rules/jobs.md": f"# Jobs\n\nBe brief.\n\n- {LINE}"},
            ".claude/rules/jobs.md:5",
        ),
    ],
)
def test_a_reflowed_or_moved_line_keeps_its_date(stale, edit, place):
    stale.stage(edit)
    assert found(stale) == [f"error path {place}"]
    assert found(stale, "--staged") == []
    stale.commit()
    assert found(stale) == [f"error path {place}"]


def test_a_line_is_followed_through_several_files(stale):
    stale.commit({DOC: None, "README.md": f"Hello.\n\n{LINE}"})
    move(stale, "README.md", "docs/guide.md")
    stale.commit()
    stale.commit({"docs/guide.md": "Hello.\n", "AGENTS.md": LINE})
    assert found(stale) == ["error path AGENTS.md:1"]


def test_a_line_rewritten_to_speak_of_the_past_is_silent(stale):
    stale.commit({DOC: "Older branches still carry `src/run.py`.\n"})
    assert found(stale) == []


def test_a_new_mention_does_not_borrow_an_old_ones_date(stale):
    stale.commit({DOC: f"{LINE}\nOlder branches still carry `src/run.py`.\n"})
    assert found(stale) == ["error path CLAUDE.md:1"]


def test_a_reverted_edit_is_followed(stale):
    stale.commit({DOC: f"# Changed\n\n{LINE}"})
    stale.commit({DOC: f"# Guide\n\n{LINE}"})
    assert found(stale) == ["error path CLAUDE.md:3"]


def test_mending_one_path_leaves_the_other_reported(repo):
    repo.commit(
        {**files("src/a.py", "src/b.py", "src/c.py"), DOC: "Edit `src/a.py` and src/b.py together.\n"}
    )
    repo.commit(gone("src/a.py", "src/b.py"))
    repo.commit({DOC: "Edit `src/a.py` and src/c.py together.\n"})
    assert found(repo) == ["error path CLAUDE.md:1"]


def test_a_line_written_on_a_branch_while_main_removed_the_file(repo):
    middle = "".join(f"- Point {number}\n" for number in range(9))
    repo.commit({**files("src/run.py"), DOC: middle})
    repo.git("switch", "-qc", "side")
    repo.commit({DOC: f"{middle}\n{LINE}"}, date="2026-01-05")
    repo.git("switch", "-q", "main")
    removal = repo.commit({**gone("src/run.py"), DOC: f"# Title\n{middle}"}, date="2026-01-03")
    repo.git("merge", "-q", "side", "-m", "Merge")
    assert found(repo) == ["error path CLAUDE.md:12"]
    assert removal[:7] in messages(repo)[0]


def test_ignored_learnings_are_dated_by_their_provenance(repo):
    repo.commit({**files("src/a.py"), ".gitignore": "memory/\n"}, date="2026-01-01")
    repo.commit(gone("src/a.py"), date="2026-02-01")
    entries = "- Edit `src/a.py`\n  first (added: 2026-01-15)\n"
    entries += "- Mind `src/a.py` (added: 2026-03-01)\n- See `src/a.py`\n"
    repo.write({LEARNINGS: entries})
    assert found(repo) == [
        f"error path {LEARNINGS}:1",
        f"warning path {LEARNINGS}:3",
        f"warning path {LEARNINGS}:4",
    ]
    assert "nothing says when" in repo.check("refs", "--all")["notes"][0]


def test_a_shallow_clone_checks_links_and_says_what_it_could_not_prove(stale, tmp_path):
    stale.commit({DOC: f"{LINE}\n[Setup](setup.md)\n\n@docs/style.md\n"})
    clone = stale.clone(tmp_path / "clone", "--depth=1")
    assert found(clone) == ["error link CLAUDE.md:3", "error import CLAUDE.md:5"]
    (note,) = clone.check("refs", "--all")["notes"]
    assert "git fetch --unshallow" in note


def test_users_git_settings_change_nothing(stale):
    settings = {"log.showRoot": "false", "log.follow": "true", "diff.renames": "copies", "color.ui": "always"}
    for key, value in {
        **settings,
        "log.decorate": "full",
        "log.diffMerges": "off",
        "format.pretty": "oneline",
    }.items():
        stale.git("config", key, value)
    assert found(stale) == ["error path CLAUDE.md:3"]


def test_a_repo_with_no_commit(repo):
    repo.stage({DOC: "See `src/a.py`, `parse_line`, `make all` and [b](b.md).\n"})
    assert found(repo) == found(repo, "--staged") == ["error link CLAUDE.md:1"]


def test_a_history_over_the_limit_still_proves_what_its_latest_commits_did(repo, monkeypatch):
    monkeypatch.setattr("lorelint.refs.history.history.MAX_COMMITS", 2)
    repo.commit({**files("src/old.py", "src/run.py"), DOC: f"See `src/old.py`.\n\n{LINE}"})
    for change in (gone("src/old.py"), {}, gone("src/run.py")):
        repo.commit(change)
    report = repo.check("refs", "--all")
    assert [each["line"] for each in report["diagnostics"]] == [3]
    assert [note[:15] for note in report["notes"]] == ["Only the latest"]
