import pytest

from tests.refs.helpers import DOC, code, files, found, messages

NAMES = ("mail", "billing", "feeds")
PATHS = [f"src/jobs/{name}.py" for name in NAMES]
NEW = "src/jobs/export.py"


def listing(above, item, names=NAMES):
    return {DOC: f"{above}\n" + "".join(item.format(name) + "\n" for name in names)}


FULL = listing("Code:", "- `src/jobs/{}.py` does a job")


@pytest.mark.parametrize(
    "doc",
    [
        FULL,
        listing("In `src/jobs/`:", "- {}.py: a job"),
        listing("## Jobs", "1. **{}** does a job"),
        listing("Code:", "- [A job](src/jobs/{}.py)"),
        listing("| Job | Does |\n|---|---|", "| `{}` | Work |"),
        {DOC: "- `src/jobs/`: nightly work — `mail` (and post), `billing.py` and `feeds`.\n"},
        {DOC: "`src/jobs/` — one for each job: mail, billing, feeds\n"},
    ],
)
def test_the_change_that_adds_a_file_hears_of_it(repo, doc):
    repo.commit({**files(*PATHS), **doc})
    assert found(repo) == []
    repo.stage(files(NEW))
    assert messages(repo, "--staged") == [
        "This list lacks `export.py`. It was complete until `src/jobs/` grew by this change."
    ]
    arrival = repo.commit()
    assert [arrival[:7] in each for each in messages(repo)] == [True]
    repo.stage(files("src/jobs/later.py"))
    assert found(repo, "--staged") == []


@pytest.mark.parametrize(
    "doc",
    [listing("| Job |\n|---|", "| `{}` |"), {"src/jobs/AGENTS.md": listing("Here:", "- `{}.py`")[DOC]}],
)
def test_a_first_run_on_a_branch_sees_it(repo, doc):
    base = repo.commit({**files(*PATHS), **doc})
    repo.commit(files(NEW))
    assert len(found(repo, "--base", base)) == 1


def test_lists_that_share_a_folder_out_are_silent(repo):
    others = ("backup", "prune", "report")
    doc = FULL[DOC] + listing("\nNightly:", "- `src/jobs/{}.py`", others)[DOC]
    repo.commit({**files(*PATHS, *(f"src/jobs/{name}.py" for name in others)), DOC: doc})
    repo.commit(files(NEW))
    assert found(repo) == []


def test_a_sub_agent_need_not_name_all_its_peers(repo):
    peers = {f".claude/agents/{name}.md": name for name in NAMES}
    repo.commit({**peers, ".claude/agents/lead.md": listing("## Other agents", "- **{}**: asks")[DOC]})
    repo.commit({".claude/agents/export.md": "Export.\n"})
    assert found(repo) == []


def test_a_new_picture_need_not_be_listed(repo):
    repo.commit({**files(*(f"art/{name}.png" for name in NAMES)), **listing("Icons:", "- `art/{}.png`")})
    repo.commit(files("art/wand.png"))
    assert found(repo) == []


def test_a_list_of_skills(repo):
    skills = {f".claude/skills/{name}/SKILL.md": "Work.\n" for name in NAMES}
    repo.commit({**skills, **listing("## Skills", "- `/{}` works")})
    repo.stage({".claude/skills/export/SKILL.md": "Work.\n"})
    assert found(repo, "--staged") == ["warning list CLAUDE.md:2"]


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (FULL, files("src/jobs/test_mail.py", "src/jobs/__init__.py", "src/jobs/a.json", "src/jobs/b/c.py")),
        (FULL, files(NEW) | listing("Code:", "- `src/jobs/{}.py`", (*NAMES, "export"))),
        (FULL, files(NEW) | {DOC: FULL[DOC] + "\nThere is also `export.py`.\n"}),
        (FULL | files("src/jobs/unlisted.py"), files(NEW)),
        (listing("Key files:", "- `src/jobs/{}.py`"), files(NEW)),
        (listing("## Further reading\n", "- `src/jobs/{}.py`"), files(NEW)),
        (listing("## Queues", "- `{}`"), files(NEW)),
        ({DOC: ""}, files(NEW) | FULL),
    ],
)
def test_silent(repo, before, change):
    repo.commit({**files(*PATHS), **before})
    repo.stage(change)
    assert found(repo, "--staged") == found(repo) == []


def tree(root, *names, indent=""):
    return {DOC: f"```\n{root}\n" + "".join(f"{indent}├── {name}\n" for name in names) + "```\n"}


MODULES = [f"{name}.py" for name in NAMES]
PACKAGES = files(*(f"app-{name}/pom.xml" for name in NAMES), "docs/guide.txt")
OF_PACKAGES = listing("## Modules\n\n| Module |\n|---|", "| `app-{}` |")


