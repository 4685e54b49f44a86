"""The workflows that the docs show and `lorelint init --github` writes."""

import json
import re
from importlib.resources import files

CHECKS_WORKFLOW = "lorelint.yml"
RESEARCH_WORKFLOW = "lorelint-research.yml"
PLACEHOLDER = "OWNER/lorelint@COMMIT_SHA"


def workflow(name: str, action: str = PLACEHOLDER, default_branch: str = "main") -> str:
    """`action` is what follows `uses:`."""
    template = files("lorelint.adoption").joinpath("workflows", name).read_text(encoding="utf-8")
    # `+` and a leading `!` are legal in a branch's name, and special in GitHub's filters.
    branch = json.dumps(re.sub(r"\+|^!", r"\\\g<0>", default_branch), ensure_ascii=False)
    return template.replace(PLACEHOLDER, action).replace('branches: ["main"]', f"branches: [{branch}]")
