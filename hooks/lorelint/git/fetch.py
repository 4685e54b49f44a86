"""Fetches what a CI checkout left out. This is the only git that uses the network."""

import base64
import os
import subprocess

from lorelint.errors import IncompleteError
from lorelint.git.repo import Repo

_TIMEOUT_SECONDS = 900


class Origin:
    def __init__(self, repo: Repo, server_url: str, token: str) -> None:
        self._repo = repo
        self._env = {**os.environ, "GIT_TERMINAL_PROMPT": "0", **_authorization(server_url, token)}

    def complete(self) -> None:
        """Every branch with all its history, as `fetch-depth: 0` and no `filter` would have given."""
        repo = self._repo
        # git would fetch a partial clone's files one by one as they are read, and without the token.
        is_partial = bool(repo.run("config", "--get", "remote.origin.promisor", ok=(0, 1)))
        if repo.is_shallow or is_partial:
            options = ["--unshallow"] * repo.is_shallow + ["--refetch"] * is_partial
            # A pull request's merge commit is on no branch.
            head = [repo.head] if is_partial and repo.head else []
            self._fetch(*options, "origin", "+refs/heads/*:refs/remotes/origin/*", *head)

    def fetch_commit(self, commit: str) -> None:
        self._fetch("--end-of-options", "origin", commit)

    def set_default_branch(self, name: str) -> str | None:
        """Records it as `git clone` does and a CI checkout does not. Gives its commit, if it is here."""
        ref = f"refs/remotes/origin/{name}"
        if commit := self._repo.commit(ref):
            self._repo.run("symbolic-ref", "refs/remotes/origin/HEAD", ref)
        return commit

    def _fetch(self, *args: str) -> None:
        command = ["git", "fetch", "--quiet", "--no-tags", "--no-filter", "--no-recurse-submodules", *args]
        try:
            done = subprocess.run(
                command, cwd=self._repo.root, env=self._env, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise IncompleteError(f"git fetch took over {_TIMEOUT_SECONDS} seconds") from None
        if done.returncode:
            reason = os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
            raise IncompleteError(f"git fetch failed: {reason}")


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
