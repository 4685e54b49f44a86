"""Paths that were already false when their line was written."""

import pytest

from tests.refs.helpers import DOC, files, fix, found, gone, messages, move

SKILL = "plugins/ship/skills/go/SKILL.md"


@pytest.fixture
def aged(repo):
    repo.commit({**files("src/run.py", "lib/models.json", "docs/review.md", "keep.py"), DOC: "# Guide\n"})
    repo.commit(gone("src/run.py"), "Drop the runner", "2026-02-03")
    return repo


@pytest.mark.parametrize("path", ["src/run.py", "data/models.json", "/home/ann/app/src/run.py"])
def test_the_change_that_adds_a_false_line_hears_of_it_and_later_ones_do_not(aged, path):
    aged.stage({DOC: f"Start in `{path}`.\n"})
    assert found(aged, "--staged") == ["warning path CLAUDE.md:1"]
    aged.commit()
    assert found(aged) == ["warning path CLAUDE.md:1"]
    aged.stage({DOC: f"Always begin with `{path}`.\n"})
    assert found(aged, "--staged") == []


def test_the_messages_give_the_evidence(aged):
    removal = aged.git("rev-parse", "HEAD")[:7]
    aged.commit({DOC: "See `src/run.py`.\n\nSee `data/models.json`.\n"})
    assert messages(aged) == [
        f'`src/run.py` was removed in {removal} (2026-02-03, "Drop the runner").',
        "`data/models.json` is not in the repo. The only file of that name is `lib/models.json`.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Read `src/run.py` if it exists.",
        "There must be no `src/run.py`.",
        "We will add `src/run.py`.",
        "Do not add `src/run.py`.",
        "`src/run.py` was 4,000 lines long.",
        "If you still have `src/run.py`, reinstall.",
        "- ❌ Bad: `See src/run.py`",
        "Send <path>data/models.json</path> to the tool.",
        "Create a file at `data/models.json`.",
        "Create `data/models.json`.",
        "Save the output as: data/models.json",
        "Run `app task edit 42 --ref data/models.json`.",
        "Run `bin/check all lib/models.json`.",
        "To port historical code, find a tag with `src/run.py`.",
        "- **REMOVE:** `keep.py`, `src/run.py`",
        "There is a queue and no `src/run.py`.",
        "`src/run.py` ran the jobs. It was deleted in spring.",
        "| Old | New |\n|---|---|\n| `src/run.py` | `keep.py` |",
        "# Guide\n\n## Example session\n\nOpen `src/run.py`.",
        "See `my-app/models.json`, `triage/review.md` and `src/none.py`.",
        "See `example.com/models.json`, `other/lib/models.json` and `~/data/models.json`.",
    ],
)
def test_silent(aged, text):
    aged.commit({DOC: text + "\n"})
    assert found(aged) == []


@pytest.mark.parametrize(
    "text", ["Read `src/run.py` and create a commit.", "If it fails, `src/run.py` will say why."]
)
def test_words_that_doubt_something_else_do_not_silence_it(aged, text):
    aged.commit({DOC: text + "\n"})
    assert found(aged) == ["warning path CLAUDE.md:1"]


@pytest.mark.parametrize("path", ["projects/", "notes.md", ".app/config.yml", ".app/themes/"])
def test_a_name_that_anyones_file_may_have_needs_a_date(repo, path):
    paths = ("projects/a.txt", "notes.md", ".app/config.yml", ".app/themes/a.css")
    repo.commit({**files(*paths), DOC: "# Guide\n"})
    repo.commit(gone(*paths))
    repo.commit({DOC: f"Users keep their work in `{path}`.\n"})
    assert found(repo) == []


def test_a_namesake_among_examples_shows_nothing(aged):
    aged.commit({**files("examples/shop/auth.js"), DOC: "See `src/auth.js`.\n"})
    assert found(aged) == []


