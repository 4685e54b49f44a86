"""What other commands take from the check."""

from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.project import Project
from lorelint.refs.recheck import find_stale
from tests.refs.helpers import DOC, code, files, gone, move

NOTE = "thoughts/shared/research/2026-01-02-jobs.md"
TEXT = "# Jobs\n\n`src/a.py:3`, `src/b.py`\n\n`src/never.py:1`\n\n"
TEXT += "`src/c.py:2`, `src/c.py:2`, `src/c.py:9`\n\n```\n# src/a.py:5\n```\n"


def age(repo):
    move(repo, "src/b.py", "src/d.py")
    edited = "new\n" + code("src/c.py").replace("line 9", "other")
    return repo.commit({**gone("src/a.py"), "src/c.py": edited}, "Rework jobs", "2026-02-01")


def evidence(repo):
    (doc,) = repo.lorelint("index", "--dry-run", "--format", "json").json["collections"][0]["docs"]
    return doc["evidence"]


def test_the_index_says_what_is_broken_and_since_when(repo):
    repo.commit({**files("src/a.py", "src/b.py", "src/c.py"), NOTE: TEXT})
    since = {"commit": age(repo), "date": "2026-02-01", "subject": "Rework jobs"}
    assert evidence(repo) == {
        "broken": [
            {"reference": "src/a.py:3", "line": 3, "since": since, "new_place": None},
            {"reference": "src/b.py", "line": 3, "since": since, "new_place": "src/d.py"},
            {"reference": "src/never.py:1", "line": 5, "since": None, "new_place": None},
            {"reference": "src/a.py:5", "line": 10, "since": since, "new_place": None},
        ],
        "moved_citations": 1,
        "changed_citations": 1,
    }


def test_an_ignored_source_doc_is_dated_by_its_own_date(repo):
    repo.commit({**files("src/a.py", "src/b.py", "src/c.py"), ".gitignore": "thoughts/\n"}, date="2026-01-01")
    removal = age(repo)
    repo.write({NOTE: TEXT})
    assert evidence(repo)["broken"][0]["since"]["commit"] == removal


def test_only_what_is_gone_for_good_is_dead(repo):
    repo.commit(
        {
            **files("src/a.py", "src/b.py", "src/c.py"),
            DOC: "`src/a.py` `src/b.py` `src/c.py:9` [x](none.md)\n",
        }
    )
    age(repo)
    stale, notes = find_stale(Project.on_disk(WorkTree(Repo(str(repo.path)))), [DOC])
    assert [(each.reference.target, each.is_dead) for each in stale] == [
        ("src/a.py", True),
        ("src/b.py", False),
        ("src/c.py", False),
        ("none.md", False),
    ]
    assert notes == []
