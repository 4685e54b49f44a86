"""`lorelint index`: rescore a folder on disk and write its INDEX.md."""

import os
import posixpath
import tempfile
from datetime import date
from typing import NamedTuple

from lorelint import files
from lorelint.errors import UsageError
from lorelint.index.listing import has_namesake
from lorelint.index.page import is_foreign_on_disk, render_page
from lorelint.index.scoring import Scores, score
from lorelint.knowledge.collection import INDEX_FILE, Collection
from lorelint.knowledge.project import Project


class Refreshed(NamedTuple):
    scores: Scores
    written_to: str | None
    # An INDEX.md that someone wrote was left alone.
    is_kept: bool = False


def refresh(project: Project, collection: Collection, today: date, dry_run: bool, force: bool) -> Refreshed:
    scores = score(project, collection, today)
    page = render_page(project, scores)
    if dry_run:
        name = posixpath.basename(collection.path)
        destination = os.path.join(tempfile.mkdtemp(prefix=f"lorelint-{name}-"), INDEX_FILE)
        files.write_text(destination, page)
        return Refreshed(scores, destination)
    if force and project.snapshot.is_symlink(collection.index_path):
        raise UsageError(
            f"{collection.index_path} is a symlink, which is never written through. Remove it first."
        )
    if force and has_namesake(project, collection):
        raise UsageError(f"{collection.path} has an index.md, which is INDEX.md on macOS. Rename it first.")
    if has_namesake(project, collection):
        note = f"{collection.path} gets no INDEX.md: it has an index.md, which is the same name on macOS."
        return Refreshed(scores._replace(notes=[*scores.notes, note]), None)
    if not force and is_foreign_on_disk(project, collection):
        return Refreshed(scores, None, is_kept=True)
    project.write(collection.index_path, page)
    return Refreshed(scores, collection.index_path)
