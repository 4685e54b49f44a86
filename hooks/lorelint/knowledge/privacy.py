"""Which files no command shows to a model unasked: those named like secrets, and those that git lacks."""

import posixpath
import re
from collections.abc import Sequence

from lorelint.git.snapshot import Snapshot
from lorelint.text import plural

# .env, .env.local, .netrc, id_rsa, server.pem
_SECRET = re.compile(r"(?i)\.env(?:\..*)?|\.netrc|\.npmrc|\.pypirc|id_[a-z\d]+|.*\.(?:pem|key|p12|pfx)")


def is_named_like_secret(path: str) -> bool:
    return _SECRET.fullmatch(posixpath.basename(path)) is not None


def is_private(snapshot: Snapshot, path: str) -> bool:
    """Whether the file is ignored or untracked. A tracked symlink does not make its target public."""
    return not snapshot.is_tracked(snapshot.resolve(path) or "")


def private_docs_note(paths: Sequence[str]) -> str:
    count = plural(len(paths), "ignored or untracked doc")
    return f"Left out as private: {count}, such as {paths[0]}. `--include-ignored` sends them."
