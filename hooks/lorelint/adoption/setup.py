"""`lorelint init`. All is worked out before anything is written, so a refusal leaves the repo as it was."""

import os
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from lorelint.adoption.config_file import needed_settings, unusual_default_branch
from lorelint.adoption.origin import Origin
from lorelint.adoption.pre_commit_config import PRE_COMMIT_FILE, has_hook, with_hook
from lorelint.adoption.prek import PrekConfig, find_prek_config
from lorelint.adoption.templates import CHECKS_WORKFLOW, PLACEHOLDER, RESEARCH_WORKFLOW, workflow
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


class Step(NamedTuple):
    path: str
    # `by-hand` is for a file that exists and is the user's to edit; `text` is then what to add.
    action: Literal["created", "extended", "kept", "hooked", "by-hand"]
    text: str = ""


class Setup(NamedTuple):
    steps: list[Step]
    runner: HookRunner
    # None unless the hook's entry was written, or is to be added by hand.
    origin: Origin | None


def set_up(
    project: Project, collections: list[Collection], github: bool, find: Callable[[], Origin]
) -> Setup:
    """`find` is called only if a file that is written must say where lorelint comes from."""
    prek = None if _exists(project, PRE_COMMIT_FILE) else find_prek_config(project)
    runner = "prek" if prek else _hook_runner(project)
    with project.locked():
        hook = [_prek_hook(prek, find)] if prek else [_hook(project, find)] if runner == "pre-commit" else []
        steps = [*_settings(project, collections), *hook, *(_workflows(project, find) if github else ())]
        written = [step for step in steps if step.action in ("created", "extended")]
        for step in written:
            project.writable_path(step.path)
        for step in written:
            project.write(step.path, step.text)
    return Setup(steps, runner, find() if any(step.text for step in hook) else None)


def _hook_runner(project: Project) -> HookRunner:
    """Two runners would fight over git's one pre-commit hook."""
    if not _exists(project, PRE_COMMIT_FILE):
        if any(_exists(project, name) for name in _LEFTHOOK_FILES):
            return "lefthook"
        if _exists(project, ".husky"):
            return "husky"
    return "pre-commit"


def _settings(project: Project, collections: list[Collection]) -> Iterator[Step]:
    text = "".join(line + "\n" for line in needed_settings(project, collections))
    if _exists(project, CONFIG_FILE):
        yield Step(CONFIG_FILE, "by-hand" if text else "kept", text)
    elif text:
        yield Step(CONFIG_FILE, "created", text)


def _hook(project: Project, find: Callable[[], Origin]) -> Step:
    try:
        text = project.read_from_disk(PRE_COMMIT_FILE)
    except UnreadableError as error:
        raise UsageError(f"{PRE_COMMIT_FILE} {error}") from None
    if text and has_hook(text):
        return Step(PRE_COMMIT_FILE, "hooked")
    return Step(PRE_COMMIT_FILE, "created" if text is None else "extended", with_hook(text or "", find()))


def _prek_hook(config: PrekConfig, find: Callable[[], Origin]) -> Step:
    if config.has_hook:
        return Step(config.path, "hooked")
    return Step(config.path, "by-hand", "\n".join(config.entry(find())))


def _workflows(project: Project, find: Callable[[], Origin]) -> Iterator[Step]:
    configured = project.config.default_branch or unusual_default_branch(project)
    ref = project.repo.default_branch(configured) or configured or "main"
    branch = ref.removeprefix("refs/remotes/origin/").removeprefix("refs/heads/")
    for name in (CHECKS_WORKFLOW, RESEARCH_WORKFLOW):
        path = f".github/workflows/{name}"
        if _exists(project, path):
            yield Step(path, "kept")
        else:
            yield Step(path, "created", workflow(name, find().action or PLACEHOLDER, branch))


def _exists(project: Project, path: str) -> bool:
    return os.path.lexists(os.path.join(project.root, path))
