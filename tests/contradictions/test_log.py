import errno
import os
from unittest import mock

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.contradictions import log_format
from lorelint.contradictions.contradiction import Contradiction, DocQuote
from lorelint.contradictions.logs import logged_contradictions
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.project import Project
from lorelint.text import one_line
from tests.contradictions.support import (
    LIVING,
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
    entry,
    judge,
    replying,
    say,
)

THEIRS = (
    "# Theirs\n\n## 2026-02-10 — queue+jobs\n\n- [[2026-01-05-queue]] ↔ [[2026-02-09-outage]]: Three or five."
)


def logged(repo):
    return logged_contradictions(Project.on_disk(WorkTree(Repo(str(repo.path)))))


def dismiss(repo, name, *args):
    return say(repo, "contradictions", "--dismiss", name, "--reason", "Raised *after* the outage", *args)


def test_an_entry_has_both_places_both_quotes_the_explanation_and_the_id(repo):
    repo.commit(RECORDS)
    [name] = Pass(repo).ids
    assert repo.read(LOG) == log_format.TITLE + (
        "\n## 2026-03-01 — Queue\n\n"
        "- [[2026-01-05-queue]] ↔ [[2026-02-09-outage]]: They differ.\n"
        f"  - `{OLD}:8`: `{RETRIES_3}`\n"
        f"  - `{NEW}:3`: `{RETRIES_5}`\n"
        f"  - id: `{name}`\n"
    )


@pytest.mark.parametrize(
    ("docs", "log"),
    [
        (LIVING, LIVING_LOG),
        (LIVING | {".lorelint.yaml": "contradictions:\n  living_log: docs/clashes.md\n"}, "docs/clashes.md"),
        ({"CLAUDE.md": PNPM, OLD: NPM}, LOG),
        ({"CLAUDE.md": PNPM, "thoughts/shared/plans/a.md": NPM}, "thoughts/shared/plans/CONTRADICTIONS.md"),
    ],
)
def test_which_log(repo, docs, log):
    repo.commit(docs)
    assert Pass(repo).json["appended"] == {log: 1}


def test_an_imported_log_is_not_itself_compared(repo):
    repo.commit(LIVING | {"AGENTS.md": f"@{LIVING_LOG}\n", "CLAUDE.md": f"{PNPM}\n\n@{LIVING_LOG}\n"})
    Pass(repo)
    repo.commit()
    assert Pass(repo).prompts == []


def test_existing_bytes_never_change(repo):
    theirs = "\ufeff" + THEIRS.replace("\n", "\r\n")
    repo.commit(RECORDS | {LOG: theirs})
    Pass(repo)
    text = repo.read(LOG)
    assert text.startswith(theirs + "\r\n\r\n## 2026-03-01") and text.count("\n") == text.count("\r\n")


def test_the_same_contradiction_in_other_words_is_not_appended_twice(repo):
    repo.commit(RECORDS)
    first = Pass(repo)
    before = repo.read(LOG)
    reworded = replying(entry(NEW, "job 5 times", OLD, "worker retries a failed job 3", "Not the same."))
    assert (Pass(repo, "--model=other", answer=reworded).ids, repo.read(LOG)) == (first.ids, before)


@pytest.mark.parametrize(
    ("edits", "listed"),
    [
        ({"[[": r"\[[", "]]": r"]\]"}, 1),
        ({"[[": r"\[\[", "]]": r"\]\]"}, 1),
        ({"- [[": "- ~~[[", "differ.": "differ.~~"}, 0),
        ({"- [[": "- [x] [["}, 0),
    ],
)
def test_nor_is_one_that_a_formatter_or_a_person_has_touched(repo, edits, listed):
    repo.commit(RECORDS)
    Pass(repo)
    for old, new in edits.items():
        repo.write({LOG: repo.read(LOG).replace(old, new)})
    assert (Pass(repo).json["appended"], len(logged(repo))) == ({}, listed)


def test_nor_is_one_that_research_curate_logged(repo):
    repo.commit(RECORDS | {LOG: THEIRS})
    run = Pass(repo, answer=replying(entry(OLD, RETRIES_3, NEW, RETRIES_5, "Three or five.")))
    assert (len(run.ids), repo.read(LOG)) == (1, THEIRS)


def test_what_another_run_logs_meanwhile_is_kept_and_not_repeated(repo):
    repo.commit(RECORDS)
    Pass(repo)
    theirs = repo.read(LOG)
    repo.write({LOG: None})
    locked = Project.locked

    def lose_the_race(project):
        repo.write({LOG: theirs})
        return locked(project)

    with mock.patch.object(Project, "locked", lose_the_race):
        assert Pass(repo).json["appended"] == {}
    assert repo.read(LOG) == theirs


