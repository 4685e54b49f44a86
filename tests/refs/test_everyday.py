"""Commits that any team makes, in which git's plain account would give a false alarm or a wrong fix."""

import pytest

from tests.refs.helpers import DOC, code, diagnostics, files, fix, found, gone, move

SCOPES = pytest.mark.parametrize("scope", ["--staged", "--all"])
LICENCE = "/*\n" + "".join(
    f" * Clause {number} of the licence that every file has.\n" for number in range(15)
)


def functions(*names):
    return "".join(
        f"def {name}(order):\n    total = {name}_of(order)\n    return total.{name}\n\n" for name in names
    )


@pytest.mark.parametrize(
    "text",
    [
        "See `src/a.py:{}` and `src/a.py:{}`.\n",
        "- `src/a.py:{}`\n- `src/a.py:{}`\n",
        "- Parsing: `src/a.py:{}`\n- Printing: `src/a.py:{}`\n",
    ],
)
def test_a_citation_that_takes_its_neighbours_number_is_not_its_neighbour(repo, text):
    repo.commit({DOC: text.format(2, 4), **files("src/a.py")})
    repo.stage({"src/a.py": "import os\nimport re\n" + code("src/a.py")})
    fix(repo)
    assert repo.read(DOC) == text.format(4, 6)
    repo.stage()
    assert found(repo, "--staged") == []
    repo.commit()
    assert found(repo) == []


@SCOPES
@pytest.mark.parametrize(
    ("cited", "before", "change"),
    [
        pytest.param("a/py.typed", {"a/py.typed": ""}, {"a/py.typed": None, "b/.gitkeep": ""}, id="empty"),
        pytest.param(
            "src/Cache.java",
            {"src/Cache.java": LICENCE + " */\nclass Cache {\n  int size;\n}\n"},
            {"src/Cache.java": None, "src/Mailer.java": LICENCE + " */\nclass Mailer {\n  Host host;\n}\n"},
            id="only the licence is shared",
        ),
        pytest.param(
            "src/shop.py",
            {"src/shop.py": functions("price", "tax", "discount", "rebate", "ship", "track")},
            {
                "src/shop.py": None,
                "src/prices.py": functions("price", "tax", "discount", "rebate"),
                "src/shipping.py": functions("ship", "track"),
            },
            id="split",
        ),
        pytest.param(
            "a/tool.ini",
            {"a/tool.ini": code("ini"), "b/tool.ini": code("ini"), **files("b/x.py")},
            {
                **gone("a/tool.ini", "b/tool.ini", "b/x.py"),
                "c/tool.ini": code("ini"),
                "c/x.py": code("b/x.py"),
            },
            id="its twin moved",
        ),
        pytest.param(
            "conf/tool.ini",
            {"conf/tool.ini": code("ini")},
            {"conf/tool.ini": None, "a/tool.ini": code("ini"), "b/tool.ini": code("ini")},
            id="copied to each package",
        ),
        pytest.param(
            "src/generated/",
            files("src/generated/api.py", "src/main.py"),
            {"src/generated/api.py": None, "src/api.py": code("src/generated/api.py")},
            id="folder emptied into another",
        ),
    ],
)
def test_what_git_takes_for_a_rename_may_prove_none(repo, scope, cited, before, change):
    text = f"Mind `{cited}`.\n\nRead [this]({cited}).\n"
    repo.commit({DOC: text, **before})
    repo.stage(change)
    assert found(repo, scope) == [f"error path {DOC}:1", f"error link {DOC}:3"]
    assert not any("--fix" in each["hint"] for each in diagnostics(repo, scope))
    fix(repo, scope)
    assert repo.read(DOC) == text


@SCOPES
def test_identical_files_go_with_their_packages(repo, scope):
    text = "`{0}/jest.config.js`, `{1}/jest.config.js`, `{0}/` and `{1}/`.\n"
    twins = {f"packages/{name}/jest.config.js": code("jest") for name in "ab"}
    repo.commit(
        {DOC: text.format("packages/a", "packages/b"), **twins, **files("packages/a/x", "packages/b/y")}
    )
    move(repo, "packages/a", "libs/core")
    move(repo, "packages/b", "apps/web")
    fix(repo, scope)
    assert repo.read(DOC) == text.format("libs/core", "apps/web")


@SCOPES
def test_identical_files_with_no_neighbours_go_by_their_endings(repo, scope):
    text = "`{0}/a/tool.ini` and `{1}/b/tool.ini`.\n"
    repo.commit(
        {DOC: text.format("old", "old"), "old/a/tool.ini": code("ini"), "old/b/tool.ini": code("ini")}
    )
    move(repo, "old/a", "z/a")
    move(repo, "old/b", "y/b")
    fix(repo, scope)
    assert repo.read(DOC) == text.format("z", "y")


@SCOPES
def test_a_rename_with_edits_is_still_one(repo, scope):
    header = LICENCE + " */\n"
    repo.commit({DOC: "Mind `src/a.py`.\n", "src/a.py": header + functions("price", "tax", "ship", "track")})
    change = {"src/b.py": header + functions("price", "tax", "ship", "bill"), **files("src/c.py")}
    repo.stage({"src/a.py": None, **change})
    fix(repo, scope)
    assert repo.read(DOC) == "Mind `src/b.py`.\n"


@SCOPES
def test_a_package_is_renamed_with_its_empty_files(repo, scope):
    repo.commit({DOC: "Mind `src/old/`.\n", "src/old/__init__.py": "", **files("src/old/a.py")})
    move(repo, "src/old", "src/new")
    fix(repo, scope)
    assert repo.read(DOC) == "Mind `src/new/`.\n"


