import pytest

from lorelint.git import contents
from lorelint.refs.extract.definitions import defines
from lorelint.refs.history import lost_definitions
from tests.refs.helpers import DOC, found, gone, messages, move

WARNING = ["warning symbol CLAUDE.md:1"]
DEFINITION = "def load_plan(path):\n    return path\n"


@pytest.mark.parametrize(
    "line",
    [
        "def Name(x):",
        "    async def Name(self):",
        "class Name(Base):",
        "Name: int = 3",
        "export async function Name<T>(a: T) {",
        "export default class Name extends Base {",
        "export const Name = () => {",
        "export interface Name {",
        "type Name = string;",
        "  private async Name(a: string): Promise<void> {",
        "  Name(a, b) {",
        "func (s *Server) Name(ctx context.Context) error {",
        "type Name struct {",
        "pub(crate) fn Name() {",
        "    public static final Map<String, Integer> Name = of();",
        "    public void Name(int a) {",
        "static int Name(void)",
        "#define Name 3",
        "  def self.Name",
        "Name() {",
    ],
)
def test_definitions(line):
    assert defines(f"first\r\n{line}\r\n".encode(), "Name")


@pytest.mark.parametrize(
    "line",
    [
        "import { Name } from 'lib';",
        "from lib import Name",
        "const Name = require('lib');",
        "const socket = new Name(url);",
        "    const Name = 3;",
        "    Name(a, b);",
        "    return Name(a)",
        "# def Name is in the library",
        "class Names:",
        "Name('suite', () => {",
    ],
)
def test_mere_uses(line):
    assert not defines(line.encode(), "Name")


@pytest.mark.parametrize(
    "written", ["load_plan", "load_plan()", "plans.load_plan(path)", "Planner#load_plan"]
)
def test_a_removed_definition(repo, written):
    repo.commit({"src/plan.py": DEFINITION, DOC: f"Call `{written}`.\n", "CHANGELOG.md": "load_plan\n"})
    repo.stage({"src/plan.py": DEFINITION.replace("load_plan", "load_plans")})
    assert found(repo, "--staged") == WARNING
    removal = repo.commit()
    assert found(repo) == WARNING
    assert f"`load_plan` was removed from src/plan.py in {removal[:7]}" in messages(repo)[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"a.py": DEFINITION}, {"a.py": "", "b.py": DEFINITION}),
        ({"a.py": DEFINITION}, {"a.py": "", "tools.yaml": "name: load_plan\n"}),
        ({"a.py": "from lib import load_plan\nload_plan()\n"}, {"a.py": ""}),
        ({"vendor/a.py": DEFINITION}, gone("vendor/a.py")),
    ],
)
def test_silent(repo, before, after):
    repo.commit({**before, DOC: "Call `load_plan()`.\n"})
    repo.stage(after)
    assert found(repo, "--staged") == []
    repo.commit()
    assert found(repo) == []


def test_a_line_written_after_the_name_went(repo):
    repo.commit({DOC: "", "a.py": DEFINITION})
    removal = repo.commit({"a.py": "pass\n"})
    repo.stage({DOC: "Call `load_plan()`.\n"})
    assert found(repo, "--staged") == WARNING
    repo.commit()
    (message,) = messages(repo)
    assert removal[:7] in message
    assert "after this line" not in message


def test_a_long_history_is_sampled(repo, monkeypatch):
    monkeypatch.setattr(lost_definitions, "_SHORT_HISTORY", 0)
    repo.commit({DOC: "", "a.py": "a = 1\n", "b.py": "b = 1\n"})
    repo.commit({"a.py": "def park_job(): pass\n", "b.py": DEFINITION})
    repo.commit({"a.py": "a = 2\n", "b.py": None})
    repo.commit({DOC: "Call `load_plan()`.\n\nCall `park_job()`.\n"})
    assert found(repo) == WARNING


@pytest.mark.parametrize(
    "text",
    ["We retired the planner. It called\n`load_plan()` twice.", "It replaces `save_plan` and `load_plan`."],
)
def test_a_later_line_that_tells_of_the_removal(repo, text):
    repo.commit({DOC: "", "a.py": DEFINITION})
    repo.commit({"a.py": "pass\n"})
    repo.commit({DOC: text + "\n"})
    assert found(repo) == []


