import errno
import io
import os
import re
import shlex
import signal
import subprocess
import sys
from unittest import mock

import pytest

from tests.curate.scene import (
    FRESH,
    STALE,
    apply,
    archive,
    bullets,
    column,
    curate,
    distinct,
    learnings,
    prune,
)

TASK = "Retry webhooks in src/api/hooks.py"
FENCED = f"- Zebras gallop {STALE}\n  - even uphill\n  ```sh\n  - run\n\n  ```"
BEFORE = f"""\
# Learnings: api

Read me first.

## Gotchas
- `src/api/hooks.py` verifies signatures {STALE}
{FENCED}
- Webhooks arrive twice {STALE}

## Preferences
- (none yet)
"""
SORTED = f"""\
# Learnings: api

Read me first.

## Core
- Webhooks arrive twice {STALE}

## Task-Relevant
- `src/api/hooks.py` verifies signatures {STALE}
"""
ARCHIVED = f"""\
# Archived Learnings: api

## Archived 2026-06-01

{FENCED}
  (archived: 2026-06-01, reason: relevance low, freshness stale — no upcoming work in this area)
"""
COMMAND = [
    "curate",
    "api",
    "--prune",
    "--apply",
    "--yes",
    "--tasks",
    "tasks.txt",
    "--reference-date",
    "2026-06-01",
]


@pytest.fixture
def team(repo):
    repo.write({learnings(): BEFORE, "src/api/hooks.py": "", "tasks.txt": TASK})
    return repo


def state(repo):
    return tuple(
        repo.read(path) if (repo.path / path).exists() else None for path in (learnings(), archive())
    )


def answering(repo, answer):
    """Runs with a terminal, on which `answer()` is typed."""
    terminal = mock.Mock(isatty=lambda: True, readline=answer)
    with mock.patch("lorelint.cli.options.sys", mock.Mock(stdin=terminal, stderr=io.StringIO())):
        return curate(repo, "--prune", "--apply", tasks=TASK)


def test_sorts_and_archives(team):
    outcome = team.lorelint(*COMMAND)
    assert (outcome.code, state(team)) == (0, (SORTED, ARCHIVED))
    assert f"--- a/{learnings()}\n" in outcome.out


def test_by_default_what_is_merely_unrelated_stays(team):
    assert (apply(team, tasks=TASK)["written"], state(team)) == ([], (BEFORE, None))


def test_by_default_the_rest_stays_where_it_stands(team):
    team.write({"CLAUDE.md": "- Webhooks arrive twice\n"})
    apply(team, tasks=TASK)
    assert team.read(learnings()) == BEFORE.replace(f"- Webhooks arrive twice {STALE}\n", "")
    assert team.read(archive()).endswith("reason: relevance passive — covered by rule: CLAUDE.md:1)\n")


@pytest.mark.parametrize(
    "kept",
    [
        f"- Never hold two locks {STALE}",
        f"- Locking twice is a deadlock {STALE}",
        f"- No bundles since the upgrade {STALE}",
        f"- See [easing](easing.md) {STALE}",
        f"- Spawn a camera, not a bundle {STALE}",
        f"- Owls hoot {FRESH}",
        f"- `hooks.py` is generated {STALE}",
    ],
)
def test_one_line_too_many_costs_the_least_useful_entry(team, kept):
    stray_word = f"- Retry the crossword {STALE}"
    team.write({learnings(): f"{kept}\n{stray_word}\n", ".lorelint.yaml": "caps: {learnings_lines: 1}\n"})
    assert column(apply(team, tasks=TASK), "cause") == [None, "over the cap"]
    assert team.read(learnings()) == f"{kept}\n"


@pytest.mark.parametrize("tasks", ["Paint the shed", None])
def test_prune_refuses_when_no_entry_matches_the_work(team, tasks):
    outcome = curate(team, "--prune", "--apply", "--yes", tasks=tasks)
    assert (outcome.code, state(team)) == (1, (BEFORE, None))
    assert "no entry of api shares any wording" in outcome.err


def test_keep_headings(team):
    prune(team, "--keep-headings", tasks=TASK)
    assert state(team) == (BEFORE.replace(FENCED + "\n", ""), ARCHIVED)


def test_what_the_author_sorted_or_introduced_stays_put(repo):
    text = "# L\n\nBefore a release:\n- Tag it\n\n"
    text += "## Core — basics\n\n### Zoo\n- Zebras gallop\n\n\n## Task-Relevant\n- Owls hoot"
    repo.write({learnings(): text})
    assert (prune(repo, tasks="Tag the zebras and owls")["written"], repo.read(learnings())) == ([], text)


def test_a_paragraph_stays_below_its_title_and_the_title_goes_with_it(repo):
    kept = f"## Signing\n\nWebhooks are signed {STALE}\n"
    repo.write({learnings(): f"# L\n\n## Gait\n\nZebras gallop {STALE}\n\n{kept}"})
    prune(repo, tasks=TASK)
    assert repo.read(learnings()) == f"# L\n\n{kept}\n## Core\n\n## Task-Relevant\n"
    assert prune(repo, tasks=TASK)["written"] == []


