"""`Lore-Amend: PATH: reason` lines, by which a commit rewrites a sealed doc on the record."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from lorelint.git.log import read_log
from lorelint.git.repo import Repo

# Squashing indents a message, or makes a bullet of its first line.
_LINE = re.compile(r"^[ \t*-]*Lore-Amend:[ \t]*(.{1,1000})", re.IGNORECASE | re.MULTILINE)


class Amendment(NamedTuple):
    commit: str
    # A doc, or a folder of them.
    path: str


def amendments_since(repo: Repo, seal_point: str, tips: Sequence[str]) -> list[Amendment]:
    """Newest first."""
    if list(tips) == [seal_point]:
        return []
    query = ("--topo-order", "--regexp-ignore-case", "--grep=Lore-Amend:")
    return [
        Amendment(commit.id, posixpath.normpath(path.strip("`\"' ")))
        for commit in read_log(repo, [*tips, f"^{seal_point}"], *query)
        for line in _LINE.findall(commit.message)
        # Both a path and a reason may hold a colon, so the path may end at any of them.
        for path in (line[: colon.start()] for colon in re.finditer(r":[ \t]+\S", line))
    ]