@pytest.mark.parametrize(
    ("left", "expected"),
    [
        ({"b.py": "# load_plan did this\n"}, WARNING),
        ({"b.ts": "run(); // as load_plan did\n"}, WARNING),
        ({"b.py": 'def run():\n    """Start.\n\n    See load_plan.\n    """\n'}, WARNING),
        ({"b.py": 'raise Error("call load_plan first")\n'}, WARNING),
        ({"b.test.ts": "it('load_plan works', () => {});\n"}, WARNING),
        ({"b.py": 'log("load_plan failed")\n'}, WARNING),
        ({"b.py": 'run("planner load_plan")\n'}, []),
        ({"tests/b.ts": "const mocks = { load_plan: stub };\n"}, WARNING),
        ({"b.py": "from planner import load_plan\n"}, []),
        ({"b.py": 'getattr(planner, "load_plan")\n'}, []),
        ({"b.py": 'print(f"the plan is {load_plan()} now")\n'}, []),
        ({"b.py": 'run("SELECT load_plan FROM jobs")\n'}, []),
        ({"b.py": 'url = "https://a.test/b"; load_plan(url)\n'}, []),
        ({"tests/helpers.py": DEFINITION}, []),
        ({"tests/test_b.py": "from planner import (\n    Plan,\n    load_plan,\n)\n"}, []),
    ],
)
def test_what_keeps_a_name_alive(repo, left, expected):
    repo.commit({"a.py": DEFINITION, DOC: "Call `load_plan()`.\n", **left})
    repo.stage({"a.py": ""})
    assert found(repo, "--staged") == expected
    repo.commit()
    assert found(repo) == expected


@pytest.mark.parametrize(
    ("written", "path", "line"),
    [
        ("list_jobs", "a.ts", 'server.tool("list_jobs", run);'),
        ("list_jobs", "a.ts", 'server.tool(\n  "queue__list_jobs",\n  run);'),
        ("mcp__queue__list_jobs", "a.go", 'Tool{Name: "list_jobs"}'),
        ("job.finished", "a.js", "bus.emit('job.finished', job);"),
        ("list-jobs", "a.js", "tools.push({ name: 'list-jobs' });"),
        ("JOB_LIMIT", "a.js", "run(process.env.JOB_LIMIT);"),
        ("JOB_LIMIT=4", "a.py", 'run(os.environ.get("JOB_LIMIT"))'),
        ("${JOB_LIMIT}", "a.go", '\trun(os.Getenv("JOB_LIMIT"))'),
        ("JOB_LIMIT", ".env.example", "JOB_LIMIT=4"),
        ("retry_limit: 3", "a.go", '\tRetries int `yaml:"retry_limit,omitempty"`'),
        ("jobs.retries", "a.go", '\trun(config.GetInt("jobs.retries"))'),
        ("retryLimit", "a.ts", "  retryLimit: z.number(),"),
        ("retry_limit", "config.yaml", "jobs:\n  retry_limit: 3"),
    ],
)
def test_names_that_are_strings(repo, written, path, line):
    repo.commit({path: line + "\n", DOC: f"Use `{written}`.\n"})
    assert found(repo) == []
    repo.stage({path: ""})
    assert found(repo, "--staged") == WARNING
    repo.commit()
    assert found(repo) == WARNING


@pytest.mark.parametrize(
    ("written", "before", "after"),
    [
        ("AWS_REGION", {"a.js": "run(process.env.AWS_REGION);\n"}, {"a.js": ""}),
        ("JOB_LIMIT", {"a.js": "run(process.env.JOB_LIMIT);\n"}, {"a.js": "fail('Set JOB_LIMIT first');\n"}),
        ("pull_request", {"a.js": "if (kind === 'pull_request') run();\n"}, {"a.js": ""}),
        ("strictNullChecks", {"tsconfig.json": '{\n"strictNullChecks": true}\n'}, {"tsconfig.json": "{}"}),
        ("list_jobs", {"a.ts": 'tool("q__list_jobs");\n'}, {"a.ts": 'add(ID); ID = "q__list_jobs";\n'}),
        ("list-jobs", {"a.js": "x = { name: 'list-jobs' };\n"}, {"a.js": "", "tools/list-jobs/a.md": "A"}),
        ("useState", {"dist/app.js": "function useState() {}\n"}, gone("dist/app.js")),
    ],
)
def test_strings_that_stay_silent(repo, written, before, after):
    repo.commit({**before, DOC: f"Use `{written}`.\n"})
    repo.commit(after)
    assert found(repo) == []


def test_a_definition_is_followed_from_file_to_file(repo):
    repo.commit({"a.py": DEFINITION, DOC: "Call `load_plan()`.\n"})
    repo.commit({"a.py": "", "b.py": DEFINITION})
    move(repo, "b.py", "c.py")
    repo.commit()
    repo.stage(gone("c.py"))
    assert found(repo, "--staged") == WARNING
    assert f"from c.py in {repo.commit()[:7]}" in messages(repo)[0]


def test_many_names_give_the_same_answer(repo):
    definitions = [f"def step_{number}(): pass\n" for number in range(40)]
    repo.commit({"a.py": "".join(definitions), DOC: "".join(f"- `step_{number}`\n" for number in range(40))})
    repo.stage({"a.py": "".join(definitions[35:])})
    expected = [f"warning symbol CLAUDE.md:{line}" for line in range(1, 36)]
    assert found(repo, "--staged") == expected
    repo.commit()
    assert found(repo) == ["warning obsolete CLAUDE.md:None", *expected]


