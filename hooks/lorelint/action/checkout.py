"""Completes the job's checkout, and works out what to compare it with."""

import os
from contextlib import suppress
from datetime import date

from lorelint.action.event import Event
from lorelint.engine.run import Run, run_on_all, run_since
from lorelint.errors import IncompleteError, UsageError
from lorelint.git.repo import NotARepositoryError, Repo


class Checkout:
    """The checks prove things from history, so a shallow or partial clone gets all of it."""

    def __init__(self, event: Event, token: str) -> None:
        self.repo = _open_repo()
        # Without git, this import fails with a traceback, whereas the line above says what is missing.
        from lorelint.git.remote import OriginRemote

        self._event = event
        self._origin = OriginRemote(self.repo, os.environ.get("GITHUB_SERVER_URL", ""), token)
        self._complete()
        self._default_tip = self._origin.set_default_branch(event.default_branch)

    def scope(self, today: date) -> Run:
        base = self._pull_request_base() if self._event.kind == "pull_request" else self._push_base()
        if base and self.repo.commit(base) and self.repo.merge_base(base, "HEAD"):
            return run_since(self.repo, today, base)
        run = run_on_all(self.repo, today)
        if base and self.repo.commit(base):
            run.note(f"Everything was checked, because this commit shares no history with {base[:7]}.")
        elif base:
            run.note(
                f"Everything was checked, because the commit before this push, {base[:7]}, cannot be had."
            )
        return run

    def _complete(self) -> None:
        try:
            self._origin.complete()
        except IncompleteError as error:
            advice = "Give the job `contents: read`, or check out with `fetch-depth: 0` and no `filter`."
            raise IncompleteError(f"the checkout lacks history, and {error}\n{advice}") from None
        self.repo = Repo()

    def _pull_request_base(self) -> str:
        head = self._event.head
        if not self._contains(head):
            raise UsageError(
                f"the checkout does not hold the pull request's last commit, {head[:7]}.\n"
                "Run on `pull_request`, and leave `ref` out of the checkout step."
            )
        # The event's own base can lag behind the one that GitHub merged into.
        if self.repo.commit("HEAD^2") == head:
            return str(self.repo.commit("HEAD^1"))
        self._fetch_missing(self._event.base)
        return self._event.base

    def _push_base(self) -> str | None:
        """None for the first push of the default branch."""
        before, default = self._event.base, self._event.default_branch
        is_elsewhere = self._event.ref != f"refs/heads/{default}"
        # A new or rebased branch answers for all that it adds to the default branch, and for no more.
        if is_elsewhere and self._default_tip and not self._contains(before):
            return self._default_tip
        # After a force push, the server may have dropped the old commit.
        with suppress(IncompleteError):
            self._fetch_missing(before)
        return before or None

    def _contains(self, commit: str) -> bool:
        return self.repo.commit(commit) is not None and self.repo.merge_base(commit, "HEAD") == commit

    def _fetch_missing(self, commit: str) -> None:
        """A force push leaves the old commit on no branch."""
        if commit and not self.repo.commit(commit):
            try:
                self._origin.fetch_commit(commit)
            except IncompleteError as error:
                raise IncompleteError(f"the base, {commit[:7]}, is not here, and {error}") from None


def _open_repo() -> Repo:
    try:
        return Repo()
    except NotARepositoryError as error:
        advice = "Run actions/checkout first. If it has a `path`, give the same as `working-directory`."
        raise UsageError(f"{error}\n{advice}") from None