def test_a_full_disk_loses_neither_the_log_nor_the_results(repo):
    repo.commit(RECORDS | {LOG: THEIRS})
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))):
        run = Pass(repo)
    assert (run.code, len(run.ids), repo.git("status", "--short")) == (3, 1, "")
    assert Pass(repo).json["appended"] == {LOG: 1}


def test_an_unreadable_log_is_left_alone(repo):
    repo.commit(RECORDS | {LOG: b"caf\xe9\n"})
    run = Pass(repo)
    assert (run.code, len(run.ids), repo.git("status", "--short")) == (3, 1, "")


@pytest.mark.parametrize(
    "target", ["2026-01-05-queue.md", "../../../CLAUDE.md", "../../../run.sh", "../../../../out.md"]
)
def test_a_log_that_links_to_something_else_is_not_written(repo, target):
    repo.symlink(LOG, target)
    repo.commit(RECORDS | {"CLAUDE.md": "", "run.sh": ""})
    run = Pass(repo, answer=judge)
    assert (run.code, len(run.ids), repo.git("status", "--short")) == (3, 1, "")
    assert not (repo.path.parent / "out.md").exists()


def test_a_dismissal_is_appended_once_and_honoured(repo):
    repo.commit(RECORDS)
    [name] = Pass(repo).ids
    before = repo.read(LOG)
    assert dismiss(repo, name.upper()) == (0, f"{name} is now dismissed in {LOG}.\n", "")
    assert dismiss(repo, name).out == f"{name} is already dismissed in {LOG}.\n"
    added = f"\n## 2026-03-01 — dismissed\n\n- Dismissed `{name}`: Raised \\*after\\* the outage\n"
    assert repo.read(LOG) == before + added
    run = Pass(repo, "--strict", "--model=other")
    assert (run.code, run.ids, run.json["dismissed"], logged(repo)) == (0, [], 1, [])


def test_a_mistyped_id_or_no_reason_is_refused(repo):
    repo.commit(RECORDS)
    [name] = Pass(repo).ids
    repo.commit()
    outcomes = [
        dismiss(repo, name[1] + name[0] + name[2:]),
        dismiss(repo, "nonsense"),
        dismiss(repo, name, "--dry-run"),
        say(repo, "contradictions", "--dismiss", name),
        say(repo, "contradictions", "--reason=why"),
    ]
    assert ({each.code for each in outcomes}, repo.git("status", "--short")) == ({2}, "")


text = st.lists(
    st.sampled_from([*"ab `*_[]<>\\:#-&|", "- Dismissed `0123456789ab`", "<b>", "]] ↔ [["]), min_size=1
)
text = text.map("".join).map(one_line).filter(bool)


@settings(derandomize=True, database=None, deadline=None)
@given(text, text, text, text)
def test_any_text_comes_back_as_written_and_renders_as_text(path, quote, explanation, slug):
    found = Contradiction(
        "abcdef012345", DocQuote(path, 3, quote), DocQuote("b.md", 4, quote), explanation, "topic"
    )
    written = log_format.heading("2026-03-01", "topic") + log_format.entry_text(found, [slug, slug], "")
    assert log_format.parse_log(written, "") == ([(found, "2026-03-01")], set(), {found.id})
    assert not any(tag in pyromark.html(written) for tag in ("<b>", "<a ", "<em>", "<strong>"))


def test_the_reader_follows_quotes_and_marks_those_that_have_gone(repo):
    repo.commit(RECORDS | LIVING)
    Pass(repo)
    moved = f"{RESEARCH}/done/2026-02-09-outage.md"
    repo.commit({NEW: None, moved: "\n" + RECORDS[NEW], "CLAUDE.md": "Anything goes.\n"})
    assert [(each.log, each.date, each.contradiction.b, each.is_resolved) for each in logged(repo)] == [
        (LOG, "2026-03-01", (moved, 4, RETRIES_5), False),
        (LIVING_LOG, "2026-03-01", (".claude/rules/tools.md", 3, NPM), True),
    ]


def test_research_curates_entries_are_read_and_can_be_dismissed(repo):
    repo.commit(RECORDS | {LOG: THEIRS})
    [(found, _, _, is_resolved)] = logged(repo)
    assert (found[1:5], is_resolved) == (
        ((OLD, None, ""), (NEW, None, ""), "Three or five.", "queue+jobs"),
        False,
    )
    assert (dismiss(repo, found.id).code, logged(repo)) == (0, [])