@pytest.mark.parametrize("unstaged", [{}, {"a.py": DEFINITION}, {DOC: ""}, {"untracked.py": DEFINITION}])
def test_a_large_repo_is_still_judged_by_what_is_staged(repo, monkeypatch, unstaged):
    monkeypatch.setattr(contents, "_LARGE_REPO", 0)
    repo.commit({"a.py": DEFINITION, DOC: "Call `load_plan()`.\n"})
    repo.stage({"a.py": ""})
    repo.write(unstaged)
    assert found(repo, "--staged") == WARNING


def test_a_name_that_was_gone_before_the_line_and_that_tests_call_is_a_librarys(repo):
    repo.commit({"log.go": "func Fatal(text string) {\n}\n", "a_test.go": "t.Fatal(err)\n", DOC: "\n"})
    repo.commit(gone("log.go"))
    repo.commit({DOC: "Stop a test with `t.Fatal`.\n"})
    assert found(repo) == []


def test_a_variable_that_tests_still_set_may_be_put_together(repo):
    test = "process.env.APP_HOME_DIR = folder;\n"
    repo.commit(
        {"a.js": "open(process.env.APP_HOME_DIR);\n", "a.test.js": test, DOC: "Set `APP_HOME_DIR`.\n"}
    )
    repo.commit({"a.js": "open(process.env[prefix + suffix]);\n"})
    assert found(repo) == []
    repo.commit(gone("a.test.js"))
    assert found(repo) == WARNING


def test_a_short_test_title_does_not_excuse_a_new_line(repo):
    repo.commit({"a.py": DEFINITION, "a.test.js": 'describe("load_plan", () => {});\n', DOC: "\n"})
    repo.commit({"a.py": ""})
    repo.stage({DOC: "Call `load_plan()`.\n"})
    assert found(repo, "--staged") == WARNING


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Listen for the `job:done` event.", WARNING),
        ("The label is `job:done`.", []),
        ("```sh\nexport JOB_LIMIT=4\n```", ["warning symbol CLAUDE.md:2"]),
        ("```sh\nexport JOB_LIMIT=4\nxargs -P $JOB_LIMIT\n```", []),
        ("Bad:\n\n```sh\nexport JOB_LIMIT=4\n```", []),
    ],
)
def test_names_that_their_context_tells_apart(repo, text, expected):
    repo.commit({"a.js": "bus.emit('job:done', process.env.JOB_LIMIT);\n", DOC: text + "\n"})
    assert found(repo) == []
    repo.stage({"a.js": ""})
    assert found(repo, "--staged") == expected
    repo.commit()
    assert found(repo) == expected


@pytest.mark.parametrize(
    ("module", "count"), [("app.models", 1), ("app", 1), (".models", 1), ("hooklib.models", 0)]
)
def test_an_imported_name_counts_only_from_the_repos_own_package(repo, module, count):
    example = f"```python\nfrom {module} import HookType\n```\n"
    repo.commit({"src/app/models.py": "class HookType:\n    pass\n", DOC: example})
    repo.commit({"src/app/models.py": "import hooklib\n"})
    assert len(found(repo)) == count


@pytest.mark.parametrize(("more", "count"), [("", 1), ('\n```sh\ngit switch "$BASE_REF"\n```\n', 0)])
def test_a_variable_that_the_doc_sets_and_reads_is_its_own(repo, more, count):
    repo.commit({"run.sh": "export BASE_REF=main\n", DOC: f"Set `BASE_REF=HEAD`.\n{more}"})
    repo.commit({"run.sh": None})
    assert len(found(repo)) == count


@pytest.mark.parametrize(
    ("home", "path", "text", "count"),
    [
        ("tools/sync_status.py", "pyproject.toml", 'omit = ["*/tools/sync_status.py"]\n', 1),
        ("tools/other.py", "pyproject.toml", 'omit = ["*/tools/sync_status.py"]\n', 0),
        ("tools/sync_status.py", "pyproject.toml", 'main = "tools:sync_status"\n', 0),
        ("tools/sync_status.py", "src/load.py", 'load("tools/sync_status.py")\n', 0),
    ],
)
def test_a_files_name_in_configuration_is_no_use_of_a_symbol(repo, home, path, text, count):
    repo.commit({home: "def sync_status():\n    pass\n", path: text, DOC: "Call `sync_status()`.\n"})
    repo.commit({home: None})
    assert len(found(repo)) == count


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Jobs go through `OldRouter`.", 1),
        ("Jobs go through the queue, not `OldRouter`.", 0),
        ("If `OldRouter` is imported, stop.", 0),
    ],
)
def test_a_name_that_went_before_its_line_must_be_affirmed(repo, line, count):
    repo.commit({"src/router.py": "class OldRouter:\n    pass\n"})
    repo.commit({"src/router.py": None})
    repo.commit({DOC: f"{line}\n"})
    assert len(found(repo)) == count


def test_a_servers_tool_is_missed_by_no_commit_with_an_empty_cache(repo):
    repo.commit({"a.go": 'Tool{Name: "list_jobs"}\n', DOC: "Call `mcp__queue__list_jobs`.\n"})
    repo.stage({"a.go": "package a\n"})
    assert found(repo, "--staged") == ["warning symbol CLAUDE.md:1"]
