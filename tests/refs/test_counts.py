import pytest

from tests.refs.helpers import DOC, files, found, gone, messages

JOBS = files("src/jobs/mail.py", "src/jobs/feeds.py", "src/jobs/billing.py", "src/jobs/__init__.py")
NEW = files("src/jobs/export.py", "src/jobs/prune.py")


def tree(comment):
    return f"```\napp/\n└── src/\n    └── jobs/   # {comment}\n```\n"


@pytest.mark.parametrize(
    ("doc", "claim"),
    [
        (tree("3 nightly jobs"), "5, not 3 nightly jobs"),
        (tree("Run at night (4 files)"), "6, not 4 files"),
        ("See `src/jobs/` (3 modules).\n", "5, not 3 modules"),
        ("| `jobs/` | 3 jobs |\n|---|---|\n", "5, not 3 jobs"),
    ],
)
def test_the_change_that_makes_a_count_wrong_hears_of_it(repo, doc, claim):
    repo.commit({**JOBS, DOC: doc})
    assert found(repo) == []
    repo.stage(NEW)
    assert messages(repo, "--staged") == [
        f"`src/jobs/` has {claim}. The number was right until files were added or removed by this change."
    ]
    cause = repo.commit()
    repo.stage(files("src/jobs/later.py"))
    assert found(repo, "--staged") == []
    repo.commit()
    assert [cause[:7] in each for each in messages(repo)] == [True]


def test_a_folder_that_shrinks(repo):
    repo.commit({**JOBS, **NEW, DOC: tree("5 jobs")})
    repo.stage(gone(*NEW))
    assert found(repo, "--staged") == found(repo) == ["warning count CLAUDE.md:4"]


@pytest.mark.parametrize(
    ("doc", "change"),
    [
        (tree("3+ jobs"), NEW),
        (tree("~3 jobs"), NEW),
        (tree("3 queues"), NEW),
        (tree("9 jobs"), NEW),
        ("For example:\n" + tree("3 jobs"), NEW),
        (tree("3 jobs"), NEW | {DOC: tree("5 jobs")}),
        (tree("3 jobs"), files("src/jobs/README.md", "src/jobs/test_mail.py")),
        (tree("3 jobs"), files("src/jobs/export.py") | gone("src/jobs/mail.py")),
    ],
)
def test_silent(repo, doc, change):
    repo.commit({**JOBS, DOC: doc})
    repo.stage(change)
    assert found(repo, "--staged") == found(repo) == []


def test_a_file_beside_the_counted_folders_is_not_one_of_them(repo):
    jobs = files(*(f"src/jobs/{name}/run.py" for name in ("mail", "feeds", "billing")))
    repo.commit({**jobs, DOC: tree("3 jobs")})
    repo.commit(files("src/jobs/SUMMARY.txt", "src/jobs/mail/more.py"))
    assert found(repo) == []
    repo.stage(files("src/jobs/export/run.py"))
    assert messages(repo, "--staged")[0].startswith("`src/jobs/` has 4, not 3 jobs.")


def test_skills_are_counted_by_their_main_files(repo):
    skills = files(*(f"skills/{group}/{name}/SKILL.md" for group in "ab" for name in "xy"))
    repo.commit({**skills, DOC: "See `skills/` (4 skills).\n"})
    repo.stage(files("skills/a/z/SKILL.md", "skills/a/z/forms.md"))
    assert messages(repo, "--staged")[0].startswith("`skills/` has 5, not 4 skills.")


def test_a_file_added_to_a_folder_further_down_counts(repo):
    repo.commit(
        {
            **JOBS,
            **files(*(f"src/jobs/old/{name}.py" for name in "wxyz")),
            DOC: "See `src/jobs/` (8 files).\n",
        }
    )
    repo.stage(files("src/jobs/old/a.py", "src/jobs/old/b.py"))
    assert found(repo, "--staged") == ["warning count CLAUDE.md:1"]
