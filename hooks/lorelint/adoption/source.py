"""Where pre-commit and GitHub are to get lorelint from."""

import json
import os
import re
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from lorelint.errors import UsageError
from lorelint.knowledge.folders import find_repo

_HOSTED = re.compile(r"(?:(?:https?|ssh|git)://[^/]+/|[\w.-]+@[\w.-]+:)([\w.-]+/[\w.-]+?)(?:\.git)?/?")


class HookSource(NamedTuple):
    url: str
    rev: str

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file:") or os.path.exists(self.url)

    @property
    def action(self) -> str | None:
        """What follows `uses:` in a workflow."""
        match = _HOSTED.fullmatch(self.url)
        return f"{match[1]}@{self.rev}" if match else None


def find_source(url: str | None, rev: str | None) -> HookSource:
    """The flags, completed from pip's record of the installation (PEP 610)."""
    if not (url and rev):
        installed = _installed_from(json.loads(distribution("lorelint").read_text("direct_url.json") or "{}"))
        if installed is None:
            raise UsageError("this lorelint was not installed from git. Give both --repo-url and --rev.")
        url, rev = url or installed.url, rev or installed.rev
    if not re.fullmatch(r"\w[\w./+-]*", rev):
        raise UsageError(f"`{rev}` is not the name of a tag or a commit")
    # pre-commit clones from the root, wherever init was run. A token in a URL must not be committed.
    return HookSource(
        os.path.abspath(url) if os.path.exists(url) else re.sub(r"^(https?://)[^/]*@", r"\1", url), rev
    )


def _installed_from(record: object) -> HookSource | None:
    match record:
        case {"url": str(url), "vcs_info": {"vcs": "git", "commit_id": str(commit), **more}}:
            # pre-commit never updates a branch, so of names only a release's will do.
            asked = str(more.get("requested_revision"))
            return HookSource(url, asked if re.fullmatch(r"v?\d+\.\d+\.\d+\S*", asked) else commit)
        case {"url": str(url), "dir_info": _}:
            return _clone_at(url2pathname(urlsplit(url).path))
    return None


def _clone_at(folder: str) -> HookSource | None:
    repo = find_repo(folder) if os.path.isdir(folder) else None
    if not repo or not repo.head or not os.path.samefile(repo.root, folder):
        return None
    from lorelint.git.remote import OriginRemote

    return HookSource(OriginRemote(repo).published_url() or repo.root, repo.head)
