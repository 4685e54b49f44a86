from typing import NamedTuple

from lorelint.config.types import RepoPath
from lorelint.knowledge.agents import HOST


class Contradictions(NamedTuple):
    living_log: RepoPath = f"{HOST.home}/CONTRADICTIONS.md"
