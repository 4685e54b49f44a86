from typing import Literal, NamedTuple

from lorelint.config.types import RepoPath, Share

Language = Literal["en", "ru"]


class Harvest(NamedTuple):
    toolkit: RepoPath = "TOOLKIT_HARVEST.md"
    folder: RepoPath = ".keysarium"
    language: Language = "en"
    min_confidence: Share = 0.5
    repeat_similarity: Share = 0.8
    duplicate_similarity: Share = 0.85
    merge_similarity: Share = 0.7