@pytest.mark.parametrize(
    ("before", "new", "name"),
    [
        (tree("src/jobs/", *MODULES), NEW, "export.py"),
        (tree("app/\n└── src/jobs/", *MODULES, indent="    "), NEW, "export.py"),
        (listing("Work is in `src/jobs/`.\n\n## Who does what\n", "- `{}.py`"), NEW, "export.py"),
        (listing("In `src/jobs/`:", "- `{}.py`", (*NAMES, "cli")) | files("src/cli.py"), NEW, "export.py"),
        (PACKAGES | OF_PACKAGES, "app-db/pom.xml", "app-db"),
        (PACKAGES | tree("app/", *(f"app-{name}/" for name in NAMES)), "app-db/pom.xml", "app-db"),
    ],
)
def test_other_shapes_of_list(repo, before, new, name):
    repo.commit({**files(*PATHS), **before})
    assert found(repo) == []
    repo.stage(files(new))
    assert [each.split(". It")[0] for each in messages(repo, "--staged")] == [f"This list lacks `{name}`"]
    repo.commit()
    assert len(found(repo)) == 1


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (tree("src/jobs/", *MODULES, "..."), files(NEW)),
        (tree("src/jobs/", *MODULES, "[many more jobs]"), files(NEW)),
        ({DOC: "For example:\n" + tree("src/jobs/", *MODULES)[DOC]}, files(NEW)),
        (tree("src/jobs/", *MODULES, "run.sh") | files("src/jobs/run.sh"), files("src/jobs/stop.sh")),
        (tree("app/", *MODULES) | files(*MODULES), files("export.py")),
        (tree("app/", "src/", "web/", "docs/") | files("web/a.ts", "docs/a.txt"), files("tools/a.sh")),
        (PACKAGES | OF_PACKAGES, files("scripts/run.sh")),
        (FULL, files(*(f"src/jobs/job_{number}.py" for number in range(7)))),
    ],
)
def test_a_selection_or_a_tour_is_silent(repo, before, change):
    repo.commit({**files(*PATHS), **before})
    repo.stage(change)
    assert found(repo, "--staged") == found(repo) == []


def test_a_renamed_member_is_reported_once(repo):
    repo.commit({**files(*PATHS, NEW), **listing("Code:", "- `src/jobs/{}.py`", (*NAMES, "export"))})
    repo.git("mv", NEW, "src/jobs/dump.py")
    assert found(repo, "--staged") == found(repo) == ["error path CLAUDE.md:5"]


@pytest.mark.parametrize(
    "doc",
    [listing("\nIn `src/jobs/`:", "- `{}.py`", (*NAMES, "export")), tree("src/jobs/", *MODULES, "export.py")],
)
def test_a_member_that_never_existed(repo, doc):
    repo.commit(files(*PATHS))
    repo.stage(doc)
    assert found(repo, "--staged") == found(repo) == ["warning list CLAUDE.md:6"]
    assert messages(repo) == [
        "`export.py` is listed among the files of `src/jobs/`, and is nowhere in the repo."
    ]
    repo.commit(files(NEW))
    assert found(repo) == []


@pytest.mark.parametrize(
    "rows",
    [
        "- `export.py` (planned)",
        "- `export.py` was removed",
        "- `export.json`",
        "- `my_job.py`",
        "- `local.py`",
        "- `export.py`\n- `backup.py`",
    ],
)
def test_a_member_that_need_not_exist(repo, rows):
    doc = listing("In `src/jobs/`:", "- `{}.py`")[DOC] + f"{rows}\n"
    repo.commit({**files(*PATHS), ".gitignore": "local.py\n", DOC: doc})
    assert found(repo) == []


def test_a_new_package_at_the_root_is_noticed_with_an_empty_cache(repo):
    repo.commit({**files(*(f"{name}/main.go" for name in NAMES)), **listing("## Modules\n", "- `{}/`")})
    repo.stage(files("ledger/main.go"))
    assert found(repo, "--staged") == ["warning list CLAUDE.md:3"]


OWN_FOLDER = "".join(f"- `{name}.md` does a job\n" for name in ("CLAUDE", "POLICY", "NOTES")) + code("guide")


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("HERMES.md", OWN_FOLDER.replace("CLAUDE", "HERMES"), 0),
        ("GEMINI.md", "Be brief.\n", 0),
        ("LIMITS.md", code("limits"), 1),
    ],
)
def test_the_docs_twin_for_another_agent_is_no_newcomer(repo, name, text, count):
    repo.commit({**files("kit/POLICY.md", "kit/NOTES.md"), "kit/CLAUDE.md": OWN_FOLDER})
    repo.stage({f"kit/{name}": text})
    assert len(found(repo, "--staged")) == len(found(repo)) == count
    repo.commit()
    assert len(found(repo)) == count


@pytest.mark.parametrize(
    "doc",
    [
        {DOC: "`src/jobs/`: mail, billing, feeds, etc.\n"},
        {DOC: "`src/jobs/` has jobs such as these: mail, billing, feeds\n"},
        {DOC: "`src/jobs/`: mail, billing, feeds and some that run by day\n"},
        listing("Learn more:", "- [A job](src/jobs/{}.py)"),
    ],
)
def test_a_sentence_or_a_list_that_names_only_some(repo, doc):
    repo.commit({**files(*PATHS), **doc})
    repo.stage(files(NEW))
    assert found(repo, "--staged") == []


def test_a_tree_of_one_package_is_not_held_against_another(repo):
    names = ("lib.rs", "jobs.rs", "mail.rs")
    tree = "```\ncrates/web/\n└── src/\n" + "".join(f"    ├── {name}\n" for name in names) + "```\n"
    repo.commit({**files("crates/web/src/lib.rs", *(f"crates/core/src/{name}" for name in names)), DOC: tree})
    repo.stage(files("crates/core/src/feeds.rs"))
    assert found(repo, "--staged") == []
