"""Writes the page, and never over anything else."""

import os
from pathlib import Path

from lorelint.errors import UsageError
from lorelint.knowledge.project import Project


def destination(project: Project, output: str) -> str:
    """`output` as `Project.write` takes it: from the root if it is in the repo, so that guards apply."""
    path = Path(os.path.abspath(output))
    is_page = Path(os.path.realpath(path)).suffix.lower() in (".html", ".htm")
    if path.exists() and not (path.is_file() and (is_page or not path.stat().st_size)):
        raise UsageError(f"will not write over {output}: it is not an .html file")
    return path.relative_to(project.root).as_posix() if path.is_relative_to(project.root) else str(path)