def test_a_bare_name_in_a_shipped_skill_may_be_anyones(repo):
    repo.commit({**files("agents/workflow/a.txt"), "skills/go/SKILL.md": "Search `workflow/`.\n"})
    repo.commit(gone("agents/workflow/a.txt"))
    assert found(repo) == []


def test_a_name_that_two_files_have_shows_nothing_and_a_new_namesake_is_not_blamed(aged):
    aged.commit({**files("web/models.json"), DOC: "See `data/models.json` and `data/rates.json`.\n"})
    assert found(aged) == []
    aged.stage(files("lib/rates.json"))
    assert found(aged, "--staged") == []
    assert found(aged) == ["warning path CLAUDE.md:1"]


def test_a_guess_is_never_a_fix(aged):
    move(aged, "lib/models.json", "lib/kinds.json")
    aged.commit()
    aged.commit({DOC: "See `lib/models.json`.\n"})
    fix(aged)
    assert "`lib/kinds.json`" in messages(aged)[0]
    assert aged.read(DOC) == "See `lib/models.json`.\n"


def test_a_file_that_one_branch_added_and_removed_was_never_the_repos(aged):
    aged.git("switch", "-qc", "side")
    aged.commit(files("notes/today.txt"))
    aged.commit(gone("notes/today.txt"))
    aged.git("switch", "-q", "main")
    aged.git("merge", "-q", "--no-ff", "side", "-m", "Merge")
    aged.commit({DOC: "See `notes/today.txt`.\n"})
    assert found(aged) == []


def test_a_source_doc_is_not_aged_by_what_was_false_on_its_own_day(aged):
    aged.commit(
        {"thoughts/shared/research/2026-03-01-jobs.md": "# Jobs\n\n`src/run.py`, `data/models.json`\n"}
    )
    (doc,) = aged.lorelint("index", "--dry-run", "--format", "json").json["collections"][0]["docs"]
    assert doc["evidence"]["broken"] == []


def test_a_variable_means_one_folder_and_no_other(repo):
    lines = [
        "Run `${CLAUDE_SKILL_DIR}/scripts/tally.py`.",
        "Read [it](${CLAUDE_PLUGIN_ROOT}/scripts/tally.py).",
        "Run `${CLAUDE_PLUGIN_ROOT}/bin/none.sh`.",
        "Run `${CLAUDE_PLUGIN_ROOT}/bin/my-script.sh` and `$CLAUDE_PROJECT_DIR/bin/theirs.sh`.",
    ]
    own, shared = "plugins/ship/skills/go/scripts/tally.py", "plugins/ship/scripts/tally.py"
    manifest = {"plugins/ship/.claude-plugin/plugin.json": '{"name": "ship"}'}
    repo.commit({**manifest, **files(own, shared, "scripts/tally.py"), SKILL: "\n\n".join(lines) + "\n"})
    assert found(repo) == [f"warning path {SKILL}:5"]
    repo.stage(gone(own, shared))
    assert found(repo, "--staged") == [f"error path {SKILL}:1", f"error link {SKILL}:3"]


def test_a_plugins_doc_may_speak_of_the_repo_that_installs_it(aged):
    manifest = {"plugins/ship/.claude-plugin/plugin.json": '{"name": "ship"}'}
    aged.commit({**manifest, SKILL: "See `src/run.py` and `data/models.json`.\n"})
    assert found(aged) == []


def test_a_checkout_is_known_by_the_repos_name(aged):
    aged.git("remote", "add", "origin", "https://github.com/team/depot.git")
    lines = ["`~/code/depot/keep.py`", "`~/code/depot/docs/models.json`", "`~/depot/cache/models.json`"]
    aged.commit({DOC: "".join(f"- See {each}\n" for each in lines)})
    assert found(aged) == ["warning path CLAUDE.md:2"]
    aged.stage(gone("keep.py"))
    assert found(aged, "--staged") == ["error path CLAUDE.md:1"]


def test_what_a_package_builds_is_no_slip(aged):
    aged.commit({"web/.gitignore": "out/\n", "web/CLAUDE.md": "See `out/models.json`.\n"})
    assert found(aged) == []


