"""The examples in docs/architecture.md, added to a copy of the package."""

import re
import shutil
import sys

import pytest

from tests.sandbox import PROJECT_ROOT

PAGE = (PROJECT_ROOT / "docs/architecture.md").read_text(encoding="utf-8")
AGENT_ROW, RULE_FILE, RULE_ROW = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(PROJECT_ROOT / "hooks/lorelint", tmp_path / "copy/lorelint")


def add_row(module, table, row):
    module.write_text(module.read_text("utf-8").replace(table, f"{table}{row}", 1), "utf-8")


def run(repo, package, *args):
    env = {"PYTHONPATH": str(package.parent)}
    return repo.run(sys.executable, "-m", "lorelint", *args, "--format=json", env=env).json


def problems(repo, package, scope):
    return [(each["rule"], each["path"]) for each in run(repo, package, "check", scope)["diagnostics"]]


def test_an_agent_is_one_row(repo, package):
    add_row(package / "knowledge/agents.py", "\n_TABLE = (\n", AGENT_ROW)
    scoped = "---\npaths: ['*.py']\n---\nSee [this](gone.md).\n"
    repo.commit({"ACME.md": "Be brief.\n", ".acme/rules/a.md": scoped, "a.py": ""})
    assert problems(repo, package, "--all") == [("refs/link", ".acme/rules/a.md")]
    (budget,) = run(repo, package, "budget")["agents"]
    assert (budget["agent"], [file["path"] for file in budget["files"]]) == ("acme", ["ACME.md"])


def test_a_refs_rule_is_one_file_and_one_line(repo, package):
    (package / "refs/rules/contacts.py").write_text(RULE_FILE, "utf-8")
    add_row(package / "refs/rules/__init__.py", "\n_TABLE = {\n", RULE_ROW)
    repo.commit({"CLAUDE.md": "Ask the code owners first.\n", "CODEOWNERS": "* @team\n"})
    assert problems(repo, package, "--all") == []
    repo.stage({"CODEOWNERS": None})
    found = [("refs/contact", "CLAUDE.md")]
    assert problems(repo, package, "--staged") == problems(repo, package, "--all") == found