def test_line_endings_and_byte_order_mark_stay(team):
    old = "# Archive: api\r\n- Old"
    team.write({learnings(): "\ufeff" + BEFORE.replace("\n", "\r\n"), archive(): old})
    prune(team, tasks=TASK)
    added = ARCHIVED.removeprefix("# Archived Learnings: api").replace("\n", "\r\n")
    assert state(team) == ("\ufeff" + SORTED.replace("\n", "\r\n"), old + added)


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--apply",), 2), (("--yes",), 2)])
def test_nothing_is_written_without_consent(team, flags, code):
    assert (curate(team, "--prune", *flags, tasks=TASK).code, state(team)) == (code, (BEFORE, None))


@pytest.mark.parametrize(
    ("answer", "after"), [("y\n", (SORTED, ARCHIVED)), ("\n", (BEFORE, None)), ("", (BEFORE, None))]
)
def test_the_question(team, answer, after):
    assert (answering(team, lambda: answer).code, state(team)) == (0, after)


def test_an_entry_added_while_it_asks_is_not_lost(team):
    def add_then_agree():
        team.write({learnings(): BEFORE + "- New\n"})
        return "y"

    outcome = answering(team, add_then_agree)
    assert (outcome.code, state(team)) == (3, (BEFORE + "- New\n", None))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("api", "# L\n" + bullets(*distinct(70, ""))),
        ("web team", "## Core\n" + bullets(*distinct(31, FRESH))),
        ("api", "## Core\n" + "\n".join(bullets(each) for each in distinct(50))),
        ("api", bullets(*(f"{each} " * 20 for each in distinct(20, "")))),
    ],
    ids=["file", "section", "blank lines", "bytes"],
)
def test_the_command_in_the_refusal_mends_it(repo, name, text):
    repo.commit({"a.py": ""})
    repo.stage({learnings(name): text})
    refusal = repo.lorelint("check", "caps", "--staged", "--strict")
    assert refusal.code == 1
    command = shlex.split(re.search(r"`lorelint (curate .*?)`", refusal.out)[1])
    assert repo.lorelint(*command, "--yes").code == 0
    repo.stage()
    assert repo.lorelint("check", "--staged", "--strict") == (0, "", "")


def test_the_lowest_ranked_is_archived_as_over_the_cap_and_does_not_bounce(repo):
    entries = [
        f"Zebras gallop {FRESH}",
        f"Webhooks arrive twice {STALE}",
        f"`hooks.py` verifies signatures {STALE}",
    ]
    repo.write({learnings(): "## Core\n" + bullets(*entries), "src/api/hooks.py": ""})
    repo.write({".lorelint.yaml": "caps: {learnings_lines: 4}\n"})
    assert column(prune(repo, tasks=TASK), "line", "over_cap") == [(4, False), (3, True), (2, True)]
    assert repo.read(archive()).count("reason: over the cap") == 2
    repo.write({".lorelint.yaml": None})
    assert column(prune(repo, tasks=f"{TASK}\nFeed zebras"), "action") == ["KEEP"]
    assert column(prune(repo, tasks=f"{TASK}\nFeed zebras", today="2026-06-15"), "action") == ["ADD", "KEEP"]


def test_a_cap_that_is_turned_off_is_not_enforced(repo):
    repo.write({learnings(): bullets(*distinct(70)), ".lorelint.yaml": "severity: {caps: off}\n"})
    assert set(column(apply(repo), "action")) == {"KEEP"}


@pytest.mark.parametrize(
    ("files", "code", "message"),
    [
        ({learnings(): BEFORE + "\n" + "Prose.\n" * 60}, 1, "without any entry"),
        ({learnings(): BEFORE + "\n```\nnever closed\n"}, 3, "never closed"),
        ({archive(): "é".encode("latin-1")}, 3, "archive.md is not UTF-8"),
    ],
)
def test_refusals_write_nothing(team, files, code, message):
    team.write(files)
    before = {path: path.read_bytes() for path in team.path.glob("memory/**/*.md")}
    outcome = team.lorelint(*COMMAND)
    assert (outcome.code, message in outcome.err) == (code, True)
    assert {path: path.read_bytes() for path in team.path.glob("memory/**/*.md")} == before


@pytest.mark.parametrize("target", ["learnings.md", "../../../../outside.md"])
def test_an_archive_that_is_a_link_to_the_wrong_place(team, target):
    team.symlink(archive(), target)
    team.stage()
    assert team.lorelint(*COMMAND).code in (2, 3)
    assert (team.read(learnings()), (team.path.parent / "outside.md").exists()) == (BEFORE, False)


@pytest.mark.parametrize(("good_writes", "after"), [(0, (BEFORE, None)), (1, (BEFORE, ARCHIVED))])
def test_a_full_disk(team, good_writes, after):
    with mock.patch("os.fsync", side_effect=[None] * good_writes + [OSError(errno.ENOSPC, "No space left")]):
        assert (team.lorelint(*COMMAND).code, state(team)) == (3, after)


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_real_kill_between_the_writes(team):
    script = (
        "import os; from lorelint import files; from lorelint.cli.main import main;"
        "files.write_text = lambda *_: os.kill(os.getpid(), 9); main()"
    )
    assert team.run(sys.executable, "-c", script, *COMMAND).code == -signal.SIGKILL
    assert state(team) == (BEFORE, ARCHIVED)
    assert (team.lorelint(*COMMAND).code, state(team)) == (0, (SORTED, ARCHIVED))


def test_runs_at_once(team):
    command = [sys.executable, "-m", "lorelint", *COMMAND]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    runs = [subprocess.Popen(command, cwd=team.path, **quiet) for _ in range(3)]
    assert ([run.wait() for run in runs], state(team)) == ([0, 0, 0], (SORTED, ARCHIVED))
