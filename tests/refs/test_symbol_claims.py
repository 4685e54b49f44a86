"""A name has gone. Whether the doc is wrong depends on what it says, and on whose name it means."""

import pytest

from tests.refs.helpers import DOC, found

DEFINITION = "def load_plan(path):\n    return path\n"
TABLE = "| Step | {} |\n|---|---|\n| Read a \\| b | `load_plan` |"


def count_after_removal(repo, text, home="src/a.py", source=DEFINITION):
    repo.commit({home: source, DOC: text + "\n"})
    assert found(repo) == []
    repo.stage({home: ""})
    staged = found(repo, "--staged")
    repo.commit()
    assert found(repo) == staged
    return len(staged)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("#1026 then migrated the three `load_plan` callers.", 0),
        ("PR #2678 `load_plan` rejected empty files.", 0),
        ("- Fixed `load_plan` timeouts.", 0),
        ("## Contributors\n\n- Made `load_plan` faster.", 0),
        ("## Naming conventions\n\nUse a verb: `load_plan`.", 0),
        ("Call `load_plan` first (#1026).", 1),
        ("Since #1026, `load_plan` reads YAML.", 1),
        ("Since #1026 `load_plan` reads YAML.", 1),
        ("#1026 changed the format, so call `load_plan`.", 1),
        ("Updated plans go through `load_plan`.", 1),
        ("## Contributors' guide\n\nCall `load_plan`.", 1),
        ("## Tool names\n\n- `load_plan`", 1),
        ("Never skip `load_plan`.", 1),
    ],
)
def test_a_report_or_a_spelling_outlives_the_name(repo, text, count):
    assert count_after_removal(repo, text) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Earlier versions of this rule named `load_plan`.", 0),
        ("The names this table used to cite (`load_plan`) are of v1.", 0),
        ("Jobs use the queue, not `Router`, v1 `load_plan` or a thread.", 0),
        ("The two readers are gone on purpose: `load_plan` hid its errors.", 0),
        ("Jobs are read by Celery's `load_plan`.", 0),
        ("It's `load_plan` that reads jobs.", 1),
        ("The toggle emits `load_plan` in the planned run.", 1),
        (TABLE.format("Example"), 0),
        (TABLE.format("Function"), 1),
        ("The helper used to read plans is `load_plan`.", 1),
        ("Do not parse it yourself; call `load_plan`.", 1),
    ],
)
def test_a_line_written_after_the_name_went_must_be_plain(repo, text, count):
    repo.commit({"src/a.py": DEFINITION})
    repo.commit({"src/a.py": ""})
    repo.commit({DOC: text + "\n"})
    assert len(found(repo)) == count


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("create_file", "Write it with `create_file`.", 0),
        ("create_file", "Write it with `mcp__notes__create_file`.", 1),
        ("method_missing", "It delegates through `method_missing`.", 0),
        ("__post_init__", "Validate in `__post_init__`.", 0),
        ("open_page", "Call `open_page`.\n\nThe **`open_page`** tool is the browser's.", 0),
        ("open_page", "Call `open_page`.", 1),
        ("dry_run", "```ruby\ndef run(*jobs, dry_run: nil)\n```\n\nTest `dry_run: true`.", 0),
        ("dry_run", "```ruby\ndef dry_run(job)\n```\n\nCall `dry_run`.", 1),
        ("Planner", "```python\ndef run(job, by: Planner):\n```\n\nPass a `Planner`.", 1),
    ],
)
def test_the_repo_had_only_a_namesake(repo, name, text, count):
    assert count_after_removal(repo, text, "tests/helper.rb", f"def {name}(path)\nend\n") == count


@pytest.mark.parametrize(
    ("home", "source"), [("src/a.py", "@mcp.tool()\n" + DEFINITION), ("src/tools/a.py", DEFINITION)]
)
def test_the_repos_own_tool_is_missed(repo, home, source):
    assert count_after_removal(repo, "Use the `load_plan` tool.", home, source) == 1


def test_a_sample_in_a_docstring_defined_nothing(repo):
    source = '"""Use it so:\n\nclass MyPlugin(Plugin):\n    pass\n"""\n'
    assert count_after_removal(repo, "Register `MyPlugin`.", source=source) == 0


@pytest.mark.parametrize(
    ("path", "before", "after", "text"),
    [
        ("Views.kt", "fun TextView.fade() {\n}\n", "", "Use `TextView`."),
        ("Home.kt", "fun a() {\n    repeatOnStart(state) {\n    }\n}\n", "", "Use `repeatOnStart`."),
        ("release.sh", "SIGN_KEY=a\n", 'exec ../tools/release "$@"\n', "Pass it as `SIGN_KEY`."),
    ],
)
def test_a_name_that_was_never_the_files_own(repo, path, before, after, text):
    repo.commit({path: before, DOC: text + "\n"})
    repo.commit({path: after})
    assert found(repo) == []


@pytest.mark.parametrize(
    ("name", "expected"), [("Domain", []), ("DomainRule", ["warning symbol CLAUDE.md:1"])]
)
def test_one_plain_word_needs_a_date(repo, name, expected):
    repo.commit({"rules.py": f"class {name}:\n    pass\n"})
    repo.commit({"rules.py": ""})
    repo.commit({DOC: f"Keep `{name}` free of the UI.\n"})
    assert found(repo) == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Set `APP_DB_URL`. The readers fall back to `DB_URL`.", 0),
        ("Connect to `db://USER:PASSWORD@host`, with your `PASSWORD`.", 0),
        ("The readers fall back to `DB_URL`.", 1),
    ],
)
def test_a_short_form_or_a_placeholder_is_not_an_old_variable(repo, text, count):
    repo.commit({"src/a.py": 'os.environ["DB_URL"]\nos.environ["PASSWORD"]\n'})
    repo.commit({"src/a.py": ""})
    repo.commit({DOC: text + "\n"})
    assert len(found(repo)) == count


@pytest.mark.parametrize(("call", "count"), [("register_hook", 0), ("register_tool", 1)])
def test_a_hooks_name_is_its_hosts(repo, call, count):
    assert (
        count_after_removal(repo, "Use `after_reply`.", source=f'host.{call}("after_reply", run)\n') == count
    )


def test_a_key_that_tests_still_pass_may_be_put_together(repo):
    repo.commit({"tests/a.test.ts": "run({ retryLimit: 3 });\n"})
    source = "type Options = {\n  retryLimit?: number;\n};\n"
    assert count_after_removal(repo, "Pass `retryLimit`.", "src/a.ts", source) == 0
