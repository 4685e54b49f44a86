"""`lorelint init`. All is worked out before anything is written, so a refusal leaves the repo as it was."""

import json
import re
from collections.abc import Callable, Iterator
from importlib import resources
from typing import Literal, NamedTuple

from lorelint.adoption.hook_config import (
    MERGE_TYPE,
    PRE_COMMIT_FILE,
    PrekConfig,
    find_prek_config,
    has_hook,
    missing_hook_types,
    with_hook,
    with_hook_types,
    yaml_scalar,
)
from lorelint.adoption.source import HookSource
from lorelint.config.settings import CONFIG_FILE
from lorelint.errors import UnreadableError, UsageError
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.project import Project

HookRunner = Literal["pre-commit", "prek", "lefthook", "husky"]
_LEFTHOOK_FILES = [
    f"{start}lefthook.{suffix}"
    for start in ("", ".", ".config/")
    for suffix in ("yml", "yaml", "toml", "json")
]
POLICY_MEANINGS = {
    "decision": "once accepted, only its status, notes and addenda may change",
    "frozen": "once merged, the text may not change",
    "checklist": "once under way, only boxes may be ticked",
}
# Tried only where there is neither an origin/HEAD, nor a main, nor a master.
_OTHER_DEFAULT_BRANCHES = ("trunk", "develop", "development", "dev")
CHECKS_WORKFLOW = "lorelint.yml"
RESEARCH_WORKFLOW = "lorelint-research.yml"
PLACEHOLDER = "OWNER/lorelint@COMMIT_SHA"
VERIFY_INPUT = "verify: true"


class SetupFile(NamedTuple):
    path: str
    # `by-hand` is for a file that exists and is the user's to edit; `text` is then what to add.
    action: Literal["created", "extended", "kept", "hooked", "by-hand"]
    text: str = ""


class Setup(NamedTuple):
    files: list[SetupFile]
    runner: HookRunner
    # None unless the hook's entry was written, or is to be added by hand.
    source: HookSource | None
    # Whether the runner's plain `install` sets up the hook for merges too.
    checks_merges: bool
    # Whether that is new for hooks that the team had already.
    adds_merges: bool


def set_up(
    project: Project, collections: list[Collection], github: bool, find: Callable[[], HookSource]
) -> Setup:
    """`find` is called only if a file that is written must say where lorelint comes from."""
    prek = None if project.exists(PRE_COMMIT_FILE) else find_prek_config(project)
    runner = "prek" if prek else _hook_runner(project)
    with project.locked():
        before = _hook_config(project) if runner == "pre-commit" else None
        hook = [_prek_hook(prek, find)] if prek else [_hook(before, find)] if runner == "pre-commit" else []
        files = [*_settings(project, collections), *hook, *(_workflows(project, find) if github else ())]
        written = [file for file in files if file.action in ("created", "extended")]
        for file in written:
            project.writable_path(file.path)
        for file in written:
            project.write(file.path, file.text)
    checks_merges = (
        prek.checks_merges
        if prek
        else runner == "pre-commit" and not missing_hook_types(_hook_config(project) or "")
    )
    adds_merges = checks_merges and before is not None and MERGE_TYPE in missing_hook_types(before)
    source = find() if any(file.text for file in hook) else None
    return Setup(files, runner, source, checks_merges, adds_merges)


def _hook_runner(project: Project) -> HookRunner:
    """Two runners would fight over git's one pre-commit hook."""
    if not project.exists(PRE_COMMIT_FILE):
        if any(project.exists(name) for name in _LEFTHOOK_FILES):
            return "lefthook"
        if project.exists(".husky"):
            return "husky"
    return "pre-commit"


def _settings(project: Project, collections: list[Collection]) -> Iterator[SetupFile]:
    text = "".join(line + "\n" for line in _needed_settings(project, collections))
    if project.exists(CONFIG_FILE):
        yield SetupFile(CONFIG_FILE, "by-hand" if text else "kept", text)
    elif text:
        yield SetupFile(CONFIG_FILE, "created", text)


def _hook(text: str | None, find: Callable[[], HookSource]) -> SetupFile:
    if text and has_hook(text):
        return SetupFile(PRE_COMMIT_FILE, "hooked")
    edited = with_hook_types(with_hook(text or "", find()))
    return SetupFile(PRE_COMMIT_FILE, "created" if text is None else "extended", edited)


def _hook_config(project: Project) -> str | None:
    try:
        return project.read_from_disk(PRE_COMMIT_FILE)
    except UnreadableError as error:
        raise UsageError(f"{PRE_COMMIT_FILE} {error}") from None


def _prek_hook(config: PrekConfig, find: Callable[[], HookSource]) -> SetupFile:
    if config.has_hook:
        return SetupFile(config.path, "hooked")
    return SetupFile(config.path, "by-hand", "\n".join(config.entry(find())))


def _workflows(project: Project, find: Callable[[], HookSource]) -> Iterator[SetupFile]:
    configured = project.config.default_branch or _unusual_default_branch(project)
    ref = project.repo.default_branch(configured) or configured or "main"
    branch = ref.removeprefix("refs/remotes/origin/").removeprefix("refs/heads/")
    for name in (CHECKS_WORKFLOW, RESEARCH_WORKFLOW):
        path = f".github/workflows/{name}"
        if project.exists(path):
            yield SetupFile(path, "kept")
        else:
            yield SetupFile(path, "created", workflow(name, find().action or PLACEHOLDER, branch))


def _needed_settings(project: Project, collections: list[Collection]) -> list[str]:
    lines = []
    if (collections or project.collections) and (branch := _unusual_default_branch(project)):
        lines += ["# Source docs are sealed once they are on this branch.", f"default_branch: {branch}"]
    if collections:
        lines += ["# Folders of records, besides thoughts/shared/research and thoughts/shared/plans."]
        lines += ["collections:", *(line for each in collections for line in _collection_lines(each))]
    return lines


def _collection_lines(collection: Collection) -> list[str]:
    meaning = POLICY_MEANINGS[collection.policy]
    return [f"  {yaml_scalar(collection.path)}:", f"    policy: {collection.policy}  # {meaning}"]


def _unusual_default_branch(project: Project) -> str:
    repo = project.repo
    if project.config.default_branch or repo.default_branch():
        return ""
    return next(filter(repo.default_branch, _OTHER_DEFAULT_BRANCHES), "")


def workflow(name: str, action: str = PLACEHOLDER, default_branch: str = "main") -> str:
    """`action` is what follows `uses:`."""
    template = resources.files("lorelint.adoption").joinpath("workflows", name).read_text(encoding="utf-8")
    # `+` and a leading `!` are legal in a branch's name, and special in GitHub's filters.
    branch = json.dumps(re.sub(r"\+|^!", r"\\\g<0>", default_branch), ensure_ascii=False)
    return template.replace(PLACEHOLDER, action).replace('branches: ["main"]', f"branches: [{branch}]")
