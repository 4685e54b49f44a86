import pytest

from tests.verify.support import FILES, Verified, answer_to, read, script, search


def test_the_first_round_says_which_paths_and_names_exist_and_where(repo):
    doc = (
        "See `src/jobs.py`, `jobs.py`, `src/gone.py` and `dist/app.js`, and read/write at example.com/docs.\n"
        "`RETRY_LIMIT` and `park_job`. Run `npm test`.\n"
    )
    manifest = '{"scripts": {"test": "vitest run"}}'
    repo.commit(
        FILES | {"CLAUDE.md": doc, ".gitignore": "dist/\n", "package.json": manifest, "src/db/a.py": ""}
    )
    prompt = Verified(repo).prompts[0]
    assert prompt.partition("looked up for you:\n<repo-text>\n")[2].partition("\n<")[0].split("\n") == [
        "src/jobs.py exists",
        "jobs.py is src/jobs.py",
        "src/gone.py NOT FOUND",
        "dist/app.js is ignored by git",
        "RETRY_LIMIT at src/jobs.py:3: RETRY_LIMIT = 7",
        "park_job NOT FOUND in code",
    ]
    assert "src/: db/" in prompt and 'The scripts of package.json: {"test": "vitest run"}' in prompt


@pytest.mark.parametrize(
    ("manifest", "listed"),
    [
        (
            '[project.scripts]\njobs = "jobs:main"\n',
            ['The [project.scripts] of pyproject.toml: {"jobs": "jobs:main"}'],
        ),
        (
            '\ufeff[tool.poe]\r\ntasks.test = "pytest"',
            ['The [tool.poe.tasks] of pyproject.toml: {"test": "pytest"}'],
        ),
        (
            f'[tool.pdm.scripts]\nb = "{"x" * 900}"\na = "y"\n',
            ["The [tool.pdm.scripts] of pyproject.toml: a b"],
        ),
        ('[project]\nname = "jobs"\n', []),
        ("[project]\nscripts = 3\n", []),
        ("[project.scripts\n", []),
    ],
    ids=["project", "as-saved", "long", "none", "no-table", "broken"],
)
def test_the_first_round_lists_the_scripts_of_a_pyproject(repo, manifest, listed):
    repo.commit(FILES | {"pyproject.toml": manifest.encode()})
    lines = Verified(repo).prompts[0].split("\n")
    assert [line for line in lines if "of pyproject" in line] == listed


def test_a_search_gives_counts_and_context_with_source_before_tests_and_markdown_included(repo):
    others = {"a/test_jobs.py": "retry_limit\n" * 2, "agents.txt": "", "docs/guide.md": "The Retry_Limit.\n"}
    repo.commit(
        FILES
        | others
        | {"CLAUDE.md": "RETRY_LIMIT is three.\n", "src/jobs.py": "a = 1\nRETRY_LIMIT = 7\nb = 2\nc = 3\n"}
    )
    assert answer_to(repo, search("retry_limit")).split("\n") == [
        "4 hits in 3 files.",
        "src/jobs.py (1 hit)",
        "1: a = 1",
        "2: RETRY_LIMIT = 7",
        "3: b = 2",
        "a/test_jobs.py (2 hits)",
        "1: retry_limit",
        "2: retry_limit",
        "docs/guide.md (1 hit)",
        "1: The Retry_Limit.",
    ]


def test_a_search_with_many_hits_says_what_it_left_out_and_starts_with_the_definition(repo):
    users = {f"src/a{number:02}.py": "park_job()\npark_job()\n" for number in range(30)}
    repo.commit(FILES | users | {"src/z.py": "def park_job():\n    pass\n"})
    answer = answer_to(repo, search("park_job"))
    assert answer.startswith("61 hits in 31 files.\nsrc/z.py") and answer.endswith("(2), and 17 more.")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "def work(\n    job,\n) -> None:\n    if job:\n        pass\n    return last"),
        ("a.ts", "export function work({\n  job,\n}: Props) {\n  if (job) {\n  }\n}"),
        ("a.go", "func (w *Worker) work() {\n\tfor {\n\t}\n}"),
        ("A.java", "  public void work()\n  {\n    go();\n  }"),
        ("a.rb", "def work\n  go\nend"),
    ],
)
def test_a_named_function_is_read_whole(repo, path, code):
    repo.commit(FILES | {path: f"before\n{code}\nafter\n"})
    rows = [f"{number}: {line}" for number, line in enumerate(code.split("\n"), 2)]
    assert answer_to(repo, read("", text="Worker.work()")).split("\n") == [path, *rows]


@pytest.mark.parametrize(
    ("lookup", "said"),
    [
        (read("src/long.py", line=100), "95: line_95 = 1"),
        (read("src/long.py"), "[The file goes on.]"),
        (read("src/jobs.py", line=1), "[End of file.]"),
        (read("src/long.py", line=9999), "only 300 lines"),
        (read("src/wide.py"), "[Cut here. There is more.]"),
        (read("lib/jobs.py"), "no such file or folder. Files of that name: src/jobs.py."),
        (read("src"), "is a folder"),
        (read("logo.png"), "is binary"),
        (read("./src\\jobs.py", line=None), "RETRY_LIMIT"),
        (read("src/saved.py"), "1: first\n2: caf\ufffd\n"),
        (read("src/jobs.py", text="time"), "No definition was recognised"),
        (search("x", "nowhere"), "no such file or folder"),
        (search("park|retry"), "No hits in any file's text. It was taken literally"),
        (search("wide"), "Paths that hold it: src/wide.py."),
        (search("retry", "*.py"), "1 hit in 1 file."),
        (search(""), "Malformed"),
        ({"kind": "run", "text": "ls"}, "Malformed"),
        ({"kind": "read", "path": 7}, "Malformed"),
        ("read src/jobs.py", "Malformed"),
        ({"kind": "diff"}, "no change is under review"),
        ({"kind": "list", "path": "."}, "3 entries: CLAUDE.md, logo.png, src/"),
        ({"kind": "LIST", "path": "src/j*.py"}, "1 entry: src/jobs.py"),
    ],
)
def test_an_answer_is_never_silent(repo, lookup, said):
    repo.commit(
        FILES
        | {
            "src/long.py": "".join(f"line_{number} = 1\n" for number in range(1, 301)),
            "src/wide.py": f"{'x' * 500}\n" * 50,
            "src/saved.py": b"\xef\xbb\xbffirst\r\ncaf\xe9\r\n",
            "logo.png": b"\x89PNG\0",
        }
    )
    assert said in answer_to(repo, lookup)


def test_a_round_has_only_so_much_room_and_says_so(repo):
    repo.commit(FILES | {"wide.py": f"{'x' * 500}\n" * 500})
    lookups = [read("wide.py", line=1 + 60 * number) for number in range(8)]
    second = Verified(repo, answer=script({"lookups": lookups})).prompts[1]
    assert (
        len(second) < 18_000 and 'No room was left in that round for read path="wide.py" line=421' in second
    )


def test_uncommitted_edits_are_what_is_verified(repo):
    repo.commit(FILES)
    repo.write({"src/jobs.py": "RETRY_LIMIT = 9\n"})
    assert "RETRY_LIMIT = 9" in answer_to(repo, search("retry_limit"))


def test_a_search_does_not_pass_over_another_doc_under_review_in_silence(repo):
    repo.commit(FILES | {".claude/commands/ship.md": "Run the canary first.\n"})
    assert answer_to(repo, search("canary")).split("\n") == [
        "No hits in any other file's text.",
        "Docs under review that hold it: .claude/commands/ship.md.",
    ]
