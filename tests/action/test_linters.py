"""actionlint and zizmor accept the Action, the workflows that it comes with, and this project's own."""

import os
import shutil
import sysconfig

import pytest
import yaml

from lorelint.adoption.setup import CHECKS_WORKFLOW, RESEARCH_WORKFLOW, workflow
from tests.action.runner import ACTION
from tests.sandbox import PROJECT_ROOT


def tool(name):
    folders = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return shutil.which(name, path=folders) or pytest.skip(f"{name} is not installed, so it checked nothing")


def lay_out(repo, action):
    shutil.copytree(PROJECT_ROOT / ".github", repo.path / ".github")
    shutil.copy(PROJECT_ROOT / "action.yml", repo.path)
    for name in (CHECKS_WORKFLOW, RESEARCH_WORKFLOW):
        repo.write({f".github/workflows/{name}": workflow(name, action)})


def steps_as_a_workflow():
    """actionlint reads an Action's inputs and outputs, but lints steps only in a workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: declared["value"] for name, declared in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


def test_actionlint(repo):
    # Used as a local action, so that the workflows' inputs and outputs are held to action.yml.
    lay_out(repo, "./")
    repo.write({".github/workflows/steps.yml": steps_as_a_workflow()})

    assert repo.run(tool("actionlint")) == (0, "", "")


def test_zizmor(repo):
    lay_out(repo, f"owner/lorelint@{'a' * 40} # v0.1.0")

    outcome = repo.run(tool("zizmor"), "--offline", "--strict-collection", "--persona=pedantic", ".")

    assert outcome.code == 0, outcome.out + outcome.err
    assert outcome.err.count("completed") == 4
