import pytest

from tests.refs.helpers import DOC, code, files, found, gone, messages, move


def test_names_the_commit_its_date_and_subject(repo):
    repo.commit({**files("src/run.py"), DOC: "# Guide\n\nStart in `src/run.py`.\n"})
    removal = repo.commit(gone("src/run.py"), "Drop the runner", "2026-02-03")
    repo.commit(files("later.py"))
    assert found(repo) == ["error path CLAUDE.md:3"]
    assert messages(repo) == [
        f'`src/run.py` was removed in {removal[:7]} (2026-02-03, "Drop the runner"),'
        " after this line was written."
    ]


@pytest.mark.parametrize(
    ("line", "path", "severity"),
    [
        ("See src/run.py, then build.", "src/run.py", "error"),
        ("See **src/run.py**.", "src/run.py", "error"),
        ("(See ./src/run.py)", "src/run.py", "error"),
        ("Run `python src/run.py --fast`.", "src/run.py", "error"),
        ("Run `pytest src/run.py::test_one`.", "src/run.py", "error"),
        ("Run `${CLAUDE_PLUGIN_ROOT}/bin/go.sh`.", "bin/go.sh", "error"),
        ("See `src/run.py:3-4`.", "src/run.py", "error"),
        ("| Runner | `src/run.py` |\n|---|---|", "src/run.py", "error"),
        ("## `src/run.py`", "src/run.py", "error"),
        ("- `sdk-go/` - the client", "sdk-go/client.go", "error"),
        ("It is in `src/jobs`.", "src/jobs/run.py", "error"),
        ("See `jobs/run.py`.", "packages/core/jobs/run.py", "error"),
        ("See `app/[slug]/(shop)/page.tsx`.", "app/[slug]/(shop)/page.tsx", "error"),
        ("See `docs/adr/0001 use queues.md`.", "docs/adr/0001 use queues.md", "error"),
        ("See `routes/$id.tsx`.", "routes/$id.tsx", "error"),
        ("See `app/[...slug]/page.tsx`.", "app/[...slug]/page.tsx", "error"),
        ("See `{{name}}/setup.py`.", "{{name}}/setup.py", "error"),
        ("See `/Users/ann/code/app/src/run.py`.", "src/run.py", "error"),
        ("See `~/code/app/src/jobs/`.", "src/jobs/run.py", "error"),
        ("See `C:\\Users\\ann\\app\\src\\run.py`.", "src/run.py", "error"),
        ('Run `"$CLAUDE_PROJECT_DIR"/bin/go.sh`.', "bin/go.sh", "error"),
        ("See `src/café.py`.", "src/café.py", "error"),
        ("`src/run.py` lists deleted files.", "src/run.py", "error"),
        ("`src/run.py` returns a body; three tools were removed.", "src/run.py", "error"),
        ("The cache was removed. Start in `src/run.py`.", "src/run.py", "error"),
        ("Never edit `src/run.py`.", "src/run.py", "error"),
        ("See `runner.py`.", "src/runner.py", "warning"),
        ("See `.eslintrc.cjs`.", ".eslintrc.cjs", "warning"),
        ("See `.eslintrc`.", ".eslintrc", "warning"),
        ("Look in `workers/`.", "src/workers/a.py", "warning"),
    ],
)
def test_forms(repo, line, path, severity):
    repo.commit({**files(path), DOC: line + "\n"})
    assert found(repo) == []
    repo.stage(gone(path))
    assert found(repo, "--staged") == [f"{severity} path CLAUDE.md:1"]
    repo.commit()
    assert found(repo) == [f"{severity} path CLAUDE.md:1"]


