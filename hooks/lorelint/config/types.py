"""Kinds of value that the reader checks beyond their Python type."""

from typing import Annotated

# Relative to the root, and never leading out of it.
RepoPath = Annotated[str, "path"]
Glob = Annotated[str, "glob"]
# A rule's id, or a check's name for all of its rules.
RuleName = Annotated[str, "rule"]
# From 0 to 1.
Share = Annotated[float, "share"]
