import pytest

from tests.refs.helpers import DOC, files, found, gone, messages, move

PATHS = ("src/api/routes.py", "src/api/auth.py", "src/jobs/run.py", "docs/guide.txt")
DRAWN = """\
app/
├── src/
│   ├── api/   # HTTP
│   │   ├── auth.py
│   │   └── routes.py
│   └── jobs/
└── docs/"""


def fenced(tree, above="Layout:"):
    return {DOC: f"{above}\n\n```\n{tree}\n```\n"}


@pytest.mark.parametrize(
    ("tree", "line"),
    [
        (DRAWN, 5),
        (DRAWN.replace("app/", "."), 5),
        (DRAWN.replace("│", "|").replace("├──", "|--").replace("└──", "`--"), 5),
        ("src/\n├── api\n│\u00a0\u00a0 └── routes.py\n└── jobs", 3),
        ("├── api/\n│   └── routes.py\n└── jobs/", 2),
        ("src/\n  api/\n    routes.py    # Routes\n  jobs/", 3),
        ("src/api/routes.py  - Routes\nsrc/jobs/  - Jobs\ndocs/  - Docs", 1),
        ("docs/\n└── guide.txt\n\nsrc/api/\n├── auth.py\n└── routes.py", 6),
    ],
)
def test_forms(repo, tree, line):
    repo.commit({**files(*PATHS), **fenced(tree)})
    assert found(repo) == []
    repo.stage(gone("src/api/routes.py"))
    assert found(repo, "--staged") == [f"error tree CLAUDE.md:{line + 3}"]
    assert messages(repo, "--staged") == ["`src/api/routes.py` was removed by this change."]
    repo.commit()
    assert found(repo) == [f"error tree CLAUDE.md:{line + 3}"]


def test_a_tree_that_was_drawn_after_the_removal_is_a_warning(repo):
    repo.commit({**files(*PATHS), DOC: ""})
    repo.commit(gone("src/jobs/run.py"))
    repo.stage(fenced(DRAWN))
    assert found(repo, "--staged") == found(repo) == ["warning tree CLAUDE.md:9"]


def test_an_entry_at_the_wrong_depth(repo):
    repo.commit({**files(*PATHS[:2], "jobs/run.py", PATHS[3]), **fenced(DRAWN)})
    assert messages(repo) == ["`src/jobs` is not in the repo. The only folder of that name is `jobs`."]


def test_a_nested_doc_draws_its_own_package(repo):
    tree = fenced("src/\n├── a.py\n└── b.py")[DOC]
    repo.commit(
        {**files("web/src/a.py", "web/src/b.py", "cli/src/a.py", "cli/src/b.py"), "web/CLAUDE.md": tree}
    )
    repo.stage(gone("web/src/b.py"))
    assert found(repo, "--staged") == found(repo) == ["error tree web/CLAUDE.md:6"]


@pytest.mark.parametrize(
    "doc",
    [
        fenced(DRAWN, "Example layout:"),
        fenced(DRAWN, "## Recommended layout"),
        fenced(DRAWN, "❌ Do not nest like this"),
        fenced(DRAWN, "**Before:**"),
        fenced(DRAWN.replace("jobs/", "jobs/  # generated")),
        fenced(DRAWN.replace("app/", "my-project/")),
        fenced("src/\n├── jobs/\n├── views/\n├── forms/\n├── mail/\n└── feeds/"),
        fenced(DRAWN) | {".gitignore": "jobs/\n"},
    ],
)
def test_silent(repo, doc):
    repo.commit(files(*PATHS))
    repo.commit(doc)
    repo.stage(gone("src/jobs/run.py"))
    assert found(repo, "--staged") == found(repo) == []


def test_a_skill_may_borrow_a_folders_name_for_an_example(repo):
    paths = ("parts/mail/main.py", "parts/mail/notes.txt")
    tree = fenced("mail/\n  main.py\n  notes.txt")[DOC]
    repo.commit({**files(*paths), ".claude/skills/new/SKILL.md": tree})
    repo.commit(gone(*paths))
    assert found(repo) == []


@pytest.mark.parametrize(("name", "count"), [("app", 0), ("other", 1)])
def test_the_folder_that_a_program_makes_for_its_users_is_theirs(repo, name, count):
    repo.git("remote", "add", "origin", f"https://github.com/team/{name}.git")
    tree = "```\n.app/\n├── plan.md\n└── jobs.yaml\n```\n"
    repo.commit({**files(".app/plan.md", ".app/jobs.yaml"), DOC: tree})
    repo.commit(gone(".app/plan.md"))
    assert len(found(repo)) == count


@pytest.mark.parametrize(("start", "count"), [("plugins", 1), ("lib/plugins", 0)])
def test_a_tree_whose_root_has_moved(repo, start, count):
    tree = "```\nplugins/\n├── mail.ts\n└── feeds.ts\n```\n"
    repo.commit({**files(f"{start}/mail.ts", f"{start}/feeds.ts"), DOC: tree})
    move(repo, start, "src/plugins")
    assert found(repo, "--staged") == ["warning tree CLAUDE.md:2"] * count
    repo.commit()
    assert len(found(repo)) == count
    repo.commit({DOC: tree.replace("plugins/", "src/plugins/")})
    assert found(repo) == []


@pytest.mark.parametrize(("name", "heading"), [("EXAMPLES.md", "Output"), ("forms.md", "示例 6")])
def test_a_tree_in_a_file_or_a_section_of_examples(repo, name, heading):
    drawing = "```\ndocs/\n├── a.md\n├── b.md\n└── c.md\n```\n"
    skill = {
        ".claude/skills/tidy/SKILL.md": "Tidy.\n",
        f".claude/skills/tidy/{name}": f"## {heading}\n\n{drawing}",
    }
    repo.commit({**files("docs/a.md", "docs/b.md", "docs/c.md"), **skill})
    repo.commit(gone("docs/c.md"))
    assert found(repo) == []
