import errno
from unittest import mock

import pytest

from tests.refs.helpers import DOC, code, files, fix, found, gone, messages, move


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("`src/old.py`, ./src/old.py.", "lib/new.py", "`lib/new.py`, ./lib/new.py."),
        ("`src/old.py` or `src/old.py:2`", "lib/new.py", "`lib/new.py` or `lib/new.py:2`"),
        ("`old.py:3`", "src/new.py", "`new.py:3`"),
        ("`old.py`", "lib/new.py", "`lib/new.py`"),
        ("[x](./src/old.py#L3 'A title')", "lib/new.py", "[x](./lib/new.py#L3 'A title')"),
        (
            "[`src/old.py`](src/old.py) [old.py](/src/old.py)",
            "lib/new.py",
            "[`lib/new.py`](lib/new.py) [new.py](/lib/new.py)",
        ),
        ("[x](mdc:src/old.py)", "lib/new (1).py", "[x](mdc:lib/new%20%281%29.py)"),
        ("[a][r] [b][r]\n\n[r]: src/old.py", "lib/new.py", "[a][r] [b][r]\n\n[r]: lib/new.py"),
        ("See @src/old.py now", "lib/my new.py", "See @lib/my\\ new.py now"),
        ('<a href="src/old.py">x</a>', "lib/new.py", '<a href="lib/new.py">x</a>'),
    ],
)
def test_a_rename_is_rewritten_in_the_writers_style(repo, before, new, after):
    repo.commit({**files("src/old.py"), DOC: before + "\n"})
    move(repo, "src/old.py", new)
    outcome = fix(repo, "--staged")
    assert (outcome.code, repo.read(DOC)) == (1, after + "\n")
    assert "Fixed." in outcome.out
    assert repo.git("diff", "--name-only") == DOC
    repo.stage()
    assert found(repo, "--staged") == []


def test_no_other_byte_changes(repo):
    text = "\ufeff---\r\nname: x\r\n---\r\nÉté 🚀\x0c\u2028 `src/{0}.py`  \r\n\r\n"
    text += "mixed\n```\nsrc/old.py\n```\r\n\t\r\nAlso src/{0}.py"
    repo.commit({**files("src/old.py"), DOC: text.format("old")})
    move(repo, "src/old.py", "src/newer.py")
    repo.commit()
    fix(repo)
    assert repo.read(DOC) == text.format("newer")


def test_renames_are_followed_and_a_reused_name_is_not(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`.\n"})
    for old, new in (("a", "b"), ("b", "c")):
        move(repo, f"src/{old}.py", f"src/{new}.py")
        repo.commit()
    repo.commit(files("src/b.py"))
    fix(repo)
    assert repo.read(DOC) == "See `src/c.py`.\n"


def test_a_renamed_file_that_was_then_deleted(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`.\n"})
    move(repo, "src/a.py", "src/b.py")
    repo.commit()
    assert f"removed in {repo.commit(gone('src/b.py'))[:7]}" in messages(repo)[0]


def test_a_whole_folder(repo):
    doc = "`src/{0}/`, `src/{0}/deep` and [x](src/{0}/).\n"
    repo.commit(
        {**files("src/jobs/a.py", "src/jobs/deep/b.py"), "src/jobs/__init__.py": "", DOC: doc.format("jobs")}
    )
    for old, new in (("jobs", "tasks"), ("tasks", "work")):
        move(repo, f"src/{old}", f"src/{new}")
        repo.commit()
    fix(repo)
    assert repo.read(DOC) == doc.format("work")


@pytest.mark.parametrize(
    ("cited", "change"),
    [
        ("src/jobs/a.py", {"src/jobs/a.py": None, "src/tasks/a.py": "quite another text\n"}),
        ("src/jobs/empty.py", {"src/jobs/empty.py": None, "docs/.keep": ""}),
        (
            "src/jobs/",
            {
                **gone("src/jobs/a.py", "src/jobs/b.py", "src/jobs/empty.py"),
                "x/a.py": code("src/jobs/a.py"),
                "y/b.py": code("src/jobs/b.py"),
            },
        ),
    ],
)
def test_never_by_a_guess(repo, cited, change):
    repo.commit(
        {**files("src/jobs/a.py", "src/jobs/b.py"), "src/jobs/empty.py": "", DOC: f"See `{cited}`.\n"}
    )
    repo.commit(change)
    fix(repo)
    assert (found(repo), repo.git("diff")) == (["error path CLAUDE.md:1"], "")


def test_a_moved_doc_and_the_link_to_it_are_mended_in_one_run(repo):
    repo.commit({**files("src/a.py"), DOC: "@docs/guide.md\n", "docs/guide.md": "[a](../src/a.py)\n"})
    move(repo, "docs/guide.md", "docs/dev/guide.md")
    fix(repo, "--staged")
    assert (repo.read(DOC), repo.read("docs/dev/guide.md")) == (
        "@docs/dev/guide.md\n",
        "[a](../../src/a.py)\n",
    )


@pytest.fixture
def renamed(repo):
    repo.commit({**files("src/a.py"), DOC: "See `src/a.py`.\n"})
    move(repo, "src/a.py", "src/b.py")
    return repo


@pytest.mark.parametrize("on_disk", [b"New.\n\nSee `src/a.py`.\n", b"\xff\xfe"])
def test_a_file_that_differs_on_disk_is_reported_and_left(renamed, on_disk):
    renamed.write({DOC: on_disk})
    result = renamed.check("refs", "--staged", "--fix")
    assert result["notes"] == [
        "CLAUDE.md was not fixed: the file on disk differs from the one that was checked."
    ]
    assert len(result["diagnostics"]) == 1
    assert (renamed.path / DOC).read_bytes() == on_disk


def test_nothing_is_written_without_the_flag_or_for_a_silenced_rule(renamed):
    renamed.lorelint("check", "refs", "--staged", "--write-index")
    renamed.stage({".lorelint.yaml": "severity:\n  refs/path: off\n"})
    assert fix(renamed, "--staged").code == 0
    assert renamed.read(DOC) == "See `src/a.py`.\n"


def test_a_full_disk_loses_nothing(renamed):
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        outcome = renamed.lorelint("check", "refs", "--staged", "--fix")
    assert (outcome.code, renamed.read(DOC)) == (3, "See `src/a.py`.\n")
    assert renamed.git("ls-files", "--others") == ""


@pytest.mark.parametrize(
    ("cited", "new"),
    [("${CLAUDE_PLUGIN_ROOT}/bin/go.sh", "tools/go.sh"), ("kit/bin/go.sh", "kit/bin/`go`.sh")],
)
def test_a_new_place_that_cannot_be_written_there_is_only_named(repo, cited, new):
    repo.commit({**files("kit/bin/go.sh"), "kit/CLAUDE.md": f"Run `{cited}`.\n"})
    move(repo, "kit/bin/go.sh", new)
    outcome = fix(repo, "--staged")
    assert f"renamed to `{new}`" in outcome.out
    assert "--fix" not in outcome.out
    assert repo.git("diff") == ""


def test_a_folder_whose_file_was_split_has_no_new_place(repo):
    first, second = code("templates") * 2, code("sending")
    repo.commit({"skills/mail/guide.txt": first + second, DOC: "See `skills/mail/`.\n"})
    repo.commit(
        {**gone("skills/mail/guide.txt"), "skills/forms/guide.txt": first, "skills/post/a.txt": second}
    )
    fix(repo)
    assert repo.read(DOC) == "See `skills/mail/`.\n"
    assert found(repo) == ["error path CLAUDE.md:1"]
