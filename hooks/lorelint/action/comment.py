"""lorelint's one comment on a pull request."""

from functools import cached_property
from time import sleep
from typing import Any

from lorelint.action.api import Api, ApiError

MARKER = "<!-- lorelint -->"
# GitHub refuses more than 65,536 characters.
MAX_BYTES = 65_000 - len(MARKER) - 1
_RETRIES = 2
_LONGEST_WAIT_SECONDS = 120


class Comment:
    def __init__(self, api: Api, repository: str, number: int) -> None:
        self._api = api
        self._issues = f"/repos/{repository}/issues"
        self._thread = f"{self._issues}/{number}/comments"

    def write(self, text: str, create: bool) -> None:
        """Without `create`, only a comment that is already there is changed."""
        for retries_left in reversed(range(_RETRIES + 1)):
            try:
                # Each try looks again, since a post that seemed to fail may have gone through.
                self._write(f"{MARKER}\n{text}", create)
                return
            except ApiError as error:
                if not retries_left or error.retry_in is None or error.retry_in > _LONGEST_WAIT_SECONDS:
                    raise
                sleep(error.retry_in)

    def _write(self, body: str, create: bool) -> None:
        existing = next(filter(self._is_ours, self._api.listing(self._thread)), None)
        if existing and (existing["body"].strip() == body.strip() or self._edit(existing["id"], body)):
            return
        if create:
            self._api.request("POST", self._thread, body=body)

    def _edit(self, comment_id: int, body: str) -> bool:
        """False if someone has just deleted it."""
        try:
            self._api.request("PATCH", f"{self._issues}/comments/{comment_id}", body=body)
        except ApiError as error:
            if error.status != 404:
                raise
            return False
        return True

    def _is_ours(self, comment: dict[str, Any]) -> bool:
        """Anyone can type the marker, and could then rewrite what we put in their comment."""
        if not (comment.get("body") or "").startswith(MARKER):
            return False
        author = comment.get("user") or {}
        return author.get("type") == "Bot" or author.get("login", "") == self._own_login

    @cached_property
    def _own_login(self) -> str | None:
        """Only a personal token has one."""
        try:
            return str(self._api.request("GET", "/user")["login"])
        except ApiError as error:
            if error.retry_in is not None:
                raise
            return None
