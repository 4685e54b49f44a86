"""`Lore-Amend: PATH: reason` lines, by which a commit rewrites a sealed doc on the record."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from lorelint.git.repo import Repo

# Squashing indents a message, or makes a bullet of its first line.
_LINE = re.compile(r"^[ \t*-]*Lore-Amend:[ \t]*(\S.*?):[ \t]+\S", re.IGNORECASE | re.MULTILINE)


class Amendment(NamedTuple):
    commit: str
    # A doc, or a folder of them.
    path: str


def amendments_since(repo: Repo, seal_point: str, tips: Sequence[str]) -> list[Amendment]:
    """Newest first."""
    if list(tips) == [seal_point]:
        return []
    from lorelint.git import history

    query = ("--topo-order", "--regexp-ignore-case", "--grep=Lore-Amend:", *tips, f"^{seal_point}", "--")
    return [
        Amendment(commit.id, posixpath.normpath(path.strip("`\"' ")))
        for commit in history.log(repo, *query)
        for path in _LINE.findall(commit.message)
    ]
