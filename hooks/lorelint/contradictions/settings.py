from typing import NamedTuple

from lorelint.config.types import RepoPath


class Contradictions(NamedTuple):
    living_log: RepoPath = ".claude/CONTRADICTIONS.md"
