"""Knowledge that git may ignore, looked for only at its usual places so that no ignored tree is walked."""

import glob
import os

from lorelint.config.settings import Config
from lorelint.git.worktree import WorkTree
from lorelint.globs import matches
from lorelint.knowledge.layout import is_left_out

# Where a memory folder lies: `memory`, `.firm/memory`, `.claude/tackline/memory`.
_MEMORY_PARENTS = ("", "*/", ".claude/*/")


def learnings_on_disk(root: str, config: Config) -> list[str]:
    patterns = [
        parent + pattern.removeprefix("**/")
        for pattern in config.locations.learnings
        for parent in (_MEMORY_PARENTS if pattern.startswith("**/") else ("",))
    ]
    return [path for path in _expand(root, patterns) if not is_left_out(path, config)]


def include_ignored_knowledge(tree: WorkTree, config: Config) -> None:
    locations = config.locations
    patterns = locations.instructions + locations.rules + locations.plugin_rules
    at_root = [pattern.removeprefix("**/") for pattern in patterns]
    usual = [*at_root, ".claude/CLAUDE.md", ".claude/skills/*/SKILL.md"]
    for path in _expand(tree.root, usual):
        if matches(path, patterns):
            tree.include(path)
    for path in learnings_on_disk(tree.root, config):
        tree.include(path)
        tree.include(path.rpartition("/")[0] + "/archive.md")
    for path in config.collections:
        tree.include(path)


def _expand(root: str, patterns: list[str]) -> list[str]:
    # `**` becomes a few fixed depths: it would follow symlinks without end.
    bounded = {pattern.replace("**/", "*/" * depth) for pattern in patterns for depth in range(3)}
    found = {path for each in bounded for path in glob.glob(each, root_dir=root, include_hidden=True)}
    return sorted(path.replace(os.sep, "/") for path in found if not path.startswith(".git" + os.sep))
