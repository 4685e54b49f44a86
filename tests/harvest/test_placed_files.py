"""What an agent gets when it loads a placed rule, or runs a placed command or skill."""

import pytest

from lorelint.markdown.document import Document
from tests.harvest.harvesting import FROZEN, TOOLKIT, approved, files_of, place, rule, write_findings

RULE = ".claude/rules/frozen-migrations.md"
STEPS = ["List the commits since $ARGUMENTS:\n\n```sh\ngit log --oneline\n```", "2. Group them by kind."]


def placed(repo):
    return [name for name in sorted(files_of(repo)) if name.startswith(".claude/")]


def test_a_rule_is_a_few_lines_and_its_records_are_in_the_toolkit(repo):
    repo.commit({"db/migrations/1.sql": ""})
    assert place(repo, rule(paths=["**/migrations/**"])).err == ""
    assert repo.read(RULE) == (
        f"---\npaths:\n- '**/migrations/**'\n---\n\n# Frozen migrations\n\n{FROZEN}\n\n"
        "- Applies when: Frozen migrations would help.\n- Not when: In a throwaway prototype.\n"
    )
    for line in ("- **Maturity:** 🔴 ALPHA", f"- **Placed in:** [{RULE}]({RULE})", "An order and its event."):
        assert line in repo.read(TOOLKIT).split("\n")
    repo.stage()
    assert repo.problems("--staged") == repo.problems("--all") == []


@pytest.mark.parametrize(
    ("fields", "globs"),
    [
        ({"paths": ["*.sql", "./db/", "/src/**/*.{ts,tsx}"]}, ["**/*.sql", "db/**", "src/**/*.{ts,tsx}"]),
        ({"paths": "db/**, src/*.{c,h}"}, ["db/**", "src/*.{c,h}"]),
        (
            {"when_to_use": "Editing `*.sql` files or anything in db/migrations/**."},
            ["**/*.sql", "db/migrations/**"],
        ),
        ({"when_to_use": "When it is **really** needed, in *.* or a/b."}, []),
        ({"paths": ["app/(auth)/**"]}, ["app/(auth)/**"]),
        ({"paths": ["db/**", "**/*"]}, []),
        ({"paths": ["../x/**", "a\n---\nb", "", "{a,b}" * 30, {}]}, []),
    ],
)
def test_the_scope_of_a_rule(repo, fields, globs):
    outcome = place(repo, rule(**fields))
    assert Document(RULE, repo.read(RULE)).field_list("paths") == globs
    assert ("will not load yet: no file here matches" in outcome.err) == bool(globs)


def test_a_command_has_its_name_its_arguments_and_its_steps(repo):
    fields = {"name": "/notes", "arguments": "[tag]", "steps": STEPS, "when_to_use": "Before a release."}
    place(repo, approved("Draft the release notes", "Drafts notes from commits.", "commands", **fields))
    assert repo.read(".claude/commands/notes.md") == (
        "---\ndescription: Drafts notes from commits. Before a release.\nargument-hint: '[tag]'\n---\n\n"
        "# Draft the release notes\n\nDrafts notes from commits.\n\n## Steps\n\n"
        "1. List the commits since $ARGUMENTS:\n\n   ```sh\n   git log --oneline\n   ```\n"
        "2. Group them by kind.\n\n"
        "## When NOT to use\n\nIn a throwaway prototype.\n\n## Example\n\nAn order and its event.\n"
    )
    repo.stage()
    assert repo.problems("--staged") == []


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"title": "/ship: send a branch out"}, "ship"),
        ({"content": "`/ship` sends a branch out."}, "ship"),
        ({"content": "The `/ship` command sends a branch out."}, "ship"),
        ({"example": "Run `/ship staging` after the merge."}, "ship"),
        ({"example": "Poll `/health`, then run /usr/bin/deploy."}, "send-it-out"),
        ({"content": "It sends a branch out. Then run `/test`."}, "send-it-out"),
        ({"name": "../../Ship It"}, "ship-it"),
    ],
)
def test_a_command_is_named_as_it_is_called(repo, fields, name):
    place(repo, approved(**{"title": "Send it out", "category": "commands", **fields}))
    assert placed(repo) == [f".claude/commands/{name}.md"]


def test_a_skill_says_what_it_does_and_when(repo):
    fields = {"name": "bisect", "steps": ["Halve the tests."], "when_to_use": "A test is flaky."}
    place(
        repo, approved("Hunting a flaky test", "Finds the test that leaks. It is slow.", "skills", **fields)
    )
    assert repo.read(".claude/skills/bisect/SKILL.md").startswith(
        "---\nname: bisect\ndescription: Finds the test that leaks. A test is flaky.\n"
    )
    assert "## Steps\n\n1. Halve the tests.\n" in repo.read(".claude/skills/bisect/SKILL.md")


def test_steps_are_kept_in_any_category(repo):
    place(repo, approved(steps=["Halve the tests."]), rule(steps=["Add a new one."]))
    assert "1. Halve the tests.\n" in repo.read(TOOLKIT)
    assert "1. Add a new one.\n" in repo.read(RULE)


@pytest.mark.parametrize(
    ("category", "taken"),
    [("skills", ".claude/commands/ship.md"), ("commands", ".claude/skills/ship/SKILL.md")],
)
def test_a_skill_and_a_command_never_share_a_name(repo, category, taken):
    repo.commit({taken: "Sail the boat.\n"})
    write_findings(repo, approved("Publish wheels", "Uploads them.", category, name="ship", steps=STEPS))
    outcome = repo.lorelint("harvest", "integrate")
    assert (outcome.code, placed(repo)) == (1, [taken])
    assert f"waits: {taken} has the same name." in outcome.out


@pytest.mark.parametrize(
    ("category", "name", "is_warned"),
    [
        ("commands", "review", True),
        ("skills", "init", True),
        ("commands", "ship", False),
        ("rules", "plan", False),
    ],
)
def test_the_name_of_a_built_in_command_is_placed_with_a_warning(repo, category, name, is_warned):
    outcome = place(repo, approved("Publish wheels", "Uploads them.", category, name=name, steps=STEPS))
    assert len(placed(repo)) == 1
    assert (f"is called /{name}, as is a built-in command" in outcome.err) == is_warned


@pytest.mark.parametrize(
    ("other", "heading"), [(["api/**"], "paths:\n    - db/**\n    - api/**\n"), ([], ".md:\n    # ")]
)
def test_merged_rules_load_wherever_either_would_have(repo, other, heading):
    write_findings(repo, rule(paths=["db/**"]), rule("Log each call", "Always log a call.", paths=other))
    assert heading in repo.lorelint("harvest", "review", "--merge", "1,2", "--show", "1").out
