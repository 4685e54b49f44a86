"""When `a.py:2` and `a.py:4` are mended to `a.py:4` and `a.py:6`, the new `a.py:4` is not the old one."""

import re
from functools import lru_cache

from lorelint.knowledge.citations import LINES
from lorelint.refs.reference import Reference


def was_renumbered(reference: Reference, earlier: str, later: str) -> bool:
    """Whether, between two versions of a doc, the citation took the place of another of the same file."""
    if not reference.lines:
        return False
    return reference.lines in _new_numbers(reference.name, earlier, later)


@lru_cache(64)
def _new_numbers(name: str, earlier: str, later: str) -> set[str]:
    before, after = (re.findall(re.escape(name) + LINES, text) for text in (earlier, later))
    if len(before) != len(after) or sorted(before) == sorted(after):
        return set()
    return set(after) - {new for old, new in zip(before, after, strict=True) if old == new}
