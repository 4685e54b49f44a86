"""Chooses the files that the lenses may read, and says why each of the others is left out."""

import json
import os
import re
from typing import NamedTuple

from lorelint import files
from lorelint.errors import UnreadableError
from lorelint.git.folder_files import folder_files
from lorelint.globs import is_inside
from lorelint.knowledge.budget import BYTES_PER_TOKEN
from lorelint.knowledge.folders import relative_to
from lorelint.knowledge.privacy import is_named_like_secret
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown

MAX_SOURCE_BYTES = 100_000
MAX_CALL_TOKENS = 30_000
_LOCK_FILE = re.compile(r".*[.-]lock(?:\.json|\.ya?ml)?|go\.sum")


class Sources(NamedTuple):
    # Each is the prompt of one call for each lens: a JSON object a line.
    batches: list[str]
    read: list[str]
    skipped: dict[str, str]


def gather(project: Project, folder: str, budget: int, tokens_per_call: int) -> Sources:
    """`budget` is the tokens of one lens, of which each call takes `tokens_per_call` before any file."""
    listing = folder_files(folder)
    sources = Sources([], [], dict.fromkeys(listing.ignored, "is ignored by git"))
    prefix = relative_to(project.root, folder)
    room = 0
    # Prose holds more lessons a token than code, and shallow files more than deep ones.
    for path in sorted(listing.visible, key=lambda path: (not is_markdown(path), path.count("/"), path)):
        try:
            _refuse_by_name(project, path, None if prefix is None else f"{prefix}/{path}".lstrip("/"))
            line = json.dumps({"path": path, "text": _read(folder, path)}, ensure_ascii=False) + "\n"
        except UnreadableError as error:
            sources.skipped[path] = str(error)
            continue
        size = tokens_in(line)
        cost = size + tokens_per_call if size > room else size
        if cost > budget:
            sources.skipped[path] = "does not fit in the token budget"
            continue
        if size > room:
            sources.batches.append("")
            room = MAX_CALL_TOKENS
        sources.batches[-1] += line
        sources.read.append(path)
        budget, room = budget - cost, room - size
    return sources


def tokens_in(text: str) -> int:
    return -(-len(text.encode(errors="backslashreplace")) // BYTES_PER_TOKEN)


def _refuse_by_name(project: Project, path: str, from_root: str | None) -> None:
    config = project.config
    *folders, name = path.split("/")
    if is_named_like_secret(path):
        raise UnreadableError("may hold a secret")
    if _LOCK_FILE.fullmatch(name) or any(folder in config.locations.vendored for folder in folders):
        raise UnreadableError("is vendored or generated")
    if from_root and config.excludes(from_root):
        raise UnreadableError("is excluded by the configuration")
    if from_root and (from_root == config.harvest.toolkit or is_inside(from_root, config.harvest.folder)):
        raise UnreadableError("was written by a harvest")


def _read(folder: str, path: str) -> str:
    on_disk = os.path.join(os.path.realpath(folder), os.path.normpath(path))
    # A link could lead to an ignored file, or out of the folder.
    if os.path.realpath(on_disk) != on_disk:
        raise UnreadableError("is a symlink")
    if os.path.isdir(on_disk):
        raise UnreadableError("is another repository")
    if os.path.isfile(on_disk) and os.path.getsize(on_disk) > MAX_SOURCE_BYTES:
        raise UnreadableError("is over 100 KB")
    data = files.read_bytes(on_disk)
    if b"\0" in data:
        raise UnreadableError("is binary")
    return files.decode(data)
