"""Whatever the files, the caps and the work: nothing is lost, the caps hold, and a second run is idle."""

import shutil
from unittest import mock

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lorelint.knowledge.project import Project
from tests.curate.scene import TEAM, apply, archive, curate, learnings, prune
from tests.curate.shapes import files

SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
SCENES = st.fixed_dictionaries(
    {
        "own": files(),
        "old": files(first=100, most=6),
        "other": files(first=200, most=8),
        "caps": st.tuples(
            st.integers(12, 60), st.integers(4, 30), st.integers(4, 30), st.integers(600, 4000)
        ),
        "tasks": st.sampled_from(
            ["", "Fix src/api/pay.py", "Retry webhooks\nSplit src/db/schema.sql", "Paint it"]
        ),
        "flags": st.sampled_from([(), ("--prune",), ("--prune", "--keep-headings")]),
        "newline": st.sampled_from(["\n", "\r\n"]),
    }
)


def set_up(repo, scene):
    shutil.rmtree(repo.path / "memory", ignore_errors=True)
    caps = "caps: {{learnings_lines: {}, core_lines: {}, task_relevant_lines: {}, learnings_bytes: {}}}\n"
    memory = {learnings(): scene["own"], archive(): scene["old"], learnings("db"): scene["other"]}
    repo.write({path: file.text.replace("\n", scene["newline"]) for path, file in memory.items()})
    repo.write({".lorelint.yaml": caps.format(*scene["caps"]), ".claude/team.yaml": TEAM})
    repo.write({"src/api/pay.py": "", "src/db/schema.sql": ""})
    return both(repo)


def both(repo):
    return repo.read(learnings()), repo.read(archive())


def assert_nothing_lost(repo, scene, before):
    kept, archived = (text.replace("\r\n", "\n") for text in both(repo))
    assert [entry for entry in scene["own"].entries if entry not in kept and entry not in archived] == []
    assert [prose for prose in scene["own"].prose if prose not in kept] == []
    if "Stripe pays late" in before[0]:
        assert "Stripe pays late" in kept + archived
    assert both(repo)[1].startswith(before[1])


@SEEDED
@given(scene=SCENES)
def test_apply(repo, scene):
    before = set_up(repo, scene)
    outcome = curate(repo, "--apply", "--yes", *scene["flags"], tasks=scene["tasks"])
    if outcome.code:
        assert (outcome.code, both(repo)) == (1, before), outcome.err
        assert "without any entry" in outcome.err or "nothing to go by" in outcome.err
        return
    assert_nothing_lost(repo, scene, before)
    assert [each for each in repo.problems("caps", "--all") if each[1] == learnings()] == []
    after = both(repo)
    if not scene["flags"]:
        earlier = iter(before[0].split())
        assert all(word in earlier for word in after[0].split()), "by default, text is only taken out"
    again = curate(repo, "--apply", "--yes", *scene["flags"], tasks=scene["tasks"])
    assert (again.code == 0 or "nothing to go by" in again.err, both(repo)) == (True, after)


@settings(SEEDED, max_examples=15)
@given(scene=SCENES)
def test_a_kill_between_the_two_writes(repo, scene):
    set_up(repo, scene)
    args = ("--apply", "--yes", *scene["flags"])
    curate(repo, *args, tasks=scene["tasks"])
    uninterrupted = both(repo)

    before = set_up(repo, scene)
    with mock.patch.object(Project, "write", side_effect=KeyboardInterrupt):
        curate(repo, *args, tasks=scene["tasks"])
    assert both(repo) == (before[0], uninterrupted[1])
    assert_nothing_lost(repo, scene, before)

    curate(repo, *args, tasks=scene["tasks"])
    assert both(repo) == uninterrupted


@settings(SEEDED, max_examples=15)
@given(scene=SCENES)
def test_seeding(repo, scene):
    set_up(repo, scene)
    repo.write({learnings(): None, archive(): None, archive("db"): scene["own"].text})
    prune(repo, tasks=scene["tasks"])
    assert [each for each in repo.problems("caps", "--all") if each[1] == learnings()] == []
    assert apply(repo, tasks=scene["tasks"])["written"] == []
