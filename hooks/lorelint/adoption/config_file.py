"""The few lines of .lorelint.yaml that a repo needs where the defaults do not fit it."""

import json
import re

from lorelint.knowledge.collection import Collection
from lorelint.knowledge.project import Project

POLICY_MEANINGS = {
    "decision": "once accepted, only the status may change",
    "frozen": "once merged, the text may not change",
    "checklist": "once under way, only boxes may be ticked",
}
# Tried only where there is neither an origin/HEAD, nor a main, nor a master.
_OTHER_DEFAULT_BRANCHES = ("trunk", "develop", "development", "dev")


def needed_settings(project: Project, collections: list[Collection]) -> list[str]:
    lines = []
    if (collections or project.collections) and (branch := unusual_default_branch(project)):
        lines += ["# Source docs are sealed once they are on this branch.", f"default_branch: {branch}"]
    if collections:
        lines += ["# Folders of records, besides thoughts/shared/research and thoughts/shared/plans."]
        lines += ["collections:", *(line for each in collections for line in _entry(each))]
    return lines


def yaml_scalar(text: str) -> str:
    """Quoted unless YAML is sure to read it as this text: a commit id can look like a number."""
    is_plain = re.fullmatch(r"[A-Za-z/.][\w./@+-]*(?::[\w./@+-]+)*", text) and re.search(
        r"/|[A-Za-z]\d", text
    )
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _entry(collection: Collection) -> list[str]:
    meaning = POLICY_MEANINGS[collection.policy]
    return [f"  {yaml_scalar(collection.path)}:", f"    policy: {collection.policy}  # {meaning}"]


def unusual_default_branch(project: Project) -> str:
    repo = project.repo
    if project.config.default_branch or repo.default_branch():
        return ""
    return next(filter(repo.default_branch, _OTHER_DEFAULT_BRANCHES), "")
