"""An import that the agent would skip is reported, and leaves the budget."""

import pytest


def imports(repo, *scope):
    found = repo.check("refs", *scope)["diagnostics"]
    return [(each["path"], each["severity"]) for each in found if each["rule"] == "refs/import"]


def loaded(repo):
    agents = repo.lorelint("budget", "--format", "json").json["agents"]
    return {file["path"] for each in agents for file in each["files"]}


@pytest.mark.parametrize(
    ("doc", "text", "severity"),
    [
        ("CLAUDE.md", "Steps are in @flow.md: read them.", "error"),
        ("CLAUDE.md", "Read @flow.md, then start.", "error"),
        ("CLAUDE.md", "Read @flow.md.", "warning"),
        ("CLAUDE.md", "The steps (@flow.md) come first", "warning"),
        (".claude/rules/a.md", "Read @../../flow.md, then start.", "error"),
        ("GEMINI.md", "Read @flow.md.", "error"),
        ("GEMINI.md", "Read (@flow.md)", "error"),
        ("GEMINI.md", "Read **@flow.md**", "error"),
        ("GEMINI.md", "@flow.md#steps", "error"),
        (".github/copilot-instructions.md", "@../flow.md", "warning"),
    ],
)
def test_skipped(repo, doc, text, severity):
    repo.commit({"flow.md": "# Steps\n", doc: "# Guide\n"})
    repo.stage({doc: f"# Guide\n\n{text}\n"})
    assert imports(repo, "--staged") == imports(repo, "--all") == [(doc, severity)]
    assert loaded(repo) == {doc}
    repo.commit()
    repo.stage({doc: f"# Guide\n\nMore.\n\n{text}\n"})
    assert imports(repo, "--staged") == []


@pytest.mark.parametrize(
    ("doc", "text"),
    [
        ("CLAUDE.md", "Read @flow.md first."),
        ("CLAUDE.md", "- **@flow.md**: the steps"),
        ("CLAUDE.md", "See @flow.md#steps."),
        ("CLAUDE.md", "@flow.md\n\nAs @flow.md, which is above, says."),
        ("GEMINI.md", "<!-- @flow.md -->"),
        ("AGENTS.md", "@flow.md"),
        (".kiro/steering/a.md", "See #[[file:flow.md]]."),
    ],
)
def test_loaded(repo, doc, text):
    repo.stage({"flow.md": "# Steps\n", doc: text + "\n"})
    repo.stage({".claude/settings.json": "{}"})
    assert imports(repo, "--all") == [] and loaded(repo) == {doc, "flow.md"}


def test_a_pointer_is_no_skipped_import(repo):
    pointers = "See @flow.md, @src/ and @logo.png.\n"
    repo.stage({"flow.md": "x\n", "src/a.py": "", "logo.png": b"\x89PNG", "AGENTS.md": pointers})
    assert imports(repo, "--all") == []


def test_code_and_folders_only_warn(repo):
    repo.stage({"src/a.py": "", "CLAUDE.md": "See @src/a.py, please.\n\n@src/\n"})
    assert imports(repo, "--all") == [("CLAUDE.md", "warning")] * 2


def test_the_import_past_the_last_hop(repo):
    repo.stage({"CLAUDE.md": "@1.md\n", "6.md": "", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 6)}})
    assert imports(repo, "--all") == [("4.md", "error")]


def test_a_dead_import_from_the_root(repo):
    repo.stage({".kiro/steering/a.md": "#[[file:gone.md]] and `#[[file:example.md]]`\n"})
    assert imports(repo, "--all") == [(".kiro/steering/a.md", "warning")]