LOOK_ALIKES = """\
Call `GET /api/users`, `/api/users/:id` or https://example.com/old/run.js.

Use `10.0.0.0/8`, `release/3.2.0`, `@types/node` and `host.example.com:8080`.

Write to `~/old/run.js`, `$HOME/old/run.js`, `old/<name>.js`, `old/{name}.js` or `path/to/run.js`.

Look in `~/.cache/app/old/run.js` or `/home/ann/old/run.js`.

The build/test cycle matches `old/*.js`. Type `/review old/run.js`.

Content-only projects have no `package.json`, `index.ts` or `src/`.

We removed `old/run.js`.

`old/run.js` was deleted last year.

`old/run.js` (removed) did this.

The runner, formerly `old/run.js`, is fast.

Do not reintroduce `old/` without a decision.

~~Start in `old/run.js`.~~

Name tasks like `task_001.txt`.

Follow the naming conventions (`task_001.txt`).

Pick a script (e.g., `a.js`, `old/run.js`).

[`old/run.js`](https://example.com/other/repo) is theirs.

Each package has a `helper.js`.

It prints (default: "old/run.js").

<!-- See `old/run.js` -->

```js
import "old/run.js";
```

## Removed

- `old/run.js`
"""


def test_look_alikes_stay_silent_though_such_files_existed_and_went(repo):
    paths = [
        "old/run.js",
        "api/users",
        "build/test/a.js",
        "package.json",
        "demo/src/index.ts",
        "tasks/task_001.txt",
    ]
    paths += ["a/helper.js", "b/helper.js", "path/to/run.js"]
    repo.commit({**files(*paths), DOC: LOOK_ALIKES})
    repo.stage(gone(*paths))
    assert found(repo, "--staged") == []
    repo.commit()
    assert found(repo) == []


def test_text_inside_prompt_tags_counts(repo):
    repo.commit({**files("src/a.py"), DOC: "<important>\nEdit `src/a.py`.\n</important>\n"})
    repo.commit(gone("src/a.py"))
    assert found(repo) == ["error path CLAUDE.md:2"]


def test_a_file_that_the_line_says_to_write_may_come_and_go(repo):
    repo.commit({DOC: "Write the plan to `notes/plan.txt`.\n"})
    repo.commit(files("notes/plan.txt"))
    repo.stage(gone("notes/plan.txt"))
    assert found(repo, "--staged") == []
    repo.commit()
    assert found(repo) == []


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_path_that_became_ignored_is_silent(repo, on_disk):
    repo.commit({**files("out/app.js"), DOC: "The bundle is `out/app.js`, in `out/`.\n"})
    repo.commit({**gone("out/app.js"), ".gitignore": "out/\n"})
    repo.write(files("out/app.js") if on_disk else {})
    assert found(repo) == []