@SCOPES
def test_two_places_that_the_writer_told_apart_are_not_made_one(repo, scope):
    text = "Open work is in `work/active/`.\n\nFinished work is in `work/done/`.\n"
    repo.commit({DOC: text, **files("work/active/a.txt")})
    move(repo, "work/active/a.txt", "work/done/a.txt")
    fix(repo, scope)
    assert repo.read(DOC) == text
    assert found(repo, scope) == [f"warning path {DOC}:1"]


@pytest.mark.parametrize(
    ("line", "path", "severity"),
    [
        ("Add a release note to `changes/next/`.", "changes/next/a.txt", "warning"),
        ("New migrations go in `db/migrations/`.", "db/migrations/1.sql", "warning"),
        ("The run writes its summary to `out/summary.json`.", "out/summary.json", "warning"),
        ("Create `conf/mine.toml` first.", "conf/mine.toml", "warning"),
        ("Add each route to `src/routes.py`.", "src/routes.py", "error"),
        ("To create a user, call `src/users.py`.", "src/users.py", "error"),
        ("The migrations are in `db/migrations/`.", "db/migrations/1.sql", "error"),
    ],
)
def test_a_place_that_is_to_be_written_need_not_exist(repo, line, path, severity):
    repo.commit({DOC: line + "\n", **files(path)})
    repo.stage(gone(path))
    assert found(repo, "--staged") == [f"{severity} path {DOC}:1"]


def test_a_module_keeps_its_name_when_its_folder_becomes_a_file(repo):
    repo.commit({DOC: "Import from `lib/db`.\n\nLook in `lib/db/`.\n", **files("lib/db/index.ts")})
    move(repo, "lib/db/index.ts", "lib/db.ts")
    assert found(repo, "--staged") == [f"error path {DOC}:3"]


@pytest.mark.parametrize("written", ["@/lib/{}.ts", "/app/src/lib/{}.ts"])
def test_a_fix_keeps_an_alias_or_a_mount_point(repo, written):
    repo.commit({DOC: f"Load `{written.format('old')}`.\n", **files("src/lib/old.ts")})
    move(repo, "src/lib/old.ts", "src/lib/new.ts")
    fix(repo)
    assert repo.read(DOC) == f"Load `{written.format('new')}`.\n"


@SCOPES
def test_generated_files_leave_git_with_their_names_and_targets(repo, scope):
    generated = {"Makefile": "check:\n\ttrue\n", "api_pb2.py": "class OrderRequest:\n    pass\n"}
    repo.commit({DOC: "Run `make check`, then send an `OrderRequest`.\n", **generated})
    repo.git("rm", "--quiet", "--cached", *generated)
    repo.stage({".gitignore": "Makefile\n*_pb2.py\n"})
    assert found(repo, scope) == []


@SCOPES
@pytest.mark.parametrize(
    ("command", "manifest", "before", "after"),
    [
        ("make lint", "Makefile", "lint:\n\truff\n", "include tools/lint.make\n"),
        ("make lint", "Makefile", "lint:\n\truff\n", "%:\n\t$(MAKE) -C server $@\n"),
        ("make test-api", "Makefile", "test-api:\n\ttrue\n", "$(addprefix test-,api web):\n\ttrue\n"),
        ("just lint", "justfile", "lint:\n  ruff\n", "import 'shared/recipes'\n"),
        (
            "pnpm biome check",
            "package.json",
            '{"scripts": {"biome": "biome"}}',
            '{"devDependencies": {"@biomejs/biome": "2"}}',
        ),
        ("yarn tsc", "package.json", '{"scripts": {"tsc": "tsc -b"}}', '{"scripts": {}}'),
    ],
)
def test_a_command_that_is_handed_on_still_runs(repo, scope, command, manifest, before, after):
    repo.commit({DOC: f"Run `{command}`.\n", manifest: before})
    repo.stage({manifest: after})
    assert found(repo, scope) == []


@SCOPES
def test_a_package_that_moved_with_its_doc_is_still_watched(repo, scope):
    repo.commit(
        {"web/CLAUDE.md": "Start in `src/boot.ts`.\n\n[Go](src/boot.ts)\n", **files("web/src/boot.ts")}
    )
    move(repo, "web", "apps/web")
    assert found(repo, scope) == []
    repo.commit()
    move(repo, "apps/web/src/boot.ts", "apps/web/src/start.ts")
    assert found(repo, scope) == ["error path apps/web/CLAUDE.md:1", "error link apps/web/CLAUDE.md:3"]
    fix(repo, scope)
    assert repo.read("apps/web/CLAUDE.md") == "Start in `src/start.ts`.\n\n[Go](src/start.ts)\n"


def test_a_dead_link_that_moves_to_another_doc_is_still_old_debt(repo):
    line = "Read [the guide](/docs/guide.md) before a release.\n"
    repo.commit({DOC: code("rules") + line})
    repo.stage({DOC: code("rules"), ".claude/rules/release.md": line})
    assert found(repo, "--staged") == []


def test_instructions_that_move_behind_a_symlink_keep_their_old_debt(repo):
    text = "Read [the guide](docs/guide.md) before a release.\n"
    repo.commit({DOC: text})
    move(repo, DOC, "AGENTS.md")
    repo.symlink(DOC, "AGENTS.md")
    repo.stage()
    assert found(repo, "--staged") == []


def test_a_revert_of_a_mended_rename_is_silent(repo):
    repo.commit({DOC: "See `src/a.py:2`.\n", **files("src/a.py")})
    move(repo, "src/a.py", "src/b.py")
    repo.commit({DOC: "See `src/b.py:3`.\n", "src/b.py": "import os\n" + code("src/a.py")})
    repo.git("revert", "--no-commit", "HEAD")
    assert found(repo, "--staged") == []
    repo.commit()
    assert found(repo) == []
