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


@pytest.mark.parametrize("name", [CHECKS_WORKFLOW, RESEARCH_WORKFLOW])
def test_the_docs_give_each_workflow_whole(name):
    assert f"`.github/workflows/{name}`" in PAGE
    assert f"```yaml\n{workflow(name)}```" in PAGE


@pytest.mark.parametrize("part", ["inputs", "outputs"])
def test_the_docs_list_what_action_yml_declares(part):
    section = PAGE.partition(f"## {part.title()}\n")[2].partition("\n## ")[0]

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
