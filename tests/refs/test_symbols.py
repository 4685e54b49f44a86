import pytest

from lorelint.git import contents
from lorelint.refs.extract.definitions import defines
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


def test_a_name_defined_only_after_the_line_is_no_proof(repo):
    repo.commit({DOC: "Call `load_plan()`.\n", "a.py": ""})
    repo.commit({"a.py": DEFINITION})
    repo.stage({"a.py": ""})
    assert found(repo, "--staged") == []
    repo.commit()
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