def test_a_bare_name_in_a_doc_that_has_since_moved_into_a_shipped_skill(repo):
    repo.commit({**files("agents/workflow/a.txt"), "agents/search.md": "Search `workflow/`.\n"})
    move(repo, "agents/search.md", "skills/go/SKILL.md")
    repo.commit(gone("agents/workflow/a.txt"))
    assert found(repo) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add new jobs to `src/jobs.py`.", ["warning path CLAUDE.md:1"]),
        ("Add a new module, `src/jobs.py`.", []),
        ("Add a new module at `src/jobs.py`.", []),
    ],
)
def test_to_add_to_a_file_is_to_claim_that_it_exists(repo, text, expected):
    repo.commit({**files("src/jobs.py", "src/app.py"), DOC: "\n"})
    repo.commit(gone("src/jobs.py"))
    repo.stage({DOC: text + "\n"})
    assert found(repo, "--staged") == expected


@pytest.mark.parametrize("others", [(), ("src/mail/types.py",)])
def test_a_source_file_that_its_folder_never_had(repo, others):
    repo.commit({**files("src/jobs/run.py", *others), DOC: "# Guide\n"})
    repo.stage({DOC: "The interface is in `src/jobs/types.py`.\n"})
    assert messages(repo, "--staged") == messages(repo) == ["`src/jobs/types.py` is not in the repo."]


def test_such_a_path_is_judged_again_when_its_folder_comes(repo):
    repo.commit({DOC: "The interface is in `src/jobs/types.py`.\n", **files("src/main.py")})
    assert found(repo) == []
    repo.commit(files("src/jobs/run.py"))
    assert found(repo) == ["warning path CLAUDE.md:1"]


@pytest.mark.parametrize(
    ("doc", "text"),
    [
        (DOC, "See `src/types.py`."),
        (DOC, "See `src/other/types.py`."),
        (DOC, "See `src/jobs/settings.json`."),
        (DOC, "Create `src/jobs/types.py`."),
        (DOC, "See `src/jobs/my_job.py`."),
        (DOC, "```bash\npython src/jobs/debug.py\n```"),
        (DOC, "See `src/jobs/YourJob.py` and `src/jobs/xxx_job.py`."),
        (DOC, "新增 `src/jobs/types.py`"),
        (DOC, "Do not create `src/jobs/one.py`, `src/jobs/two.py`,\nor `src/jobs/types.py` for that."),
        (SKILL, "Run `scripts/sync-kit.mjs`, and read `references/filename.md`."),
        (DOC, "Import it as `src/jobs/queue.js`."),
        (DOC, "Add `src/jobs/cleanup.py`, and register it."),
        (DOC, "Copy `src/jobs/run.py` to `src/jobs/billing.py`."),
        (DOC, "Your keys are in `src/jobs/keys.local.ts`."),
        (DOC, "Avoid barrel files (`src/jobs/index.ts`)."),
        (DOC, "Each job is in `src/jobs/jobName.ts`."),
        (DOC, "Run one file with `pytest src/jobs/test_module.py`."),
        (DOC, "The mobile repo has the client in `src/jobs/client.ts`."),
        (DOC, "It lives in `kit/chat/state.ts`."),
        (SKILL, "See `src/jobs/types.py`."),
        (SKILL, "Then run `.devcontainer/install.sh`."),
    ],
)
def test_paths_that_never_existed_and_need_not(repo, doc, text):
    others = files(
        "src/jobs/run.py",
        "src/jobs/queue.ts",
        "packages/kit/src/chat/state.ts",
        "plugins/ship/skills/go/install.sh",
    )
    repo.commit({**others, doc: text + "\n"})
    assert found(repo) == []


def test_a_reference_file_that_a_skill_never_had(repo):
    repo.commit({SKILL: "Read `references/rollback.md`.\n"})
    assert messages(repo) == ["`references/rollback.md` is not in the repo."]
