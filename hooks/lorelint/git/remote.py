"""A clone's `origin`, through GitPython. This is the only git that uses the network.

Refs go through git's own commands, because GitPython cannot read a repository that keeps them in a reftable.
"""

import base64
import os
from typing import Any

import git

from lorelint.errors import IncompleteError
from lorelint.git.repo import Repo

_TIMEOUT_SECONDS = 900


class OriginRemote:
    def __init__(self, repo: Repo, server_url: str = "", token: str = "") -> None:
        self._repo = repo
        self._clone = git.Repo(repo.root, expand_vars=False)
        self._remote = git.Remote(self._clone, "origin")
        self._clone.git.update_environment(GIT_TERMINAL_PROMPT="0", **_authorization(server_url, token))

    def published_url(self) -> str | None:
        """Where others can get HEAD from, if origin is known to have it."""
        branches = self._clone.git.for_each_ref("refs/remotes/origin", contains="HEAD", count=1)
        return self._remote.url if branches and self._remote.exists() else None

    def complete(self) -> None:
        """Fetches every branch with all its history, as `fetch-depth: 0` and no `filter` would have."""
        # git would fetch a partial clone's files one by one as they are read, and without the token.
        is_partial = bool(self._remote.config_reader.get_value("promisor", False))
        if self._repo.is_shallow or is_partial:
            refspecs = ["+refs/heads/*:refs/remotes/origin/*"]
            # A pull request's merge commit is on no branch.
            if is_partial and self._repo.head:
                refspecs.append(self._repo.head)
            self._fetch(refspecs, unshallow=self._repo.is_shallow, refetch=is_partial)

    def fetch_commit(self, commit: str) -> None:
        self._fetch([commit])

    def set_default_branch(self, name: str) -> str | None:
        """Records it as `git clone` does and a CI checkout does not. Gives its commit, if it is here."""
        if commit := self._repo.commit(f"refs/remotes/origin/{name}"):
            self._clone.git.remote("set-head", "origin", "--", name)
        return commit

    def _fetch(self, refspecs: list[str], **options: Any) -> None:
        options.update(quiet=True, no_tags=True, no_filter=True, no_recurse_submodules=True)
        progress = git.RemoteProgress()
        try:
            self._remote.fetch(
                refspecs, progress, verbose=False, kill_after_timeout=_TIMEOUT_SECONDS, **options
            )
        except git.GitCommandError as error:
            reason = progress.error_lines[0] if progress.error_lines else error.stderr.strip()
            raise IncompleteError(f"git fetch failed: {reason.removeprefix('fatal: ')}") from None


def _authorization(server_url: str, token: str) -> dict[str, str]:
    """Settings in the environment, so that the token is neither on disk nor on a command line."""
    if not token or not server_url:
        return {}
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    env = {"GIT_CONFIG_COUNT": str(first + 2)}
    # The empty value drops a header that the checkout may have kept: GitHub refuses two.
    for number, value in enumerate(["", f"Authorization: basic {credentials}"], first):
        env[f"GIT_CONFIG_KEY_{number}"] = f"http.{server_url}/.extraheader"
        env[f"GIT_CONFIG_VALUE_{number}"] = value
    return env
