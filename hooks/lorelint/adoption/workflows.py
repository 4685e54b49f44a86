"""The GitHub workflows, filled in for one repo."""

import json
from importlib.resources import files

from lorelint.adoption.origin import Origin
from lorelint.errors import UsageError
from lorelint.knowledge.project import Project

_FOLDER = ".github/workflows"


def templates() -> dict[str, str]:
    """By the path that each is written to."""
    found = sorted(
        (files("lorelint.github") / "workflows").iterdir(), key=lambda each: each.name, reverse=True
    )
    return {f"{_FOLDER}/{each.name}": each.read_text("utf-8") for each in found if each.name.endswith(".yml")}


def filled_in(template: str, origin: Origin, branch: str) -> str:
    if origin.action is None:
        raise UsageError(
            f"GitHub cannot fetch the Action from {origin.url}. Push lorelint to GitHub, and give --repo-url."
        )
    template = template.replace("OWNER/lorelint@REV", origin.action)
    return (
        template
        if branch == "main"
        else template.replace("branches: [main]", f"branches: {json.dumps([branch])}")
    )


def default_branch_name(project: Project, configured: str) -> str:
    ref = project.repo.default_branch(configured) or configured or "main"
    return ref.removeprefix("refs/remotes/origin/").removeprefix("refs/heads/")