def test_a_file_that_came_back_is_silent(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`.\n"})
    repo.commit(gone("src/a.py"))
    repo.commit(files("src/a.py"))
    assert found(repo) == []


def test_a_nested_doc_means_its_own_package(repo):
    repo.commit(
        {
            **files("a/src/index.ts", "b/src/index.ts"),
            **{f"{each}/{DOC}": "See `src/index.ts`.\n" for each in "ab"},
        }
    )
    repo.commit(gone("a/src/index.ts"))
    assert found(repo) == ["error path a/CLAUDE.md:1"]


def test_a_path_that_can_still_be_found_by_its_ending_is_a_warning(repo):
    repo.commit({**files("src/a.py", "x/lib/b.py"), DOC: "See `src/a.py`.\n\nSee `lib/b.py`.\n"})
    move(repo, "src", "core/src")
    move(repo, "x", "y")
    repo.commit()
    assert found(repo) == ["warning path CLAUDE.md:1"]


def test_a_plugins_rule_may_mean_the_repo_that_installs_it(repo):
    rule = "Log to `memory/log.txt`.\n\nRun `hooks/check.sh`.\n"
    repo.commit({**files("memory/log.txt", "hooks/check.sh"), DOC: "", "rules/log.md": rule})
    repo.commit(gone("memory/log.txt", "hooks/check.sh"))
    assert found(repo) == ["warning path rules/log.md:1", "error path rules/log.md:3"]


def test_a_skills_hidden_folder_is_not_the_copy_that_a_trial_left(repo):
    skill = {"skills/notes/SKILL.md": "All data persists in `.notes/memory.json`.\n"}
    repo.commit({**files("trial/.notes/memory.json"), **skill})
    repo.commit(gone("trial/.notes/memory.json"))
    assert found(repo) == []


def test_a_nested_item_lies_in_the_folder_of_the_item_above(repo):
    listing = "- `site/`\n  - `pages/` has the pages\n  - `guides/` has the guides\n- `guides/` is a copy\n"
    repo.commit({**files("site/pages/a.txt", "site/guides/b.txt", "guides/c.txt"), DOC: listing})
    repo.stage(gone("guides/c.txt"))
    assert found(repo, "--staged") == found(repo) == ["warning path CLAUDE.md:4"]


def test_docs_that_are_put_away_or_are_test_input_are_not_read(repo):
    names = ["docs/adr/README.md", "plans/queue.md", "archive/CLAUDE.md", "skills/go/templates/a.md"]
    names += ["skills-deprecated/go/SKILL.md", ".claude/skills/go/evals/input.md"]
    skill = ".claude/skills/go/SKILL.md"
    docs = dict.fromkeys([*names, skill], "See `src/a.py`.\n")
    repo.commit({**files("src/a.py"), DOC: "".join(f"- `{name}`\n" for name in names), **docs})
    repo.commit(gone("src/a.py"))
    assert found(repo) == [f"error path {skill}:1"]


def test_a_doc_that_instructions_name_gets_warnings_and_other_docs_nothing(repo):
    names = ["docs/linked.md", "docs/named.md", "docs/imported.md", "docs/other.md", "CHANGELOG.md"]
    guide = "[A](docs/linked.md), `docs/named.md`, `CHANGELOG.md` and @docs/imported.md\n"
    repo.commit({**files("src/a.py"), DOC: guide, **dict.fromkeys(names, "See `src/a.py`.\n")})
    repo.stage(gone("src/a.py"))
    expected = [
        "error path docs/imported.md:1",
        "warning path docs/linked.md:1",
        "warning path docs/named.md:1",
    ]
    assert found(repo, "--staged") == found(repo) == expected


def test_a_deletion_on_disk_counts_under_all(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`.\n"})
    repo.write(gone("src/a.py"))
    assert messages(repo) == ["`src/a.py` was removed by this change."]


def test_an_ignore_comment_silences_it(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`. <!-- lorelint-ignore refs/path -->\n"})
    repo.commit(gone("src/a.py"))
    assert found(repo) == []


def test_a_submodule_hides_what_is_in_it(repo):
    repo.commit({"lib/a.py": code("a"), DOC: "See `lib/a.py` and [b](lib/b.md).\n"})
    repo.git("rm", "-rq", "lib")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert found(repo, "--staged") == []


def test_a_doc_that_was_untracked_and_ignored_is_a_warning_where_it_is_missing(repo):
    docs = files("docs/spec.md", "out/report.md", "docs/team.local.md")
    repo.commit({**docs, DOC: "".join(f"- `{name}`\n" for name in docs)})
    repo.commit({**gone(*docs), ".gitignore": "spec.md\nout/\n*.local.md\n"})
    assert found(repo) == ["warning path CLAUDE.md:1"]
    repo.write(docs)
    assert found(repo) == []


@pytest.mark.parametrize("text", ["Add helpers under `scripts/`.", "For example, to edit `tools.adoc`, ask."])
def test_a_bare_name_that_only_illustrates_is_silent(repo, text):
    repo.commit({**files("scripts/a.sh", "tools.adoc"), DOC: text + "\n"})
    repo.commit(gone("scripts/a.sh", "tools.adoc"))
    assert found(repo) == []


def test_the_repos_own_name_is_no_path(repo):
    repo.git("remote", "add", "origin", "https://github.com/team/Board.md.git")
    repo.commit({**files("board.md"), DOC: "Install `board.md` first.\n"})
    repo.commit(gone("board.md"))
    assert found(repo) == []


def test_a_system_path_that_ends_like_one_of_ours(repo):
    repo.commit({**files("conf.d/site.conf"), DOC: "The server reads `/etc/nginx/conf.d/site.conf`.\n"})
    repo.stage(gone("conf.d/site.conf"))
    assert found(repo, "--staged") == []
    repo.commit()
    assert found(repo) == []


@pytest.mark.parametrize(
    ("crates", "expected"),
    [("", ["error path CLAUDE.md:1"]), ("a", ["warning path CLAUDE.md:1"]), ("ab", [])],
)
def test_a_path_that_every_package_has_may_mean_any(repo, crates, expected):
    others = (f"crates/{name}/src/lib.rs" for name in crates)
    repo.commit({**files("src/lib.rs", *others), DOC: "Read the crate's `src/lib.rs`.\n"})
    repo.commit(gone("src/lib.rs"))
    assert found(repo) == expected


def test_a_path_that_every_package_has_is_reported_if_it_became_one_of_them(repo):
    repo.commit({**files("src/lib.rs", "crates/a/src/lib.rs"), DOC: "Read `src/lib.rs`.\n"})
    move(repo, "src/lib.rs", "crates/b/src/lib.rs")
    repo.commit()
    assert found(repo) == ["warning path CLAUDE.md:1"]


@pytest.mark.parametrize(
    ("line", "is_reported"),
    [
        ("Skills are merged by `tools/merge.ts` (e.g. `/add-chat`).", True),
        ("The first resolver was deleted; the model lives in `tools/merge.ts`.", True),
        ("The old way is dead. Merging is defined in the tools (`a.ts`, `tools/merge.ts`).", True),
        ("Skills are merged by `tools/merge.ts` (optional).", False),
        ("Skills are merged by `tools/merge.ts`; it will be added soon.", False),
        ("The old way is dead. It used to live in `tools/merge.ts`.", False),
        ("2. Remove `a.ts` and `tools/merge.ts`.", False),
        ("2. Remove `merge` from `tools/merge.ts`.", True),
    ],
)
def test_only_a_hedge_about_the_path_counts(repo, line, is_reported):
    repo.commit(files("tools/merge.ts", "tools/split.ts"))
    repo.commit(gone("tools/merge.ts"))
    repo.commit({DOC: f"{line}\n"})
    assert found(repo) == (["warning path CLAUDE.md:1"] if is_reported else [])


@pytest.mark.parametrize(
    ("heading", "written", "count"),
    [
        ("Example target names", "grid_agent.rs", 0),
        ("Naming", "grid_agent.rs", 0),
        ("Naming", "examples/grid_agent.rs", 1),
        ("Examples", "grid_agent.rs", 1),
    ],
)
def test_a_bare_name_under_a_heading_on_naming_shows_a_spelling(repo, heading, written, count):
    repo.commit({**files("examples/grid_agent.rs"), DOC: f"## {heading}\n\nFollow `{written}`.\n"})
    repo.commit(gone("examples/grid_agent.rs"))
    assert len(found(repo)) == count


@pytest.mark.parametrize(("packages", "count"), [("", 1), ("a", 1), ("ab", 0)])
def test_a_bare_src_may_be_any_packages(repo, packages, count):
    repo.commit({**files("src/run.rs", *(f"crates/{each}/src/{each}.rs" for each in packages))})
    repo.commit({DOC: "Search `src/` first.\n"})
    repo.commit(gone("src/run.rs"))
    assert len(found(repo)) == count


@pytest.mark.parametrize(
    "text",
    ["## Recent Changes\n\n- Split up `src/jobs.py`.", "Running `src/jobs.py` would have caught this."],
)
def test_a_story_of_the_past_stays_true(repo, text):
    repo.commit({**files("src/jobs.py"), DOC: text + "\n"})
    repo.stage(gone("src/jobs.py"))
    assert found(repo, "--staged") == []
