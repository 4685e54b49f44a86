import os
import re

import pytest
import yaml

from lorelint.adoption.setup import CHECKS_WORKFLOW, RESEARCH_WORKFLOW, workflow
from lorelint.contradictions.options import DEFAULT_MAX_TOKENS
from lorelint.llm.choice import DEFAULT_TIMEOUT
from tests.action.runner import ACTION, bash
from tests.sandbox import PROJECT_ROOT

PAGE = (PROJECT_ROOT / "docs/action.md").read_text(encoding="utf-8")
REFERENCE = (PROJECT_ROOT / "docs/reference/action.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [CHECKS_WORKFLOW, RESEARCH_WORKFLOW])
def test_the_docs_give_each_workflow_whole(name):
    assert f"`.github/workflows/{name}`" in PAGE
    assert f"```yaml\n{workflow(name)}```" in PAGE


@pytest.mark.parametrize("part", ["inputs", "outputs"])
def test_the_docs_list_what_action_yml_declares(part):
    section = REFERENCE.partition(f"## {part.title()}\n")[2].partition("\n## ")[0]

    assert re.findall(r"(?m)^\| `([\w-]+)` \|", section) == list(ACTION[part])


def test_the_defaults_are_the_command_line_s():
    assert int(ACTION["inputs"]["max-tokens"]["default"]) == DEFAULT_MAX_TOKENS
    assert float(ACTION["inputs"]["llm-timeout"]["default"]) == DEFAULT_TIMEOUT


@pytest.mark.parametrize(
    ("branch", "pattern"), [("trunk", "trunk"), ("1.10", "1.10"), ('a,"b]', 'a,"b]'), ("c++", r"c\+\+")]
)
def test_filling_in(branch, pattern):
    filled = yaml.load(workflow(CHECKS_WORKFLOW, "me/lorelint@v1", branch), yaml.BaseLoader)

    assert filled["on"]["push"]["branches"] == [pattern]
    assert filled["jobs"]["lorelint"]["steps"][1]["uses"] == "me/lorelint@v1"


@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
@pytest.mark.parametrize(("is_changed", "open_count"), [(True, 0), (True, 1), (False, 0)])
def test_the_step_that_opens_a_pull_request(repo, tmp_path, is_changed, open_count):
    step = yaml.safe_load(workflow(RESEARCH_WORKFLOW))["jobs"]["research"]["steps"][-1]
    repo.commit({"README.md": "Hello\n"})
    workspace = repo.clone(tmp_path / "workspace")
    workspace.write({"INDEX.md": "New\n"} if is_changed else {})
    stand_in = f'gh() {{ if [ "$2" = list ]; then echo {open_count}; else echo "gh $*"; fi; }}\n'

    outcome = bash(
        workspace, stand_in + step["run"], {**step["env"], "REPORT": "r.md", "GITHUB_REF_NAME": "main"}
    )

    assert outcome.code == 0, outcome
    is_opened = is_changed and not open_count
    assert ("gh pr create --base main --head lorelint/research" in outcome.out) == is_opened
    assert repo.run("git", "show", "lorelint/research:INDEX.md").out == "New\n" * is_opened


def test_the_checks_run_in_a_merge_queue():
    assert "merge_group" in yaml.load(workflow(CHECKS_WORKFLOW), yaml.BaseLoader)["on"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no LD_LIBRARY_PATH")
@pytest.mark.parametrize("inherited", ["", "/opt/theirs"])
def test_every_python_that_is_started_can_find_its_library(repo, tmp_path, inherited):
    base, in_venv = tmp_path / "tool cache/bin/python", tmp_path / "lorelint-venv/bin/python"
    for python in (base, in_venv):
        python.parent.mkdir(parents=True)
        python.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
        python.chmod(0o755)
    paths = {"${{ steps.python.outputs.python-path }}": base, "${{ steps.install.outputs.python }}": in_venv}
    job = {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": os.devnull, "LD_LIBRARY_PATH": inherited}

    seen = []
    for step in (step for step in ACTION["runs"]["steps"] if "run" in step):
        env = {name: str(paths.get(value, "")) for name, value in step["env"].items()}
        seen += bash(repo, step["run"], job | env).out.splitlines()

    assert seen == [":".join(filter(None, [str(tmp_path / "tool cache/lib"), inherited]))] * 3
