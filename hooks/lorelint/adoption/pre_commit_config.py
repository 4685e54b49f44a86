"""Adds the hook to .pre-commit-config.yaml by inserting lines, so that no other byte changes."""

import json
import re
from typing import Any

import yaml
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from lorelint.adoption.config_file import yaml_scalar
from lorelint.adoption.origin import Origin
from lorelint.config.yaml_nodes import compose
from lorelint.errors import UsageError

PRE_COMMIT_FILE = ".pre-commit-config.yaml"


def has_hook(text: str) -> bool:
    """Whether some hook runs lorelint's checks, from its repo or as a local command."""
    hooks = (hook for repo in _listed(_load(text), "repos") for hook in _listed(repo, "hooks"))
    return any(
        re.fullmatch(r"lorelint(?!-contradictions)[\w-]*", str(hook.get("id")))
        or re.search(r"\blorelint check\b", str(hook.get("entry")))
        for hook in hooks
    )


def with_hook(text: str, origin: Origin) -> str:
    """It goes last, so that it sees what formatters have written."""
    text = text if text.endswith("\n") or not text else text + "\n"
    before = _load(text)
    try:
        edited = _insert(text, compose(text, PRE_COMMIT_FILE), origin)
        is_faithful = _load(edited) == {**before, "repos": [*(before.get("repos") or []), _entry(origin)]}
    except (UsageError, TypeError, IndexError):
        is_faithful = False
    if not is_faithful:
        advice = [
            f"{PRE_COMMIT_FILE} cannot be edited safely. Add this under `repos:`",
            *entry_lines(origin, 2),
        ]
        raise UsageError("\n".join(advice))
    return edited


def _insert(text: str, root: Node | None, origin: Origin) -> str:
    lines = text.split("\n")[:-1]
    pairs = root.value if isinstance(root, MappingNode) else []
    key, repos = next(((key, value) for key, value in pairs if key.value == "repos"), (None, None))
    if key is None or repos is None:
        lines += ["repos:", *entry_lines(origin, 2)]
    elif not isinstance(repos, SequenceNode) or not repos.value:
        number = key.start_mark.line
        lines[number : number + 1] = [
            re.sub(r":\s*(?:\[\s*\]|~|null)", ":", lines[number]),
            *entry_lines(origin, 2),
        ]
    elif repos.flow_style:
        end = repos.value[-1].end_mark.index
        return f"{text[:end]}, {json.dumps(_entry(origin))}{text[end:]}"
    else:
        _append_item(lines, repos, origin)
    return "".join(line + "\n" for line in lines)


def _append_item(lines: list[str], repos: SequenceNode, origin: Origin) -> None:
    """In the indentation and spacing of the items before it."""
    start, end = repos.start_mark.line, repos.end_mark.line
    bullets = [match for line in lines[start:end] if (match := re.match(r"( *)(-(?: +|$))", line))]
    dash, step = len(bullets[0][1]), max(len(bullets[0][2]), 2)
    hook_dash = next((len(each[1]) for each in bullets if len(each[1]) >= dash + step), None)
    # Comments that are no deeper than the dash are about what follows.
    while re.fullmatch(rf"\s*| {{0,{dash}}}#.*", lines[end - 1]):
        end -= 1
    is_spaced = len(repos.value) == 1 or "" in lines[start:end]
    lines[end:end] = [""] * is_spaced + entry_lines(origin, dash, step, hook_dash)


def entry_lines(origin: Origin, dash: int, step: int = 2, hook_dash: int | None = None) -> list[str]:
    item, keys = "-".ljust(step), " " * (dash + step)
    return [
        f"{' ' * dash}{item}repo: {yaml_scalar(origin.url)}",
        f"{keys}rev: {yaml_scalar(origin.rev)}",
        f"{keys}hooks:",
        f"{' ' * (hook_dash or dash + step + 2)}{item}id: lorelint",
    ]


def _entry(origin: Origin) -> dict[str, object]:
    return {"repo": origin.url, "rev": origin.rev, "hooks": [{"id": "lorelint"}]}


def _load(text: str) -> dict[str, Any]:
    """As pre-commit reads it."""
    compose(text, PRE_COMMIT_FILE)  # for its limits, and its messages with lines
    try:
        settings = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{PRE_COMMIT_FILE}: not valid YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(settings, dict):
        raise UsageError(f"{PRE_COMMIT_FILE} must hold `repos:`. Run `pre-commit migrate-config`.")
    return settings


def _listed(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = fields.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
