"""lorelint's one comment on a pull request, and the requests to GitHub's REST API that keep it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from time import sleep
from typing import Any

import httpx2

from lorelint.errors import IncompleteError

_TIMEOUT_SECONDS = 30
# GitHub asks for a minute when a rate limit names no time.
_UNNAMED_WAIT_SECONDS = 60.0
_OUTAGE_WAIT_SECONDS = 2.0
MARKER = "<!-- lorelint -->"
# GitHub refuses more than 65,536 characters.
MAX_BYTES = 65_000 - len(MARKER) - 1
_RETRIES = 2
_LONGEST_WAIT_SECONDS = 120


class ApiError(IncompleteError):
    def __init__(self, message: str, status: int = 0, retry_in: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        # None when trying again cannot help.
        self.retry_in = retry_in

    @property
    def is_forbidden(self) -> bool:
        return self.status == 403 and self.retry_in is None


class Api:
    def __init__(self, url: str, token: str) -> None:
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}
        self._client = httpx2.Client(base_url=url, headers=headers, timeout=_TIMEOUT_SECONDS)

    def request(self, method: str, path: str, **fields: str) -> Any:
        return _json(self._send(method, path, json=fields or None))

    def listing(self, path: str) -> Iterator[Any]:
        """Every item of every page."""
        for page in count(1):
            # By number, so that the token goes to no address that a response names.
            response = self._send("GET", path, params={"per_page": 100, "page": page})
            if not isinstance(items := _json(response), list):
                raise ApiError("the answer is not a list")
            yield from items
            if "next" not in response.links:
                return

    def _send(self, method: str, path: str, **options: Any) -> httpx2.Response:
        try:
            response = self._client.request(method, path, **options)
        except httpx2.HTTPError as error:
            raise ApiError(f"no answer ({type(error).__name__})", retry_in=_OUTAGE_WAIT_SECONDS) from None
        if not response.is_success:
            status = response.status_code
            raise ApiError(f"HTTP {status}: {_reason(response)}", status, _retry_in(response))
        return response


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise ApiError("the answer is not JSON") from None


def _reason(response: httpx2.Response) -> str:
    try:
        return str(response.json()["message"])
    except (ValueError, LookupError, TypeError):
        return response.reason_phrase


def _retry_in(response: httpx2.Response) -> float | None:
    status, headers = response.status_code, response.headers
    if status < 500 and status not in (403, 429):
        return None
    with suppress(KeyError, ValueError):
        if "retry-after" in headers:
            return max(0.0, float(headers["retry-after"]))
        if headers["x-ratelimit-remaining"] == "0":
            return max(0.0, float(headers["x-ratelimit-reset"]) - time.time()) + 1
    if status >= 500:
        return _OUTAGE_WAIT_SECONDS
    return _UNNAMED_WAIT_SECONDS if status == 429 or "rate limit" in _reason(response).lower() else None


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
