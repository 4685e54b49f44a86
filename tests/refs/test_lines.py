import pytest

from tests.refs.helpers import DOC, code, fix, found, messages, move

OLD = code("run")
WARNING = ["warning line CLAUDE.md:1"]


def cite(repo, citation, text=OLD):
    repo.commit({"src/run.py": text, DOC: f"See {citation} for that.\n"})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("`src/run.py:3`", "`src/run.py:5`"),
        ("run.py:3-8", "run.py:5-10"),
        ("`run.py:3–4`", "`run.py:5–6`"),
        ("`run.py:3,7-8`", "`run.py:5,9-10`"),
        ("`run.py:3:14`", "`run.py:5:14`"),
        ("[x](src/run.py#L3-L4)", "[x](src/run.py#L5-L6)"),
        ("[run.py:3-4](src/run.py)", "[run.py:5-6](src/run.py)"),
        ("[`src/run.py:3`](./src/run.py)", "[`src/run.py:5`](./src/run.py)"),
        ("[run.py:3-4](src/run.py#L3-L4)", "[run.py:5-6](src/run.py#L5-L6)"),
        ("[run.py:1](src/run.py#L3)", "[run.py:1](src/run.py#L5)"),
    ],
)
def test_moved_lines_are_found_again(repo, before, after):
    cite(repo, before)
    repo.stage({"src/run.py": "import a\nimport b\n" + OLD})
    assert found(repo, "--staged") == WARNING
    shift = repo.commit()
    repo.commit({"src/run.py": "import a\nimport b\n" + OLD + "end\n"})
    assert found(repo) == WARNING
    assert f"moved in {shift[:7]}" in messages(repo)[0]
    fix(repo)
    assert repo.read(DOC) == f"See {after} for that.\n"
    repo.commit()
    assert found(repo) == []


@pytest.mark.parametrize(
    ("new", "says"),
    [
        (OLD.replace("line 4", "other"), "changed or gone"),
        ("short\n", "changed or gone"),
        ("new\n" + OLD + OLD, "not unique"),
    ],
)
def test_what_cannot_be_found_in_one_place_is_not_fixed(repo, new, says):
    cite(repo, "`src/run.py:3-4`")
    repo.commit({"src/run.py": new})
    assert says in messages(repo)[0]
    fix(repo)
    assert repo.git("diff") == ""


def test_a_line_that_had_a_twin_is_not_taken_for_it(repo):
    cite(repo, "`src/run.py:1`", "return x\nmiddle\nreturn x\n")
    repo.commit({"src/run.py": "return y\nmiddle\nreturn x\n"})
    fix(repo)
    assert (found(repo), repo.git("diff")) == (WARNING, "")


@pytest.mark.parametrize(
    ("citation", "new"),
    [
        ("`src/run.py:3`", OLD.replace("line 4", "other")),
        ("`src/run.py:3`", OLD.replace("#", "    #").replace("\n", "\r\n")),
        ("`src/run.py:99`", "new\n" + OLD),
        ("`src/run.py:0`", "new\n" + OLD),
        ("`src/run.py:9-99`", OLD + "more\n"),
    ],
)
def test_silent(repo, citation, new):
    cite(repo, citation)
    repo.commit({"src/run.py": new})
    assert found(repo) == []


def test_a_citation_that_was_already_off_is_old_debt(repo):
    cite(repo, "`src/run.py:3`")
    repo.commit({"src/run.py": "a\n" + OLD})
    repo.stage({"src/run.py": "b\na\n" + OLD})
    assert found(repo, "--staged") == []


def test_a_rename_and_a_shift_are_mended_together(repo):
    cite(repo, "`src/run.py:3`")
    move(repo, "src/run.py", "src/start.py")
    repo.commit()
    repo.commit({"src/start.py": "new\n" + OLD})
    fix(repo)
    assert repo.read(DOC) == "See `src/start.py:4` for that.\n"


def test_a_citation_that_is_given_as_an_example_is_silent(repo):
    cite(repo, "the lines, e.g. `src/run.py:3`,")
    repo.commit({"src/run.py": "import a\n" + OLD})
    assert found(repo) == []


@pytest.mark.parametrize(("edited", "expected"), [((5,), []), ((2,), WARNING), ((4, 5, 6, 7), WARNING)])
def test_a_range_holds_while_its_start_and_most_of_its_lines_do(repo, edited, expected):
    cite(repo, "`src/run.py:2-9`")
    lines = [
        f"new {number}\n" if number in edited else line for number, line in enumerate(OLD.splitlines(True), 1)
    ]
    repo.stage({"src/run.py": "".join(lines)})
    assert found(repo, "--staged") == found(repo) == expected


def test_a_placeholder_is_no_citation_of_a_file_that_has_its_name(repo):
    repo.commit({"src/file.go": OLD, DOC: "1. **Title** at `file.go:4`\n"})
    repo.stage({"src/file.go": "package a\n" + OLD})
    assert found(repo, "--staged") == []


@pytest.mark.parametrize(
    "citation",
    [
        "`fixer mend the check in src/run.py:3`",
        "[other.py:3](src/run.py)",
        "[run.py:3](https://example.com/run.py)",
    ],
)
def test_a_sample_prompt_or_a_label_for_another_file_cites_nothing(repo, citation):
    cite(repo, citation)
    repo.commit({"src/run.py": "import a\n" + OLD})
    assert found(repo) == []


def test_a_label_with_lines_follows_a_rename(repo):
    cite(repo, "[run.py:3](src/run.py)")
    move(repo, "src/run.py", "src/start.py")
    repo.commit({"src/start.py": "import a\n" + OLD})
    fix(repo)
    assert repo.read(DOC) == "See [start.py:4](src/start.py) for that.\n"
